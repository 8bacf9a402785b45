import json
import re
from html import unescape

import cmarkgfm
import pytest

from sensorloop.report.markdown import render
from sensorloop.report.org import chat
from sensorloop.report.org.digest import digest_of
from tests.org.builders import MARKUP, backlog, issue, organisation, pull, reviews, state, troubled


def markdown(org):
    return render("digest.md.j2", digest=digest_of(org))


def test_it_leads_with_the_worst_off_and_links_to_items():
    text = markdown(organisation(state("acme/a", waiting=[issue(4, 5)]), state("acme/b", waiting=backlog(40)), days=7))

    assert re.findall("## (.*)", text) == ["Worst off", "Overdue items to start with"]
    assert text.index("acme/b): 40 overdue items (40 new in 7 days)") < text.index("acme/a): 1 overdue item")
    assert "(https://example.com/acme/a/issues/4): 5 days, give a first response" in text
    assert "(https://example.com/acme/b/pull/1)" in text
    assert "and 36 more" in text


@pytest.mark.parametrize("trouble", [{"days_ago": 9}, {"waiting": None}, {"waiting": backlog(1)}, {"is_flagged": True}])
def test_it_is_calm_only_when_all_is_known_and_well(trouble):
    assert "Nothing needs a person" in markdown(organisation(state()))
    assert "Nothing needs a person" not in markdown(organisation(state(), state("acme/b", **trouble)))


def test_too_few_samples_give_counts_and_no_rate():
    assert "1 of 3 (too few for a rate)" in markdown(organisation(state(reviews=reviews(("a", 3, 1, 0)))))


def test_the_markdown_digest_has_each_part_and_keeps_markup_as_text():
    html = cmarkgfm.github_flavored_markdown_to_html(render("digest.md.j2", digest=digest_of(troubled("<b>*x*|"))))

    assert set(re.findall(r"<(\w+)", html)) == {"h1", "h2", "p", "ul", "li", "a"}
    for words in (
        "Last 28 days: 24% (11 of 45)",
        "<b>*x*|: 2 of 30 acted on",
        "Do not widen the rollout: <b>*x*| missed a seeded blocker on 2026-05-18",
        "75% for <b>*x*| in acme/api",
        "<b>*x*|: 41 hours over the last 4 weeks; usually 11 hours. Since ",
        "<b>*x*| needs a person",
        "5 days, give a first review",
        "stalled since 2026-06-06",
    ):
        assert words in unescape(html)


def objects_in(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for child in value if isinstance(value, list) else ():
        yield from objects_in(child)


@pytest.mark.parametrize(
    ("message", "literal"),
    [(chat.teams_message, {"TextRun"}), (chat.slack_message, {"text"})],
    ids=["teams", "slack"],
)
def test_outside_text_is_only_in_elements_that_read_no_markup(message, literal):
    holders = [found for found in objects_in(message(digest_of(troubled()))) if "<img" in json.dumps(found.get("text"))]

    assert {holder["type"] for holder in holders} == literal


def test_the_largest_card_fits_teams_limit():
    def worst(number):
        made = troubled("😀" * 300).members[0]
        about = {"reviews": reviews((MARKUP + str(number), 9, 0, 0)), "waiting": [pull(1, 9, title="😀" * 256)]}
        name = f"{'o' * 39}/{number:0100}"
        return state(name, number % 2 * 9, made.ledger.tasks, made.canaries, True, "😀" * 300, **about)

    message = chat.teams_message(digest_of(organisation(*map(worst, range(14))), "https://example.com"))

    assert len(json.dumps(message, ensure_ascii=False).encode()) < 28_000

import json
import re
from html import unescape

import cmarkgfm
import pytest

from sensorloop.org import chat, pages
from sensorloop.org.digest import digest_of
from sensorloop.report.texts import render
from tests.org.builders import MARKUP, canary, organisation, pull, reviews, state, troubled


def text_of(page, name):
    """Of the section or tile with that id."""
    found = re.search(rf'<(\w+)[^<>]* id="{name}".*?>(.*?)</\1>', page, re.DOTALL)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", found[2])).split())


def test_unhealthy_tiles_say_so():
    page = pages.dashboard(troubled("text"))

    assert text_of(page, "acted-on").startswith("Findings acted on 24% 11 resolved 5 ignored, and now outdated 29 ")
    assert text_of(page, "ignored").startswith("Ignored 76% High 34 of 45 findings")
    assert "95% High 19 of 20" in text_of(page, "with-findings")
    assert "20% High 4 of 20" in text_of(page, "exemptions")
    assert "75% Missed worst of 2" in text_of(page, "blocker-recall")
    assert "Do not widen the rollout. A seeded blocker got through in acme/api" in text_of(page, "blocker-recall")
    assert "1 of 2 Check recall" in text_of(page, "prs-on")
    assert "Stalled acme/stopped Its last run was 9 days ago" in text_of(page, "attention")
    assert "merged Mar 8: improved" in text_of(page, "trends")
    assert "merged 3, declined 1 and left 1 stale" in text_of(page, "proposals")


def test_healthy_tiles_raise_nothing():
    page = pages.dashboard(
        organisation(state(reviews=reviews(("a", 20, 18, 0)), canaries=[canary(1)], enable_prs=True))
    )

    assert not re.search(r'class="(pill|card tile) (warn|bad)"|id="attention"', page)


def test_too_few_samples_give_counts_and_no_rate():
    org = organisation(state(reviews=reviews(("a", 3, 1, 0), pulls=4, with_findings=2)))
    page = pages.dashboard(org)

    assert "1 of 3 Too few for a rate" in text_of(page, "acted-on")
    assert "Too few 2 of 4 pull requests" in text_of(page, "with-findings")
    assert not re.search(r"\b(33|67|50)%", text_of(page, "main"))
    assert "1 of 3 (too few for a rate)" in render("digest.md.j2", digest=digest_of(org))


@pytest.mark.parametrize(("days_ago", "why"), [(0, "No review bot has started"), (9, "No repository has had a run")])
def test_a_missing_lead_figure_says_why_and_is_never_zero(days_ago, why):
    lead = text_of(pages.dashboard(organisation(state(days_ago=days_ago))), "acted-on")

    assert lead.startswith(f"Findings acted on Not measured {why}")


@pytest.mark.parametrize("details", [{"days_ago": 9}, {"waiting": None}])
def test_an_inbox_that_could_not_be_read_is_not_called_empty(details):
    assert "No pull request is open" in pages.inbox(organisation(state()))
    assert "No pull request is open" not in pages.inbox(organisation(state(**details)))


def test_the_markdown_digest_has_each_part_and_keeps_markup_as_text():
    html = cmarkgfm.github_flavored_markdown_to_html(render("digest.md.j2", digest=digest_of(troubled("<b>*x*|"))))

    assert set(re.findall(r"<(\w+)", html)) == {"h1", "h2", "p", "ul", "li", "a"}
    for words in (
        "Last 7 days: 24% (11 of 45)",
        "<b>*x*|: 2 of 30 acted on",
        "75% blocker recall for <b>*x*| on 2026-05-18. Do not widen the rollout",
        "<b>*x*|: 41 hours over the last 4 weeks; usually 11 hours. Since ",
        "<b>*x*| needs a person",
        "12 days (second look)",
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

import json
import re
from dataclasses import replace
from html import unescape

import cmarkgfm
import pytest

from sensorloop.changes.tasks import Status
from sensorloop.report.markdown import render
from sensorloop.report.org import chat
from sensorloop.report.org.digest import digest_of
from sensorloop.trends.metric import Metric
from tests.org.builders import (
    FAILING,
    MARKUP,
    NEW_FILE,
    alarmed,
    counted,
    issue,
    offer,
    organisation,
    overdue,
    pull,
    reviews,
    state,
    task,
    troubled,
)


def markdown(org):
    return render("digest.md.j2", digest=digest_of(org))


def test_it_leads_with_the_worst_off_and_links_to_items():
    small = state("acme/a", waiting=[issue(4, 5, ask="ada", is_untaken=True), issue(5, 99)])

    text = markdown(organisation(small, state("acme/b", waiting=overdue(40), overdue_counts=counted(9, 40)), days=7))

    assert re.findall("## (.*)", text) == ["Worst off", "Overdue items to start with"]
    assert text.index("acme/b): 40 items overdue, up from 9 on 8 June") < text.index("acme/a): 1 item overdue")
    assert (
        "(https://example.com/acme/a/issues/4): 5 days, give a first response · for ada · nobody has taken it" in text
    )
    assert "1 in the backlog" in text
    assert "(https://example.com/acme/b/pull/40)" in text
    assert "and 36 more" in text


@pytest.mark.parametrize(
    "trouble", [{"days_ago": 9}, {"waiting": None}, {"waiting": overdue(1)}, {"is_flagged": True}, {"ci": FAILING}]
)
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
        "Do not widen the rollout: <b>*x*| missed a seeded blocker on 18 May",
        "It fails in the job “<b>*x*|”",
        "<b>*x*|: 41 hours over the last 4 weeks; usually 11 hours. Since ",
        "<b>*x*| needs a person",
        "5 days, give a first review",
        "stalled since 2026-06-06",
    ):
        assert words in unescape(html)


def test_a_suggestion_has_its_reason_and_reach_and_links_to_its_step():
    def line(branch, dashboard_url=""):
        return (
            digest_of(organisation(state(tasks=[offer()], default_branch=branch)), dashboard_url).sections[0].lines[0]
        )

    assert re.match("Ask for a second look. Second looks are dropped. .* 8 of 12 stalled rounds", line("main").text)
    assert "/new/main?filename=" in line("main").url
    assert line("", "https://example.com/hub").url == "https://example.com/hub#change-acme/widget-95"


def test_results_and_ended_alarms_are_told_only_in_their_period():
    made = alarmed(ended=10, tasks=[task(90, Status.DECLINED, title="Refused")])

    assert "Refused. Declined on 5 June." in markdown(organisation(made, days=14))
    assert "Wait: back to usual after the alarm of 25 May" in markdown(organisation(made, days=14))
    assert "##" not in markdown(organisation(made, days=7)) + markdown(organisation(alarmed(ended=1, is_muted=True)))


def test_an_alarm_that_ended_without_coming_back_is_not_called_a_recovery():
    made = alarmed(ended=10)
    (ended,) = made.last_run.assessments
    made.last_run.assessments = [replace(ended, alarms=(replace(ended.alarm, former_usual=0),))]

    assert "has ended without a recovery" in markdown(organisation(made))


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
        about = {"reviews": reviews((MARKUP + str(number), 9, 0, 0)), "waiting": [pull(1, 9, title="😀" * 256)]}
        name = f"{'o' * 39}/{number:0100}"
        wordy = {"title": "😀" * 300, "why": "😀" * 300}
        tasks = [offer(patch=NEW_FILE.replace("[]", "x" * 980), **wordy), task(99, Status.DECLINED, **wordy)]
        made = state(name, number % 2 * 9, tasks, (), True, "😀" * 300, default_branch="main", ci=FAILING, **about)
        made.last_run.assessments += alarmed(ended=1, metric=Metric("past", "😀" * 300)).last_run.assessments
        return made

    message = chat.teams_message(digest_of(organisation(*map(worst, range(14))), "https://example.com"))

    assert len(json.dumps(message, ensure_ascii=False).encode()) < 28_000

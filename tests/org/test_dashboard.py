import re
from dataclasses import replace

import pytest

from sensorloop.activity.history import Coverage
from sensorloop.activity.queue import Reason
from sensorloop.changes.audits import Score
from sensorloop.changes.tasks import Status
from sensorloop.report.org import charts, pages
from sensorloop.trends.alarms import Alarm, Lateness
from sensorloop.trends.assessment import Figures
from sensorloop.trends.metric import SHARE, Metric
from tests.org.builders import (
    DAY,
    YESTERDAY,
    backlog,
    canary,
    issue,
    organisation,
    pull,
    reviews,
    state,
    task,
    text_of,
    troubled,
)


def table_of(*states, **details):
    return text_of(pages.dashboard(organisation(*states, **details)), "repositories")


def alarmed(name="acme/widget", size=0.5, began=20, ended=None, is_muted=False, metric=None, **details):
    made = state(name, **details)
    alarm = Alarm(YESTERDAY - began * DAY, 40, 10, size, 40, recovered_on=ended and YESTERDAY - ended * DAY)
    (plain,) = made.last_run.assessments
    changes = {"figures": Figures(33, 11, 10), "alarms": (alarm,), "is_muted": is_muted}
    made.last_run.assessments = [replace(plain, metric=metric or plain.metric, **changes)]
    return made


def test_the_worst_off_is_first_whether_by_backlog_alarm_or_escalation():
    worst_first = [
        state("acme/swamped", waiting=backlog(120)),
        state("acme/escalated", tasks=[task(55, Status.ESCALATED, outcome="inconclusive")], waiting=backlog(1)),
        state("acme/missed", canaries=[canary(0.5)]),
        alarmed("acme/large-alarm", 0.9),
        state("acme/behind", waiting=backlog(12)),
        alarmed("acme/small-alarm", 0.1),
        alarmed("acme/stalled", 0.9, days_ago=9, waiting=backlog(500, days=30)),
        state("acme/proposed", tasks=[task(90, Status.PROPOSED)]),
        state("acme/unread", waiting=None),
        alarmed("acme/muted", is_muted=True, waiting=backlog(500, days=2)),
    ]

    org = organisation(*worst_first[::-1])

    assert [standing.member.name for standing in org.standings] == [made.manifest.repo for made in worst_first]
    assert table_of(*worst_first[::-1]).startswith("acme/swamped is worst off In all: 133 overdue items, 2 alarms")


def test_a_tie_singles_nobody_out():
    assert "is among the worst off" in table_of(*(state(f"acme/{n}", waiting=backlog(2)) for n in "ab"))


def test_a_row_counts_what_was_overdue_at_its_last_run_by_its_own_target():
    queue = [pull(1, 6), pull(2, 8), issue(3, 60), pull(4, 60, Reason.DRAFT), pull(5, 9, by_bot=True)]

    table = table_of(state(days_ago=2, waiting=queue, target_days=5))

    assert "3 overdue 2 pull requests, 1 issue; 1 from bots 2 new in 28 days" in table
    assert "ran 13 June" in table
    assert "for over 5 days" in table


def test_an_alarm_has_its_size_and_start_and_a_recovery_shows_only_in_its_period():
    assert "1 alarm Wait: 40 hours over the last 4 weeks; usually 10 hours. Since 25 May." in table_of(alarmed())
    assert "Wait: back to usual on 4 June" in table_of(alarmed(ended=10))
    assert "back to usual" not in table_of(alarmed(ended=10), days=7)


@pytest.mark.parametrize(
    "doubt",
    [
        {"days_ago": 9},
        {"waiting": None},
        {"coverage": {}},
        {"coverage": {"issues": Coverage(gap="Forbidden.")}},
        {"coverage": {"pulls": Coverage(lacks_open_items=True)}},
        {"tasks": [task(90, Status.PROPOSED)]},
    ],
    ids=["stalled", "no queue", "older release", "no issues", "partial queue", "proposal"],
)
def test_all_is_called_well_only_when_all_is_known(doubt):
    without_issues = state(coverage={"issues": Coverage(gap="Switched off.", is_unused=True)})

    assert table_of(without_issues).startswith("Nothing needs a person today")
    assert "Nothing needs a person" not in table_of(without_issues, state("acme/other", **doubt))


def test_nothing_is_said_of_review_bots_or_canaries_where_there_are_none():
    assert not re.search(
        "Not measured|(?i:finding|canar|recall)", text_of(pages.dashboard(organisation(state())), "main")
    )


def test_each_trouble_is_told():
    page = pages.dashboard(troubled("text"))

    assert text_of(page, "acted-on").startswith("Findings acted on 24% 11 resolved 5 ignored, and now outdated 29 ")
    assert text_of(page, "ignored").startswith("Ignored 76% High 34 of 45 findings")
    assert "95% High 19 of 20" in text_of(page, "with-findings")
    assert "20% High 4 of 20" in text_of(page, "exemptions")
    assert "Do not widen the rollout: a seeded blocker got through in acme/api" in text_of(page, "recall")
    assert "on in 1 of 2 repositories running, and the critic has no passing score in acme/api" in text_of(
        page, "recall"
    )
    for words in ("Stalled Its last run was 9 days ago", "Escalated text", "Stale draft", "No state", "Unreadable"):
        assert words in text_of(page, "repositories")
    assert "merged 8 March: improved" in text_of(page, "trends")
    assert "merged 3, declined 1 and left 1 stale" in text_of(page, "proposals")


def test_a_healthy_page_raises_nothing():
    healthy = state(reviews=reviews(("a", 20, 18, 0)), canaries=[canary(1)], enable_prs=True)

    assert not re.search(r'class="(pill|card tile) (warn|bad)"|no passing', pages.dashboard(organisation(healthy)))


def test_too_few_samples_give_counts_and_no_rate():
    page = pages.dashboard(organisation(state(reviews=reviews(("a", 3, 1, 0), pulls=4, with_findings=2))))

    assert "1 of 3 Too few for a rate" in text_of(page, "acted-on")
    assert "Too few 2 of 4 pull requests" in text_of(page, "with-findings")
    assert not re.search(r"\b(33|67|50)%", text_of(page, "main"))


def test_a_blocker_refused_at_a_lower_severity_is_no_miss():
    page = pages.dashboard(organisation(state(canaries=[canary(0.9, passed=True, missed_blockers=[])])))

    assert "90% Passed" in text_of(page, "recall")
    assert "Do not widen" not in page


def test_a_failed_canary_is_in_the_table_and_an_outage_is_not():
    assert "a-model failed its canary on 14 June" in table_of(state(canaries=[canary(1, passed=False)]))
    assert "canary" not in table_of(state(canaries=[canary(None)]))


def test_an_alarm_that_only_became_usual_is_not_called_a_recovery():
    made = alarmed(ended=10)
    (ended,) = made.last_run.assessments
    made.last_run.assessments = [replace(ended, alarms=(replace(ended.alarm, former_usual=0),))]

    assert "Wait: no recovery, but its level became the usual one on 4 June" in table_of(made)


def test_recall_by_stack_adds_up_each_repositorys_latest_run():
    def run(days_ago, **caught):
        return canary(0.5, days_ago, by_stack={k: Score(blockers=4, blockers_caught=n) for k, n in caught.items()})

    org = organisation(
        state("a/a", canaries=[run(9, go=0), run(1, go=4, rust=3)]), state("a/b", canaries=[run(1, go=4)])
    )

    assert re.findall(
        r"(go|rust) a-model critic of proposals (\d of \d) 0 (\d)", text_of(pages.dashboard(org), "stacks")
    ) == [
        ("rust", "3 of 4", "1"),
        ("go", "8 of 8", "0"),
    ]


def test_a_chart_marks_its_dates_the_usual_level_the_alarms_start_and_a_merge():
    page = pages.dashboard(organisation(alarmed(began=35, tasks=[task(29, Status.WATCHING)])))

    assert 'class="start" d="M80.0,0V100"' in page  # five weeks before the end of 25
    assert 'class="merge" style="left:60.0%"' in page
    assert 'class="usual" d="M0,33.3H100"' in page  # 10 of 15
    assert "40 hours Alarm since 10 May over 4 weeks; usually 10 hours 15 hours 2026 Feb Mar Apr May Jun" in text_of(
        page, "trends"
    )


def test_a_chart_reaches_back_to_an_old_alarms_start_and_a_level_ends_at_its_last_value():
    made = alarmed(began=190, metric=Metric("wait", "Level"))
    made.series["wait"][YESTERDAY] = 77

    ((chart,),) = charts.by_repository(organisation(made)).values()

    assert chart.plot.axis.first < YESTERDAY - 200 * DAY
    assert chart.plot.weeks[YESTERDAY] == 77


def test_an_alarm_for_waits_is_drawn_as_the_late_share():
    made = alarmed()
    (wait,) = made.last_run.assessments
    wait = replace(wait, alarms=(replace(wait.alarm, figure=0.4, lateness=Lateness(4, 10, 1)),))
    made.last_run.assessments = [wait, replace(wait, metric=Metric("late", "Late", SHARE, part_of="wait"))]

    assert [(c.assessment.metric.name, c.reading) for c in charts.featured(organisation(made))] == [("late", (0.4, 28))]


def test_many_repositories_are_all_listed_and_the_charts_state_their_limit():
    page = pages.dashboard(organisation(*(alarmed(f"acme/r{n}", n / 100) for n in range(40))))

    assert len(re.findall('<th scope="row" id=', page)) == 40
    assert re.findall('id="charts-acme/r(\\d+)', page) == [str(n) for n in range(39, 14, -1)]
    assert "For any of the other 15" in page


def test_merged_changes_keep_a_third_of_the_featured_charts():
    changed = [state(f"acme/changed{n}", tasks=[task(29 + n, Status.WATCHING)]) for n in range(3)]

    chosen = charts.featured(organisation(*changed, *(alarmed(f"acme/r{n}") for n in range(9))))

    assert [chart.member.name[5:] for chart in chosen] == ["r0", "r1", "r2", "r3", "changed2", "changed1"]


def test_an_alarm_that_ended_is_drawn_but_is_no_news_if_muted_or_its_problem_stands():
    made = alarmed(ended=10)
    assert '<path class="past-alarm"' in pages.dashboard(organisation(made))

    made.last_run.assessments += alarmed(metric=Metric("side", "Side", part_of="wait")).last_run.assessments
    assert "back to usual" not in table_of(made) + table_of(alarmed(ended=10, is_muted=True))


def test_an_older_releases_metrics_are_known_by_todays_problems():
    made = alarmed(metric=Metric("pr_wait_hours", "Old title"), coverage={})
    made.last_run.assessments += alarmed(metric=Metric("prs_awaiting_review", "Old count")).last_run.assessments

    assert [alarm.metric.title for _, alarm in organisation(made).alarms] == ["First response to a pull request"]

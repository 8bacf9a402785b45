import re
from dataclasses import replace

import pytest

from sensorloop.activity.history import Coverage
from sensorloop.activity.queue import Reason
from sensorloop.changes.audits import Score
from sensorloop.changes.tasks import Status
from sensorloop.report.org import charts, pages
from sensorloop.report.waiting import with_earlier
from sensorloop.trends.alarms import Lateness
from sensorloop.trends.assessment import Figures, Quiet
from sensorloop.trends.metric import SHARE, Metric
from tests.fakes.world import NOW
from tests.org.builders import (
    DAY,
    EDIT,
    FAILING,
    YESTERDAY,
    alarmed,
    canary,
    counted,
    issue,
    offer,
    organisation,
    overdue,
    pull,
    reviews,
    state,
    task,
    text_of,
    troubled,
)


def table_of(*states, **details):
    return text_of(pages.dashboard(organisation(*states, **details)), "repositories")


def test_the_worst_off_is_first_by_current_items_and_alarms_and_never_by_its_backlog():
    worst_first = [
        state("acme/swamped", waiting=overdue(120)),
        state("acme/failing", ci=FAILING, waiting=overdue(2)),
        state("acme/escalated", tasks=[task(55, Status.ESCALATED, outcome="not_improved")], waiting=overdue(1)),
        state("acme/missed", canaries=[canary(0.5)]),
        alarmed("acme/large-alarm", 0.9),
        state("acme/behind", waiting=overdue(12)),
        alarmed("acme/small-alarm", 0.1),
        alarmed("acme/stalled", 0.9, days_ago=9, waiting=overdue(500, days=30)),
        state("acme/proposed", tasks=[task(90, Status.PROPOSED)]),
        state("acme/unread", waiting=None),
        state("acme/old", waiting=overdue(324, days=400)),
        alarmed("acme/muted", is_muted=True, waiting=overdue(500, days=2)),
    ]

    org = organisation(*worst_first[::-1])

    assert [standing.member.name for standing in org.standings] == [made.manifest.repo for made in worst_first]
    assert table_of(*worst_first[::-1]).startswith(
        "acme/swamped is worst off In all: 135 items overdue, 2 alarms, failing CI in 1 repository, 1 escalation, "
        "1 failed canary run and 1 change to consider. The backlog holds 324 older items."
    )


def test_a_tie_singles_nobody_out():
    assert "is among the worst off" in table_of(*(state(f"acme/{n}", waiting=overdue(2)) for n in "ab"))


def test_a_row_counts_what_was_overdue_at_its_last_run_by_its_own_target():
    queue = [pull(1, 6), pull(2, 8), issue(3, 60), pull(4, 60, Reason.DRAFT), pull(5, 9, by_bot=True)]

    table = table_of(state(days_ago=2, waiting=queue, target_days=5))

    assert "as of 13 June 2 overdue, 1 from bots The oldest has waited since 6 June. No trend yet." in table
    assert "Backlog of 1; it has waited since April 2026" in table
    assert "over 5 days on a maintainer" in table


def test_weekends_count_only_for_a_team_that_works_them():
    since_thursday = [pull(1, 4)]

    assert table_of(state(waiting=since_thursday)).startswith("1 item overdue")
    assert table_of(state(waiting=since_thursday, working_days=True)).startswith("Nothing needs a person")


@pytest.mark.parametrize(
    ("weekly", "words"),
    [
        ((4, 5, 3, 6, 7, 9, 14), "Growing Up from 3 on 18 May; usually 5. The oldest"),
        ((30, 14), "Shrinking Down from 30 on 8 June. The oldest"),
        ((12, 13, 14), "Steady Up from 12 on 1 June. The oldest"),
        ((14,), "The oldest has waited since 6 June. No trend yet."),
    ],
)
def test_a_row_says_whether_its_list_is_growing(weekly, words):
    assert f"14 overdue {words}" in table_of(state(waiting=overdue(14), overdue_counts=counted(*weekly)))


def test_until_it_has_a_trend_a_row_gives_the_late_share_of_its_commonest_step():
    made = state(waiting=[pull(1, 9), pull(2, 9, Reason.SECOND_LOOK), pull(3, 9, Reason.SECOND_LOOK)])
    made.last_run.assessments = [
        replace(made.last_run.assessments[0], metric=Metric(name, ""), figures=Figures(0.3, 0.2, 0.1, latest=share))
        for name, share in (("pr_late_share_28d", 0.9), ("pr_stalled_share_28d", 0.4))
    ]

    assert re.search("No trend yet. Second looks [a-z ]+: 40%; last month 20%; usually 10%", table_of(made))


def test_each_run_adds_its_count_for_13_weeks_unless_its_queue_is_partial():
    earlier, queue = state(days_ago=1, overdue_counts=counted(*[1] * 20, 0)).last_run, [pull(1, 9), pull(2, 90)]
    del earlier.overdue_counts[NOW.date()]
    partial = {"pulls": Coverage(YESTERDAY, lacks_open_items=True)}

    counts = with_earlier(state(waiting=queue).last_run, earlier).overdue_counts

    assert (len(counts), counts[NOW.date()]) == (13, (1, 1))
    for lacking in (state(waiting=queue, coverage=partial), state(waiting=None)):
        assert NOW.date() not in with_earlier(lacking.last_run, earlier).overdue_counts


def test_an_alarm_has_its_subject_size_and_start_and_failing_ci_is_told():
    table = table_of(alarmed(metric=Metric("wait", "Wait", "hours", subject="slow answers"), ci=FAILING))

    assert table.startswith("1 alarm (slow answers) · the default branch keeps failing")
    assert "Slow answers. Wait: 40 hours over the last 4 weeks; usually 10 hours. Since 25 May." in table
    assert "ci.yml has failed every run on the default branch since 10 June, 6 in a row" in table


def test_a_backlog_alone_is_neither_trouble_nor_calm():
    table = table_of(state(waiting=overdue(9, days=99), overdue_counts=counted(0, 0, backlog=9)))

    assert table.startswith("No new item is overdue")
    assert "Backlog of 9, the same as on 8 June; half have waited since March 2026" in table


@pytest.mark.parametrize(
    "doubt",
    [
        {"days_ago": 9},
        {"waiting": None},
        {"coverage": {}},
        {"coverage": {"issues": Coverage(gap="Forbidden.")}},
        {"coverage": {"pulls": Coverage(lacks_open_items=True)}},
        {"coverage": {"runs": Coverage(gap="CI runs could not be read.")}},
        {"ci": FAILING},
        {"tasks": [task(90, Status.PROPOSED)]},
    ],
    ids=["stalled", "no queue", "older release", "no issues", "partial queue", "no runs", "failing CI", "proposal"],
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
    assert "3 merged, 1 declined, 1 left stale" in text_of(page, "proposals")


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


def test_a_suggestion_gives_what_it_does_why_its_reach_and_its_step():
    page = pages.dashboard(organisation(state(tasks=[offer()], default_branch="trunk")))

    assert re.search(
        "Ask for a second look What It requests the review again. Why Second looks are dropped. "
        "Reach Over the last 28 days it would have acted on 8 of 12 stalled rounds.* Step Add .github/triage.yml",
        text_of(page, "to-change"),
    )
    assert "/acme/widget/new/trunk?filename=.github%2Ftriage.yml&amp;value=rules" in page


def test_a_patch_shows_what_it_hides_and_an_agents_lapses():
    hiding = offer(patch=f"{EDIT}+\u202e\n")
    lapsed = task(50, Status.HANDED_OVER, pull=None, patch=EDIT, title="Forgotten")

    text = text_of(pages.dashboard(organisation(state(tasks=[lapsed, hiding]))), "to-change")

    assert re.search(r"\+\[U\+202E\].* base64 --decode", text)
    assert "Forgotten" not in text


def test_earlier_changes_are_named_with_their_day_or_reason_and_the_latest_is_first():
    tasks = [
        task(10, Status.IMPROVED, outcome="improved", title="Helped"),
        task(20, Status.DECLINED, title="Refused"),
        task(30, Status.WITHDRAWN, pull=None, title="Dropped", reason="It is no longer needed."),
        task(40, Status.REJECTED, pull=None, title="Never shown"),
        task(90, Status.WATCHING, title="Watched"),
        task(91, Status.NOT_RUNNING, title="Idle", reason="No workflow runs the rules."),
    ]
    page = pages.dashboard(organisation(state(tasks=tasks)))

    assert re.search(
        "What happened Watched .* under watch until 4 July. Dropped .* Withdrawn on 6 April: it is no longer needed. "
        "Refused .* Declined on 27 March. Helped .* Read again on 17 March. Improved: 20 hours before, 10 hours after",
        text_of(page, "earlier-changes"),
    )
    assert "Idle Step It is merged, but not running. No workflow runs the rules." in text_of(page, "to-change")
    assert "Never shown" not in page


def test_a_chart_says_when_it_drifts_or_has_too_little_data():
    made = state()
    (plain,) = made.last_run.assessments
    made.last_run.assessments = [
        replace(plain, metric=Metric("few", "Few", counts="issue"), quiet=Quiet(a_month=0.25)),
        replace(plain, trend=replace(plain.trend, is_drifting=True, year_ago=4), figures=Figures(11, 11, 7, latest=12)),
    ]

    assert re.search(
        "Wait 12 hours Drifting on 14 June; usually 7 hours .* has drifted from 4 hours to 11 hours. "
        "Few No figure Too little data About 3 issues a year; too few to judge.",
        text_of(pages.dashboard(organisation(made)), "trends"),
    )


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
    made.last_run.assessments = [
        wait,
        replace(wait, metric=Metric("late", "Late", SHARE, part_of="wait", alarm_of="wait")),
    ]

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


def test_an_alarm_that_ended_is_only_drawn():
    assert '<path class="past-alarm"' in pages.dashboard(organisation(alarmed(ended=10)))
    assert table_of(alarmed(ended=10)).startswith("Nothing needs a person")


def test_an_older_releases_metrics_are_known_by_todays_problems():
    made = alarmed(metric=Metric("pr_wait_hours", "Old title"), coverage={})
    made.last_run.assessments += alarmed(metric=Metric("prs_awaiting_review", "Old count")).last_run.assessments

    assert [alarm.lead.metric.title for _, alarm in organisation(made).alarms] == ["First response to a pull request"]

from dataclasses import replace

import pytest

from sensorloop.activity.history import Coverage
from sensorloop.metrics.assessments import assess_metrics
from sensorloop.report.sentences import problem_sentence
from sensorloop.state.state import LastRun, State
from sensorloop.trends.assessment import Figures, problems_of
from tests.builders import activity, day, event, item, series

STALLED = "pr_stalled_share_28d"
RISE = [40] * 200 + [80] * 60 + [40] * 90
READ, UNREAD, OFF = Coverage(day(0)), Coverage(None, "It failed."), Coverage(None, "It is off.", is_unused=True)


def run(on, last_run=None, coverage=READ, muted=(), items=(), **values):
    """The run on the morning after that day."""
    found = activity(*items, now=24 * (on + 1) + 6, coverage={"pulls": coverage})
    known = {name: series(*each[: on + 1]) for name, each in (values or {"open_prs": RISE}).items()}
    assessments = assess_metrics(State(series=known, last_run=last_run), found, muted).values()
    about = {"is_private": False, "enable_prs": False, "queue": [], "coverage": found.coverage}
    stored = LastRun(ran_at=found.now, assessments=list(assessments), **about)
    return LastRun.model_validate_json(stored.model_dump_json())


def problem(last_run, name="pr_merge_hours"):
    return next(each for each in problems_of(last_run.assessments) if each.name == name)


def test_an_alarm_is_news_on_one_day_which_a_re_run_repeats():
    first = run(230, run(200))
    again = run(230, first)

    assert [problem(each).is_new for each in (first, again, run(231, again))] == [True, True, False]


def test_its_first_day_is_kept_when_the_past_is_measured_anew_and_rebuilt_when_the_state_is_lost():
    first = run(230)

    assert problem(run(240, first, open_prs=[40] * 205 + [80] * 60)).alarm.since == problem(first).alarm.since
    assert problem(run(240)).alarm == problem(run(240, first)).alarm


def test_an_outage_keeps_the_alarm_as_it_was_and_its_end_is_told_afterwards():
    before = run(255)
    blind = run(275, run(270, before, UNREAD), UNREAD)
    after = run(276, blind)

    assert (problem(blind).alarm, problem(blind).is_new, problem(blind).recovered) == (
        problem(before).alarm,
        False,
        None,
    )
    assert problem(after).recovered.alarm.is_recovery
    assert problem(run(277, after)).recovered is None


def test_an_alarm_that_came_and_went_between_two_runs_is_no_news():
    later = problem(run(300, run(190)))

    assert (later.ended is not None, later.recovered, later.alarm) == (True, None, None)


def test_switching_a_source_off_ends_its_alarm_with_no_recovery():
    ended = problem(run(231, run(230), OFF)).recovered.alarm

    assert (ended.is_unmeasured, ended.is_recovery) == (True, False)


@pytest.mark.parametrize("coverage", [READ, UNREAD])
def test_an_alarm_of_format_2_keeps_its_first_day(coverage):
    old = run(230)
    old.assessments = [
        replace(a, judged_on=None, alarms=tuple(replace(alarm, since=day(207)) for alarm in a.alarms))
        for a in old.assessments
    ]

    found = problem(run(231, old, coverage))

    assert (found.alarm.since, found.is_new) == (day(207), False)


def test_format_1_has_its_alarms_worked_out():
    old = run(230)
    old.assessments = [replace(a, judged_on=None, alarms=(), figures=Figures()) for a in old.assessments]

    assert problem(run(231, old)).alarm == problem(run(231)).alarm


def test_a_second_metric_joins_the_problems_alarm_and_can_outlast_the_first():
    values = {"open_prs": RISE, "pr_merge_hours": [10, 11, 12, 13] * 57 + [90, 95] * 60}
    first = run(220, **values)

    later = problem(run(300, first, **values))

    assert (later.subject, later.alarm.since, later.is_new) == ("slow merges", problem(first).alarm.since, False)


def test_a_problem_is_over_only_when_all_that_rose_is_back():
    back, slow = [40] * 200 + [50] * 16 + [40] * 8, [10, 12] * 103 + [30, 32] * 13

    assert problem(run(223, open_prs=back)).lead.is_over
    assert not problem(run(223, open_prs=back, pr_merge_hours=slow)).lead.is_over


def test_a_muted_side_and_a_fall_in_merges_raise_none():
    assert not problem(run(230, muted=["open_prs"])).alarm
    fallen = problem(run(230, prs_merged_7d=[80] * 200 + [20] * 40))
    assert (fallen.alarm, fallen.lead.is_flagged) == (None, True)


def test_a_flag_stands_beside_the_figures_that_it_compares():
    lead = problem(run(223, open_prs=[7] * 200 + [12] * 20 + [7] * 4)).assessments
    [found] = (a for a in lead if a.is_flagged)

    assert (found.figures.now, found.figures.before, found.figures.latest) == (12, 7, 7)


def test_stalled_rounds_raise_their_own_alarm_in_their_own_words():
    def pull(number):
        start = 24 * number
        events = event("review", start + 1), event("comment", start + 2, "author")
        return item(*events, event("merged", start + (200 if number > 180 else 5)), number=number, opened=start)

    pulls = [pull(number) for number in range(1, 212)]
    found = run(220, items=pulls)

    assert "review rounds waited over a week for a second look" in problem_sentence(problem(found, STALLED).lead)
    assert not problem(found, "pr_wait_hours").alarm
    assert not problem(run(220, coverage=Coverage(day(0), "Partly read."), items=pulls), STALLED).lead.is_current

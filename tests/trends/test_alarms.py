import random
from dataclasses import replace
from itertools import pairwise
from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensorloop.activity.history import Coverage
from sensorloop.metrics.assessments import assess_metrics
from sensorloop.metrics.scripts import built_in
from sensorloop.report.sentences import alarm_sentence, recovery_sentence
from sensorloop.state.state import State
from sensorloop.trends.alarms import Alarm, size_of
from sensorloop.trends.assessment import Assessment, problems_of
from sensorloop.trends.backtest import episodes
from sensorloop.trends.flags import assess
from sensorloop.trends.reread import reread
from sensorloop.trends.value_alarms import value_alarms
from sensorloop.trends.waits import Waits
from tests.builders import MERGED, OPEN, WAIT, activity, day, event, item, series

RANK = ["not_improved", "inconclusive", "improved"]
PULLS = replace(WAIT, counts="pull request")


def waits(change=lambda number, hours, luck: hours, last=400, a_day=3, seed=1, weekly_luck=0.0):
    """About one in nine is late. `change` takes the day's number, the hours and a number from 0 to 1."""
    rng, drawn = random.Random(seed), []
    weeks = [rng.lognormvariate(0, weekly_luck) for _ in range(80)]
    for index in range(int((last + 1) * a_day)):
        number = int(index / a_day)
        drawn.append((day(number), change(number, weeks[number // 7] * rng.lognormvariate(1.8, 2), rng.random())))
    return Waits(drawn, day(0), day(last))


def ignored(first, last=999, share=0.4):
    return lambda number, hours, luck: inf if first <= number <= last and luck < share else hours


def alarms(metric, *values):
    return value_alarms(metric, series(*values), day(len(values) - 1))


def test_unanswered_items_raise_one_alarm_that_eases_and_recovers():
    [raised] = waits(ignored(300, 340), last=335).alarms
    [easing] = waits(ignored(300, 340), last=360).alarms
    [ended] = waits(ignored(300, 340), last=480).alarms

    assert day(303) < raised.since == easing.since == ended.since < day(328)
    assert [(alarm.stands, alarm.is_easing) for alarm in (raised, easing)] == [(True, False), (True, True)]
    assert day(360) < ended.recovered_on
    assert "back to usual" in recovery_sentence(PULLS, ended, day(480))


def test_an_alarm_speaks_in_items():
    steady = [(day(n), 100 if n % 10 == 0 or (n > 180 and n % 2) else 0.5) for n in range(214)]
    [alarm] = Waits(steady, day(0), day(213)).alarms

    assert alarm_sentence(PULLS, alarm, day(214)).startswith(
        "15 of 25 pull requests waited over three days for a first response in the last 4 weeks; usually 3 would."
    )


def test_a_wait_that_stays_bad_is_never_called_a_recovery():
    [alarm] = waits(ignored(150), last=540).alarms

    assert "without a recovery" in recovery_sentence(PULLS, alarm, day(540))


def test_short_waits_that_get_longer_raise_no_alarm():
    assert not waits(lambda number, _, luck: 100 if number % 9 == 0 else 30 if number > 300 else luck).alarms


def test_bad_weeks_that_come_by_chance_rarely_raise_an_alarm():
    found = [alarm for seed in range(10) for alarm in waits(seed=seed, a_day=8, weekly_luck=1).alarms]

    assert sum(((alarm.recovered_on or day(400)) - alarm.since).days for alarm in found) < 0.05 * 10 * 317


def test_two_late_items_raise_no_alarm_and_a_young_repository_has_none():
    assert not Waits([(day(n), inf if n in (280, 285) else 0.1) for n in range(0, 300, 5)], day(0), day(300)).alarms
    assert not waits(ignored(50, share=1), last=80).alarms


def test_what_a_quiet_repository_could_show_depends_on_its_size():
    assert [waits(a_day=size).would_show for size in (3, 0.15, 0.02)] == [0.25, 1, None]


@pytest.mark.parametrize("seed", range(4))
def test_shorter_waits_never_read_worse(seed):
    def outcome(factor):
        return waits(lambda number, hours, _: hours * factor if number > 360 else hours, seed=seed).outcome(day(360))

    ranks = [RANK.index(outcome(factor)) for factor in (5, 1, 0.7, 0.5, 0.2, 0.05, 0)]

    assert ranks == sorted(ranks)
    assert (ranks[0], ranks[-1]) == (0, 2)


def test_the_end_of_a_bad_month_earns_no_credit():
    assert waits(ignored(332, 360)).outcome(day(360)) == "inconclusive"


def test_a_count_stands_until_it_is_clearly_back():
    rise = [40] * 200 + [80] * 60
    [raised], [eased], [dipped] = (alarms(OPEN, *rise, *then) for then in ([], [47] * 30, [80, 40]))
    [ended] = alarms(OPEN, *rise, *[42] * 30)

    assert alarm_sentence(OPEN, raised, day(260)) == "Open: 80; usually 40. Since 2 October."
    assert (eased.stands, eased.is_easing, dipped.stands, raised.is_easing) == (True, True, True, False)
    assert (ended.since, ended.recovered_on, ended.worst, ended.former_usual) == (raised.since, day(263), 80, None)


def test_a_level_that_lasts_half_a_year_becomes_the_usual_one():
    [alarm] = alarms(OPEN, *[40] * 150, *[80] * 230)

    assert ((alarm.recovered_on - alarm.since).days, alarm.former_usual) == (182, 40)


@pytest.mark.parametrize(
    ("metric", "values"),
    [
        (OPEN, [38] * 300 + [20] * 28 + [39] * 28),
        (OPEN, [0] * 300 + [3] * 40),
        (replace(WAIT, matters=24), [1.9] * 300 + [4.2] * 40),
    ],
)
def test_an_alarm_needs_a_size_that_matters(metric, values):
    assert not alarms(metric, *values)


def test_a_sparse_time_to_merge_is_judged_over_13_weeks():
    values = [(10 + n % 7) * (1 if n < 270 else 9) if n % 10 == 0 else None for n in range(360)]

    assert [(alarm.days, alarm.stands) for alarm in alarms(WAIT, *values)] == [(91, True)]


def test_a_complete_stop_shows_in_a_small_weekly_count_until_work_resumes():
    [stopped], [resumed] = (alarms(MERGED, *[2] * 200, *[0] * 91, *then) for then in ([], [2] * 60))

    assert (stopped.stands, stopped.figure, resumed.stands) == (True, 0, False)
    assert not alarms(MERGED, *[2] * 200, *[1] * 91)


@given(st.lists(st.none() | st.integers(0, 99), min_size=6, max_size=12), st.sampled_from([WAIT, OPEN, MERGED]))
def test_alarms_never_overlap_and_later_days_never_move_their_start(months, metric):
    values = [value for value in months for _ in range(20)]
    found, earlier = alarms(metric, *values), alarms(metric, *values[:-30])

    assert [alarm.since for alarm in earlier] == [alarm.since for alarm in found[: len(earlier)]]
    assert all(one.since < one.recovered_on < other.since for one, other in pairwise(found))


def test_problems_rank_by_size_with_tiny_counts_last_and_have_one_alarm():
    def alarmed(name, figure, usual, **details):
        alarm = Alarm(day(0), figure, usual, size_of(figure, usual, True), figure)
        return Assessment(replace(OPEN, name=name, **details), assess(OPEN, {}, day(0)), alarms=(alarm,))

    found = [alarmed("tiny", 5, 1), alarmed("side", 900, 100, part_of="large"), alarmed("large", 200, 100)]

    assert [(p.name, p.alarm.figure) for p in problems_of(found)] == [("large", 200), ("tiny", 5)]
    assert len(episodes((assessment.metric, assessment.alarms) for assessment in found)) == 2


@pytest.mark.parametrize("after", [[1000 - 37 * n for n in range(28)], [1000] * 20 + [0] * 8, [0] * 28])
def test_a_gradual_or_late_fall_reads_improved(after):
    assert reread(OPEN, series(*[1000] * 100, *after), day(99)).outcome == "improved"


def test_a_fall_like_the_years_own_swings_earns_no_credit():
    assert reread(OPEN, series(*([500] * 28 + [1000] * 28) * 4, 1000, *[500] * 28), day(224)).outcome == "inconclusive"


@given(
    st.lists(st.integers(300, 400), min_size=28, max_size=28),
    st.lists(st.tuples(st.integers(150, 400), st.integers(0, 150)), min_size=28, max_size=28),
    st.sampled_from([WAIT, OPEN]),
)
def test_a_larger_improvement_never_reads_worse(before, after, metric):
    smaller, larger = (
        reread(metric, series(*before, None, *(value - gain * times for value, gain in after)), day(28)).outcome
        for times in (0, 1)
    )

    assert RANK.index(larger) >= RANK.index(smaller)


def test_a_rise_that_is_over_before_it_shows_raises_no_alarm():
    assert alarms(OPEN, *[40] * 200, *[80] * 13, 80, 80)
    assert not alarms(OPEN, *[40] * 200, *[80] * 13, *[47] * 9)


@pytest.mark.parametrize(("quick_a_day", "is_alarm"), [(1, True), (20, False)])
def test_slow_merges_are_no_alarm_once_the_items_are_back_though_most_days_are_not(quick_a_day, is_alarm):
    name, merges = "pr_merge_hours", [(n, 10 if n < 150 else 100) for n in range(5, 178)]
    merges += [(n, 10) for n in (178, 179, 180)] * quick_a_day
    pulls = (
        item(event("merged", 24 * on), event("closed", 24 * on), number=number, opened=24 * on - hours)
        for number, (on, hours) in enumerate(merges, 1)
    )
    made = activity(*pulls, now=24 * 181, coverage={"pulls": Coverage(day(0))})
    values = series(*(built_in()[name].value(made, day(n)) for n in range(181)))

    assert assess_metrics(State(series={name: values}), made, ())[name].is_alarm == is_alarm


def test_a_return_to_the_usual_level_is_recognised():
    assert reread(OPEN, series(*[4] * 200, *[8] * 29, *[4] * 28), day(228)).is_back_to_usual
    assert not reread(OPEN, series(*[8] * 229, *[7] * 28), day(228)).is_back_to_usual


def test_a_good_month_among_uneven_ones_earns_no_credit():
    def uneven(number, hours, _):
        is_late = number % 3 == 0 if number > 360 else (360 - number) // 28 % 2 == 0
        return 200 if is_late else 0.5

    assert waits(uneven).outcome(day(360)) == "inconclusive"

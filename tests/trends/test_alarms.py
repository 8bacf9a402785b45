import random
from dataclasses import replace
from itertools import pairwise
from math import inf
from operator import itemgetter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensorloop.activity.days import DAY, span
from sensorloop.report.sentences import alarm_sentence, recovery_sentence
from sensorloop.trends.alarms import Alarm, carried_on, lately_of, size_of
from sensorloop.trends.assessment import Assessment, problems_of
from sensorloop.trends.backtest import alarms_of
from sensorloop.trends.flags import assess
from sensorloop.trends.reread import reread
from sensorloop.trends.values import ValueGauge
from sensorloop.trends.waits import Waits
from tests.builders import MERGED, OPEN, WAIT, day, series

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


def slow(first, last):
    return lambda number, hours, luck: 200 if first <= number <= last and luck < 0.6 else hours


def raised_by(found):
    return alarms_of(found, day(0), day(found.days - 1))


def alarms(metric, *values, active_days=None):
    return alarms_of(ValueGauge(metric, series(*values), active_days), day(0), day(len(values) - 1))


def test_unanswered_items_raise_one_alarm_that_stands_while_they_wait():
    [raised], [later], [ended] = (raised_by(waits(ignored(300, 340), last=last)) for last in (335, 380, 480))

    assert day(303) < raised.since == later.since == ended.since < day(328)
    assert (raised.stands, later.stands, later.over_since, raised.usual) == (True, True, None, ended.usual)
    assert "back to usual" in recovery_sentence(PULLS, ended, day(480))


def test_an_alarm_ends_after_two_weeks_of_being_over_and_agrees_with_its_diagnosis():
    found = waits(slow(300, 340), last=480)
    [ended] = raised_by(found)
    [standing] = alarms_of(found, day(0), ended.recovered_on - DAY)

    assert (ended.is_recovery, (ended.recovered_on - standing.over_since).days) == (True, 14)
    assert ended.recovered_on < day(385)
    assert lately_of(found, standing, standing.over_since).is_over


@pytest.mark.parametrize("seed", range(8))
def test_a_spell_raises_one_alarm_at_most_and_none_long_after_it(seed):
    found = raised_by(waits(ignored(300, 318, share=0.5), last=460, seed=seed))

    assert len(found) <= 1
    assert all(alarm.since <= day(318 + 10) for alarm in found)


def test_only_what_rose_can_be_over():
    steady, spell = (ValueGauge(OPEN, series(*[40] * 200, *[top] * 16, *[40] * 8)) for top in (40, 80))

    assert lately_of(steady, None, day(223)) is None
    assert lately_of(spell, None, day(223)).is_over


def test_rounds_are_late_only_after_a_week():
    def rounds(hours):
        drawn = [(day(n), hours if n > 180 else 2) for n in range(214)]
        return Waits(drawn, day(0), day(213), late_hours=168)

    assert not raised_by(rounds(100))
    assert [alarm.lateness.late for alarm in raised_by(rounds(200))] == [21]


def test_an_alarm_speaks_in_items():
    steady = [(day(n), 100 if n % 10 == 0 or (n > 180 and n % 2) else 0.5) for n in range(214)]
    [alarm] = raised_by(Waits(steady, day(0), day(213)))

    assert alarm_sentence(PULLS, alarm, day(214)).startswith(
        "15 of 25 pull requests waited over three days for a first response in the last 4 weeks; usually 3 would."
    )


def test_a_wait_that_stays_bad_is_never_called_a_recovery():
    [alarm] = raised_by(waits(ignored(150), last=540))

    assert "without a recovery" in recovery_sentence(PULLS, alarm, day(540))


def test_short_waits_that_get_longer_raise_no_alarm():
    assert not raised_by(waits(lambda number, _, luck: 100 if number % 9 == 0 else 30 if number > 300 else luck))


def test_bad_weeks_that_come_by_chance_rarely_raise_an_alarm():
    found = [alarm for seed in range(10) for alarm in raised_by(waits(seed=seed, a_day=8, weekly_luck=1))]

    assert sum(((alarm.recovered_on or day(400)) - alarm.since).days for alarm in found) < 0.05 * 10 * 317


def test_two_late_items_raise_no_alarm_and_a_young_repository_has_none():
    assert not raised_by(Waits([(day(n), inf if n in (280, 285) else 0.1) for n in range(0, 300, 5)], day(0), day(300)))
    assert not raised_by(waits(ignored(50, share=1), last=80))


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
    [raised], [lower], [dipped] = (alarms(OPEN, *rise, *then) for then in ([], [50] * 30, [80, 40]))
    [ended] = alarms(OPEN, *rise, *[42] * 30)

    assert alarm_sentence(OPEN, raised, day(260)) == "Open: 80; usually 40. Since 2 October."
    assert (lower.stands, dipped.stands, dipped.over_since) == (True, True, None)
    assert (ended.since, ended.recovered_on, ended.worst, ended.former_usual) == (raised.since, day(263), 80, None)


def test_a_level_that_lasts_half_a_year_becomes_the_usual_one():
    [alarm] = alarms(OPEN, *[40] * 150, *[80] * 230)

    assert ((alarm.recovered_on - alarm.since).days, alarm.former_usual) == (182, 40)


def test_a_further_rise_is_set_against_the_level_that_became_usual():
    _, further = alarms(OPEN, *[40] * 400, *[80] * 240, *[160] * 30)

    assert further.usual == 80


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


def test_an_alarm_stands_for_a_week_however_soon_it_is_back():
    [alarm] = alarms(OPEN, *[40] * 200, *[80] * 15, *[40] * 20)

    assert ((alarm.recovered_on - alarm.since).days, alarm.is_recovery) == (7, True)


def test_an_alarm_ends_at_once_when_nothing_is_left_to_measure():
    [alarm] = alarms(WAIT, *[10, 11, 12] * 60, *[90, 95] * 15, *[None] * 100)

    assert recovery_sentence(WAIT, alarm, day(310)).endswith("has ended, because nothing is left to measure.")
    assert not alarm.is_recovery


@pytest.mark.parametrize(("every", "raised"), [(3, 1), (60, 0)])
def test_a_repository_that_wakes_up_raises_no_alarm(every, raised):
    active = {day(n) for n in range(0, 340, every)}

    assert len(alarms(OPEN, *[0] * 300, *[12] * 40, active_days=lambda: active)) == raised


STRETCHES = st.lists(st.none() | st.integers(0, 99), min_size=6, max_size=12)


@given(STRETCHES, STRETCHES, st.sampled_from([WAIT, OPEN, MERGED]), st.integers(0, 239))
def test_a_problems_alarms_last_a_week_and_rest_however_the_days_are_split_between_runs(lead, side, metric, split):
    gauges = [
        ValueGauge(replace(metric, name=name), series(*(value for value in stretches for _ in range(20))))
        for name, stretches in (("lead", lead), ("side", side))
    ]
    found = carried_on({}, gauges, span(day(0), day(239)))
    spells = sorted(
        {(a.since, a.recovered_on, a.is_unmeasured) for each in found.values() for a in each}, key=itemgetter(0)
    )

    assert found == carried_on(carried_on({}, gauges, span(day(0), day(split))), gauges, span(day(split + 1), day(239)))
    assert all(end and (since - end).days >= 28 for (_, end, _), (since, _, _) in pairwise(spells))
    assert all(7 <= (end - since).days <= 182 for since, end, is_unmeasured in spells if end and not is_unmeasured)


def test_problems_rank_by_size_with_tiny_counts_last_and_have_one_alarm():
    def alarmed(name, figure, usual, **details):
        alarm = Alarm(day(0), figure, usual, size_of(figure, usual, True), figure)
        return Assessment(replace(OPEN, name=name, **details), assess(OPEN, {}, day(0)), alarms=(alarm,))

    found = [alarmed("tiny", 5, 1), alarmed("side", 900, 100, part_of="large"), alarmed("large", 200, 100)]

    assert [(p.name, p.alarm.figure) for p in problems_of(found)] == [("large", 200), ("tiny", 5)]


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


def test_a_good_month_among_uneven_ones_earns_no_credit():
    def uneven(number, hours, _):
        is_late = number % 3 == 0 if number > 360 else (360 - number) // 28 % 2 == 0
        return 200 if is_late else 0.5

    assert waits(uneven).outcome(day(360)) == "inconclusive"

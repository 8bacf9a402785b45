import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensorloop.trends.backtest import alarms_of
from sensorloop.trends.flags import assess, flag
from sensorloop.trends.reread import reread
from sensorloop.trends.values import ValueGauge
from tests.builders import MERGED, OPEN, WAIT, day, series

EIGHT_WEEKS = st.lists(st.none() | st.integers(0, 336), min_size=56, max_size=56)


def noisy(level, days, seed=1):
    rng = random.Random(seed)
    return [level * rng.lognormvariate(0, 0.8) for _ in range(days)]


@pytest.mark.parametrize(
    ("metric", "before", "now", "status"),
    [
        (OPEN, 100, 120, "steady"),
        (OPEN, 100, 121, "flagged"),
        (OPEN, 0.1 * 3, 0.36, "steady"),
        (MERGED, 100, 80, "steady"),
        (MERGED, 100, 79, "flagged"),
        (MERGED, 100, 500, "steady"),
        (OPEN, 0, 1, "flagged"),
        (OPEN, 0, 0, "steady"),
    ],
)
def test_a_flag_is_more_than_a_fifth_worse(metric, before, now, status):
    assert flag(metric, series(*[before] * 28, *[now] * 28), day(55)).status == status


def test_each_window_needs_four_values():
    assert flag(WAIT, series(*[None] * 25, 1, 1, 1, *[9] * 28), day(55)).status == "no_data"
    assert flag(WAIT, series(*[None] * 24, 1, 1, 1, 1, *[9] * 28), day(55)).status == "flagged"


def test_noise_is_rarely_clear_and_a_tripling_usually_is():
    def clear_share(factor):
        cases = (series(*noisy(5, 28, seed), *noisy(5 * factor, 28, -seed)) for seed in range(1, 301))
        return sum(flag(WAIT, values, day(55)).evidence == "clear" for values in cases) / 300

    assert clear_share(1) < 0.05
    assert clear_share(3) > 0.95


def test_a_small_count_that_doubles_is_weak_and_a_large_one_is_clear():
    assert flag(OPEN, series(*[2] * 28, *[4] * 28), day(55)).evidence == "weak"
    assert flag(OPEN, series(*[40] * 28, *[80] * 28), day(55)).evidence == "clear"


def test_the_month_after_a_clean_up_raises_no_alarm():
    values = series(*[100] * 300, *[40] * 28, *[90] * 28)
    trend = assess(OPEN, values, day(355))

    assert (trend.evidence, trend.usual, trend.is_usual) == ("clear", 100, True)
    assert not alarms_of(ValueGauge(OPEN, values), day(0), day(355))


def test_slow_decay_is_drift_and_a_single_jump_is_not():
    creeping = assess(OPEN, series(*(800 + n for n in range(393))), day(392))

    assert (creeping.status, creeping.is_drifting) == ("steady", True)
    assert not assess(OPEN, series(*[800] * 200, *[1200] * 193), day(392)).is_drifting


def test_noise_is_rarely_drift():
    assert sum(assess(WAIT, series(*noisy(5, 393, seed)), day(392)).is_drifting for seed in range(100)) <= 2


@pytest.mark.parametrize(
    ("after", "outcome", "against_usual"),
    [
        (noisy(1, 28), "improved", "beyond"),
        (noisy(5, 28), "improved", "returned"),
        (noisy(19, 28), "inconclusive", "short"),
        (noisy(20, 28), "not_improved", "short"),
        ([1, 1, 1], "inconclusive", None),
    ],
)
def test_the_re_read(after, outcome, against_usual):
    values = series(*noisy(5, 28) * 10, *noisy(20, 28), 999, *after)

    result = reread(WAIT, values, merged_on=day(308))

    assert (result.outcome, result.against_usual) == (outcome, against_usual)


@given(EIGHT_WEEKS, st.sampled_from([WAIT, OPEN, MERGED]), st.integers(0, 1000))
def test_a_flag_ignores_later_days_and_has_evidence_only_when_raised(values, metric, later):
    today = flag(metric, series(*values), day(55))

    assert today == flag(metric, series(*values, later), day(55))
    assert (today.evidence is not None) == (today.status == "flagged")


@given(EIGHT_WEEKS, st.sampled_from([2, 8, 0.25]))
def test_a_waits_verdict_does_not_depend_on_its_unit(values, factor):
    one, other = (flag(WAIT, series(*(v and v * scale for v in values)), day(55)) for scale in (1, factor))

    assert (one.status, one.evidence) == (other.status, other.evidence)


@given(EIGHT_WEEKS, st.sampled_from([WAIT, OPEN, MERGED]))
def test_what_is_flagged_never_reads_as_improved(values, metric):
    is_flagged = flag(metric, series(*values), day(55)).status == "flagged"

    assert not (is_flagged and reread(metric, series(*values[:28], None, *values[28:]), day(28)).outcome == "improved")

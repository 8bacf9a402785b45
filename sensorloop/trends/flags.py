"""The 20% rule, with its evidence, the usual level and drift."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass
from datetime import date
from itertools import combinations, pairwise
from math import isclose, sqrt
from statistics import fmean
from typing import Literal

from sensorloop.trends.metric import (
    WINDOW,
    Metric,
    Values,
    Window,
    known,
    level,
    one_a_week,
    usual_level,
    weeks_of,
    window,
)

# Chance alone passes these about 3 times in 100.
_RANK_CLEAR, _WEEKLY_CLEAR = 2.0, 2.5
# Credit for a change takes more: a bad month tends to be followed by a better one anyway.
_RANK_CREDIT, _WEEKLY_CREDIT = 2.5, 5.0
_MONTHLY_CREDIT = 2.0
_FEWEST_WEEKS, _FEWEST_MONTHS = 3, 2
# Four weeks can agree by luck, so scatter is never taken to be less than this share of the level.
_LEAST_SCATTER = 0.05


def is_clearly_worse(metric: Metric, before: Window, after: Window) -> bool:
    if metric.shape == "daily":
        return metric.worsening(0, _rank_score(before, after)) > _RANK_CLEAR
    early, late = one_a_week(before), one_a_week(after)
    if min(len(early), len(late)) < _FEWEST_WEEKS:
        return False
    floor = _least_variance(metric, early + late)
    error = sqrt(sum(max(_variance(weeks), floor) / len(weeks) for weeks in (early, late)))
    return metric.worsening(fmean(early), fmean(late)) > _WEEKLY_CLEAR * error


def is_clearly_better(metric: Metric, before: Window, after: Window) -> bool:
    """The scatter is that of the days before, so the improvement itself can never count against it."""
    if metric.shape == "daily":
        early, late = sorted(known(before)), known(after)
        lead = sum(bisect_left(early, value) + bisect_right(early, value) - len(early) for value in late) / 2
        size, ties = len(early) + len(late), sum(count**3 - count for count in Counter(early).values())
        spread = len(early) * len(late) / 12 * (size + 1 - ties / (size * (size - 1)))
        return -metric.worsening(0, lead) > _RANK_CREDIT * sqrt(spread)
    early, late = one_a_week(before), one_a_week(after)
    if min(len(early), len(late)) < _FEWEST_WEEKS:
        return False
    error = sqrt(max(_variance(early), _least_variance(metric, early)) * (1 / len(early) + 1 / len(late)))
    return -metric.worsening(fmean(early), fmean(late)) > _WEEKLY_CREDIT * error


def is_beyond_earlier_swings(improvement: float, months: list[float]) -> bool:
    """A level wanders further from month to month than its weeks suggest, so its own past must be beaten too."""
    swings = [(late - early) ** 2 for early, late in pairwise(months)]
    return len(months) < _FEWEST_MONTHS or improvement > _MONTHLY_CREDIT * sqrt(fmean(swings))


def _rank_score(before: Window, after: Window) -> float:
    """Mann and Whitney's z. Days of one week share their luck, so the scatter between weeks counts if it is larger."""
    ordered = sorted(known(before + after))
    rank = {value: bisect_left(ordered, value) + bisect_right(ordered, value) for value in ordered}
    sides = [[[rank[value] for value in week] for week in weeks_of(side)] for side in (before, after)]
    early, late = ([value for week in side for value in week] for side in sides)
    means = fmean(early), fmean(late)
    between = [len(week) * (fmean(week) - mean) ** 2 for side, mean in zip(sides, means, strict=True) for week in side]
    scatter = max(_variance([*early, *late]), sum(between) / max(1, len(between) - 2))
    return (means[1] - means[0]) / sqrt(scatter * (1 / len(early) + 1 / len(late))) if scatter else 0


def _least_variance(metric: Metric, weeks: list[float]) -> float:
    size = abs(fmean(weeks))
    # A count of about n varies by about the square root of n through chance alone.
    return max((_LEAST_SCATTER * size) ** 2, max(size, 1) if metric.is_count else 0)


def _variance(values: list[float]) -> float:
    """The standard library's is exact, and thirty times as slow."""
    mean = fmean(values)
    return sum((value - mean) ** 2 for value in values) / (len(values) - 1)


THRESHOLD = 0.2
_WINDOWS_IN_A_YEAR = 13
_FEWEST_DRIFT_WINDOWS = 10
_STEADY_SHARE = 0.8


@dataclass(frozen=True)
class Flag:
    status: Literal["flagged", "steady", "no_data"]
    evidence: Literal["clear", "weak"] | None
    now: float | None
    before: float | None
    days_now: int
    days_before: int


@dataclass(frozen=True)
class Trend(Flag):
    """A flag, set against the past year."""

    usual: float | None
    is_usual: bool  # flagged, yet no worse than its usual level
    year_ago: float | None
    is_drifting: bool


def flag(metric: Metric, values: Values, day: date) -> Flag:
    earlier, recent = window(values, day - WINDOW), window(values, day)
    before, now = level(earlier), level(recent)
    figures = now, before, len(known(recent)), len(known(earlier))
    if before is None or now is None:
        return Flag("no_data", None, *figures)
    if not is_much_worse(metric, before, now):
        return Flag("steady", None, *figures)
    return Flag("flagged", "clear" if is_clearly_worse(metric, earlier, recent) else "weak", *figures)


def assess(metric: Metric, values: Values, day: date) -> Trend:
    today, usual = flag(metric, values, day), usual_level(values, day)
    levels = [level(window(values, day - WINDOW * back)) for back in range(_WINDOWS_IN_A_YEAR, -1, -1)]
    is_no_worse = usual is not None and today.now is not None and metric.worsening(usual, today.now) <= 0
    return Trend(
        **vars(today),
        usual=usual,
        is_usual=today.status == "flagged" and is_no_worse,
        year_ago=levels[0],
        is_drifting=_is_drifting(metric, levels),
    )


def is_much_worse(metric: Metric, before: float, now: float) -> bool:
    worsening, limit = metric.worsening(before, now), THRESHOLD * abs(before)
    return worsening > limit and not isclose(worsening, limit)


def _is_drifting(metric: Metric, levels: list[float | None]) -> bool:
    """Much worse than a year ago, with most months worse than most earlier ones and no single jump to blame."""
    first, last, steps = levels[0], levels[-1], known(levels)
    if first is None or last is None or len(steps) < _FEWEST_DRIFT_WINDOWS or not is_much_worse(metric, first, last):
        return False
    total = metric.worsening(first, last)
    if metric.is_count and total <= sqrt(abs(first + last)):
        return False
    changes = [metric.worsening(early, late) for early, late in combinations(steps, 2) if early != late]
    is_steady = sum(change > 0 for change in changes) >= _STEADY_SHARE * len(changes)
    return is_steady and max(metric.worsening(*pair) for pair in pairwise(steps)) <= total / 2

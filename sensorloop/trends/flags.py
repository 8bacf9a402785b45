"""The 20% rule, with its evidence, the usual level and drift."""

from dataclasses import dataclass
from datetime import date
from itertools import combinations, pairwise
from math import isclose, sqrt
from typing import Literal

from sensorloop.trends.evidence import is_clearly_worse
from sensorloop.trends.metric import Metric, Values
from sensorloop.trends.windows import WINDOW, known, level, usual_level, window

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

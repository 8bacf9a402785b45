"""Is a change between two windows beyond their own scatter? docs/trends.md explains the method."""

from collections import Counter
from math import sqrt
from statistics import fmean, variance

from sensorloop.trends.metric import Metric
from sensorloop.trends.windows import Window, known

# Chance alone passes these about 3 times in 100.
_RANK_ALARM, _WEEKLY_ALARM = 1.9, 2.5
# Credit for a change takes more than an alarm: a bad month tends to be followed by a better one anyway.
_RANK_CREDIT, _WEEKLY_CREDIT = 2.5, 5.0
_FEWEST_WEEKS = 3
# Four weeks can agree by luck, so scatter is never taken to be less than this share of the level.
_LEAST_SCATTER = 0.05


def is_clearly_worse(metric: Metric, before: Window, after: Window) -> bool:
    return _worsening(metric, before, after) > (_RANK_ALARM if metric.shape == "daily" else _WEEKLY_ALARM)


def is_clearly_better(metric: Metric, before: Window, after: Window) -> bool:
    return -_worsening(metric, before, after) > (_RANK_CREDIT if metric.shape == "daily" else _WEEKLY_CREDIT)


def _worsening(metric: Metric, before: Window, after: Window) -> float:
    """In standard errors."""
    if metric.shape == "daily":
        return metric.worsening(0, _rank_score(known(before), known(after)))
    return metric.worsening(0, _weekly_score(_one_a_week(before), _one_a_week(after), metric.is_count))


def _rank_score(before: list[float], after: list[float]) -> float:
    """Mann and Whitney's z, corrected for ties, of which a ceiling makes many."""
    pairs, size = len(before) * len(after), len(before) + len(after)
    lead = sum((late > early) - (late < early) for early in before for late in after) / 2
    ties = sum(count**3 - count for count in Counter(before + after).values())
    spread = pairs / 12 * (size + 1 - ties / (size * (size - 1))) if pairs else 0
    return lead / sqrt(spread) if spread > 0 else 0


def _one_a_week(stretch: Window) -> list[float]:
    """Each week's last value: a level or a seven-day sum mostly repeats yesterday's."""
    weeks = (known(stretch[start : start + 7]) for start in range(0, len(stretch), 7))
    return [week[-1] for week in weeks if week]


def _weekly_score(before: list[float], after: list[float], is_count: bool) -> float:
    """Welch's t, with a floor under the scatter."""
    if min(len(before), len(after)) < _FEWEST_WEEKS:
        return 0
    size = abs(fmean(before + after))
    # A count of about n varies by about the square root of n through chance alone.
    floor = max((_LEAST_SCATTER * size) ** 2, max(size, 1) if is_count else 0)
    error = sqrt(sum(max(variance(weeks), floor) / len(weeks) for weeks in (before, after)))
    return (fmean(after) - fmean(before)) / error if error else 0

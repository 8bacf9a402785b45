"""A metric as it stands today, with all that a report says about it."""

import math
from dataclasses import dataclass

from sensorloop.trends.flags import Trend
from sensorloop.trends.metric import Metric


@dataclass(frozen=True)
class YearFigure:
    """For a metric too sparse to compare: the median of the year's items."""

    value: float
    items: int


@dataclass(frozen=True)
class Reading:
    metric: Metric
    trend: Trend
    source: str = ""  # empty for a repository's own metric
    is_current: bool = True  # false if yesterday could not be measured
    why_missing: str = ""
    year: YearFigure | None = None
    behind: tuple[int, ...] = ()  # the items that weigh most in the last 28 days
    is_muted: bool = False

    @property
    def is_alarm(self) -> bool:
        return self.trend.is_alarm and self.is_current and not self.is_muted

    @property
    def factor(self) -> float:
        """How many times worse it is than before."""
        now, before = self.trend.now or 0, self.trend.before or 0
        larger, smaller = (now, before) if self.metric.worse == "higher" else (before, now)
        return larger / smaller if smaller else math.inf

"""A metric as it stands today, with all that a report says about it."""

from dataclasses import dataclass

from sensorloop.trends.flags import Trend
from sensorloop.trends.metric import Metric


@dataclass(frozen=True)
class YearFigure:
    """For a metric too sparse to compare: the median of the year's items."""

    value: float
    items: int


@dataclass(frozen=True)
class Assessment:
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

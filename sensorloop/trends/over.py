"""Whether a rise is over. The alarm and the diagnosis both ask here, so they cannot disagree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import sqrt

from sensorloop.trends.metric import Metric

LATELY_DAYS = 14
FEWEST = 3  # items or values; fewer show nothing
_NEAR_SHARE = 0.025


@dataclass(frozen=True)
class Lateness:
    """Of the waits that started in one period, those that were not answered in time."""

    late: int
    of: int
    usually: float  # how many would be, at the usual rate

    @property
    def share(self) -> float:
        return self.late / self.of if self.of else 0

    @property
    def usual_share(self) -> float:
        return self.usually / self.of if self.of else 0

    def is_back(self, worst: float) -> bool:
        """Within chance of the usual share, and nearer to it than to the worst."""
        near = max(sqrt(self.usually), _NEAR_SHARE * self.of) if round(self.usually) else 0
        return self.late <= max(round(self.usually), min(self.usually + near, self._halfway(worst)))

    def is_bad(self, worst: float) -> bool:
        return self.late > self._halfway(worst) and not self.is_back(worst)

    def _halfway(self, worst: float) -> float:
        return (self.usually + worst * self.of) / 2


@dataclass(frozen=True)
class Lately:
    """The last two weeks of a metric that rose. It can be neither over nor still bad, but never both."""

    is_over: bool | None  # None if too little has happened to tell
    is_still_bad: bool  # which an alarm needs to begin
    figure: float | None
    usual: float
    days: int = LATELY_DAYS  # the period that the figure covers: 1 for a level, and longer where values are few
    # For waits: the new ones, all the late ones of the rise, and those of them that have had no answer.
    lateness: Lateness | None = None
    late: int = 0
    waiting: int = 0
    is_slow: bool = False  # few are late, yet the answers have not got quicker

    def still_slow(self) -> "Lately":
        return replace(self, is_over=False, is_slow=True)

    @classmethod
    def of_values(cls, metric: Metric, figures: Sequence[float], days: int, usual: float, worst: float) -> "Lately":
        """All the figures must agree, so that one odd day settles nothing. The first is shown."""
        if not figures:
            return cls(None, False, None, usual, days)
        gaps, margin = [metric.worsening(usual, figure) for figure in figures], metric.margin(usual)
        is_over = max(gaps) <= min(margin, metric.worsening(usual, worst) / 2)
        return cls(is_over, min(gaps) > margin, figures[0], usual, days)

    @classmethod
    def of_waits(cls, weeks: Lateness, week: Lateness, usual: float, worst: float, late: int, waiting: int) -> "Lately":
        """Items that were ignored and still wait keep it from being over, but only new ones can begin an alarm."""
        is_over: bool | None = weeks.is_back(worst) and 2 * waiting <= late
        if weeks.of < FEWEST and 2 * waiting <= late and (waiting or weeks.late or not weeks.of):
            is_over = None
        is_bad = weeks.is_bad(worst) and (week.of < FEWEST or week.is_bad(worst)) if weeks.of else 2 * waiting > late
        return cls(is_over, is_bad, weeks.share if weeks.of else None, usual, LATELY_DAYS, weeks, late, waiting)

"""An alarm: when it began, how bad it is, and when it ended."""

from dataclasses import dataclass
from datetime import date

from sensorloop.trends.metric import WINDOW_DAYS

# Added to a count before it is ranked, so that going from 1 to 4 is not the worst news of the day.
_SMALL_COUNT = 10


@dataclass(frozen=True)
class Lateness:
    """Of the waits that started in one period, those that had no response within three days."""

    late: int
    of: int
    usually: float  # how many would be, at the rate of the rest of the year

    @property
    def share(self) -> float:
        return self.late / self.of if self.of else 0

    @property
    def usual_share(self) -> float:
        return self.usually / self.of if self.of else 0


@dataclass(frozen=True)
class Alarm:
    """As it is today or, once it is over, as it was on the day when it ended."""

    since: date
    figure: float  # in the metric's unit; for waits, the late share
    usual: float
    size: float  # from 0 to about 1, and comparable between metrics
    worst: float  # the figure on its worst day so far
    days: int = WINDOW_DAYS  # the period that the figure covers, or 1 for a level
    lateness: Lateness | None = None  # for waits
    is_easing: bool = False
    recovered_on: date | None = None
    # Set if it ended only because the worse level lasted until it was the usual one: the usual level at its start.
    former_usual: float | None = None

    @property
    def stands(self) -> bool:
        return self.recovered_on is None

    @property
    def is_recovery(self) -> bool:
        """It has ended, and because the figure came back."""
        return not self.stands and self.former_usual is None

    def stood_on(self, day: date) -> bool:
        return self.since <= day < (self.recovered_on or date.max)


def size_of(figure: float, usual: float, is_count: bool) -> float:
    """The gap as a share of the larger figure."""
    scale = max(abs(figure), abs(usual)) + (_SMALL_COUNT if is_count else 0)
    return abs(figure - usual) / scale if scale else 0

"""What has to be known about a metric to judge and to show its values."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from statistics import median
from typing import Literal

from sensorloop.activity.days import DAY

Values = Mapping[date, float]
SHARE = "share"  # the unit of a value from 0 to 1, which is shown as a percentage
_MARGIN, _LEAST_COUNT, _LEAST_SHARE = 0.2, 3, 0.05
NAME_PATTERN = r"[a-z][a-z0-9_]{0,59}"


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    unit: str = ""
    worse: Literal["higher", "lower"] = "higher"
    # "daily": made of that day's events alone. "level": carried over from day to day. "weekly": covers seven days.
    shape: Literal["daily", "level", "weekly"] = "level"
    is_count: bool = False
    ceiling: float | None = None  # a value that stands for itself or anything higher
    part_of: str = ""  # the leading metric of the problem that it describes, if that is another
    matters: float = 0  # the least worsening, in its unit, that is worth an alarm
    counts: str = ""  # the kind of item that it is made of, such as "pull request"
    subject: str = ""  # what an alarm that it raises is about, for a headline, if the title does not say
    raises_alarm: bool = True
    alarm_of: str = ""  # the metric whose alarm it shows, if both are made of the same waits
    late_means: str = "waited over three days for a first response"  # for waits

    @property
    def problem(self) -> str:
        return self.part_of or self.name

    def worsening(self, before: float, after: float) -> float:
        """The change, signed so that worse is positive."""
        return after - before if self.worse == "higher" else before - after

    def margin(self, usual: float) -> float:
        """A gap from the usual level matters only if it is larger than this."""
        least = _LEAST_COUNT if self.is_count else _LEAST_SHARE if self.unit == SHARE else 0
        return max(_MARGIN * abs(usual), self.matters, least)


WINDOW_DAYS = 28
WINDOW_WEEKS = WINDOW_DAYS // 7
WINDOW = DAY * WINDOW_DAYS
FEWEST_VALUES = 4
FEW_VALUES = 8  # with fewer in four weeks, the longer window is used
LONG_DAYS = 13 * 7
YEAR_DAYS = 365

Window = list[float | None]


def window(values: Values, last: date, days: int = WINDOW_DAYS) -> Window:
    end = last.toordinal()
    return [values.get(date.fromordinal(day)) for day in range(end - days + 1, end + 1)]


def known(stretch: Window) -> list[float]:
    return [value for value in stretch if value is not None]


def level(stretch: Window) -> float | None:
    """The median, if there are enough values for one."""
    values = known(stretch)
    return median(values) if len(values) >= FEWEST_VALUES else None


def weeks_of(stretch: Window) -> list[list[float]]:
    """The values of each week that has any, counted back from its last day, and the oldest first."""
    weeks = (known(stretch[max(0, end - 7) : end]) for end in range(len(stretch), 0, -7))
    return [week for week in weeks if week][::-1]


def one_a_week(stretch: Window) -> list[float]:
    """Each week's last value: a level or a seven-day sum mostly repeats yesterday's."""
    return [week[-1] for week in weeks_of(stretch)]


def weekly_medians(values: Values, ends: Iterable[date]) -> dict[date, float | None]:
    weeks = {end: known(window(values, end, 7)) for end in ends}
    return {end: median(days) if days else None for end, days in weeks.items()}


def usual_level(values: Values, last: date) -> float | None:
    return level(window(values, last, YEAR_DAYS))

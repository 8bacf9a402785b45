"""Stretches of a series."""

from collections.abc import Iterable
from datetime import date
from statistics import median

from sensorloop.activity.days import DAY
from sensorloop.trends.metric import Values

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

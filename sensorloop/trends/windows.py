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


def weekly_medians(values: Values, ends: Iterable[date]) -> dict[date, float | None]:
    weeks = {end: known(window(values, end, 7)) for end in ends}
    return {end: median(days) if days else None for end, days in weeks.items()}


def usual_level(values: Values, last: date) -> float | None:
    return level(window(values, last, 365))

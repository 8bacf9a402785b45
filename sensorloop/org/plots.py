"""Where the pages' charts draw, in a box of 100 by 100 that the browser stretches."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from sensorloop.activity.acted_on import Reviews, Tally, total
from sensorloop.activity.days import DAY, days_ending, week_ends
from sensorloop.ledger.tasks import Task
from sensorloop.trends.metric import SHARE, Metric, Values
from sensorloop.trends.windows import WINDOW, known, weekly_medians

WEEKS = 26
_ROUND_STEPS = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)
_WHOLES = {SHARE: 1, "%": 100}
_HOURS_DRAWN_AS_DAYS = 72


def weekly_tallies(reviews: Reviews, last: date) -> dict[date, Tally]:
    return {end: total(reviews.days.get(day, Tally()) for day in days_ending(end, 7)) for end in week_ends(last, WEEKS)}


def round_up(value: float) -> float:
    """The next figure that looks right at the top of an axis."""
    if value <= 0:
        return 0
    power = 10.0 ** math.floor(math.log10(value))
    return next((step * power for step in _ROUND_STEPS if step * power >= value), value)


@dataclass(frozen=True)
class Plot:
    """A line through weekly values. Its axis always includes zero, so that a small wobble looks small."""

    metric: Metric
    weeks: Mapping[date, float | None]
    merges: list[Task]
    low: float
    high: float

    @classmethod
    def of_days(cls, metric: Metric, values: Values, last: date, merges: Iterable[Task]) -> "Plot":
        return cls.of_weeks(metric, weekly_medians(values, week_ends(last, WEEKS)), merges)

    @classmethod
    def of_weeks(cls, metric: Metric, weeks: Mapping[date, float | None], merges: Iterable[Task]) -> "Plot":
        values, first, last = [0, *known(list(weeks.values()))], min(weeks), max(weeks)
        scale = 24 if metric.unit == "hours" and max(values) >= _HOURS_DRAWN_AS_DAYS else 1
        low, high = -round_up(-min(values)) + 0, round_up(max(values) / scale) * scale
        high = max(min(high, metric.ceiling or high), _WHOLES.get(metric.unit, 0))
        shown = [task for task in merges if task.merged_on and first - 6 * DAY <= task.merged_on <= last + DAY]
        return cls(metric, weeks, shown, low, high if high > low else 1)

    @property
    def first(self) -> date:
        return min(self.weeks)

    @property
    def last(self) -> date:
        return max(self.weeks)

    @property
    def has_values(self) -> bool:
        return any(value is not None for value in self.weeks.values())

    @property
    def recent_from(self) -> float:
        return self.x(self.last - WINDOW)

    @property
    def stretches(self) -> list[list[tuple[float, float]]]:
        """The line breaks at a week with no value."""
        step = 100 / (len(self.weeks) - 1)
        points = (None if v is None else (round(n * step, 1), self.y(v)) for n, v in enumerate(self.weeks.values()))
        return [list(filter(None, run)) for is_known, run in groupby(points, bool) if is_known]

    def x(self, day: date) -> float:
        return round(min(100, max(0, 100 * (day - self.first) / (self.last - self.first))), 1)

    def y(self, value: float) -> float:
        return round(100 * (self.high - value) / (self.high - self.low), 1)

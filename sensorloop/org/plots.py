"""What the pages' charts draw, in a box of 100 by 100 that the browser stretches."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from sensorloop.activity.acted_on import Reviews, Tally, total
from sensorloop.activity.days import DAY, days_ending, span, week_ends
from sensorloop.ledger.tasks import Task
from sensorloop.trends.alarms import Alarm
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.figures import HOURS_SHOWN_AS_DAYS
from sensorloop.trends.metric import SHARE, Metric, Values
from sensorloop.trends.windows import WINDOW, known, weekly_medians, window

WEEKS = 26
_ROUND_STEPS = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)
_LOWEST_TOPS = {SHARE: 0.25, "%": 25}


def weekly_tallies(reviews: Reviews, last: date) -> dict[date, Tally]:
    return {end: total(reviews.days.get(day, Tally()) for day in days_ending(end, 7)) for end in week_ends(last, WEEKS)}


def round_up(value: float) -> float:
    """The next figure that looks right at the top of an axis."""
    if value <= 0:
        return 0
    power = 10.0 ** math.floor(math.log10(value))
    return next((step * power for step in _ROUND_STEPS if step * power >= value), value)


@dataclass(frozen=True)
class Axis:
    first: date
    last: date

    @property
    def months(self) -> list[date]:
        """The days to label: each month's first, or every other one's in a whole year."""
        firsts = [day for day in span(self.first, self.last) if day.day == 1]
        return firsts if self.last - self.first <= 7 * WEEKS * DAY else [day for day in firsts if day.month % 2]

    def x(self, day: date) -> float:
        return round(min(100, max(0, 100 * (day - self.first) / (self.last - self.first))), 1)


@dataclass(frozen=True)
class Plot:
    """A line through weekly values. Its axis always includes zero, so that a small wobble looks small."""

    metric: Metric
    weeks: Mapping[date, float | None]
    axis: Axis
    usual: float | None
    alarms: list[Alarm]
    merges: list[Task]
    low: float
    high: float

    @classmethod
    def of(cls, assessment: Assessment, values: Values, last: date, merges: Iterable[Task]) -> "Plot":
        """Half a year, or a whole one where that is needed to show the time before a standing alarm."""
        metric, usual, alarm = assessment.metric, assessment.figures.usual, assessment.alarm
        is_long = alarm is not None and alarm.stands and alarm.since - WINDOW < last - 7 * WEEKS * DAY
        ends = week_ends(last, 2 * WEEKS if is_long else WEEKS)
        # A level's line ends at today's figure, and a seven-day figure is already its week's.
        weeks = weekly_medians(values, ends) if metric.shape == "daily" else _weeks_last(values, ends)
        drawn = [0, usual or 0, *known(list(weeks.values()))]
        scale = 24 if metric.unit == "hours" and max(drawn) >= HOURS_SHOWN_AS_DAYS else 1
        low, high = -round_up(-min(drawn)) + 0, round_up(max(drawn) / scale) * scale
        high = max(min(high, metric.ceiling or high), _LOWEST_TOPS.get(metric.unit, 0), *drawn)
        return cls(
            metric,
            weeks,
            Axis(ends[0], last),
            usual,
            [alarm for alarm in assessment.alarms if (alarm.recovered_on or date.max) > ends[0]],
            [task for task in merges if task.merged_on and ends[0] <= task.merged_on <= last + DAY],
            low,
            high if high > low else 1,
        )

    @property
    def has_values(self) -> bool:
        return any(value is not None for value in self.weeks.values())

    @property
    def stretches(self) -> list[list[tuple[float, float]]]:
        """The line breaks at a week with no value."""
        points = (None if value is None else (self.axis.x(end), self.y(value)) for end, value in self.weeks.items())
        return [list(filter(None, run)) for is_known, run in groupby(points, bool) if is_known]

    def y(self, value: float) -> float:
        return round(100 * (self.high - value) / (self.high - self.low), 1)


def _weeks_last(values: Values, ends: Iterable[date]) -> dict[date, float | None]:
    return {end: next(reversed(known(window(values, end, 7))), None) for end in ends}

"""Which of the repositories' metrics the dashboard draws, and the figure that heads each chart."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import NamedTuple

from sensorloop.activity.acted_on import Reviews, Tally, total
from sensorloop.activity.days import DAY, days_ending, span, week_ends
from sensorloop.changes.tasks import Task
from sensorloop.report.org.member import Member
from sensorloop.report.org.organisation import Organisation
from sensorloop.trends.alarms import Alarm
from sensorloop.trends.assessment import Assessment, Problem
from sensorloop.trends.figures import HOURS_SHOWN_AS_DAYS
from sensorloop.trends.metric import SHARE, WINDOW, Metric, Values, known, weekly_medians, window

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
        """Half a year, or a whole one where that is needed to show a drift, or the time before a standing alarm."""
        metric, usual, alarm = assessment.metric, assessment.figures.usual, assessment.alarm
        is_long = alarm is not None and alarm.stands and alarm.since - WINDOW < last - 7 * WEEKS * DAY
        ends = week_ends(last, 2 * WEEKS if is_long or assessment.trend.is_drifting else WEEKS)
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


MOST_FEATURED, MOST_CHARTED = 6, 25


class MetricChart(NamedTuple):
    member: Member
    assessment: Assessment
    plot: Plot

    @property
    def reading(self) -> tuple[float | None, int]:
        """The figure, and the days that it covers. Under an alarm they are the alarm's, so that the page agrees."""
        assessment, alarm = self.assessment, self.assessment.alarm
        if assessment.is_alarm and alarm and (alarm.lateness is None or assessment.metric.unit == SHARE):
            return alarm.figure, alarm.days
        figures = assessment.figures
        return (figures.now, figures.days) if figures.latest is None else (figures.latest, 1)

    @property
    def drifts(self) -> bool:
        return self.assessment.is_heeded and self.assessment.trend.is_drifting

    @property
    def is_too_little(self) -> bool:
        """For a trend to be read from it."""
        quiet = self.assessment.quiet
        return not quiet.is_judged if quiet else self.assessment.trend.status == "no_data"


def featured(org: Organisation) -> list[MetricChart]:
    """The alarms, and in a third of the places the latest merged changes. A problem is drawn once."""
    alarmed = [(member, _telling(problem)) for member, problem in org.alarms]
    changed = [
        (member, assessment)
        for member, task in org.merges[:MOST_FEATURED]
        for assessment in member.assessments
        if member in org.running and assessment.metric.name == task.metric
    ]
    of_changes = [chart for pair in changed if (chart := _chart(*pair)).plot.merges]
    of_alarms = [_chart(*pair) for pair in alarmed[:MOST_FEATURED]]
    first = MOST_FEATURED - MOST_FEATURED // 3
    chosen: dict[tuple[Member, str], MetricChart] = {}
    for chart in (*of_alarms[:first], *of_changes[: MOST_FEATURED // 3], *of_alarms[first:], *of_changes):
        chosen.setdefault((chart.member, chart.assessment.metric.problem), chart)
    return list(chosen.values())[:MOST_FEATURED]


def by_repository(org: Organisation) -> dict[Member, list[MetricChart]]:
    """Every metric of the repositories that are worst off. Alarms and drifts come first, and empty ones last."""
    measured = [standing.member for standing in org.standings if standing.member.assessments]
    return {member: _charts_of(member) for member in measured[:MOST_CHARTED]}


def _charts_of(member: Member) -> list[MetricChart]:
    found = (_chart(member, each) for each in member.assessments if each.is_current or each in member.unmeasured)
    return sorted(found, key=lambda chart: (not chart.assessment.is_alarm, not chart.drifts, not chart.plot.has_values))


def _telling(problem: Problem) -> Assessment:
    """An alarm for waits is about the share that is late, which their median may not show."""
    shares = (a for a in problem.assessments if a.is_alarm and a.metric.alarm_of == problem.lead.metric.name)
    return next(shares, problem.lead)


def _chart(member: Member, assessment: Assessment) -> MetricChart:
    assert member.last_ran is not None
    name, last = assessment.metric.name, member.last_ran.date() - DAY
    # A change for a wait is one for its late share too.
    merges = [task for known in {name, assessment.metric.problem} for task in member.merges(known)]
    merges.sort(key=lambda task: (task.merged_on, task.id))
    return MetricChart(member, assessment, Plot.of(assessment, member.series.get(name, {}), last, merges))

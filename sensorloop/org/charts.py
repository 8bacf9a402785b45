"""Which of the repositories' metrics the dashboard draws, and the figure that heads each chart."""

from typing import NamedTuple

from sensorloop.activity.days import DAY
from sensorloop.org.member import Member
from sensorloop.org.organisation import Organisation
from sensorloop.org.plots import Plot
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.metric import SHARE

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
        return assessment.figures.now, assessment.figures.days


def featured(org: Organisation) -> list[MetricChart]:
    """The alarms, and in a third of the places the latest merged changes. A problem is drawn once."""
    alarmed = [(member, _telling(member, alarm)) for member, alarm in org.alarms]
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
    """Every metric of the repositories that are worst off, with those under an alarm first."""
    measured = [standing.member for standing in org.standings if standing.member.assessments]
    return {
        member: [
            _chart(member, assessment)
            for assessment in sorted(member.assessments, key=lambda assessment: not assessment.is_alarm)
            if assessment.is_current or assessment in member.unmeasured
        ]
        for member in measured[:MOST_CHARTED]
    }


def _telling(member: Member, alarmed: Assessment) -> Assessment:
    """An alarm for waits is about the share that is late, which their median may not show."""
    if not (alarmed.alarm and alarmed.alarm.lateness):
        return alarmed
    shares = (a for a in member.assessments if a.metric.unit == SHARE and a.alarms == alarmed.alarms and a.is_alarm)
    return next(shares, alarmed)


def _chart(member: Member, assessment: Assessment) -> MetricChart:
    assert member.last_ran is not None
    name, last = assessment.metric.name, member.last_ran.date() - DAY
    # A change for a wait is one for its late share too.
    merges = [task for known in {name, assessment.metric.problem} for task in member.merges(known)]
    merges.sort(key=lambda task: (task.merged_on, task.id))
    return MetricChart(member, assessment, Plot.of(assessment, member.series.get(name, {}), last, merges))

"""Each metric as it stands today: its figures and its problem's alarm, or the reason why it has no figure."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import date
from functools import cache, partial

from sensorloop.activity.days import DAY, days_ending
from sensorloop.activity.history import Activity, Coverage
from sensorloop.errors import SensorloopError
from sensorloop.metrics.figures import of_values, with_items, with_waits
from sensorloop.metrics.memory import with_alarms
from sensorloop.metrics.scripts import Script, built_in
from sensorloop.state.state import LastRun, OwnMetric, State
from sensorloop.trends.alarms import Gauge
from sensorloop.trends.assessment import Assessment, Figures, problems_of
from sensorloop.trends.flags import Trend, assess
from sensorloop.trends.metric import FEWEST_VALUES, WINDOW, WINDOW_DAYS, YEAR_DAYS, Values
from sensorloop.trends.series import Series
from sensorloop.trends.values import ValueGauge
from sensorloop.trends.waits import Waits

log = logging.getLogger(__name__)


def assess_metrics(state: State, activity: Activity, muted: Collection[str]) -> dict[str, Assessment]:
    """Muting the metric that leads a problem mutes all of that problem."""
    series, day, muted = state.comparable, activity.yesterday, {name.lower() for name in muted}
    scripts = {name: script for name, script in built_in().items() if script.source in activity.coverage}
    waits = {name: each for name, s in scripts.items() if not s.metric.alarm_of and (each := s.waits_in(activity))}
    found = [
        _built_in(script, series.get(name, {}), waits.get(script.metric.alarm_of or name), activity)
        for name, script in scripts.items()
    ]
    for name, own in state.manifest.own.items():
        # One whose script was removed fades out of the report.
        if max(series[name], default=date.min) > day - WINDOW:
            found.append(_own(own, series[name], min(state.series[name]) < own.since, day))
    found = [replace(a, is_muted=a.metric.name in muted or a.metric.problem in muted) for a in found]

    active_days, gauges = cache(partial(_active_days, activity)), dict[str, Gauge]()
    for assessment in found:
        name, values = assessment.metric.name, series.get(assessment.metric.name, {})
        if assessment.is_current and (assessment.source or day in values):  # an own script can fail too
            by_values = ValueGauge(assessment.metric, values, partial(active_days, assessment.source))
            gauges[name] = waits.get(name, by_values)
    unused = [source for source, coverage in activity.coverage.items() if coverage.is_unused]
    return _with_alarms(found, gauges, unused, state.last_run, day)


def stored_assessments(last_run: LastRun, series: Series) -> list[Assessment]:
    """A state of format 1 holds no figures and no alarms, so there they are worked out from its daily values."""
    stored, day = last_run.assessments, last_run.ran_at.date() - DAY
    if any(a.judged_on or a.figures != Figures() for a in stored):
        return stored
    gauges = {a.metric.name: ValueGauge(a.metric, series.get(a.metric.name, {})) for a in stored}
    found = [
        replace(a, figures=of_values(a.metric, a.trend, gauges[a.metric.name].values, day).figures) for a in stored
    ]
    return list(_with_alarms(found, gauges, (), None, day).values())


def _with_alarms(
    found: list[Assessment], gauges: Mapping[str, Gauge], unused: Collection[str], last_run: LastRun | None, day: date
) -> dict[str, Assessment]:
    assessments = {assessment.metric.name: assessment for assessment in found}
    for problem in problems_of(found):
        for each in with_alarms(problem, gauges, problem.assessments[0].source in unused, last_run, day):
            assessments[each.metric.name] = each
            log.info("%s is %s; its latest alarm: %s", each.metric.name, each.trend.status, each.alarm)
    return assessments


def _active_days(activity: Activity, source: str) -> set[date]:
    """On which a person opened an item of that source, or CI ran. A repository's own metric counts them all."""
    sources = {"pulls": activity.pulls, "issues": activity.issues}
    days = {i.created_at.date() for name, items in sources.items() if source in (name, "") for i in items.by_people}
    year = days_ending(activity.yesterday, YEAR_DAYS) if source in ("runs", "") else ()
    return days | {day for day in year if activity.ci.on(day)}


def _built_in(script: Script, values: Values, waits: Waits | None, activity: Activity) -> Assessment:
    metric, day, coverage = script.metric, activity.yesterday, script.coverage(activity)
    found = replace(of_values(metric, assess(metric, values, day), values, day), source=script.source)
    if coverage.first is None or coverage.first > day:
        why = coverage.why or "There is not yet a whole day to measure, or a whole week of CI runs."
        return replace(found, is_current=False, why_missing=why, quiet=None)
    if waits:
        found = with_waits(found, waits, day)
    if metric.counts and metric.shape == "daily":
        found = with_items(found, script, activity, min(YEAR_DAYS, (day - coverage.first).days + 1))
    return replace(found, why_missing="" if found.quiet else _why_missing(script, found.trend, coverage, day))


def _own(own: OwnMetric, values: Values, was_edited: bool, day: date) -> Assessment:
    found = of_values(own.metric, assess(own.metric, values, day), values, day)
    if found.trend.status != "no_data":
        return found
    why = f"Its script changed on {own.since}." if was_edited else "It is not backfilled."
    return replace(found, why_missing=f"{_too_few(found.trend)} {why}")


def _why_missing(script: Script, trend: Trend, coverage: Coverage, day: date) -> str:
    if trend.status != "no_data" or coverage.first is None:
        return ""
    is_sparse = trend.days_now < FEWEST_VALUES and coverage.first <= day - WINDOW
    if coverage.first > day - 2 * WINDOW and not is_sparse:
        return (
            f"The data starts on {coverage.first}, and a comparison needs five to eight weeks. {coverage.why}".strip()
        )
    if not (trend.days_now or trend.days_before):
        return f"On every day of the last eight weeks, {script.when_empty}."
    return f"{_too_few(trend)} On the other days {script.when_empty}."


def _too_few(trend: Trend) -> str:
    return (
        f"There is a value on {trend.days_now} of the last {WINDOW_DAYS} days and {trend.days_before} of the "
        f"{WINDOW_DAYS} before; a comparison needs {FEWEST_VALUES} in each."
    )


def check_muted(state: State, muted: Collection[str], has_scripts: bool) -> list[str]:
    """An unknown name is an error, unless a script of the repository's may yet print it. Then it is a note."""
    known = [*built_in(), *state.manifest.own]
    unknown = (name for name in muted if name.lower() not in known)
    notes = [f"`mute-metrics` names {name}, which is not one of: {', '.join(known)}." for name in unknown]
    if notes and not has_scripts:
        raise SensorloopError(notes[0])
    return notes

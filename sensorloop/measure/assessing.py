"""Each metric's trend today, with the items behind it or the reason why it has none."""

from collections.abc import Collection
from datetime import date
from statistics import median

from sensorloop.activity.days import days_ending
from sensorloop.activity.history import Activity, Coverage, Sample
from sensorloop.errors import SensorloopError
from sensorloop.measure.scripts import Script, built_in
from sensorloop.state.state import OwnMetric, State
from sensorloop.trends.assessment import Assessment, YearFigure
from sensorloop.trends.flags import Trend, assess
from sensorloop.trends.windows import FEWEST_VALUES, WINDOW, WINDOW_DAYS

_MOST_ITEMS_BEHIND = 5


def assess_metrics(state: State, activity: Activity, muted: Collection[str]) -> dict[str, Assessment]:
    series, day, muted = state.comparable, activity.yesterday, {name.lower() for name in muted}
    assessments = {}
    for name, script in built_in().items():
        if script.source in activity.coverage:
            trend = assess(script.metric, series.get(name, {}), day)
            assessments[name] = _built_in(script, trend, activity, name in muted)
    for name, own in state.manifest.own.items():
        # One whose script was removed fades out of the report.
        if max(series[name], default=date.min) > day - WINDOW:
            assessments[name] = _own(own, assess(own.metric, series[name], day), state.series[name], day, name in muted)
    return assessments


def samples_behind(script: Script, activity: Activity, last: date) -> list[Sample]:
    """The items that make up the four weeks to `last`, the heaviest first."""
    days = [last] if script.metric.shape == "level" else days_ending(last, WINDOW_DAYS)
    days = days[6::7] if script.metric.shape == "weekly" else days
    samples = [sample for day in days for sample in script.samples(activity, day)]
    return sorted(samples, key=lambda sample: (sample.value, sample.item.number), reverse=True)


def _built_in(script: Script, trend: Trend, activity: Activity, is_muted: bool) -> Assessment:
    coverage, day = activity.coverage.get(script.source, Coverage()), activity.yesterday
    is_current = coverage.first is not None and coverage.first <= day
    why, year, behind = "", None, list[Sample]()
    if not is_current:
        why = coverage.gap or "There is not yet a whole day to measure, or a whole week of CI runs."
    elif trend.status == "no_data":
        if coverage.first and coverage.first > day - 2 * WINDOW and not _is_sparse(trend, coverage.first, day):
            why = f"The data starts on {coverage.first}, and a comparison needs five to eight weeks. {coverage.gap}"
        else:
            why = f"{_too_few(trend)} On the other days {script.when_empty}."
        if script.metric.shape == "daily" and not coverage.gap:
            values = [sample.value for past in days_ending(day, 365) for sample in script.samples(activity, past)]
            year = YearFigure(median(values), len(values)) if values else None
    elif (trend.status == "flagged" or trend.is_drifting) and script.metric.worse == "higher":
        behind = samples_behind(script, activity, day)
        if script.metric.shape == "level" and script.metric.is_count:
            # A count rose through what arrived and stayed, not through its oldest items.
            behind = [sample for sample in behind if sample.item.created_at.date() > day - WINDOW] or behind
    numbers = tuple(sample.item.number for sample in behind[:_MOST_ITEMS_BEHIND])
    return Assessment(script.metric, trend, script.source, is_current, why.strip(), year, numbers, is_muted)


def _own(own: OwnMetric, trend: Trend, values: dict[date, float], day: date, is_muted: bool) -> Assessment:
    why = ""
    if trend.status == "no_data":
        was_edited = min(values) < own.since
        why = f"{_too_few(trend)} " + (f"Its script changed on {own.since}." if was_edited else "It is not backfilled.")
    return Assessment(own.metric, trend, why_missing=why, is_muted=is_muted)


def _is_sparse(trend: Trend, first: date, day: date) -> bool:
    return trend.days_now < FEWEST_VALUES and first <= day - WINDOW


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

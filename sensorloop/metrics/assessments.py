"""Each metric as it stands today: its figures, its alarms, and the items behind it or the reason why it has none."""

import logging
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import date

from sensorloop.activity.days import DAY
from sensorloop.activity.history import Activity, Coverage, Sample
from sensorloop.errors import SensorloopError
from sensorloop.metrics.figures import of_values, of_waits, samples_in, with_items, with_rate
from sensorloop.metrics.scripts import Script, built_in
from sensorloop.state.state import LastRun, OwnMetric, State
from sensorloop.trends.assessment import Assessment, Figures
from sensorloop.trends.flags import Trend, assess
from sensorloop.trends.metric import FEWEST_VALUES, SHARE, WINDOW, WINDOW_DAYS, YEAR_DAYS, Values, window
from sensorloop.trends.series import Series
from sensorloop.trends.value_alarms import is_rare
from sensorloop.trends.waits import Waits

log = logging.getLogger(__name__)

_MOST_ITEMS_BEHIND = 5


def assess_metrics(state: State, activity: Activity, muted: Collection[str]) -> dict[str, Assessment]:
    """Muting the metric that leads a problem mutes all of that problem."""
    series, day, muted = state.comparable, activity.yesterday, {name.lower() for name in muted}
    waits = {name: script.waits_in(activity) for name, script in built_in().items() if not script.metric.part_of}
    found = [
        _built_in(script, series.get(name, {}), waits[script.metric.problem] if script.waits else None, activity)
        for name, script in built_in().items()
        if script.source in activity.coverage
    ]
    for name, own in state.manifest.own.items():
        # One whose script was removed fades out of the report.
        if max(series[name], default=date.min) > day - WINDOW:
            found.append(_own(own, series[name], min(state.series[name]) < own.since, day))
    assessments = {}
    for assessment in found:
        metric, is_news = assessment.metric, _is_news(assessment, state.last_run, day)
        is_muted = metric.name in muted or metric.problem in muted
        assessments[metric.name] = replace(assessment, is_muted=is_muted, is_news=is_news)
        log.info("%s is %s; its latest alarm: %s", metric.name, assessment.trend.status, assessment.alarm)
    return assessments


def stored_assessments(last_run: LastRun, series: Series) -> list[Assessment]:
    """A state from before alarms had a memory holds none, so there they are worked out from its daily values."""
    day = last_run.ran_at.date() - DAY
    return [
        stored
        if stored.figures != Figures()
        else replace(
            of_values(stored.metric, stored.trend, series.get(stored.metric.name, {}), day),
            **{
                name: getattr(stored, name)
                for name in ("source", "is_current", "why_missing", "year", "behind", "is_muted")
            },
        )
        for stored in last_run.assessments
    ]


def samples_behind(script: Script, activity: Activity, last: date) -> list[Sample]:
    """The items that make up the four weeks to `last`, the heaviest first."""
    samples = samples_in(script, activity, last, WINDOW_DAYS)
    return sorted(samples, key=lambda sample: (sample.value, sample.item.number), reverse=True)


def _built_in(script: Script, values: Values, waits: Waits | None, activity: Activity) -> Assessment:
    metric, day, first = script.metric, activity.yesterday, script.coverage(activity).first
    trend, is_current = assess(metric, values, day), first is not None and first <= day
    if first is None or not is_current:
        why = (
            activity.coverage[script.source].why
            or "There is not yet a whole day to measure, or a whole week of CI runs."
        )
        stale = of_values(metric, trend, values, max(values, default=day))
        return replace(stale, source=script.source, is_current=False, why_missing=why, quiet=None)

    days = min(YEAR_DAYS, (day - first).days + 1)
    found = of_waits(metric, trend, waits, values, day) if waits else of_values(metric, trend, values, day)
    if metric.counts and metric.shape == "daily":
        found = with_items(found, script, activity, days)
    elif metric.counts and is_rare(metric, year := window(values, day, YEAR_DAYS)):
        found = with_rate(found, year, day)
    is_shown = trend.status == "flagged" or trend.is_drifting or found.is_alarm
    return replace(
        found,
        source=script.source,
        why_missing="" if found.quiet else _why_missing(script, trend, activity.coverage[script.source], day),
        behind=_behind(script, activity) if is_shown and metric.worse == "higher" else (),
    )


def _behind(script: Script, activity: Activity) -> tuple[int, ...]:
    behind = samples_behind(script, activity, activity.yesterday)
    if script.metric.shape == "level" and script.metric.is_count:
        # A count rose through what arrived and stayed, not through its oldest items.
        behind = [sample for sample in behind if sample.item.created_at.date() > activity.yesterday - WINDOW] or behind
    return tuple(
        sample.item.number for sample in behind[:_MOST_ITEMS_BEHIND] if sample.value or script.metric.unit != SHARE
    )


def _own(own: OwnMetric, values: Values, was_edited: bool, day: date) -> Assessment:
    found = of_values(own.metric, assess(own.metric, values, day), values, day)
    if found.trend.status != "no_data":
        return found
    why = f"Its script changed on {own.since}." if was_edited else "It is not backfilled."
    return replace(found, why_missing=f"{_too_few(found.trend)} {why}")


def _is_news(assessment: Assessment, last_run: LastRun | None, day: date) -> bool:
    """Whether its alarm has begun or ended since the previous day's run. A re-run repeats the day's news."""
    alarm, name = assessment.alarm, assessment.metric.name
    if alarm is None:
        return False
    told: Iterable[Assessment] = last_run.assessments if last_run else ()
    earlier = next((past for past in told if past.metric.name == name), None)
    if last_run is None or earlier is None:
        return alarm.stands or alarm.recovered_on == day
    stood = earlier.alarm is not None and earlier.alarm.stands
    return stood != alarm.stands or (earlier.is_news and last_run.ran_at.date() > day)


def _why_missing(script: Script, trend: Trend, coverage: Coverage, day: date) -> str:
    if trend.status != "no_data" or coverage.first is None:
        return ""
    is_sparse = trend.days_now < FEWEST_VALUES and coverage.first <= day - WINDOW
    if coverage.first > day - 2 * WINDOW and not is_sparse:
        return (
            f"The data starts on {coverage.first}, and a comparison needs five to eight weeks. {coverage.why}".strip()
        )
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

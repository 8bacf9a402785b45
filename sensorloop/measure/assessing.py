"""Each metric as it stands today: its figures, its alarms, and the items behind it or the reason why it has none."""

import logging
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import date

from sensorloop.activity.days import DAY, days_ending
from sensorloop.activity.history import Activity, Coverage, Sample
from sensorloop.errors import SensorloopError
from sensorloop.measure.scripts import Script, built_in, median_of
from sensorloop.state.state import LastRun, OwnMetric, State
from sensorloop.trends.assessment import Assessment, Figures, Quiet, YearFigure
from sensorloop.trends.flags import Trend, assess
from sensorloop.trends.metric import SHARE, Metric, Values
from sensorloop.trends.series import Series
from sensorloop.trends.value_alarms import is_rare, periods, value_alarms, weekly_rate, would_a_stop_show
from sensorloop.trends.waits import Waits
from sensorloop.trends.windows import (
    FEW_VALUES,
    FEWEST_VALUES,
    LONG_DAYS,
    WINDOW,
    WINDOW_DAYS,
    YEAR_DAYS,
    known,
    level,
    window,
)

log = logging.getLogger(__name__)

_MOST_ITEMS_BEHIND = 5
_QUIET_BELOW = 30  # waits a month
_MONTH_DAYS = YEAR_DAYS / 12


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
            _of_values(stored.metric, stored.trend, series.get(stored.metric.name, {}), day),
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


def samples_in(script: Script, activity: Activity, last: date, length: int) -> list[Sample]:
    days = [last] if script.metric.shape == "level" else days_ending(last, length)
    days = days[::-7] if script.metric.shape == "weekly" else days
    return [sample for day in days for sample in script.samples(activity, day)]


def _of_values(metric: Metric, trend: Trend, values: Values, day: date) -> Assessment:
    alarms, year = value_alarms(metric, values, day), window(values, day, YEAR_DAYS)
    earlier, recent = periods(metric, year)
    usual = alarms[-1].usual if alarms and alarms[-1].stands else trend.usual
    is_long = len(recent) == LONG_DAYS
    if metric.shape == "daily" or (metric.shape == "weekly" and is_long):
        before = window(values, day - DAY * len(recent), len(recent))
        figures = Figures(level(recent), level(before), usual, len(recent))
    else:
        now, then = (next(reversed(known(window(values, last))), None) for last in (day, day - WINDOW))
        figures = Figures(now, then, usual, 7 if metric.shape == "weekly" else 1)
    quiet = Quiet(is_judged=level(earlier) is not None and level(recent) is not None) if is_long else None
    return Assessment(metric, trend, figures=figures, alarms=tuple(alarms), quiet=quiet)


def _built_in(script: Script, values: Values, waits: Waits | None, activity: Activity) -> Assessment:
    metric, day, first = script.metric, activity.yesterday, activity.coverage[script.source].first
    trend, is_current = assess(metric, values, day), first is not None and first <= day
    if first is None or not is_current:
        why = (
            activity.coverage[script.source].gap
            or "There is not yet a whole day to measure, or a whole week of CI runs."
        )
        stale = _of_values(metric, trend, values, max(values, default=day))
        return replace(stale, source=script.source, is_current=False, why_missing=why, quiet=None)

    days = min(YEAR_DAYS, (day - first).days + 1)
    found = _of_waits(metric, trend, waits, values, day) if waits else _of_values(metric, trend, values, day)
    if metric.counts and metric.shape == "daily":
        found = _with_items(found, script, activity, days)
    elif metric.counts and is_rare(metric, year := window(values, day, YEAR_DAYS)):
        rate, would_show = weekly_rate(year) or 0, 1 if would_a_stop_show(metric, year, day) else None
        figures = found.figures if found.is_alarm else replace(found.figures, usual=rate)
        found = replace(found, figures=figures, quiet=Quiet(rate * _MONTH_DAYS / 7, True, would_show))
    is_shown = trend.status == "flagged" or trend.is_drifting or found.is_alarm
    return replace(
        found,
        source=script.source,
        why_missing="" if found.quiet else _why_missing(script, trend, activity.coverage[script.source], day),
        behind=_behind(script, activity) if is_shown and metric.worse == "higher" else (),
    )


def _of_waits(metric: Metric, trend: Trend, waits: Waits, values: Values, day: date) -> Assessment:
    """The figures are those of the late share. The wait itself takes its own from its items."""
    alarms, year, long = waits.alarms, waits.lateness(day, YEAR_DAYS), waits.lateness(day, LONG_DAYS)
    usual = alarms[-1].usual if alarms and alarms[-1].stands else year.share if year.of else None
    figures = Figures(values.get(day), values.get(day - WINDOW), usual)
    if waits.lateness(day, WINDOW_DAYS).of < FEW_VALUES:
        earlier = waits.lateness(day - DAY * LONG_DAYS, LONG_DAYS)
        now, before = (period.share if period.of else None for period in (long, earlier))
        figures = Figures(now, before, usual, LONG_DAYS, long.of)
    a_month = year.of * _MONTH_DAYS / max(_MONTH_DAYS, min(YEAR_DAYS, waits.days))
    is_quiet = a_month < _QUIET_BELOW and waits.is_old_enough
    quiet = Quiet(a_month, waits.is_judged, waits.would_show) if is_quiet else None
    return Assessment(metric, trend, figures=figures, alarms=tuple(alarms), lateness=long, quiet=quiet)


def _with_items(found: Assessment, script: Script, activity: Activity, covered: int) -> Assessment:
    """With the medians of the items themselves, in which a day with ten weighs ten times a day with one."""
    day, alarm = activity.yesterday, found.alarm
    is_few = len(samples_in(script, activity, day, WINDOW_DAYS)) < FEW_VALUES
    days = LONG_DAYS if is_few or (found.quiet and not script.waits) else WINDOW_DAYS
    is_own_alarm = alarm is not None and alarm.stands and not script.waits
    days = alarm.days if alarm and is_own_alarm else days
    recent, year = (samples_in(script, activity, day, min(length, covered)) for length in (days, YEAR_DAYS))
    before = samples_in(script, activity, day - DAY * days, max(0, min(days, covered - days)))
    figures = Figures(median_of(recent), median_of(before), median_of(year), days, len(recent))
    is_sparse = days == LONG_DAYS and figures.usual is not None
    found = replace(found, figures=figures, year=YearFigure(figures.usual or 0, len(year)) if is_sparse else None)
    if alarm and is_own_alarm:
        # Its sentence must give the table's figures, and the usual one is that from before it began.
        earlier = samples_in(script, activity, alarm.since, max(0, covered - (day - alarm.since).days))
        if figures.now is not None and (usual := median_of(earlier)) is not None:
            shown = replace(alarm, figure=figures.now, usual=usual)
            found = replace(found, figures=replace(figures, usual=usual), alarms=(*found.alarms[:-1], shown))
    if not script.waits and (found.quiet or (found.trend.status == "no_data" and covered > LONG_DAYS)):
        found = replace(found, quiet=replace(found.quiet or Quiet(), a_month=len(year) * _MONTH_DAYS / covered))
    return found


def _behind(script: Script, activity: Activity) -> tuple[int, ...]:
    behind = samples_behind(script, activity, activity.yesterday)
    if script.metric.shape == "level" and script.metric.is_count:
        # A count rose through what arrived and stayed, not through its oldest items.
        behind = [sample for sample in behind if sample.item.created_at.date() > activity.yesterday - WINDOW] or behind
    return tuple(
        sample.item.number for sample in behind[:_MOST_ITEMS_BEHIND] if sample.value or script.metric.unit != SHARE
    )


def _own(own: OwnMetric, values: Values, was_edited: bool, day: date) -> Assessment:
    found = _of_values(own.metric, assess(own.metric, values, day), values, day)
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
            f"The data starts on {coverage.first}, and a comparison needs five to eight weeks. {coverage.gap}".strip()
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

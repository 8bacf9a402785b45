"""A metric's alarms and the figures to show, from its daily values, its waits or its other items."""

from dataclasses import replace
from datetime import date

from sensorloop.activity.days import DAY, days_ending
from sensorloop.activity.history import Activity, Sample
from sensorloop.metrics.scripts import Script, median_of
from sensorloop.trends.assessment import Assessment, Figures, Quiet, YearFigure
from sensorloop.trends.flags import Trend
from sensorloop.trends.metric import (
    FEW_VALUES,
    LONG_DAYS,
    WINDOW,
    WINDOW_DAYS,
    YEAR_DAYS,
    Metric,
    Values,
    Window,
    known,
    level,
    window,
)
from sensorloop.trends.value_alarms import periods, value_alarms, weekly_rate, would_a_stop_show
from sensorloop.trends.waits import Waits

_QUIET_BELOW = 30  # waits a month
_MONTH_DAYS = YEAR_DAYS / 12


def of_values(metric: Metric, trend: Trend, values: Values, day: date) -> Assessment:
    alarms, year = value_alarms(metric, values, day), window(values, day, YEAR_DAYS)
    earlier, recent = periods(metric, year)
    usual = alarms[-1].usual if alarms and alarms[-1].stands else trend.usual
    is_long = len(recent) == LONG_DAYS
    if metric.shape == "daily" or (metric.shape == "weekly" and not metric.is_count):
        before = window(values, day - DAY * len(recent), len(recent))
        figures = Figures(level(recent), level(before), usual, len(recent))
    else:
        now, then = (next(reversed(known(window(values, last))), None) for last in (day, day - WINDOW))
        figures = Figures(now, then, usual, 7 if metric.shape == "weekly" else 1)
    quiet = Quiet(is_judged=level(earlier) is not None and level(recent) is not None) if is_long else None
    return Assessment(metric, trend, figures=figures, alarms=tuple(alarms), quiet=quiet)


def of_waits(metric: Metric, trend: Trend, waits: Waits, values: Values, day: date) -> Assessment:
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


def with_items(found: Assessment, script: Script, activity: Activity, covered: int) -> Assessment:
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
            if script.metric.worsening(usual, figures.now) <= 0:  # the items are back, though too few days show it
                shown = replace(shown, recovered_on=day)
            found = replace(found, figures=replace(figures, usual=usual), alarms=(*found.alarms[:-1], shown))
    if not script.waits and (found.quiet or (found.trend.status == "no_data" and covered > LONG_DAYS)):
        found = replace(found, quiet=replace(found.quiet or Quiet(), a_month=len(year) * _MONTH_DAYS / covered))
    return found


def samples_in(script: Script, activity: Activity, last: date, length: int) -> list[Sample]:
    days = [last] if script.metric.shape == "level" else days_ending(last, length)
    days = days[::-7] if script.metric.shape == "weekly" else days
    return [sample for day in days for sample in script.samples(activity, day)]


def with_rate(found: Assessment, year: Window, day: date) -> Assessment:
    """For a count with only a few a week, whose median would often be 0."""
    rate, would_show = weekly_rate(year) or 0, 1 if would_a_stop_show(found.metric, year, day) else None
    figures = found.figures if found.is_alarm else replace(found.figures, usual=rate)
    return replace(found, figures=figures, quiet=Quiet(rate * _MONTH_DAYS / 7, True, would_show))

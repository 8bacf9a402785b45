"""The figures to show for a metric, from its daily values, its waits or its other items."""

from dataclasses import replace
from datetime import date
from statistics import median

from sensorloop.activity.days import DAY, days_ending
from sensorloop.activity.history import Activity, Sample
from sensorloop.metrics.scripts import Script, median_of
from sensorloop.trends.assessment import Assessment, Figures, Quiet, YearFigure
from sensorloop.trends.flags import Trend
from sensorloop.trends.metric import LONG_DAYS, YEAR_DAYS, Metric, Values, known, level, window
from sensorloop.trends.values import periods
from sensorloop.trends.waits import Waits

_QUIET_BELOW = 30  # waits a month
_MONTH_DAYS = YEAR_DAYS / 12


def of_values(metric: Metric, trend: Trend, values: Values, day: date) -> Assessment:
    days, (earlier, recent) = known(window(values, day)), periods(values, day)
    latest = days[-1] if days and metric.shape == "level" else None
    figures = Figures(median(days) if days else None, trend.before, trend.usual, latest=latest)
    is_judged = level(earlier) is not None and level(recent) is not None
    is_quiet = len(recent) == LONG_DAYS and metric.raises_alarm
    return Assessment(metric, trend, figures=figures, quiet=Quiet(is_judged=is_judged) if is_quiet else None)


def with_waits(found: Assessment, waits: Waits, day: date) -> Assessment:
    a_month = waits.lateness(day, YEAR_DAYS).of * _MONTH_DAYS / max(_MONTH_DAYS, min(YEAR_DAYS, waits.days))
    is_quiet = a_month < _QUIET_BELOW and waits.is_old_enough
    quiet = Quiet(a_month, waits.is_judged, waits.would_show) if is_quiet else None
    return replace(found, lateness=waits.lateness(day, LONG_DAYS), quiet=quiet)


def with_items(found: Assessment, script: Script, activity: Activity, covered: int) -> Assessment:
    """With too few days for a flag, the medians of 13 weeks' items and of the year's still say something."""
    day, is_sparse = activity.yesterday, found.trend.status == "no_data"
    if not (is_sparse or found.quiet):
        return found
    year = samples_in(script, activity, day, covered)
    if is_sparse and (usual := median_of(year)) is not None:
        recent = samples_in(script, activity, day, min(LONG_DAYS, covered))
        before = samples_in(script, activity, day - DAY * LONG_DAYS, max(0, min(LONG_DAYS, covered - LONG_DAYS)))
        figures = Figures(median_of(recent), median_of(before), usual, LONG_DAYS, len(recent))
        found = replace(found, figures=figures, year=YearFigure(usual, len(year)))
    if not script.waits and (found.quiet or covered > LONG_DAYS):
        found = replace(found, quiet=replace(found.quiet or Quiet(), a_month=len(year) * _MONTH_DAYS / covered))
    return found


def samples_in(script: Script, activity: Activity, last: date, length: int) -> list[Sample]:
    days = [last] if script.metric.shape == "level" else days_ending(last, length)
    days = days[::-7] if script.metric.shape == "weekly" else days
    return [sample for day in days for sample in script.samples(activity, day)]

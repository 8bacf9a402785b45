"""The alarms that a metric's daily values raise. Each day is judged from what was known by its end."""

from dataclasses import replace
from datetime import date
from statistics import fmean, median

from sensorloop.activity.days import DAY, span
from sensorloop.trends.alarms import Alarm, size_of
from sensorloop.trends.flags import THRESHOLD, is_clearly_worse, is_much_worse
from sensorloop.trends.metric import (
    FEW_VALUES,
    LONG_DAYS,
    SHARE,
    WINDOW_DAYS,
    YEAR_DAYS,
    Metric,
    Values,
    Window,
    known,
    level,
    one_a_week,
    window,
)

_LEAST_COUNT = 3
_LEAST_SHARE = 0.05
_BECOMES_USUAL_AFTER = 26 * 7 * DAY
# Of the usual rate of a count with only a few a week: a stop begins under the first, and ends over the second.
_STOPPED, _RESUMED = 0.25, 0.5
_EASING = 2 / 3  # of the gap at its worst
# What a first run can rebuild, so that a lost state changes nothing.
_HISTORY_DAYS = YEAR_DAYS + WINDOW_DAYS


def value_alarms(metric: Metric, values: Values, last: date) -> list[Alarm]:
    """The oldest first. Only the last can still stand."""
    days, alarms = window(values, last, _HISTORY_DAYS), list[Alarm]()
    for end, day in enumerate(span(last - DAY * (_HISTORY_DAYS - 1), last), 1):
        year = days[max(0, end - YEAR_DAYS) : end]
        if alarms and alarms[-1].stands:
            alarms[-1] = _next_day(alarms[-1], metric, year, day)
        elif alarm := _raised(metric, year, day) or _stopped(metric, year, day):
            alarms.append(alarm)
    return alarms


def periods(metric: Metric, year: Window) -> tuple[Window, Window]:
    """The last four weeks and the four before or, with too few values for that, the last 13 and the rest."""
    earlier, recent = year[-2 * WINDOW_DAYS : -WINDOW_DAYS], year[-WINDOW_DAYS:]
    fewest = min(len(stretch) - stretch.count(None) for stretch in (earlier, recent))
    if fewest < FEW_VALUES and level(year[:-LONG_DAYS]) is not None:
        return year[:-LONG_DAYS], year[-LONG_DAYS:]
    return earlier, recent


def is_rare(metric: Metric, year: Window) -> bool:
    """A weekly count so small that no month's fall could matter. It is judged by its rate over 13 weeks."""
    if not (metric.is_count and metric.shape == "weekly" and metric.worse == "lower"):
        return False
    earlier = known(year[:-LONG_DAYS])
    return len(earlier) >= LONG_DAYS and median(earlier) <= _LEAST_COUNT


def weekly_rate(stretch: Window) -> float | None:
    weeks = one_a_week(stretch)
    return fmean(weeks) if weeks else None


def would_a_stop_show(metric: Metric, year: Window, day: date) -> bool:
    return _stopped(metric, [*year[:-LONG_DAYS], *[0] * LONG_DAYS], day) is not None


def _stopped(metric: Metric, year: Window, day: date) -> Alarm | None:
    if year[-1] != 0 or not is_rare(metric, year):
        return None
    earlier, recent = year[:-LONG_DAYS], year[-LONG_DAYS:]
    usual, rate = weekly_rate(earlier) or 0, weekly_rate(recent) or 0
    if rate >= _STOPPED * usual or not is_clearly_worse(metric, earlier, recent):
        return None
    return Alarm(day, rate, usual, size_of(rate, usual, is_count=True), rate, LONG_DAYS)


def _raised(metric: Metric, year: Window, day: date) -> Alarm | None:
    earlier, recent = periods(metric, year)
    before, now = level(earlier), level(recent)
    if before is None or now is None or not is_much_worse(metric, before, now):
        return None
    usual, (figure, days) = level(year), _figure(metric, recent)
    if usual is None or figure is None:
        return None
    # The later half as well, so that what is already over raises nothing.
    figures = now, figure, _lately(metric, recent, figure), level(recent[len(recent) // 2 :])
    if min(metric.worsening(usual, value) for value in figures if value is not None) <= _margin(metric, usual):
        return None
    if not is_clearly_worse(metric, earlier, recent):
        return None
    return Alarm(day, figure, usual, size_of(figure, usual, metric.is_count), figure, days)


def _next_day(alarm: Alarm, metric: Metric, year: Window, day: date) -> Alarm:
    """The usual level stays what it was on the first day, so that a long alarm cannot become its own yardstick."""
    recent = year[-LONG_DAYS:] if alarm.days == LONG_DAYS else periods(metric, year)[1]
    (figure, days), usual = _figure(metric, recent), alarm.usual
    if figure is not None:
        lately, tolerance = _lately(metric, recent, figure), _margin(metric, usual) / 2
        if metric.is_count and alarm.days == LONG_DAYS:
            figure, lately = weekly_rate(recent) or 0, weekly_rate(recent[-WINDOW_DAYS:]) or 0
            tolerance = (1 - _RESUMED) * usual
        worst = figure if metric.worsening(alarm.worst, figure) > 0 else alarm.worst
        is_easing = metric.worsening(usual, lately) < _EASING * metric.worsening(usual, worst)
        alarm = Alarm(alarm.since, figure, usual, size_of(figure, usual, metric.is_count), worst, days, None, is_easing)
        if max(metric.worsening(usual, figure), metric.worsening(usual, lately)) <= tolerance:
            return replace(alarm, recovered_on=day)
    if day - alarm.since >= _BECOMES_USUAL_AFTER:
        return replace(alarm, recovered_on=day, former_usual=alarm.usual)
    return alarm


def _figure(metric: Metric, recent: Window) -> tuple[float | None, int]:
    """With the days that it covers. A level's is its latest value."""
    if metric.shape == "level":
        return next(reversed(known(recent)), None), 1
    return level(recent), len(recent)


def _lately(metric: Metric, recent: Window, otherwise: float) -> float:
    """A level's last week, so that one odd day settles nothing, or the later half of any other period."""
    found = level(recent[-7:] if metric.shape == "level" else recent[len(recent) // 2 :])
    return otherwise if found is None else found


def still_matters(metric: Metric, alarm: Alarm) -> bool:
    """An alarm stands until its figure is clearly back, which is later than this."""
    return alarm.lateness is not None or metric.worsening(alarm.usual, alarm.figure) > _margin(metric, alarm.usual)


def _margin(metric: Metric, usual: float) -> float:
    """A gap from the usual level matters only if it is larger than this."""
    least = _LEAST_COUNT if metric.is_count else _LEAST_SHARE if metric.unit == SHARE else 0
    return max(THRESHOLD * abs(usual), metric.matters, least)

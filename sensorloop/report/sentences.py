"""The one sentence for an alarm, a recovery and a quiet metric, as plain text for any page or prompt."""

from datetime import date

from sensorloop.activity.days import spoken
from sensorloop.text import count
from sensorloop.trends.alarms import Alarm, Lateness
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.figures import cell, number, percent
from sensorloop.trends.metric import Metric

_WOULD_SHOW = {
    0.25: "a quarter of them going unanswered would show",
    0.5: "it would take half of them going unanswered to show",
    1: "only a complete stop would show",
    None: "even a complete stop might not show",
}


def alarm_sentence(metric: Metric, alarm: Alarm, today: date) -> str:
    since = f"Since {spoken(alarm.since, today)}{', and easing' if alarm.is_easing else ''}."
    if late := alarm.lateness:
        return f"{late_words(late, metric)} in the last {_weeks(alarm.days)}; usually {_usually(late)} would. {since}"
    return f"{metric.title}: {_figure(metric, alarm)}; usually {cell(alarm.usual, metric)}. {since}"


def recovery_sentence(metric: Metric, alarm: Alarm, today: date) -> str:
    late, began = alarm.lateness, spoken(alarm.since, today)
    now = f"{late_words(late, metric)} in the last {_weeks(alarm.days)}" if late else _figure(metric, alarm)
    if alarm.former_usual is None:
        usual = f"{_usually(late)} would" if late else cell(alarm.usual, metric)
        return f"{metric.title}: back to usual after the alarm of {began}. Now {now}; usually {usual}."
    former = percent(alarm.former_usual) if late else cell(alarm.former_usual, metric)
    return (
        f"{metric.title}: the alarm of {began} has ended without a recovery, since this level no longer stands out. "
        f"Now {now}; before the alarm it was {former}."
    )


def problem_sentence(assessment: Assessment, today: date = date.max) -> str:
    """Its alarm or, with none, whatever else makes it worth a look. Without `today`, a date has its year."""
    metric, trend, figures, late = assessment.metric, assessment.trend, assessment.figures, assessment.lateness
    if assessment.alarm and assessment.alarm.stands:
        return alarm_sentence(metric, assessment.alarm, today)
    if figures.now is None:
        return f"{metric.title}: too little data for a figure."
    said = f"{metric.title}: {cell(figures.now, metric)}"
    if trend.is_drifting and trend.status != "flagged":
        return f"{said}, after drifting from about {cell(trend.year_ago, metric)} a year ago."
    said += "." if figures.usual is None else f"; usually {cell(figures.usual, metric)}."
    return f"{said} {late_words(late, metric)} in the last 13 weeks." if late and late.late else said


def quiet_sentence(assessment: Assessment) -> str:
    """What could have been seen. It is empty for a metric with enough items, or with an alarm."""
    metric, quiet = assessment.metric, assessment.quiet
    if quiet is None or assessment.is_alarm:
        return ""
    verdict = "the last 13 weeks are compared with the rest of the year" if quiet.is_judged else "too few to judge"
    if quiet.a_month is None:
        return f"Few days have a value; {verdict}."
    if not quiet.a_month:
        return f"No {metric.counts} to judge in the past year."
    if assessment.lateness or metric.is_count:
        verdict = _WOULD_SHOW[quiet.would_show]
    amount, period = (quiet.a_month, "month") if quiet.a_month >= 1 else (12 * quiet.a_month, "year")
    return f"About {count(max(1, round(amount)), metric.counts)} a {period}; {verdict}."


def late_words(lateness: Lateness, metric: Metric) -> str:
    items = count(lateness.of, metric.counts or "item")
    return f"{lateness.late:,} of {items} waited over three days for a first response"


def _usually(lateness: Lateness) -> str:
    return number(round(lateness.usually)) if round(lateness.usually) else "none"


def _figure(metric: Metric, alarm: Alarm) -> str:
    return cell(alarm.figure, metric) + (f" over the last {_weeks(alarm.days)}" if alarm.days > 1 else "")


def _weeks(days: int) -> str:
    return count(days // 7, "week")

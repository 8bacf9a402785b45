"""The one sentence for an alarm, a recovery and a quiet metric, as plain text for any page or prompt."""

from datetime import date

from sensorloop.activity.days import spoken
from sensorloop.text import count
from sensorloop.trends.alarms import Alarm
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.figures import cell
from sensorloop.trends.metric import Metric
from sensorloop.trends.over import Lateness

_WOULD_SHOW = {
    0.25: "a quarter of them going unanswered would show",
    0.5: "it would take half of them going unanswered to show",
    1: "only a complete stop would show",
    None: "even a complete stop might not show",
}


def alarm_sentence(metric: Metric, alarm: Alarm, today: date) -> str:
    title = "" if alarm.lateness else f"{metric.title}: "
    return f"{title}{_beside_usual(metric, alarm)}. Since {spoken(alarm.since, today)}."


def recovery_sentence(metric: Metric, alarm: Alarm, today: date) -> str:
    """For any end of an alarm. Only one that came back is called so."""
    began = spoken(alarm.since, today)
    if alarm.is_recovery:
        return f"{metric.title}: back to usual after the alarm of {began}. Now {_beside_usual(metric, alarm)}."
    ended = f"{metric.title}: the alarm of {began} has ended"
    if alarm.is_unmeasured:
        return f"{ended}, because nothing is left to measure."
    why = "after 26 weeks this level counts as usual" if alarm.became_usual else "it no longer stands out from chance"
    return f"{ended} without a recovery, because {why}. Now {_beside_usual(metric, alarm, 'before it,')}."


def problem_sentence(assessment: Assessment, today: date = date.max) -> str:
    """Its alarm or, with none, whatever else makes it worth a look. Without `today`, a date has its year."""
    metric, trend, figures, late = assessment.metric, assessment.trend, assessment.figures, assessment.lateness
    if assessment.alarm and assessment.alarm.stands:
        return alarm_sentence(metric, assessment.alarm, today)
    if (now := figures.now if figures.latest is None else figures.latest) is None:
        return f"{metric.title}: too little data for a figure."
    said = f"{metric.title}: {cell(now, metric)}"
    if trend.is_drifting and trend.status != "flagged":
        return f"{said}, after drifting from about {cell(trend.year_ago, metric)} a year ago."
    said += "." if figures.usual is None else f"; usually {cell(figures.usual, metric)}."
    return f"{said} In the last 13 weeks, {late_words(late, metric)}." if late and late.late else said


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
    if assessment.lateness:
        verdict = _WOULD_SHOW[quiet.would_show]
    amount, period = (quiet.a_month, "month") if quiet.a_month >= 1 else (12 * quiet.a_month, "year")
    return f"About {count(max(1, round(amount)), metric.counts)} a {period}; {verdict}."


def late_words(lateness: Lateness, metric: Metric) -> str:
    return f"{lateness.late:,} of {count(lateness.of, metric.counts or 'item')} {metric.late_means}"


def _beside_usual(metric: Metric, alarm: Alarm, when: str = "usually") -> str:
    weeks = f"the last {count(alarm.days // 7, 'week')}"
    if late := alarm.lateness:
        usually = f"{round(late.usually):,}" if round(late.usually) else "none"
        return f"{late_words(late, metric)} in {weeks}; {when} {usually} would"
    period = f" over {weeks}" if alarm.days > 1 else ""
    return f"{cell(alarm.figure, metric)}{period}; {when} {cell(alarm.usual, metric)}"

"""Carries each problem's alarm on from the last run, so that what has been told is never rewritten."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date

from sensorloop.activity.days import DAY, days_ending, span
from sensorloop.state.state import LastRun
from sensorloop.trends.alarms import Alarm, Alarms, Gauge, carried_on, lately_of
from sensorloop.trends.assessment import Assessment, Figures, Problem, problems_of
from sensorloop.trends.metric import LONG_DAYS, WINDOW_DAYS, YEAR_DAYS

_REBUILT_DAYS = YEAR_DAYS + WINDOW_DAYS  # what a first run can collect


def with_alarms(
    problem: Problem, gauges: Mapping[str, Gauge], is_gone: bool, last_run: LastRun | None, day: date
) -> Iterator[Assessment]:
    """`gauges` holds the metrics that could be read today. `is_gone` says that their source is switched off."""
    shown_by = {a.metric.name: a.metric.alarm_of or a.metric.name for a in problem.assessments}
    stored = _stored(problem.name, last_run, day)
    judged_on = next((a.judged_on for a in stored.assessments), None)
    # A muted side must not hold the alarm, or its rest, for the whole problem.
    raising = [
        a.metric.name
        for a in problem.assessments
        if a.metric.raises_alarm and not a.metric.alarm_of and (problem.assessments[0].is_muted or not a.is_muted)
    ]
    since = stored.alarm.since if stored.alarm else None
    alarms: Alarms = {
        a.metric.name: tuple(replace(each, since=since) if each.stands and since else each for each in a.alarms)
        for a in stored.assessments
        if a.metric.name in raising
    }
    stood, unread = _standing(alarms), [name for name in raising if name not in gauges]
    if is_gone:
        alarms = {name: tuple(a.unmeasured(day) if a.stands else a for a in each) for name, each in alarms.items()}
    elif unread != raising and not _standing({name: alarms.get(name, ()) for name in unread}):
        days = span(judged_on + DAY, day) if judged_on else days_ending(day, _REBUILT_DAYS)
        alarms, judged_on = carried_on(alarms, (gauges[name] for name in raising if name in gauges), days), day

    stands, is_rerun = _standing(alarms), last_run is not None and last_run.ran_at.date() > day
    is_news = (stood and stood.since) != (stands and stands.since)
    is_news |= is_rerun and any(a.is_news for a in stored.assessments)
    for found in problem.assessments:
        name = shown_by[found.metric.name]
        found = replace(found, alarms=alarms.get(name, ()), is_news=is_news, judged_on=judged_on)
        as_it_was = next((a.lately for a in stored.assessments if a.metric.name == name and found.is_alarm), None)
        lately = lately_of(gauges[name], found.alarm, day) if name in gauges else as_it_was
        yield replace(found, lately=lately, figures=_figures(found))


def _figures(found: Assessment) -> Figures:
    """The table must not contradict the sentence of an alarm, which for a wait is about its late share."""
    alarm, figures = found.alarm, found.figures
    if alarm is None or not alarm.stands or (alarm.lateness and found.metric.shape == "daily"):
        return figures
    return replace(
        figures, usual=alarm.usual, now=alarm.figure if alarm.days == figures.days == LONG_DAYS else figures.now
    )


def _standing(alarms: Alarms) -> Alarm | None:
    return next((alarm for each in alarms.values() for alarm in each if alarm.stands), None)


def _stored(name: str, last_run: LastRun | None, day: date) -> Problem:
    """With no assessments if its alarms must be worked out from the past year."""
    if last_run is None or (last_day := last_run.ran_at.date() - DAY) > day:
        return Problem(name, ())
    kept = [
        replace(stored, judged_on=stored.judged_on or last_day)
        for stored in last_run.assessments
        if stored.metric.problem == name
        # Format 1 has no figures and no alarms. Format 2 has no day, and only guessed at what it could not read.
        if stored.judged_on or (stored.is_current and stored.figures != Figures())
    ]
    was_partial = any(c.first and c.gap for a in kept for source, c in last_run.coverage.items() if source == a.source)
    if was_partial and not any(stored.alarms for stored in kept):
        return Problem(name, ())
    return next(iter(problems_of(kept)), Problem(name, ()))

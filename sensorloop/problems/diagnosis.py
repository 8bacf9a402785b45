"""Which problems get a diagnosis, over which weeks, and from which counts."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from statistics import median

from sensorloop.activity.days import DAY
from sensorloop.activity.history import Activity, Source
from sensorloop.activity.queue import QueueEntry
from sensorloop.problems.cause import LAST_YEAR, Diagnosis, RivalCause, Weeks, supported_if
from sensorloop.problems.causes import backlog, waits
from sensorloop.problems.causes.ci import diagnose_ci
from sensorloop.problems.causes.ci_cost import is_standing_waste
from sensorloop.problems.ci_periods import MINUTES, Commits
from sensorloop.problems.responders import everyone_paused, responder_left, responders_of
from sensorloop.trends.assessment import Assessment, Problem
from sensorloop.trends.figures import cell
from sensorloop.trends.flags import is_much_worse
from sensorloop.trends.metric import WINDOW_DAYS, Values, known, window
from sensorloop.trends.series import Series

log = logging.getLogger(__name__)

_STEADY_WEEKS, _DRIFT_WEEKS = 13, 26
_RECENT_DAYS, _FEWEST_RECENT = 14, 3


def has_waste(problem: Problem, activity: Activity) -> bool:
    found = activity.ci_waste or () if problem.name == MINUTES else ()
    return any(is_standing_waste(waste.minutes, activity.recent_ci[waste.workflow]) for waste in found)


def troubled(problems: Iterable[Problem], activity: Activity, retried: Iterable[str] = ()) -> list[Problem]:
    """Those that anyone could be asked to work on. `retried` names metrics whose last change did not help."""
    return [
        problem
        for problem in problems
        if any(
            _is_troubled(a, activity.yesterday) or (a.is_heeded and a.metric.name in retried)
            for a in problem.assessments
        )
        or (problem.assessments[0].is_heeded and has_waste(problem, activity))
    ]


def diagnose(
    problem: Problem, activity: Activity, queue: Sequence[QueueEntry], series: Series, commits: Commits
) -> Diagnosis:
    lead, weeks = problem.lead, _weeks(problem, activity)
    if lead.source == "runs":
        return diagnose_ci(problem.name, activity, commits)
    first = (_over(lead, series.get(lead.metric.name, {}), weeks), *_last_year(lead))
    if lead.source not in ("pulls", "issues"):
        return Diagnosis(problem.name, first)
    source: Source = "pulls" if lead.source == "pulls" else "issues"
    items, is_wait = activity.items_of(source), any(assessment.lateness for assessment in problem.assessments)
    if not activity.covers(source, 7 * weeks.length + 28) or activity.lacks_open(source):
        return Diagnosis(problem.name, first)
    if is_wait:
        causes, behind = [*waits.causes_of_waits(items, activity, weeks)], waits.late_items(items, activity, weeks)
    elif lead.metric.unit == "people":
        responders = responders_of(items, activity)
        causes, behind = [*first, responder_left(responders, weeks), everyone_paused(responders, weeks)], []
    else:
        causes = [*first, *backlog.causes_of_backlog(lead.metric, items, activity, queue, weeks)]
        behind = backlog.items_behind(lead.metric, items, weeks)
    log.info("%s: %s", problem.name, {cause.name: cause.verdict for cause in causes})
    return Diagnosis(problem.name, tuple(causes), tuple(behind), source, weeks, is_wait)


def _is_troubled(assessment: Assessment, day: date) -> bool:
    trend, alarm = assessment.trend, assessment.alarm
    had_alarm = alarm is not None and day - (alarm.recovered_on or day) < _RECENT_DAYS * DAY
    is_worse = had_alarm or trend.is_drifting or assessment.is_unusual
    return assessment.is_heeded and (is_worse or assessment.is_steadily_late)


def _weeks(problem: Problem, activity: Activity) -> Weeks:
    last, lead = activity.yesterday, problem.lead
    if alarm := problem.alarm:
        return Weeks(max(Weeks.since(alarm.since, last).length, alarm.days // 7), last)
    if any(assessment.is_steadily_late for assessment in problem.assessments):
        return Weeks(_STEADY_WEEKS, last, is_steady=True)
    return Weeks(_DRIFT_WEEKS if lead.trend.is_drifting and not lead.is_unusual else 4, last)


def _over(lead: Assessment, values: Values, weeks: Weeks) -> RivalCause:
    """For a metric that is known by its daily values."""
    name, claim, metric = "over", "It is over", lead.metric
    recent, whole = (known(window(values, weeks.last, days)) for days in (_RECENT_DAYS, 7 * weeks.length))
    usual = lead.trend.year_ago if lead.trend.is_drifting and not lead.is_alarm else lead.figures.usual
    if usual is None or len(recent) < _FEWEST_RECENT:
        return RivalCause(name, claim, "unknown", "Too few of the last 14 days have a value.")
    # A level is carried over from day to day, so only its latest value says where it stands.
    now = recent[-1] if metric.shape == "level" else median(recent)
    worst = max(metric.worsening(usual, value) for value in (median(whole), lead.figures.now or median(whole)))
    when = "It is now" if metric.shape == "level" else "Over the last two weeks it was"
    because = f"{when} {cell(now, metric)}, against a usual {cell(usual, metric)}."
    return RivalCause(name, claim, supported_if(metric.worsening(usual, now) <= max(0, worst) / 4), because)


def _last_year(lead: Assessment) -> Iterator[RivalCause]:
    """A level carries its past with it, and a quiet month's median is chance: neither can show a season."""
    metric, then, now, usual = lead.metric, lead.trend.year_ago, lead.trend.now, lead.trend.usual
    is_telling = metric.shape != "level" and lead.figures.days <= WINDOW_DAYS
    if is_telling and then is not None and now is not None and usual is not None:
        is_alike = metric.worsening(usual, then) >= metric.worsening(usual, now) / 2 > 0
        because = f"A year ago it was about {cell(then, metric)}, against a usual {cell(lead.figures.usual, metric)}."
        yield RivalCause(
            "same-last-year", LAST_YEAR, supported_if(is_alike and is_much_worse(metric, usual, then)), because
        )

"""Which problems get a diagnosis, over which weeks, and which items made them."""

import logging
from collections.abc import Iterable, Sequence
from datetime import date
from statistics import median

from sensorloop.activity.days import DAY, span
from sensorloop.activity.history import Activity
from sensorloop.activity.items import Item
from sensorloop.activity.queue import QueueEntry
from sensorloop.changes.ready import is_standing_waste
from sensorloop.plugins import defined_in
from sensorloop.problems import causes
from sensorloop.problems.cause import Cause, Diagnosis
from sensorloop.problems.ci_periods import MINUTES, Commits
from sensorloop.problems.facts import FIRST_RESPONSE, MERGE_TIME, OF_ITEMS, OPEN_COUNTS, REVIEWERS, Facts, Weeks
from sensorloop.trends.assessment import Assessment, Problem
from sensorloop.trends.series import Series

log = logging.getLogger(__name__)

CAUSES = sorted((each for each in defined_in(causes) if isinstance(each, Cause)), key=lambda cause: cause.position)
_STEADY_WEEKS, _DRIFT_WEEKS = 13, 26
_RECENT_DAYS = 14


def has_waste(problem: Problem, activity: Activity) -> bool:
    found = activity.ci_waste or () if problem.name == MINUTES else ()
    return any(is_standing_waste(waste.minutes, activity.recent_ci[waste.workflow].minutes) for waste in found)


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
    lead = problem.lead
    return diagnosis_of(
        Facts(lead, _weeks(problem, activity), activity, queue, series.get(lead.metric.name, {}), commits)
    )


def diagnosis_of(facts: Facts) -> Diagnosis:
    problem, name = facts.metric.problem, facts.metric.name
    weighed = tuple(filter(None, (cause.weigh(facts) for cause in CAUSES)))
    log.info("%s: %s", problem, {cause.name: cause.verdict for cause in weighed})
    if name not in (*OF_ITEMS, REVIEWERS) or not facts.is_whole:
        return Diagnosis(problem, weighed)
    behind = tuple(item.number for item in _items_behind(facts))
    return Diagnosis(problem, weighed, behind, facts.source, facts.weeks, name in FIRST_RESPONSE)


def _items_behind(facts: Facts) -> list[Item]:
    """The heaviest first. A backlog grows by what arrived and stayed, not by its oldest items."""
    name, items, weeks, now = facts.metric.name, facts.items, facts.weeks, facts.activity.now
    if name in FIRST_RESPONSE:
        late = facts.waits_now.late
        late.sort(key=lambda pair: (pair[1].ending != "running", pair[1].start - min(pair[1].end, now)))
        return [item for item, _ in late]
    if name == MERGE_TIME:
        slowest = sorted(items.merge_hours.during(span(*weeks.now)), key=lambda sample: -sample.value)
        usual = median([sample.value for sample in items.merge_hours.during(span(*weeks.before))] or [0])
        return [sample.item for sample in slowest if sample.value > usual]
    stayed = (item for item in facts.opened if item.is_open and name in OPEN_COUNTS)
    return sorted(stayed, key=lambda item: item.number)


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

"""Which problems get a diagnosis, over which weeks, and which items made them."""

import logging
from collections.abc import Iterable, Sequence
from statistics import median

from sensorloop.activity.days import span
from sensorloop.activity.history import Activity
from sensorloop.activity.items import Item
from sensorloop.activity.queue import QueueEntry
from sensorloop.plugins import defined_in
from sensorloop.problems import causes
from sensorloop.problems.candidates import is_steadily_late
from sensorloop.problems.cause import Cause, Diagnosis
from sensorloop.problems.facts import (
    FIRST_RESPONSE,
    MERGE_TIME,
    OF_ITEMS,
    OPEN_COUNTS,
    REVIEWERS,
    STALLED_ROUNDS,
    Facts,
    Weeks,
)
from sensorloop.trends.assessment import Problem
from sensorloop.trends.series import Series

log = logging.getLogger(__name__)

CAUSES = sorted((each for each in defined_in(causes) if isinstance(each, Cause)), key=lambda cause: cause.position)
STEADY_LOSSES = [cause for cause in CAUSES if not cause.needs_rise]
_STEADY_WEEKS, _DRIFT_WEEKS = 13, 26


def is_troubled(problem: Problem) -> bool:
    return _has_risen(problem) or is_steadily_late(problem)


def facts_of(problem: Problem, activity: Activity, queue: Sequence[QueueEntry], series: Series) -> Facts:
    lead, has_risen = problem.lead, _has_risen(problem)
    return Facts(
        lead, _weeks(problem, activity), activity, queue, series.get(lead.metric.name, {}), has_risen=has_risen
    )


def diagnose(facts: Facts, causes: Iterable[Cause] = CAUSES) -> Diagnosis:
    problem, name = facts.metric.problem, facts.metric.name
    weighed = tuple(filter(None, (cause.weigh(facts) for cause in causes)))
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
    if name == STALLED_ROUNDS:
        stalled = sorted(
            (pair for pair in facts.rounds_now if pair[1].is_stalled), key=lambda pair: pair[1].ending != "running"
        )
        return list({item.number: item for item, _ in stalled}.values())
    if name == MERGE_TIME:
        slowest = sorted(items.merge_hours.during(span(*weeks.now)), key=lambda sample: -sample.value)
        usual = median([sample.value for sample in items.merge_hours.during(span(*weeks.before))] or [0])
        return [sample.item for sample in slowest if sample.value > usual]
    stayed = (item for item in facts.opened if item.is_open and name in OPEN_COUNTS)
    return sorted(stayed, key=lambda item: item.number)


def _has_risen(problem: Problem) -> bool:
    return any(a.is_heeded and (a.is_alarm or a.trend.is_drifting or a.is_unusual) for a in problem.assessments)


def _weeks(problem: Problem, activity: Activity) -> Weeks:
    last, lead = activity.yesterday, problem.lead
    if alarm := problem.alarm:
        return Weeks(max(Weeks.since(alarm.since, last).length, alarm.days // 7), last)
    if is_steadily_late(problem):
        return Weeks(_STEADY_WEEKS, last, is_steady=True)
    return Weeks(_DRIFT_WEEKS if lead.trend.is_drifting and not lead.is_unusual else 4, last)

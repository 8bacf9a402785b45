"""Which problems the agent may work on today."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from sensorloop.activity.days import DAY, WEEK
from sensorloop.changes.ledger import LONGEST_PAUSE, Ledger
from sensorloop.changes.tasks import Status, Task
from sensorloop.trends.assessment import BAD_SHARE, Assessment, Problem, problems_of
from sensorloop.trends.metric import SHARE

_REJECTIONS_BEFORE_A_PAUSE = 3
_WHILE_IT_LASTS = (Status.PROPOSED, Status.STALE, Status.WATCHING, Status.ESCALATED)


class Tier(StrEnum):
    NOT_IMPROVED = "its last change did not improve it"
    ALARM = "an alarm"
    FLAG = "a flag with a supported cause"
    DRIFT = "slow drift"
    STEADILY_BAD = "steadily bad"


@dataclass(frozen=True)
class Candidate:
    metric: str  # the one that shows the problem, and by which a change is judged
    tier: Tier
    problem: str = ""


@dataclass(frozen=True)
class Pause:
    metric: str  # the problem's name
    status: Status
    until: date | None  # None while the status lasts


def candidates(
    assessments: Iterable[Assessment],
    ledger: Ledger,
    today: date,
    enable_prs: bool,
    over: Collection[str] = (),
    supported: Collection[str] = (),
    steadily_bad: Collection[str] = (),
) -> tuple[list[Candidate], list[Pause]]:
    """The eligible problems by tier, worst first, and those that would be candidates but for a pause.

    `over` and `supported` name problems: those that are over, and that have a supported cause. `steadily_bad` names
    metrics, beside those whose waits are steadily late.
    """
    eligible, paused = [], []
    for problem in problems_of(assessments):
        names = {problem.name, *(assessment.metric.name for assessment in problem.assessments)}
        # A suggestion is only on offer, and holds nothing up.
        tasks = [task for task in ledger.tasks if task.metric in names and not task.is_offer]
        found = _candidate(problem, tasks, problem.name in supported, steadily_bad)
        if found is None or problem.name in over:
            continue
        if pause := _pause(problem.name, tasks, today, enable_prs):
            paused.append(pause)
        else:
            eligible.append(found)
    return sorted(eligible, key=lambda candidate: list(Tier).index(candidate.tier)), paused


def is_steadily_late(problem: Problem) -> bool:
    """Over 13 weeks, and still: a change that worked leaves those weeks bad for a while."""
    heeded = [assessment for assessment in problem.assessments if assessment.is_heeded]
    shares = (a.figures.latest for a in heeded if a.lateness and a.metric.unit == SHARE)
    is_good_now = any(share is not None and share < BAD_SHARE / 2 for share in shares)
    return not is_good_now and any(assessment.is_steadily_late for assessment in heeded)


def _candidate(problem: Problem, tasks: list[Task], has_cause: bool, steadily_bad: Collection[str]) -> Candidate | None:
    heeded, failed = [assessment for assessment in problem.assessments if assessment.is_heeded], _last_failure(tasks)
    tiers = {
        Tier.NOT_IMPROVED: [a for a in heeded if a.metric.name == failed],
        Tier.ALARM: [a for a in heeded if a is problem.alarmed],
        Tier.FLAG: [a for a in heeded if has_cause and a.is_unusual],
        Tier.DRIFT: [a for a in heeded if a.trend.is_drifting],
        Tier.STEADILY_BAD: [
            a for a in heeded if a.metric.name in steadily_bad or (a.is_steadily_late and is_steadily_late(problem))
        ],
    }
    return next((Candidate(found[0].metric.name, tier, problem.name) for tier, found in tiers.items() if found), None)


def _last_failure(tasks: list[Task]) -> str | None:
    """The metric that the last change did not improve, unless the agent has been back to the problem since."""
    last = max((task for task in tasks if task.reread), key=lambda task: (task.merged_on, task.id), default=None)
    if last is None or last.status is not Status.NOT_IMPROVED:
        return None
    later = (task for task in tasks if task.created_at.date() >= last.since and task.status is not Status.REJECTED)
    return None if any(later) else last.metric


def _pause(problem: str, tasks: list[Task], today: date, enable_prs: bool) -> Pause | None:
    pauses, rejections = [], 0
    for task in tasks:
        rejections = rejections + 1 if task.status is Status.REJECTED else 0
        if task.status in _WHILE_IT_LASTS:
            return Pause(problem, task.status, None)
        match task.status:
            case Status.REJECTED:
                length = WEEK if rejections >= _REJECTIONS_BEFORE_A_PAUSE else DAY
            case Status.FINDING if not (task.record_only and enable_prs):
                length = WEEK
            case Status.DECLINED | Status.REVERTED | Status.HANDED_OVER:
                length = LONGEST_PAUSE
            case _:
                continue
        if today < task.since + length:
            pauses.append(Pause(problem, task.status, task.since + length))
    return max(pauses, key=lambda pause: pause.until or date.max, default=None)

"""Which metrics the agent may work on today."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum

from sensorloop.ledger.ledger import LONGEST_PAUSE, Ledger
from sensorloop.ledger.tasks import Status, Task
from sensorloop.trends.assessment import Assessment

_DAY, _WEEK = timedelta(days=1), timedelta(days=7)
_REJECTIONS_BEFORE_A_PAUSE = 3
_WHILE_IT_LASTS = (Status.PROPOSED, Status.STALE, Status.WATCHING, Status.ESCALATED)


class Tier(StrEnum):
    NOT_IMPROVED = "its last change did not improve it"
    CLEAR = "a clear flag"
    WEAK = "a weak flag"
    DRIFT = "slow drift"


@dataclass(frozen=True)
class Candidate:
    metric: str
    tier: Tier


@dataclass(frozen=True)
class Pause:
    metric: str
    status: Status
    until: date | None  # None while the status lasts


def candidates(
    assessments: Iterable[Assessment], ledger: Ledger, today: date, enable_prs: bool
) -> tuple[list[Candidate], list[Pause]]:
    """The eligible metrics of the top tier, and the metrics that would be candidates but for a pause."""
    eligible, paused = [], []
    for assessment in assessments:
        name = assessment.metric.name
        if assessment.is_muted or not assessment.is_current or not (tier := _tier(assessment, ledger)):
            continue
        if pause := _pause(ledger.of(name), today, enable_prs):
            paused.append(pause)
        else:
            eligible.append(Candidate(name, tier))
    top = min((candidate.tier for candidate in eligible), key=list(Tier).index, default=None)
    return [candidate for candidate in eligible if candidate.tier is top], paused


def in_the_way(ledger: Ledger, today: date, enable_prs: bool) -> Task | None:
    """The task that rules out any new change: there is one a day, and one bot pull request at a time."""
    for task in reversed(ledger.tasks):
        is_todays_change = task.created_at.date() == today and task.status not in (Status.FINDING, Status.REJECTED)
        is_pending = task.status is Status.PROPOSED or (task.status is Status.UNPUBLISHED and enable_prs)
        if not task.by_person and (is_pending or is_todays_change):
            return task
    return None


def _tier(assessment: Assessment, ledger: Ledger) -> Tier | None:
    name, trend = assessment.metric.name, assessment.trend
    for last in ledger.attempts(name)[-1:]:
        later = (t for t in ledger.of(name) if t.created_at.date() >= last.since and t.status is not Status.REJECTED)
        if last.status is Status.NOT_IMPROVED and not any(later):
            return Tier.NOT_IMPROVED
    if trend.status == "flagged":
        return Tier.CLEAR if trend.is_alarm else Tier.WEAK
    return Tier.DRIFT if trend.is_drifting else None


def _pause(tasks: list[Task], today: date, enable_prs: bool) -> Pause | None:
    pauses, rejections = [], 0
    for task in tasks:
        rejections = rejections + 1 if task.status is Status.REJECTED else 0
        if task.status in _WHILE_IT_LASTS:
            return Pause(task.metric, task.status, None)
        match task.status:
            case Status.REJECTED:
                length = _WEEK if rejections >= _REJECTIONS_BEFORE_A_PAUSE else _DAY
            case Status.FINDING if not (task.record_only and enable_prs):
                length = _WEEK
            case Status.DECLINED | Status.REVERTED | Status.HANDED_OVER:
                length = LONGEST_PAUSE
            case _:
                continue
        if today < task.since + length:
            pauses.append(Pause(task.metric, task.status, task.since + length))
    return max(pauses, key=lambda pause: pause.until or date.max, default=None)

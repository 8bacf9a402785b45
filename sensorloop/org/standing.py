"""How badly off each repository is: its row in the dashboard's first table, and its place there."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from sensorloop.activity.queue import QueueEntry
from sensorloop.ledger.tasks import Status, Task
from sensorloop.org.member import Health, Member
from sensorloop.org.recall import Recall, recalls_of
from sensorloop.trends.assessment import Assessment

# In overdue items. So a small alarm does not outrank a large backlog, nor a few late items a large alarm.
ALARM_WEIGHT = 50


@dataclass(frozen=True)
class Standing:
    member: Member
    health: Health
    escalations: list[Task]
    failures: list[Recall]  # of canaries
    # The rest are empty unless it is running: a stalled repository's weeks are other weeks.
    overdue: list[QueueEntry] = field(default_factory=list)
    newly_overdue: int = 0
    alarms: list[Assessment] = field(default_factory=list)
    recoveries: list[Assessment] = field(default_factory=list)
    proposals: list[Task] = field(default_factory=list)  # that wait for a person

    @classmethod
    def of(cls, member: Member, now: datetime, period: timedelta) -> "Standing":
        health, escalations = member.health(now), member.ledger.having(Status.ESCALATED)
        failures = [recall for recall in recalls_of([member]) if recall.has_failed]
        if health != "running" or (run := member.last_run) is None:
            return cls(member, health, escalations, failures)
        overdue, start = member.overdue.entries if member.overdue else [], run.ran_at - period
        ended = (
            next((a for a in problem.assessments if _recovered_since(a, start)), None)
            for problem in member.problems
            if not problem.alarm
        )
        return cls(
            member,
            health,
            escalations,
            failures,
            overdue,
            sum(not entry.is_overdue(start, run.target_days) for entry in overdue),
            member.alarms,
            [assessment for assessment in ended if assessment],
            member.ledger.having(Status.STALE, Status.PROPOSED, Status.HANDED_OVER),
        )

    @property
    def is_silent(self) -> bool:
        return self.health in ("unreadable", "no state", "stalled")

    @property
    def is_incomplete(self) -> bool:
        return self.health == "running" and bool(self.member.queue_gap or self.member.unmeasured)

    @property
    def weight(self) -> float:
        sizes = sum(min(1, problem.size) for problem in self.member.problems) if self.alarms else 0
        return len(self.overdue) + ALARM_WEIGHT * (sizes + len(self.escalations) + len(self.failures))

    @property
    def rank(self) -> tuple[float, bool, bool, bool]:
        """The lowest is the worst. One that does not report may be in any state, so it comes before the calm ones."""
        return -self.weight, not self.is_silent, not self.proposals, not self.is_incomplete


def _recovered_since(assessment: Assessment, start: datetime) -> bool:
    ended = assessment.alarm.recovered_on if assessment.alarm else None
    return assessment.is_heeded and ended is not None and ended >= start.date()

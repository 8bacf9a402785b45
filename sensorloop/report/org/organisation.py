"""What many repositories' state adds up to. The dashboard, the inbox and the digest are views of it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import chain, zip_longest
from typing import TypeVar

from sensorloop.activity.acted_on import COUNTED_DAYS, KEPT_DAYS, BotRule, Reviews, Tally, total
from sensorloop.activity.days import DAY, days_ending
from sensorloop.activity.queue import QueueEntry
from sensorloop.changes.ledger import Proposals
from sensorloop.changes.tasks import Status, Task
from sensorloop.report.org.member import Health, Member
from sensorloop.report.org.recall import Recall, recalls_of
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


T = TypeVar("T")

MOST_DAYS = 182


@dataclass(frozen=True)
class Organisation:
    members: list[Member]
    now: datetime
    is_sample: bool = False
    days: int = COUNTED_DAYS  # the period that counts as recent

    @property
    def name(self) -> str:
        """A lone repository's, or the owner's that all share."""
        names = [member.name for member in self.members if member.name]
        if len(self.members) == 1 and names:
            return names[0]
        owners = {name.partition("/")[0].casefold() for name in names if "/" in name}
        return next(name for name in names if "/" in name).partition("/")[0] if len(owners) == 1 else ""

    @cached_property
    def standings(self) -> list[Standing]:
        """The worst first."""
        found = (Standing.of(member, self.now, self.days * DAY) for member in self.members)
        return sorted(found, key=lambda standing: standing.rank)

    def having(self, health: Health) -> list[Member]:
        return [standing.member for standing in self.standings if standing.health == health]

    @cached_property
    def running(self) -> list[Member]:
        """Only these count towards today's figures: a stalled repository's four weeks are other weeks."""
        return self.having("running")

    @cached_property
    def silent(self) -> list[Member]:
        return [standing.member for standing in self.standings if standing.is_silent]

    @cached_property
    def alarms(self) -> list[tuple[Member, Assessment]]:
        return _in_turns([(s.member, assessment) for assessment in s.alarms] for s in self.standings)

    @cached_property
    def shortlist(self) -> list[tuple[Member, QueueEntry]]:
        """The items that each repository's own summary leads with."""
        return _in_turns([(m, entry) for entry in m.overdue.shortlist] for m in self.running if m.overdue)

    @cached_property
    def reviewed(self) -> list[tuple[Member, Reviews]]:
        """Where a review bot is at work."""
        found = ((m, m.last_run.reviews) for m in self.running if m.last_run)
        return [(member, reviews) for member, reviews in found if reviews and (reviews.days or reviews.counts)]

    @cached_property
    def reviews(self) -> Reviews:
        return Reviews.summed([reviews for _, reviews in self.reviewed])

    def findings(self, periods_ago: int = 0) -> Tally:
        """Those of the recent period, or of an earlier one. It is empty for one that the states do not wholly hold."""
        if periods_ago and (periods_ago + 1) * self.days > KEPT_DAYS:
            return Tally()
        return total(
            reviews.days.get(day, Tally())
            for member, reviews in self.reviewed
            if member.last_ran
            for day in days_ending(member.last_ran.date() - (1 + periods_ago * self.days) * DAY, self.days)
        )

    @cached_property
    def rule_homes(self) -> dict[BotRule, list[Member]]:
        homes = defaultdict(list)
        for member, reviews in self.reviewed:
            for rule in reviews.by_rule:
                homes[rule].append(member)
        return dict(homes)

    @cached_property
    def proposals(self) -> Proposals:
        return Proposals.of([member.ledger for member in self.members])

    @cached_property
    def metric_titles(self) -> dict[str, str]:
        return {
            assessment.metric.name: assessment.metric.title
            for member in self.members
            for assessment in member.assessments
        }

    @property
    def with_prs_on(self) -> list[Member]:
        return [member for member in self.running if member.last_run and member.last_run.enable_prs]

    @cached_property
    def recalls(self) -> list[Recall]:
        """The worst first. A stalled repository's miss still counts."""
        return recalls_of(self.members)

    @property
    def worst_recall(self) -> Recall | None:
        return next((r for r in self.recalls if r.has_missed or r.latest.blocker_recall is not None), None)

    @cached_property
    def merges(self) -> list[tuple[Member, Task]]:
        """The loop's and people's, the latest first."""
        merged = [(member, task) for member in self.members for task in member.ledger.tasks if task.merged_on]
        return sorted(merged, key=lambda entry: entry[1].merged_on or date.min, reverse=True)


def _in_turns(lists: Iterable[list[T]]) -> list[T]:
    """Each repository's first before any repository's second, so that a short list covers the most."""
    return [entry for entry in chain.from_iterable(zip_longest(*lists)) if entry is not None]

"""What many repositories' state adds up to. The dashboard, the inbox and the digest are views of it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from itertools import chain, zip_longest
from typing import TypeVar

from sensorloop.activity.acted_on import COUNTED_DAYS, KEPT_DAYS, BotRule, Reviews, Tally, total
from sensorloop.activity.days import DAY, days_ending
from sensorloop.activity.queue import QueueEntry
from sensorloop.changes.ledger import Proposals
from sensorloop.changes.tasks import Status, Task
from sensorloop.problems.ci_failures import CiFailure
from sensorloop.report.ci import failing_words
from sensorloop.report.org.member import Health, Member
from sensorloop.report.org.recall import Recall, recalls_of
from sensorloop.text import count, listed
from sensorloop.trends.assessment import Problem
from sensorloop.trends.figures import repositories

# In current items. So a small alarm does not outrank a long list, nor a few late items a large alarm.
_ALARM_WEIGHT = 25


@dataclass(frozen=True)
class Standing:
    member: Member
    health: Health
    escalations: list[Task]
    failures: list[Recall]  # of canaries
    # The rest are empty unless it is running: a stalled repository's weeks are other weeks.
    current: list[QueueEntry] = field(default_factory=list)
    backlog: list[QueueEntry] = field(default_factory=list)
    alarms: list[Problem] = field(default_factory=list)
    failing_ci: tuple[CiFailure, ...] = ()
    changes: list[Task] = field(default_factory=list)  # that wait for a person
    gap: str = ""

    @classmethod
    def of(cls, member: Member, now: datetime) -> "Standing":
        health, escalations = member.health(now), member.ledger.having(Status.ESCALATED)
        failures = [recall for recall in recalls_of([member]) if recall.has_failed]
        if health != "running" or (run := member.last_run) is None:
            return cls(member, health, escalations, failures)
        return cls(
            member,
            health,
            escalations,
            failures,
            member.overdue.current if member.overdue else [],
            member.overdue.backlog if member.overdue else [],
            [problem for problem in member.problems if problem.alarm],
            run.ci.failing,
            member.waiting_changes,
            member.gap,
        )

    @property
    def is_silent(self) -> bool:
        return self.health in ("unreadable", "no state", "stalled")

    @property
    def weight(self) -> float:
        sizes = sum(min(1, problem.size) for problem in self.alarms)
        troubles = bool(self.failing_ci) + len(self.escalations) + len(self.failures)
        return len(self.current) + _ALARM_WEIGHT * (sizes + troubles)

    @property
    def rank(self) -> tuple[float, bool, bool, bool, int]:
        """The lowest is the worst. One that does not report may be in any state, so it comes before the calm ones."""
        return -self.weight, not self.is_silent, not self.changes, not self.gap, -len(self.backlog)


def troubles_of(standings: Sequence[Standing]) -> list[str]:
    """What needs a person, in a few words each. A lone repository's alarms are named, as in its summary."""
    current = sum(len(standing.current) for standing in standings)
    subjects = [problem.subject for standing in standings for problem in standing.alarms]
    failing = [standing.failing_ci for standing in standings if standing.failing_ci]
    alarms, ci = count(len(subjects), "alarm"), f"failing CI in {repositories(len(failing))}"
    if len(standings) == 1:
        alarms, ci = f"{alarms} ({listed(subjects)})", failing_words(standings[0].failing_ci)
    escalations = sum(len(standing.escalations) for standing in standings)
    failures = sum(len(standing.failures) for standing in standings)
    changes = sum(len(standing.changes) for standing in standings)
    troubles = (
        (current, f"{count(current, 'item')} overdue"),
        (subjects, alarms),
        (failing, ci),
        (escalations, count(escalations, "escalation")),
        (failures, count(failures, "failed canary run")),
        (changes, f"{count(changes, 'change')} to consider"),
    )
    return [words for amount, words in troubles if amount]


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
        found = (Standing.of(member, self.now) for member in self.members)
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

    @property
    def backlog(self) -> int:
        return sum(len(standing.backlog) for standing in self.standings)

    @property
    def is_all_known(self) -> bool:
        return bool(self.running) and not any(standing.is_silent or standing.gap for standing in self.standings)

    @property
    def calm(self) -> str:
        """What can truly be said when nothing is known to need a person. Otherwise it is empty."""
        if troubles_of(self.standings):
            return ""
        if not self.running:
            return "There are no current figures"
        if not self.is_all_known:
            return "Not everything could be read"
        return "No new item is overdue" if self.backlog else "Nothing needs a person today"

    @cached_property
    def alarms(self) -> list[tuple[Member, Problem]]:
        return in_turns([(s.member, problem) for problem in s.alarms] for s in self.standings)

    @cached_property
    def this_week(self) -> list[tuple[Member, QueueEntry]]:
        """The items that each repository's own summary lists."""
        return in_turns([(m, entry) for entry in m.overdue.this_week] for m in self.running if m.overdue)

    @cached_property
    def waiting_changes(self) -> list[tuple[Member, Task]]:
        return [(standing.member, task) for standing in self.standings for task in standing.changes]

    @cached_property
    def earlier_changes(self) -> list[tuple[Member, Task]]:
        """The loop's and people's that were merged, declined or withdrawn, the latest news first."""
        ended = [
            (standing.member, task)
            for standing in self.standings
            for task in standing.member.ledger.tasks
            if (task.merged_on or task.status in (Status.DECLINED, Status.WITHDRAWN)) and task not in standing.changes
        ]
        return sorted(ended, key=lambda entry: entry[1].since, reverse=True)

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


def in_turns(lists: Iterable[list[T]]) -> list[T]:
    """Each repository's first before any repository's second, so that a short list covers the most."""
    return [entry for entry in chain.from_iterable(zip_longest(*lists)) if entry is not None]

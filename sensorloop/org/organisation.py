"""What many repositories' state adds up to. The dashboard, the inbox and the digest are views of it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple

from sensorloop.activity.acted_on import BotRule, Reviews
from sensorloop.activity.queue import Blocker, QueueEntry
from sensorloop.ledger.audits import CanaryResult
from sensorloop.ledger.fates import Proposals
from sensorloop.ledger.tasks import Status, Task
from sensorloop.org.member import Health, Member
from sensorloop.trends.assessment import Assessment


class Recall(NamedTuple):
    """The canary results of one repository's critic, or of one review bot there, oldest first."""

    member: Member
    results: list[CanaryResult]

    @property
    def latest(self) -> CanaryResult:
        """With a score, if any has one: an outage must not hide the miss before it."""
        return next((r for r in reversed(self.results) if r.blocker_recall is not None), self.results[-1])


@dataclass(frozen=True)
class Organisation:
    members: list[Member]
    now: datetime
    is_sample: bool = False

    @property
    def name(self) -> str:
        """A lone repository's, or the owner's that all share."""
        names = [member.name for member in self.members if member.name]
        if len(self.members) == 1 and names:
            return names[0]
        owners = {name.partition("/")[0].casefold() for name in names if "/" in name}
        return next(name for name in names if "/" in name).partition("/")[0] if len(owners) == 1 else ""

    def having(self, *healths: Health) -> list[Member]:
        return [member for member in self.members if member.health(self.now) in healths]

    @cached_property
    def running(self) -> list[Member]:
        """Only these count towards today's figures: a stalled repository's four weeks are other weeks."""
        return self.having("running")

    @cached_property
    def silent(self) -> list[Member]:
        return self.having("unreadable", "no state", "stalled")

    @cached_property
    def reviewed(self) -> list[tuple[Member, Reviews]]:
        return [(m, m.last_run.reviews) for m in self.running if m.last_run and m.last_run.reviews]

    @cached_property
    def reviews(self) -> Reviews:
        return Reviews.summed([reviews for _, reviews in self.reviewed])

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
        found = []
        for member in self.members:
            subjects = defaultdict(list)
            for result in member.canaries:
                suite = result.contract.suite if result.contract else "proposals"
                subjects[result.model if result.kind == "review bot" else suite].append(result)
            found += [Recall(member, results) for results in subjects.values()]
        return sorted(
            found, key=lambda r: (r.latest.blocker_recall is None, r.latest.blocker_recall or 0, r.latest.passed)
        )

    @property
    def worst_recall(self) -> Recall | None:
        return next((recall for recall in self.recalls if recall.latest.blocker_recall is not None), None)

    @cached_property
    def alarms(self) -> list[tuple[Member, Assessment]]:
        """Each repository's first before any repository's second, so that a short list covers the most."""
        ranked = [(n, member, assessment) for member in self.running for n, assessment in enumerate(member.alarms)]
        return [(member, assessment) for _, member, assessment in sorted(ranked, key=lambda entry: entry[0])]

    @property
    def escalations(self) -> list[tuple[Member, Task]]:
        return [(member, task) for member in self.members for task in member.ledger.having(Status.ESCALATED)]

    @property
    def stale_drafts(self) -> list[tuple[Member, Task]]:
        return [(member, task) for member in self.running for task in member.ledger.having(Status.STALE)]

    @cached_property
    def merges(self) -> list[tuple[Member, Task]]:
        """The loop's and people's, the latest first."""
        merged = [(member, task) for member in self.members for task in member.ledger.tasks if task.merged_on]
        return sorted(merged, key=lambda entry: entry[1].merged_on or date.min, reverse=True)

    @cached_property
    def waiting(self) -> dict[Blocker, list[tuple[Member, QueueEntry]]]:
        """By who blocks, then the longest wait first."""
        pulls = [(m, entry) for m in self.running if m.last_run for entry in m.last_run.queue or ()]
        pulls.sort(key=lambda pull: pull[1].since)
        return {blocker: [pull for pull in pulls if pull[1].blocker is blocker] for blocker in Blocker}

    @property
    def without_pulls(self) -> list[Member]:
        """Running, but their last run could not read the open pull requests."""
        return [member for member in self.running if member.last_run and member.last_run.queue is None]

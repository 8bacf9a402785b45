"""The canaries' results: of each critic or review bot, and of each stack."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sensorloop.changes.audits import CanaryResult, Score
from sensorloop.report.org.member import Member


class Recall(NamedTuple):
    """The results of one repository's critic on one suite, or of one review bot there, oldest first."""

    member: Member
    results: list[CanaryResult]

    @property
    def latest(self) -> CanaryResult:
        """With a score, if any has one: an outage must not hide the miss before it."""
        scored = (r for r in reversed(self.results) if r.blocker_recall is not None or r.missed_blockers)
        return next(scored, self.results[-1])

    @property
    def has_missed(self) -> bool:
        """A blocker that was refused at a lower severity lowers recall, but did not get through."""
        return bool(self.latest.missed_blockers)

    @property
    def has_failed(self) -> bool:
        """An outage is no failure."""
        return self.has_missed or (self.latest.blocker_recall is not None and not self.latest.passed)

    @property
    def role(self) -> str:
        result = self.latest
        return "review bot" if result.kind == "review bot" else f"critic of {_suite(result)}"


class StackRecall(NamedTuple):
    """One critic's or bot's latest scores on one stack, added up over the repositories."""

    model: str
    role: str
    stack: str
    score: Score

    @property
    def missed(self) -> int:
        return self.score.blockers - self.score.blockers_caught - self.score.blockers_lower


def recalls_of(members: Iterable[Member]) -> list[Recall]:
    """The worst first."""
    found = []
    for member in members:
        subjects = defaultdict(list)
        for result in member.canaries:
            subjects[result.model if result.kind == "review bot" else _suite(result)].append(result)
        found += [Recall(member, results) for results in subjects.values()]

    def badness(recall: Recall) -> tuple[bool, bool, float, bool]:
        result = recall.latest
        return not recall.has_missed, result.blocker_recall is None, result.blocker_recall or 0, result.passed

    return sorted(found, key=badness)


def by_stack(recalls: Iterable[Recall]) -> list[StackRecall]:
    """The weakest first."""
    scores = defaultdict(list)
    for recall in recalls:
        for stack, score in recall.latest.by_stack.items():
            scores[recall.latest.model, recall.role, stack or "other"].append(score)
    summed = [
        StackRecall(*key, Score(**{name: sum(getattr(score, name) for score in found) for name in Score.model_fields}))
        for key, found in sorted(scores.items())
    ]
    return sorted(summed, key=lambda row: (-row.missed, -row.score.blockers_lower, -row.score.wrong))


def _suite(result: CanaryResult) -> str:
    return result.contract.suite if result.contract else "proposals"

"""The loop's own record: what people did with its proposals, and how the merged ones turned out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from sensorloop.ledger.ledger import Ledger
from sensorloop.ledger.tasks import Status, Task

OUTCOMES = (Status.IMPROVED, Status.INCONCLUSIVE, Status.NOT_IMPROVED, Status.REVERTED, Status.WATCHING)
_NOT_MERGED = {Status.DECLINED: "declined", Status.STALE: "stale", Status.PROPOSED: "open", Status.HANDED_OVER: "open"}


def outcome_of(task: Task) -> Status:
    """Of a merged change. An escalation is what followed from its outcome."""
    return Status[task.reread.outcome.upper()] if task.reread else task.status


@dataclass(frozen=True)
class Fates:
    merged: int
    declined: int
    stale: int
    open: int
    outcomes: dict[Status, int]  # of the merged, in the order of OUTCOMES

    @classmethod
    def of(cls, tasks: Sequence[Task]) -> "Fates":
        outcomes = Counter(outcome_of(task) for task in tasks if task.merged_on)
        rest = Counter(_NOT_MERGED[task.status] for task in tasks if not task.merged_on)
        counted = {outcome: outcomes[outcome] for outcome in OUTCOMES}
        return cls(outcomes.total(), rest["declined"], rest["stale"], rest["open"], counted)

    @property
    def total(self) -> int:
        return self.merged + self.declined + self.stale + self.open


@dataclass(frozen=True)
class Proposals:
    overall: Fates
    by_metric: dict[str, Fates]
    by_blocker: dict[str, Fates]
    is_cut: bool  # a ledger has dropped its oldest proposals

    @classmethod
    def of(cls, ledgers: Sequence[Ledger]) -> "Proposals":
        """Only what reached a person counts: not a finding, a rejected patch or a person's own change."""
        ours = (task for ledger in ledgers for task in ledger.tasks if not task.by_person)
        tasks = [task for task in ours if task.merged_on or task.status in _NOT_MERGED]
        return cls(
            Fates.of(tasks),
            _grouped(tasks, lambda task: task.metric),
            _grouped(tasks, lambda task: task.blocker or "unknown"),
            any(ledger.forgotten_until > date.min for ledger in ledgers),
        )


def _grouped(tasks: Iterable[Task], key: Callable[[Task], str]) -> dict[str, Fates]:
    groups = defaultdict(list)
    for task in tasks:
        groups[key(task)].append(task)
    return {name: Fates.of(groups[name]) for name in sorted(groups, key=lambda name: (-len(groups[name]), name))}

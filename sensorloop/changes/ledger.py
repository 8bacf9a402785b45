"""The tasks and decisions, and what follows from them."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from pydantic import BaseModel

from sensorloop.activity.items import Item
from sensorloop.changes.patches import edits_in
from sensorloop.changes.tasks import OPEN, REMEMBERED, RESUME_LABEL, Status, Task
from sensorloop.trends.metric import WINDOW_DAYS

MOST_TASKS = 50
MOST_DECISIONS = 20
STRIKES_TO_ESCALATE = 2
NO_CHANGE = (Status.FINDING, Status.REJECTED, Status.WITHDRAWN)
LONGEST_PAUSE = timedelta(days=28)


def entry_id(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:8]


class Decision(BaseModel):
    """How one use of the agent ended."""

    id: str
    at: datetime
    outcome: str
    metric: str = ""
    text: str = ""
    other_findings: list[str] = []


class Ledger(BaseModel):
    tasks: list[Task] = []  # oldest first
    decisions: list[Decision] = []
    forgotten_until: date = date.min  # pull requests finished by then were cut, and are not taken up again

    def of(self, metric: str) -> list[Task]:
        return [task for task in self.tasks if task.metric == metric]

    def having(self, *statuses: Status) -> list[Task]:
        return [task for task in self.tasks if task.status in statuses]

    def add(self, task: Task) -> None:
        self.tasks = sorted([*(t for t in self.tasks if t.id != task.id), task], key=lambda t: (t.created_at, t.id))

    def attempts(self, metric: str) -> list[Task]:
        """The changes that were read again, in the order of their merges."""
        return sorted((task for task in self.of(metric) if task.reread), key=lambda task: (task.merged_on, task.id))

    def strikes(self, metric: str) -> list[Task]:
        """The agent's changes that left it the same or worse, since the last that helped or a person's resumption."""
        strikes: list[Task] = []
        for task in self.attempts(metric):
            if task.status is Status.IMPROVED or task.is_resumed:
                strikes = []
            elif outcome_of(task) is Status.NOT_IMPROVED and not task.by_person:
                # Two changes in one window were measured together, and make one strike.
                strikes = [*(strike for strike in strikes if strike.id not in task.overlaps), task]
        return strikes

    def overlapping(self, task: Task, days: int) -> list[str]:
        """The other changes to its metric that merged in the four weeks before it, or in so many days after."""
        others = (
            t for t in self.of(task.metric) if t is not task and t.status not in (Status.REVERTED, Status.NOT_RUNNING)
        )
        gaps = ((t.id, (t.merged_on - task.merged_on).days) for t in others if t.merged_on and task.merged_on)
        return [name for name, gap in gaps if -WINDOW_DAYS <= gap <= days]

    def taken_as(self, offer: Task) -> Task | None:
        """Another task by which the same change has merged since it was offered."""
        merged = (task for task in self.tasks if task.merged_on and task.merged_on >= offer.created_at.date())
        return next((task for task in merged if task.is_same_change(offer.remedy, offer.edits)), None)

    def join(self, other: "Ledger") -> "Ledger":
        tasks = sorted((*other.tasks, *self.tasks), key=lambda task: task.changed_at)
        decisions = {decision.id: decision for decision in (*other.decisions, *self.decisions)}
        return Ledger(
            tasks=sorted({task.id: task for task in tasks}.values(), key=lambda task: (task.created_at, task.id)),
            decisions=sorted(decisions.values(), key=lambda decision: (decision.at, decision.id)),
            forgotten_until=max(self.forgotten_until, other.forgotten_until),
        )

    def trim(self, today: date) -> None:
        """Never cuts an open task, a strike, a task that still pauses its metric, or one that must be remembered."""
        self.decisions = self.decisions[-MOST_DECISIONS:]
        needed = {task.id for metric in {task.metric for task in self.tasks} for task in self._needed(metric, today)}
        spare = [t for t in self.tasks if t.id not in needed and today - t.since > LONGEST_PAUSE]
        # Published tasks go last, and in the order of their merges, so a cleared strike goes before what cleared it.
        spare.sort(key=lambda task: (bool(task.pull or task.merged_on), task.merged_on or task.since, task.id))
        for task in spare[: max(0, len(self.tasks) - MOST_TASKS)]:
            self.tasks.remove(task)
            if task.pull:
                self.forgotten_until = max(self.forgotten_until, task.merged_on or task.since)

    def _needed(self, metric: str, today: date) -> Iterable[Task]:
        yield from (task for task in self.of(metric) if task.status in OPEN or _is_remembered(task, today))
        yield from self.strikes(metric)
        yield from self.attempts(metric)[-1:]


def _is_remembered(task: Task, today: date) -> bool:
    return (
        bool(task.patch or task.turned_down_on or task.reread) and today - (task.undone_on or task.since) <= REMEMBERED
    )


def is_to_apply(task: Task, today: date) -> bool:
    """A patch that a person is still asked to apply. The agent's is followed for longer than it is shown."""
    return task.status is Status.HANDED_OVER and (task.is_offer or today - task.since < LONGEST_PAUSE)


def turned_down(ledger: Ledger, today: date, patch: str = "", remedy: str = "") -> Task | None:
    """The same change, if it was declined or reverted in the last 90 days, under any problem."""
    edits = edits_in(patch)
    lately = (task for task in reversed(ledger.tasks) if today - (task.turned_down_on or date.min) < REMEMBERED)
    return next((task for task in lately if task.is_same_change(remedy, edits)), None)


OUTCOMES = (
    Status.IMPROVED,
    Status.INCONCLUSIVE,
    Status.NOT_IMPROVED,
    Status.REVERTED,
    Status.NOT_RUNNING,
    Status.WATCHING,
)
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


def in_the_way(ledger: Ledger, today: date, enable_prs: bool) -> Task | None:
    """The task that rules out any new change: there is one a day, and one bot pull request at a time."""
    for task in reversed(ledger.tasks):
        is_todays_change = task.created_at.date() == today and task.status not in NO_CHANGE
        is_pending = task.status is Status.PROPOSED or (task.status is Status.UNPUBLISHED and enable_prs)
        if not (task.by_person or task.is_offer) and (is_pending or is_todays_change):
            return task
    return None


def escalate(ledger: Ledger, items: Mapping[int, Item], now: datetime, try_again: bool, muted: Collection[str]) -> None:
    for metric in sorted({task.metric for task in ledger.tasks}):
        for task in ledger.attempts(metric):
            pull = items.get(task.pull or 0)
            # A handed-over patch has no pull request to label.
            has_no_pull = task.status is Status.ESCALATED and pull is None
            if not task.is_resumed and ((pull and pull.has_label(RESUME_LABEL)) or (has_no_pull and try_again)):
                task.is_resumed, task.changed_at = True, now
        strikes = ledger.strikes(metric)
        last = strikes[-1] if len(strikes) >= STRIKES_TO_ESCALATE and metric not in muted else None
        for task in ledger.of(metric):
            if task.status is Status.ESCALATED and task is not last and task.reread:
                task.move(Status[task.reread.outcome.upper()], now, task.since)
        if last:
            last.move(Status.ESCALATED, now, last.since)

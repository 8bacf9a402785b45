"""A task is one attempt on one metric. Its whole life is the table below."""

import re
from collections.abc import Collection
from datetime import date, datetime, timedelta
from enum import StrEnum
from typing import NamedTuple, Self

from pydantic import BaseModel, model_validator

from sensorloop.activity.items import BOT_BRANCHES
from sensorloop.changes.patches import edits_in
from sensorloop.changes.proposal import Proposal
from sensorloop.changes.ready import Reach, Side
from sensorloop.trends.metric import NAME_PATTERN
from sensorloop.trends.reread import Reread

METRIC_LABEL = "sensorloop:"
RESUME_LABEL = "sensorloop:resume"
# For so long a change that is not in use, or has its result, is still looked for, and one that was turned down rests.
REMEMBERED = timedelta(days=90)
_RENAMED = {"backup-reviewers": "route-first-reviews", "backup-responders": "route-first-responses"}


class Status(StrEnum):
    FINDING = "finding"  # no change followed
    REJECTED = "rejected"  # by the critic
    HANDED_OVER = "handed over"
    WITHDRAWN = "withdrawn"  # a suggestion that is no longer on offer
    UNPUBLISHED = "unpublished"  # approved, and no pull request has been seen yet
    PROPOSED = "proposed"
    STALE = "stale"
    DECLINED = "declined"
    WATCHING = "under watch"
    NOT_RUNNING = "not running"  # a merged rule that nothing carries out
    REVERTED = "reverted"
    IMPROVED = "improved"
    INCONCLUSIVE = "inconclusive"
    NOT_IMPROVED = "not improved"
    ESCALATED = "escalated"


_PULL_STATES = {Status.PROPOSED, Status.STALE, Status.DECLINED, Status.WATCHING}
NEXT: dict[Status, set[Status]] = {
    Status.FINDING: _PULL_STATES,  # a lapsed proposal's branch can still become a pull request
    Status.REJECTED: set(),
    Status.HANDED_OVER: {Status.WATCHING, Status.FINDING, Status.WITHDRAWN},
    Status.WITHDRAWN: {Status.WATCHING},
    Status.UNPUBLISHED: _PULL_STATES | {Status.FINDING},
    Status.PROPOSED: _PULL_STATES,
    Status.STALE: _PULL_STATES,
    Status.DECLINED: _PULL_STATES,
    Status.WATCHING: {Status.IMPROVED, Status.INCONCLUSIVE, Status.NOT_IMPROVED, Status.REVERTED, Status.NOT_RUNNING},
    Status.NOT_RUNNING: {Status.WATCHING, Status.REVERTED},
    Status.REVERTED: set(),
    Status.IMPROVED: set(),
    Status.INCONCLUSIVE: {Status.IMPROVED},
    Status.NOT_IMPROVED: {Status.ESCALATED},
    Status.ESCALATED: {Status.INCONCLUSIVE, Status.NOT_IMPROVED},  # an inconclusive one was a strike in format 2
}
OPEN = {Status.HANDED_OVER, Status.UNPUBLISHED, Status.PROPOSED, Status.STALE, Status.WATCHING, Status.ESCALATED}


class Task(BaseModel):
    id: str
    metric: str
    status: Status
    created_at: datetime
    since: date  # when it reached its status
    changed_at: datetime  # when a run last changed it: the later of two copies wins
    by_person: bool = False
    blocker: Side | None = None
    title: str = ""
    finding: str = ""
    reason: str = ""  # why it was rejected, lapsed, was withdrawn or is not running; only the first is a model's
    record_only: bool = False
    patch: str = ""
    edits: list[str] = []  # a hash of what the patch does to each file, which outlives the patch
    marks: list[str] = []  # a hash of each rule or key that the patch adds, by which an adapted one is known
    facts: str = ""  # what a handed-over patch adds to a workflow
    remedy: str = ""  # the name of the remedy that it is, or began as
    why: str = ""  # the cause that a suggestion answers, with its counts
    reach: Reach | None = None
    is_suggestion: bool = False  # made by code alone, and judged by no critic
    kept_until: date | None = None  # a suggestion stays on offer until then, needed or not
    proposal: Proposal | None = None  # kept while unpublished, to be offered again
    branch: str = ""
    pull: int | None = None
    merged_on: date | None = None
    seen_on_default: bool = False
    undone_on: date | None = None  # when it left the default branch, if it had its result by then
    reread: Reread | None = None
    overlaps: list[str] = []  # other tasks whose merges fall in the same window
    is_read_twice: bool = False
    postponed_since: date | None = None  # the first run at which its re-read was due and its days were missing
    is_resumed: bool = False

    @property
    def is_offer(self) -> bool:
        """A suggestion that nobody has applied."""
        return self.is_suggestion and self.merged_on is None

    @property
    def turned_down_on(self) -> date | None:
        return self.since if self.status in (Status.DECLINED, Status.REVERTED) else self.undone_on

    def is_same_change(self, remedy: str, edits: Collection[str]) -> bool:
        """The same remedy, or the same edit with or without further files."""
        ours, theirs = set(self.edits), set(edits)
        is_same_edit = bool(ours and theirs) and (ours <= theirs or theirs <= ours)
        return is_same_edit or (bool(remedy) and _RENAMED.get(remedy, remedy) == _RENAMED.get(self.remedy, self.remedy))

    @model_validator(mode="after")
    def _with_edits(self) -> Self:
        self.edits = self.edits or edits_in(self.patch)
        return self

    def move(self, status: Status, now: datetime, since: date | None = None, reason: str = "") -> None:
        if reason and reason != self.reason:
            self.reason, self.changed_at = reason, now
        if status is self.status:
            return
        if status not in NEXT[self.status]:
            raise ValueError(f"task {self.id} cannot go from {self.status} to {status}")
        self.status, self.since, self.changed_at, self.proposal = status, since or now.date(), now, None
        if status in (Status.FINDING, Status.REVERTED):
            self.patch = ""

    def watch(self, merged_on: date, now: datetime) -> None:
        self.merged_on, self.reason, self.postponed_since = merged_on, "", None
        self.move(Status.WATCHING, now, merged_on)

    def undo(self, day: date, now: datetime) -> None:
        """A result that it has stands."""
        if self.reread:
            self.undone_on, self.patch, self.changed_at = day, "", now
        else:
            self.move(Status.REVERTED, now, day)


class Branch(NamedTuple):
    """A bot branch's name holds what the ledger needs, so a task outlives the state and any edit of its description."""

    metric: str
    blocker: str
    slug: str
    task: str

    def __str__(self) -> str:
        return f"{BOT_BRANCHES}{self.metric}/{self.blocker}/{self.slug}-{self.task}"

    @classmethod
    def parse(cls, name: str) -> "Branch | None":
        pattern = rf"{BOT_BRANCHES}({NAME_PATTERN})/(author|maintainer|system)/([a-z0-9-]+)-([0-9a-f]{{8}})"
        found = re.fullmatch(pattern, name)
        return cls(*found.groups()) if found else None

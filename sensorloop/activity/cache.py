"""What earlier runs collected, and how far they got. It is valid after every request, so any run can be resumed."""

import hashlib
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from typing import NamedTuple, get_args

from sensorloop.activity.days import Moment
from sensorloop.activity.findings import BotFinding
from sensorloop.activity.items import Item, PullStatus
from sensorloop.activity.queue import Reason
from sensorloop.activity.run_cache import RunCache
from sensorloop.activity.runs import Run

_SAME_SHAPE = {"ce6be570eda7": "1101f4dd6747"}  # an earlier release's digest of the runs took in their totals
_ITEMS_WITHOUT_ROUNDS = "60fdec6c6615"  # those of state format 2


class Stretch(NamedTuple):
    newest: datetime
    oldest: datetime
    cursor: str | None


class Revision(NamedTuple):
    """Days that are recorded have turned out wrong, as when spam is deleted."""

    noticed_at: datetime
    since: datetime


@dataclass
class ItemCache:
    items: dict[int, Item] = field(default_factory=dict)
    # Every item last updated between these two is held. The cursor continues from the older.
    newest: datetime | None = None
    oldest: datetime | None = None
    cursor: str | None = None
    earlier: list[Stretch] = field(default_factory=list)  # held too, but the changes since are not all read yet
    # The open items from before `oldest` are read once, from the other end.
    has_quiet_open: bool = False
    open_cursor: str | None = None
    hidden: dict[str, int] = field(default_factory=dict)  # how many GitHub counts but does not list
    page_size: int = 0  # what GitHub last answered quickly
    counted: tuple[datetime, int] | None = None  # when GitHub last counted them all, open or not, and how many
    revision: Revision | None = None

    @property
    def complete_from(self) -> datetime | None:
        """How far back the items will be whole once the changes are read."""
        return self.earlier[0].oldest if self.earlier else self.oldest


@dataclass
class StoredStatus:
    status: PullStatus
    updated_at: datetime  # the pull request's, when this was read
    read_at: datetime
    reason: Reason = Reason.UNCLEAR  # why it waited then


@dataclass
class PullThreads:
    id: str  # the pull request's
    count: int = 0
    first_by: str = ""  # who started the first thread
    read_at: datetime | None = None
    findings: tuple[BotFinding, ...] = ()


@dataclass
class ThreadCache:
    pulls: dict[int, PullThreads] = field(default_factory=dict)
    bots: list[str] = field(default_factory=list)  # the `review-bots` for which they were read


@dataclass
class Cache:
    repo: str = ""
    issues: ItemCache = field(default_factory=ItemCache)
    pulls: ItemCache = field(default_factory=ItemCache)
    runs: RunCache = field(default_factory=RunCache)
    threads: ThreadCache = field(default_factory=ThreadCache)
    statuses: dict[int, StoredStatus] = field(default_factory=dict)  # of the open pull requests
    status_page_size: int = 0
    shapes: dict[str, str] = field(default_factory=dict)  # of each part, when it was stored

    @property
    def lacks_only_rounds(self) -> bool:
        return self.shapes.get("items") == _ITEMS_WITHOUT_ROUNDS

    def in_todays_shape(self) -> "Cache":
        """A part whose fields have changed is collected again, since an added field would read as its default."""
        shapes = {"items": _shape(Item), "runs": _shape(Run), "threads": _shape(PullThreads)}
        shapes["statuses"] = _shape(StoredStatus)
        stored = {part: _SAME_SHAPE.get(shape, shape) for part, shape in self.shapes.items()}
        changed, kept = {part for part in shapes if stored.get(part) != shapes[part]}, replace(self, shapes=shapes)
        if changed & {"items", "threads"}:
            kept = replace(kept, issues=ItemCache(), pulls=ItemCache(), threads=ThreadCache())
        if "statuses" in changed:
            kept.statuses = {}
        if "runs" in changed:  # GitHub deletes old runs, so none is dropped
            kept.runs = RunCache(self.runs.runs, outdated=set(self.runs.runs), own_workflows=self.runs.own_workflows)
        return kept


@cache
def _shape(kind: object) -> str:
    """A digest of the names of a type's fields, and of their types' fields in turn."""
    if isinstance(kind, str):  # one value of a Literal
        return kind
    if kind is Moment:
        return _shape(datetime)
    fields = [(name, _shape(part)) for name, part in getattr(kind, "__annotations__", {}).items()]
    return hashlib.sha256(repr([fields, *map(_shape, get_args(kind))]).encode()).hexdigest()[:12]

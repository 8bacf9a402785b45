"""What earlier runs collected, and how far they got. It is valid after every request, so any run can be resumed."""

from dataclasses import dataclass, field
from datetime import datetime

from sensorloop.activity.findings import BotFinding
from sensorloop.activity.items import Item
from sensorloop.activity.runs import Run


@dataclass
class ItemCache:
    items: dict[int, Item] = field(default_factory=dict)
    # Every item last updated between these two is held. The cursor continues from the older.
    newest: datetime | None = None
    oldest: datetime | None = None
    cursor: str | None = None
    # How many there were, and the highest number, when deletions were last ruled out.
    total: int | None = None
    highest: int = 0


@dataclass
class RunCache:
    runs: dict[int, Run] = field(default_factory=dict)
    # Every run created between these two is held.
    listed_at: datetime | None = None
    oldest: datetime | None = None
    has_older: bool = True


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

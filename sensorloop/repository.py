"""What the loop may read of a repository. GitHub provides it, and so does the demo's sample."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple, Protocol

from sensorloop.activity.cache import Cache
from sensorloop.activity.history import Activity
from sensorloop.activity.items import Item
from sensorloop.activity.queue import QueueEntry
from sensorloop.git import RepositoryBranch, Snapshot
from sensorloop.triage.backlog import Records
from sensorloop.triage.rules import Rules

# Called with a stage's name and the share of it that is done.
Progress = Callable[[str, float], None]
Access = Literal["none", "triage", "write"]


@dataclass(frozen=True)
class Collected:
    activity: Activity
    queue: list[QueueEntry] | None  # None if the open pull requests could not be read
    notes: Sequence[str] = field(default=(), kw_only=True)

    @property
    def is_blind(self) -> bool:
        """Without all the open pull requests, a merge, a label or an open draft of ours could be missed."""
        return self.queue is None or self.activity.lacks_open("pulls")


class Remark(NamedTuple):
    author: str
    at: datetime
    text: str
    id: str = ""  # GitHub's; the opening post's is the item's


class Post(NamedTuple):
    title: str  # empty for a comment
    text: str


class Discussion(NamedTuple):
    title: str
    remarks: list[Remark]  # the opening post, then the latest comments and reviews


class Commit(NamedTuple):
    at: datetime
    headline: str


class Repository(Protocol):
    @property
    def requests(self) -> int: ...

    @property
    def has_commit(self) -> bool: ...

    def collect(self, cache: Cache, progress: Progress) -> Collected:
        """Bring the cache up to date."""

    def discussion(self, number: int) -> Discussion: ...

    def posts(self, ids: Sequence[str]) -> dict[str, Post]:
        """Items and comments as they read now, by id. A deleted one is left out."""

    def commits(self, path: str, since: datetime) -> list[Commit]:
        """The default branch's latest commits under a path, newest first."""

    def files(self) -> Snapshot:
        """The head of the default branch."""

    def branches(self) -> list[RepositoryBranch]: ...

    def pull_files(self, number: int) -> tuple[Snapshot, Snapshot]:
        """Where a pull request left the default branch, and its head."""

    def changed_paths(self, pulls: Sequence[Item]) -> dict[int, tuple[int, list[str]]]:
        """By number: how many files each changes, and the first few."""

    def failed_job(self, activity: Activity, workflow: str, name: str) -> int | None:
        """The id of the latest job of that name that failed."""

    def job_log(self, job: int) -> bytes: ...

    def access(self, login: str) -> Access: ...

    def triage_records(self, rules: Rules, activity: Activity, bot_login: str) -> Records:
        """What these rules need to know of the open items, including what `bot_login` has done to them."""

"""What a remedy consists of, and what it is given. Each remedy is a file in remedies/."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sensorloop.activity.history import Activity
from sensorloop.changes.ready import NotOffered, ReadyChange
from sensorloop.git import RepositoryBranch, Snapshot
from sensorloop.problems.cause import Diagnosis
from sensorloop.settings import Settings

Offer = ReadyChange | NotOffered


@dataclass(frozen=True)
class Situation:
    diagnosis: Diagnosis
    activity: Activity
    settings: Settings
    files: Callable[[], Snapshot]  # the default branch's; it may have to fetch them, so call it only when needed
    branches: Callable[[], list[RepositoryBranch]] = list  # costs a request


@dataclass(frozen=True)
class Remedy:
    id: str
    answers: tuple[str, ...]  # the ids of causes
    offers: Callable[[Situation], Iterable[Offer]]  # its edit with its replay, or why there is none
    position: float  # among those that fit one problem and reach as far

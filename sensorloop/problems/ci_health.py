"""Where the wait for CI goes, what each edit to a workflow did, and what keeps failing."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from sensorloop.activity.history import Activity


@dataclass(frozen=True)
class CiWait:
    workflow: str  # its path
    minutes: float
    job: str
    step: str | None
    saving: float


@dataclass(frozen=True)
class CiChange:
    workflow: str
    day: date
    minutes_before: float
    minutes_after: float


@dataclass(frozen=True)
class CiFailure:
    workflow: str
    jobs: tuple[str, ...]
    step: str | None
    since: date


@dataclass(frozen=True)
class CiHealth:
    waits: tuple[CiWait, ...] = ()
    changes: tuple[CiChange, ...] = ()
    failing: tuple[CiFailure, ...] = ()


def ci_health(activity: Activity, muted: Collection[str], earlier: CiHealth) -> CiHealth:
    """`earlier` is the last run's."""
    return earlier

"""Workflow runs and their jobs."""

import math
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple


class Job(NamedTuple):
    name: str
    conclusion: str
    started_at: datetime
    completed_at: datetime

    @property
    def minutes(self) -> int:
        return max(0, math.ceil((self.completed_at - self.started_at).total_seconds() / 60))


@dataclass(frozen=True, slots=True)
class Run:
    id: int
    suite: str
    workflow: str
    event: str
    conclusion: str  # empty until it has finished
    attempts: int
    created_at: datetime
    updated_at: datetime
    jobs: tuple[Job, ...] | None = None  # the finished jobs of every attempt; None until they are read

"""Workflow runs, their jobs and their attempts."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

PASSED, FAILED = "success", ("failure", "timed_out")


def begun_minutes(start: datetime, end: datetime) -> int:
    return max(0, math.ceil((end - start).total_seconds() / 60))


def workflow_name(path: str) -> str:
    return path.removeprefix(".github/workflows/")


class Job(NamedTuple):
    name: str
    conclusion: str
    started_at: datetime  # one that never got a runner starts when it ends
    completed_at: datetime
    attempt: int = 1

    @property
    def minutes(self) -> int:
        return begun_minutes(self.started_at, self.completed_at)


@dataclass(frozen=True, slots=True)
class Run:
    id: int
    suite: str
    workflow: str  # its name, which `run-name` can change with every run
    event: str
    conclusion: str  # of the latest attempt; empty until that has finished
    attempts: int
    created_at: datetime
    updated_at: datetime
    jobs: tuple[Job, ...] | None = None  # the finished jobs of every attempt; None until they are read
    # An early release stored none of these, nor a job's attempt. Only the minutes of such a run are known.
    path: str = ""
    commit: str = ""
    branch: str = ""
    fork: int = 0  # the id of the repository that the branch is in, unless it is this one

    def passed(self, attempt: int) -> bool | None:
        """None if the attempt neither passed nor failed, as when it was cancelled or is still running."""
        if attempt == self.attempts:
            conclusions = {self.conclusion}
        else:
            conclusions = {job.conclusion for job in self.jobs or () if job.attempt == attempt}
        if not conclusions.isdisjoint(FAILED):
            return False
        return True if PASSED in conclusions and "cancelled" not in conclusions else None

    @property
    def first_ended_at(self) -> datetime | None:
        """When the last finished job of the first attempt ended."""
        return max((job.completed_at for job in self.jobs or () if job.attempt == 1), default=None)


def with_attempts(jobs: Iterable[Job], attempts: int, latest_start: datetime | None) -> list[Job] | None:
    """Number the attempts of a re-run's jobs, which checks do not do. None if the times cannot tell.

    GitHub says when the latest attempt began. An earlier one began when a job ran again after all had ended.
    """
    if latest_start is None:
        return None
    numbered, names, attempt, all_ended = [], set[str](), 1, latest_start
    for job in sorted(jobs, key=lambda job: (job.started_at, job.completed_at)):
        if job.started_at >= latest_start:
            numbered.append(job._replace(attempt=attempts))
            continue
        if attempts > 2 and job.name in names and job.started_at >= all_ended:
            names, attempt = set(), attempt + 1
        all_ended = max(all_ended, job.completed_at) if names else job.completed_at
        names.add(job.name)
        numbered.append(job._replace(attempt=attempt))
    return numbered if attempt == attempts - 1 else None

"""Workflow runs, their jobs and their attempts."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from sensorloop.activity.days import Moment

PASSED, FAILED = "success", ("failure", "timed_out")
_GATHERING = timedelta(minutes=1)
_MEMBER = re.compile(
    r" \(.*|[\s_/#:\[-]+(?:(?:shard|part|group|chunk)[\s_-]*)?\d[\d\s./-]*(?:of[\s-]\d+)?\]?$", re.IGNORECASE
)


def begun_minutes(start: datetime, end: datetime) -> int:
    return max(0, math.ceil((end - start).total_seconds() / 60))


def workflow_name(path: str) -> str:
    return path.removeprefix(".github/workflows/")


@cache
def family_of(job: str) -> str:
    """The name that the members of a matrix or a split share: `test` for `test (3.12)` and `test-2`."""
    return _MEMBER.sub("", job) or job


class Job(NamedTuple):
    name: str
    conclusion: str
    started_at: Moment  # one that never got a runner starts when it ends
    completed_at: Moment
    attempt: int = 1

    @property
    def minutes(self) -> int:
        return begun_minutes(self.started_at, self.completed_at)

    @property
    def is_brief(self) -> bool:
        """As one that only gathers the others' results is."""
        return self.completed_at - self.started_at < _GATHERING


@dataclass(frozen=True, slots=True)
class Run:
    id: int
    suite: str
    workflow: str  # its name, which `run-name` can change with every run
    event: str
    conclusion: str  # of the latest attempt; empty until that has finished
    attempts: int
    created_at: Moment
    updated_at: Moment
    jobs: tuple[Job, ...] | None = None  # the finished jobs of every attempt; None until they are read
    # An early release stored none of these, nor a job's attempt. Only the minutes of such a run are known.
    path: str = ""
    commit: str = ""
    branch: str = ""
    fork: int = 0  # the id of the repository that the branch is in, unless it is this one

    def passed(self, attempt: int) -> bool | None:
        """None if the attempt neither passed nor failed, as when it was cancelled or is still running."""
        if attempt == self.attempts:
            return False if self.conclusion in FAILED else self.conclusion == PASSED or None
        # GitHub lists only the latest attempt's conclusion. A job that fails after a cancellation is its echo.
        jobs = [job for job in self.jobs or () if job.attempt == attempt]
        stopped = min((job.completed_at for job in jobs if job.conclusion == "cancelled"), default=None)
        if any(job.conclusion in FAILED and (not stopped or job.started_at < stopped) for job in jobs):
            return False
        return (not stopped and any(job.conclusion == PASSED for job in jobs)) or None

    def failed_jobs(self, attempt: int) -> list[str]:
        """Without those that only reported an earlier one's failure."""
        failed = [job for job in self.jobs or () if job.attempt == attempt and job.conclusion in FAILED]
        first = min(failed, key=lambda job: job.completed_at, default=None)
        return [
            job.name
            for job in failed
            if first and (job is first or job.started_at < first.completed_at or not job.is_brief)
        ]

    def last_job(self) -> tuple[str, int]:
        """The first attempt's last job that did real work, and the seconds by which it outlasted the next."""
        jobs = [job for job in self.jobs or () if job.attempt == 1 and job.conclusion != "skipped"]
        jobs.sort(key=attrgetter("completed_at"))
        if not all(job.is_brief for job in jobs):
            while jobs[-1].is_brief:
                jobs.pop()
        if not jobs:
            return "", 0
        others_ended = jobs[-2].completed_at if len(jobs) > 1 else self.created_at
        return jobs[-1].name, max(0, int((jobs[-1].completed_at - others_ended).total_seconds()))

    def trunk_event(self, default_branch: str) -> str:
        """`schedule` or `push` if it tests the default branch, where every failure is somebody's to mend."""
        is_trunk = self.event == "schedule" or (self.event == "push" and self.branch == default_branch)
        return self.event if is_trunk and self.path else ""

    @property
    def first_ended_at(self) -> datetime | None:
        """When the last finished job of the first attempt ended."""
        return max([job.completed_at for job in self.jobs or () if job.attempt == 1], default=None)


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

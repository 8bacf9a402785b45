"""Which minutes of a run bought nothing. docs/ci.md defines each kind."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Literal

from sensorloop.activity.runs import PASSED, Job, Run, begun_minutes

WasteKind = Literal["duplicate", "idle-schedule", "flaky", "superseded", "hung"]

_LEAST_IDLE_MINUTES = 5  # a shorter scheduled run is a chore, which has no use for a new commit


class Neighbours:
    """What ran before, beside and after each run."""

    def __init__(self, runs: Collection[Run], default_branch: str) -> None:
        self._default_branch = default_branch
        pulls, schedules = defaultdict(list), defaultdict(list)
        for run in sorted(runs, key=lambda run: (run.created_at, run.id)):
            if run.event == "pull_request":
                pulls[run.path, run.fork, run.branch].append(run)
            elif run.event == "schedule":
                schedules[run.path].append(run)
        self._pull_commits = {(*key, run.commit) for key, line in pulls.items() for run in line}
        self._superseded_at = {run.id: later.created_at for line in pulls.values() for run, later in pairwise(line)}
        self._repeats = {
            run.id
            for line in schedules.values()
            for earlier, run in pairwise(line)
            if earlier.commit == run.commit and earlier.passed(1)
        }

    def is_duplicate(self, run: Run) -> bool:
        is_branch_push = run.event == "push" and self._default_branch not in ("", run.branch)
        return is_branch_push and (run.path, run.fork, run.branch, run.commit) in self._pull_commits

    def waste_by_job(self, run: Run) -> Iterator[tuple[Job, int, WasteKind | None, int]]:
        """Each job, its minutes, the first kind of waste that finds any in it, and how many."""
        jobs = run.jobs or ()
        whole: WasteKind | None = None
        if self.is_duplicate(run):
            whole = "duplicate"
        elif run.id in self._repeats and sum(job.minutes for job in jobs) >= _LEAST_IDLE_MINUTES:
            whole = "idle-schedule"
        last_needed = run.attempts
        if run.conclusion == PASSED and run.path:
            last_needed = next((n for n in range(1, run.attempts) if run.passed(n) is False), run.attempts)
        superseded_at = self._superseded_at.get(run.id)
        for job in jobs:
            kind, minutes = whole, job.minutes
            wasted = minutes if whole else 0
            if not whole and job.attempt > last_needed:
                kind, wasted = "flaky", minutes
            elif superseded_at and job.attempt == 1 and job.conclusion != "cancelled":
                kind, wasted = "superseded", max(0, minutes - begun_minutes(job.started_at, superseded_at))
            yield job, minutes, kind if wasted else None, wasted

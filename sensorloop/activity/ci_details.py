"""What is known of CI beyond its runs and jobs: a sample of their steps, and the edits to the workflows."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from statistics import median
from typing import NamedTuple


class SampledJob(NamedTuple):
    name: str
    seconds: int
    steps: tuple[tuple[str, int], ...]  # the name and seconds of each that ran, in order
    failed_step: str = ""


@dataclass(frozen=True)
class SampledRun:
    """A pull request's run that passed first time, or the failed jobs of any run."""

    workflow: str  # its path
    created_at: datetime
    passed: bool
    jobs: tuple[SampledJob, ...]
    queued_seconds: int = 0  # of its length, spent waiting for runners


@dataclass(frozen=True)
class JobSteps:
    """Medians, in minutes."""

    name: str
    minutes: float
    steps: Mapping[str, float]  # in their order
    runs: int  # in the sample


@dataclass(frozen=True)
class Edit:
    commit: str
    at: datetime
    headline: str
    is_bump: bool = False  # it changed only the versions of actions


@dataclass
class FileHistory:
    digest: str  # of the file's text; empty if the default branch has no such file
    seen_at: datetime  # when it last had that text
    edits: list[Edit]  # the oldest first


@dataclass(frozen=True)
class CiDetails:
    sample: Collection[SampledRun] = ()
    histories: Mapping[str, FileHistory] = field(default_factory=dict)  # by workflow, where they have been read

    def jobs(self, workflow: str) -> list[JobSteps]:
        """In the runs that pull requests waited on, the longest first. Empty until some have been sampled."""
        by_name = defaultdict(list)
        for run in self._runs(workflow, passed=True):
            for job in run.jobs:
                by_name[job.name].append(job)
        return sorted(map(_medians, by_name.values()), key=lambda job: (-job.minutes, job.name))

    def queued_minutes(self, workflow: str) -> float | None:
        seconds = [run.queued_seconds for run in self._runs(workflow, passed=True)]
        return median(seconds) / 60 if seconds else None

    def failed_step(self, workflow: str, job: str, since: datetime) -> str | None:
        runs = (run for run in self._runs(workflow, passed=False) if run.created_at >= since)
        steps = Counter(each.failed_step for run in runs for each in run.jobs if each.name == job and each.failed_step)
        return max(steps, key=steps.__getitem__, default=None)

    def is_removed(self, workflow: str) -> bool:
        history = self.histories.get(workflow)
        return bool(history and history.edits and not history.digest)

    def _runs(self, workflow: str, passed: bool) -> list[SampledRun]:
        """The newest first."""
        runs = (run for run in self.sample if run.workflow == workflow and run.passed == passed and run.jobs)
        return sorted(runs, key=lambda run: run.created_at, reverse=True)


def _medians(jobs: Sequence[SampledJob]) -> JobSteps:
    """A step that ran in under half of the runs is no part of the usual one."""
    seconds: defaultdict[str, list[int]] = defaultdict(list)
    for job in jobs:
        totals = Counter[str]()
        for name, length in job.steps:
            totals[name] += length
        for name, length in totals.items():
            seconds[name].append(length)
    steps = {name: median(each) / 60 for name, each in seconds.items() if 2 * len(each) >= len(jobs)}
    return JobSteps(jobs[0].name, median(job.seconds for job in jobs) / 60, steps, len(jobs))

"""Runs added up by day and workflow. Every CI figure comes from these totals, so a busy repository keeps only them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import pairwise
from statistics import median
from typing import Literal, TypeVar

from sensorloop.activity.runs import FAILED, PASSED, Job, Run, begun_minutes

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


K = TypeVar("K")

WASTE_DAYS = 28
_ONE_PUSH = timedelta(minutes=5)
_LEAST_LIMIT_MINUTES, _PASSES_FOR_A_LIMIT = 10, 10


@dataclass(slots=True)
class JobUsage:
    """The jobs of one name."""

    count: int = 0
    minutes: int = 0
    passes: int = 0
    pass_seconds: int = 0
    longest_pass: int = 0  # in minutes
    failures: int = 0  # in the first attempts that the failure share counts
    flakes: int = 0  # those of them whose run then passed
    overruns: tuple[int, ...] = ()  # the minutes of each long one that did not pass, and is no other kind of waste

    def add(self, other: "JobUsage") -> None:
        self.count += other.count
        self.minutes += other.minutes
        self.passes += other.passes
        self.pass_seconds += other.pass_seconds
        self.longest_pass = max(self.longest_pass, other.longest_pass)
        self.failures += other.failures
        self.flakes += other.flakes
        self.overruns += other.overruns

    @property
    def limit(self) -> int | None:
        """The minutes after which it is taken to hang, if it has passed often enough to tell."""
        return max(_LEAST_LIMIT_MINUTES, 2 * self.longest_pass) if self.passes >= _PASSES_FOR_A_LIMIT else None

    def minutes_beyond(self, limit: int | None) -> int:
        return sum(max(0, minutes - limit) for minutes in self.overruns) if limit else 0


@dataclass(slots=True)
class Usage:
    """What one workflow did in one day, or in several."""

    workflow: str  # its path
    minutes: int = 0
    events: dict[str, int] = field(default_factory=dict)  # the runs that each started
    # First attempts of changes: pull requests, the merge queue and pushes to the default branch.
    passed: int = 0
    failed: int = 0
    failed_on_default: int = 0
    passed_on_re_run: int = 0
    lone_pushes: int = 0  # runs for a push to another branch, or of a tag, that no pull request ran for
    feedback_seconds: list[int] = field(default_factory=list)  # of each commit whose first run was this workflow's
    wasted: dict[WasteKind, int] = field(default_factory=dict)  # without `hung`, which a single day cannot show
    jobs: dict[str, JobUsage] = field(default_factory=dict)

    @property
    def runs(self) -> int:
        return sum(self.events.values())

    @property
    def waste(self) -> dict[WasteKind, int]:
        hung = sum(job.minutes_beyond(job.limit) for job in self.jobs.values())
        return self.wasted | {"hung": hung} if hung else self.wasted

    def job(self, name: str) -> JobUsage:
        return self.jobs.get(name) or self.jobs.setdefault(name, JobUsage())

    def add(self, other: "Usage") -> None:
        self.minutes += other.minutes
        self.passed += other.passed
        self.failed += other.failed
        self.failed_on_default += other.failed_on_default
        self.passed_on_re_run += other.passed_on_re_run
        self.lone_pushes += other.lone_pushes
        self.feedback_seconds += other.feedback_seconds
        for event, runs in other.events.items():
            _count(self.events, event, runs)
        for kind, minutes in other.wasted.items():
            _count(self.wasted, kind, minutes)
        for name, job in other.jobs.items():
            self.job(name).add(job)


@dataclass
class Totals:
    """What a busy repository keeps of its older runs. Any of them that remain only tell what is waste in others."""

    days: dict[date, list[Usage]] = field(default_factory=dict)
    of_runs_created_on: set[date] = field(default_factory=set)


@dataclass(frozen=True)
class Waste:
    kind: WasteKind
    workflow: str
    minutes: int


def minutes_of(usages: Sequence[Usage]) -> int:
    return sum(usage.minutes for usage in usages)


def failure_share_of(usages: Sequence[Usage]) -> float | None:
    failed, passed = sum(usage.failed for usage in usages), sum(usage.passed for usage in usages)
    return failed / (failed + passed) if failed + passed else None


def feedback_of(usages: Sequence[Usage]) -> float | None:
    seconds = [each for usage in usages for each in usage.feedback_seconds]
    return median(seconds) / 60 if seconds else None


def by_workflow(usages: Iterable[Usage]) -> dict[str, Usage]:
    totals: dict[str, Usage] = {}
    for usage in usages:
        totals.setdefault(usage.workflow, Usage(usage.workflow)).add(usage)
    return totals


def waste_in(workflows: Iterable[Usage]) -> list[Waste]:
    """The largest first."""
    found = (Waste(kind, usage.workflow, minutes) for usage in workflows for kind, minutes in usage.waste.items())
    return sorted(found, key=lambda waste: (-waste.minutes, waste.workflow, waste.kind))


def add_up(runs: Collection[Run], created_on: Collection[date], default_branch: str) -> Iterator[tuple[date, Usage]]:
    """The runs created on these days, counted on the days on which they ended. The others only tell what is waste."""
    usages: dict[tuple[date, str], Usage] = {}

    def usage_of(run: Run, day: date) -> Usage:
        key = day, run.path or run.workflow
        return usages.get(key) or usages.setdefault(key, Usage(key[1]))

    neighbours = Neighbours([run for run in runs if run.path], default_branch)
    for run in runs:
        if run.created_at.date() not in created_on or not run.jobs:
            continue
        is_push = bool(run.path) and run.event == "push"
        is_on_default = is_push and run.branch == default_branch
        is_change = is_on_default or (bool(run.path) and run.event in ("pull_request", "merge_group"))
        passed, passed_in_the_end = run.passed(1) if is_change else None, run.conclusion == PASSED
        usage = usage_of(run, (run.first_ended_at or run.created_at).date())
        _count(usage.events, run.event, 1)
        usage.lone_pushes += is_push and not is_on_default and not neighbours.is_duplicate(run)
        usage.passed += passed is True
        if passed is False:
            usage.failed += 1
            usage.failed_on_default += is_on_default
            usage.passed_on_re_run += passed_in_the_end
        for job, minutes, kind, wasted in neighbours.waste_by_job(run):
            usage = usage_of(run, job.completed_at.date())
            usage.minutes += minutes
            if kind:
                _count(usage.wasted, kind, wasted)
            if not run.path or job.conclusion == "skipped":
                continue
            named = usage.job(job.name)
            named.count += 1
            named.minutes += minutes
            if job.conclusion == PASSED:
                named.passes += 1
                named.pass_seconds += max(0, int((job.completed_at - job.started_at).total_seconds()))
                named.longest_pass = max(named.longest_pass, minutes)
                continue
            if minutes > _LEAST_LIMIT_MINUTES and not kind:
                named.overruns += (minutes,)
            if passed is False and job.attempt == 1 and job.conclusion in FAILED:
                named.failures += 1
                named.flakes += passed_in_the_end
    for first, feedback in _feedback_times(runs):
        if first.created_at.date() in created_on:
            usage = usage_of(first, (first.created_at + feedback).date())
            usage.feedback_seconds.append(int(feedback.total_seconds()))
    return ((day, usage) for (day, _), usage in usages.items())


def _feedback_times(runs: Iterable[Run]) -> Iterator[tuple[Run, timedelta]]:
    """Each commit's first run, and the time until every run that its push started had passed or failed."""
    commits = defaultdict(list)
    for run in runs:
        if run.event == "pull_request" and run.commit and (run.conclusion != "skipped" or run.attempts > 1):
            commits[run.commit].append(run)
    for of_commit in commits.values():
        first = min(of_commit, key=lambda run: (run.created_at, run.id))
        pushed = [run for run in of_commit if run.created_at - first.created_at <= _ONE_PUSH]
        ends = [end for run in pushed if (end := run.first_ended_at)]
        if ends and all(run.passed(1) is not None for run in pushed):
            yield first, max(timedelta(), max(ends) - first.created_at)


def _count(counts: dict[K, int], key: K, amount: int) -> None:
    counts[key] = counts.get(key, 0) + amount

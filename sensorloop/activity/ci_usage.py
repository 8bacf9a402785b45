"""Runs added up by day and workflow. Every CI figure comes from these totals, so a busy repository keeps only them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import pairwise
from statistics import median
from typing import Literal, NamedTuple, TypeVar

from sensorloop.activity.runs import PASSED, Job, Run, begun_minutes, family_of

WasteKind = Literal["duplicate", "idle-schedule", "flaky", "superseded", "hung"]

_OF_PULLS = ("pull_request", "merge_group")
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
        self._pull_commits = {(r.path, r.fork, r.branch, r.commit) for r in runs if r.event in _OF_PULLS}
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
    """The jobs of one name. Around midnight, a day can have a job's failure but not its `count`."""

    count: int = 0
    minutes: int = 0
    passes: int = 0
    pass_seconds: int = 0
    longest_pass: int = 0  # in minutes
    failures: int = 0  # in the first attempts that the failure share counts; only one of a family counts in each
    flakes: int = 0  # those of them whose run then passed
    re_run_minutes: float = 0  # its share of what that took
    overruns: tuple[int, ...] = ()  # the minutes of each long one that did not pass, and is no other kind of waste

    def count_in(self, job: Job, minutes: int, is_waste: bool) -> None:
        self.count += 1
        self.minutes += minutes
        if job.conclusion == PASSED:
            self.passes += 1
            self.pass_seconds += max(0, int((job.completed_at - job.started_at).total_seconds()))
            self.longest_pass = max(self.longest_pass, minutes)
        elif minutes > _LEAST_LIMIT_MINUTES and not is_waste:
            self.overruns += (minutes,)

    def add(self, other: "JobUsage") -> None:
        self.count += other.count
        self.minutes += other.minutes
        self.passes += other.passes
        self.pass_seconds += other.pass_seconds
        self.longest_pass = max(self.longest_pass, other.longest_pass)
        self.failures += other.failures
        self.flakes += other.flakes
        self.re_run_minutes += other.re_run_minutes
        self.overruns += other.overruns

    @property
    def limit(self) -> int | None:
        """The minutes after which it is taken to hang, if it has passed often enough to tell."""
        return max(_LEAST_LIMIT_MINUTES, 2 * self.longest_pass) if self.passes >= _PASSES_FOR_A_LIMIT else None

    def minutes_beyond(self, limit: int | None) -> int:
        return sum(max(0, minutes - limit) for minutes in self.overruns) if limit else 0


class TrunkRun(NamedTuple):
    """A scheduled run, or one for a push to the default branch, that passed or failed in the end."""

    created_at: datetime
    event: str
    passed: bool
    failed_jobs: tuple[str, ...]


@dataclass(slots=True)
class Usage:
    """What one workflow did in one day, or in several. Stored totals are never added up again, so may lack a field."""

    workflow: str  # its path
    minutes: int = 0
    events: dict[str, int] = field(default_factory=dict)  # the runs that each started
    # First attempts of changes: pull requests, the merge queue and pushes to the default branch.
    passed: int = 0
    failed: int = 0
    failed_on_default: int = 0
    passed_on_re_run: int = 0
    lone_pushes: int = 0  # runs for a push to another branch, or of a tag, that no pull request ran for
    lone_branches: dict[str, int] = field(default_factory=dict)  # those runs, by their branch or tag
    pull_branches: dict[str, int] = field(default_factory=dict)  # the runs of pull requests from this repository
    # The runs of pull requests that passed first time.
    lengths: list[int] = field(default_factory=list)  # in seconds
    passing_minutes: int = 0
    leads: dict[str, list[int]] = field(default_factory=dict)  # by the job that ended last: see `Run.last_job`
    trunk: list[TrunkRun] = field(default_factory=list)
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
        self.lengths += other.lengths
        self.passing_minutes += other.passing_minutes
        self.trunk += other.trunk
        _add(self.events, other.events)
        _add(self.wasted, other.wasted)
        _add(self.lone_branches, other.lone_branches)
        _add(self.pull_branches, other.pull_branches)
        for name, seconds in other.leads.items():
            self.leads.setdefault(name, []).extend(seconds)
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
        (totals.get(usage.workflow) or totals.setdefault(usage.workflow, Usage(usage.workflow))).add(usage)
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
        if run.created_at.date() not in created_on:
            continue
        ended_at = run.first_ended_at or run.created_at
        if run.trunk_event(default_branch) and (passed := run.passed(run.attempts)) is not None:
            failed_jobs = () if passed else tuple(run.failed_jobs(run.attempts))
            usage_of(run, ended_at.date()).trunk.append(TrunkRun(run.created_at, run.event, passed, failed_jobs))
        if not run.jobs:
            continue
        day, first_minutes, re_run_minutes = ended_at.date(), 0, 0
        usage = usage_of(run, day)
        for job, minutes, kind, wasted in neighbours.waste_by_job(run):
            of_job = usage if job.completed_at.date() == day else usage_of(run, job.completed_at.date())
            of_job.minutes += minutes
            first_minutes += minutes * (job.attempt == 1)
            if kind:
                _count(of_job.wasted, kind, wasted)
                re_run_minutes += wasted * (kind == "flaky")
            if run.path and job.conclusion != "skipped":
                of_job.job(job.name).count_in(job, minutes, is_waste=bool(kind))
        _count(usage.events, run.event, 1)
        if not run.path:
            continue
        if run.event in _OF_PULLS or run.trunk_event(default_branch) == "push":
            _count_change(usage, run, re_run_minutes)
        elif run.event == "push" and not neighbours.is_duplicate(run):
            usage.lone_pushes += 1
            _count(usage.lone_branches, run.branch, 1)
        if run.event == "pull_request" and not run.fork:
            _count(usage.pull_branches, run.branch, 1)
        if run.event == "pull_request" and run.passed(1) and (last := run.last_job())[0]:
            usage.lengths.append(max(0, int((ended_at - run.created_at).total_seconds())))
            usage.passing_minutes += first_minutes
            usage.leads.setdefault(last[0], []).append(last[1])
    for first, feedback in _feedback_times(runs):
        if first.created_at.date() in created_on:
            usage = usage_of(first, (first.created_at + feedback).date())
            usage.feedback_seconds.append(int(feedback.total_seconds()))
    return ((day, usage) for (day, _), usage in usages.items())


def _count_change(usage: Usage, run: Run, re_run_minutes: int) -> None:
    if (passed := run.passed(1)) is not False:
        usage.passed += bool(passed)
        return
    is_flaky = run.conclusion == PASSED
    usage.failed += 1
    usage.failed_on_default += run.event == "push"
    usage.passed_on_re_run += is_flaky
    names = {family_of(name): name for name in run.failed_jobs(1)}.values()
    for job in map(usage.job, names):
        job.failures += 1
        job.flakes += is_flaky
        job.re_run_minutes += re_run_minutes / len(names)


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


def _add(counts: dict[K, int], more: dict[K, int]) -> None:
    for key, amount in more.items():
        _count(counts, key, amount)


def _count(counts: dict[K, int], key: K, amount: int) -> None:
    counts[key] = counts.get(key, 0) + amount

"""Where the wait for CI goes, what each edit to a workflow did, what keeps failing and what is flaky."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from statistics import median

from sensorloop.activity.ci_usage import WASTE_DAYS, JobUsage, Usage
from sensorloop.activity.days import DAY, days_ending
from sensorloop.activity.history import Activity, Coverage
from sensorloop.activity.runs import family_of
from sensorloop.problems.ci_edits import FEWEST_RUNS, CiChange, changes_of
from sensorloop.problems.ci_failures import CiFailure, failures_of
from sensorloop.problems.ci_periods import FAILURES, JobKey

_LEAST_HELD_MINUTES = 2  # nobody would split a job for less
_FEWEST_FLAKES, _LEAST_FLAKY_HOURS = 3, 0.5


@dataclass(frozen=True)
class CiWait:
    """Of a workflow's pull request runs that passed first time in the last four weeks. Times are median minutes."""

    workflow: str  # its path
    minutes: float
    job: str  # the one that most often ends last
    step: str | None  # its longest, if its steps have been sampled
    saving: float  # by how much it then outlasts the next job
    step_minutes: float | None = None
    queued_minutes: float | None = None  # waiting for runners
    runs: int = 0
    last_share: float = 1  # of those, how many the job ended
    is_only_job: bool = False
    is_past: bool = False  # the job has not ended last in the latest runs, as after a split

    @property
    def is_queued(self) -> bool:
        return (self.queued_minutes or 0) >= max(1, self.minutes / 4)

    @property
    def is_held_up(self) -> bool:
        """Whether one job usually keeps the workflow going for a third of its time, after the others have ended."""
        is_usual = self.last_share >= 0.5 and not (self.is_only_job or self.is_past)
        own = self.saving - (self.queued_minutes or 0) * self.is_queued
        return is_usual and own >= max(_LEAST_HELD_MINUTES, self.minutes / 3)


@dataclass(frozen=True)
class FlakyJob:
    workflow: str
    job: str  # a matrix's members are taken together
    times: int  # in the last four weeks, it failed and the run then passed
    hours: float  # of runner time, that those re-runs took


@dataclass(frozen=True)
class CiHealth:
    waits: tuple[CiWait, ...] = ()  # the longest first
    changes: tuple[CiChange, ...] = ()  # the newest first
    failing: tuple[CiFailure, ...] = ()
    flaky: tuple[FlakyJob, ...] = ()  # the costliest first
    # A share that hovers around a half would otherwise be news each time that it crossed.
    lapsed: tuple[CiFailure, ...] = ()


def ci_health(activity: Activity, muted: Collection[str], earlier: CiHealth) -> CiHealth:
    """`earlier` is the last run's. It stands while runs cannot be read, and keeps each first day where it was."""
    coverage = activity.coverage.get("runs", Coverage())
    is_partial = bool(coverage.gap) and not coverage.is_unused and not activity.covers("runs", WASTE_DAYS)
    if is_partial and (coverage.first is None or earlier.failing):
        health = earlier
    else:
        live = [usage for path, usage in activity.recent_ci.items() if not activity.ci_details.is_removed(path)]
        waits = (_wait(usage, activity) for usage in live if len(usage.lengths) >= FEWEST_RUNS)
        lately = activity.yesterday - WASTE_DAYS * DAY
        known = [*earlier.failing, *(each for each in earlier.lapsed if (each.last or each.since) > lately)]
        failing = failures_of(activity, known)
        health = CiHealth(
            tuple(sorted(waits, key=lambda wait: (-wait.minutes, wait.workflow))),
            earlier.changes if is_partial else changes_of(activity, earlier.changes),
            failing,
            tuple(job for job in flaky_jobs(live) if job.times >= _FEWEST_FLAKES and job.hours >= _LEAST_FLAKY_HOURS),
            tuple(each for each in known if not each.event and all(now.event for now in failing)),
        )
    return replace(health, failing=(), flaky=()) if FAILURES in muted else health


def _wait(usage: Usage, activity: Activity) -> CiWait:
    path, details, runs = usage.workflow, activity.ci_details, len(usage.lengths)
    job = max(sorted(usage.leads), key=lambda name: len(usage.leads[name]))
    steps = next((each.steps for each in details.jobs(path) if each.name == job), {})
    step, queued = max(steps, key=steps.__getitem__, default=None), details.queued_minutes(path)
    minutes, saving = median(usage.lengths) / 60, median(usage.leads[job]) / 60
    # The rest may be chores, or jobs that a pull request or two tried out.
    others = (each for name, each in usage.jobs.items() if name != job and each.passes >= runs / 4)
    return CiWait(
        workflow=path,
        minutes=round(minutes, 1),
        job=job,
        step=step,
        saving=round(min(saving, minutes), 1),
        step_minutes=None if step is None else round(steps[step], 1),
        queued_minutes=None if queued is None else round(queued, 1),
        runs=runs,
        last_share=round(len(usage.leads[job]) / runs, 2),
        is_only_job=not any(each.pass_seconds >= 60 * each.passes for each in others),
        is_past=job not in _lately_last(path, activity),
    )


def _lately_last(path: str, activity: Activity) -> Counter[str]:
    """The jobs that ended the last twenty runs or so."""
    jobs = Counter[str]()
    for day in reversed(days_ending(activity.yesterday, WASTE_DAYS)):
        for usage in activity.ci.on(day):
            if usage.workflow == path:
                jobs.update({name: len(leads) for name, leads in usage.leads.items()})
        if jobs.total() >= 2 * FEWEST_RUNS:
            break
    return jobs


def flaky_jobs(usages: Iterable[Usage]) -> list[FlakyJob]:
    """The costliest first."""
    families: defaultdict[JobKey, dict[str, JobUsage]] = defaultdict(dict)
    for usage in usages:
        for name, job in usage.jobs.items():
            if job.flakes:
                families[usage.workflow, family_of(name)][name] = job
    found = (
        FlakyJob(
            path,
            family if len(jobs) > 1 else min(jobs),
            sum(job.flakes for job in jobs.values()),
            round(sum(job.re_run_minutes for job in jobs.values()) / 60, 1),
        )
        for (path, family), jobs in families.items()
    )
    return sorted(found, key=lambda job: (-job.hours, -job.times, job.workflow, job.job))

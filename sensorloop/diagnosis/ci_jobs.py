"""The jobs that got longer, are new or began to fail, each with its day."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from sensorloop.activity.ci_usage import JobUsage
from sensorloop.diagnosis.ci_periods import JobKey, Periods, shift_up

_LEAST_RATIO, _LEAST_SECONDS = 1.15, 60
_FEWEST_FAILURES, _LEAST_Z = 5, 3


@dataclass(frozen=True)
class JobChange:
    workflow: str
    name: str
    day: date | None  # None if it came on by degrees
    before: float  # minutes a pass, or the share of its runs that failed
    after: float
    added: int  # minutes or failures, in the recent period


def longer_jobs(periods: Periods) -> list[JobChange]:
    """Judged by their passes alone, since a failure ends early. The costliest first."""
    return _largest_first(change for key, days in periods.job_days.items() for change in _longer(periods, key, days))


def _longer(periods: Periods, key: JobKey, days: dict[date, JobUsage]) -> Iterator[JobChange]:
    # On a logarithmic scale, one very slow day does not pass for a step.
    shift = shift_up({day: math.log1p(job.pass_seconds / job.passes) for day, job in days.items() if job.passes})
    if not shift:
        return
    before, after = math.expm1(shift.before), math.expm1(shift.after)
    since = [job for day, job in days.items() if day >= max(shift.day, periods.now.days[0])]
    if since and after >= max(_LEAST_RATIO * before, before + _LEAST_SECONDS):
        added = sum(job.minutes for job in since) * (1 - before / after)
        yield JobChange(*key, shift.day, before / 60, after / 60, round(added))


def new_jobs(periods: Periods) -> list[JobChange]:
    """In workflows that ran before as well."""
    days, before = periods.job_days, periods.before
    return _largest_first(
        JobChange(*key, min(days[key]), 0, job.minutes / job.count, job.minutes)
        for key, job in periods.now.jobs.items()
        if key[0] in before.workflows and key not in before.jobs
    )


def failing_jobs(periods: Periods) -> list[JobChange]:
    """Those that fail in more of their workflow's first attempts than chance explains."""
    return _largest_first(change for key, days in periods.job_days.items() for change in _failing(periods, key, days))


def _failing(periods: Periods, key: JobKey, days: dict[date, JobUsage]) -> Iterator[JobChange]:
    def counts(jobs: dict[JobKey, JobUsage], attempts: int) -> tuple[int, int]:
        failures = jobs[key].failures if key in jobs else 0
        return min(failures, attempts), attempts

    (was, of_earlier), (failed, of_recent) = (
        counts(period.jobs, usage.passed + usage.failed if (usage := period.workflows.get(key[0])) else 0)
        for period in (periods.before, periods.now)
    )
    before = was / of_earlier if of_earlier else 0
    added = failed - before * of_recent
    if added < _FEWEST_FAILURES:
        return
    pooled = (was + failed) / (of_earlier + of_recent)
    if not of_earlier or added / of_recent >= _LEAST_Z * math.sqrt(
        pooled * (1 - pooled) * (1 / of_earlier + 1 / of_recent)
    ):
        shift = shift_up({day: job.failures / job.count for day, job in days.items()})
        yield JobChange(*key, shift.day if shift else None, before, failed / of_recent, round(added))


def _largest_first(changes: Iterator[JobChange]) -> list[JobChange]:
    return sorted(changes, key=lambda change: (-change.added, change.workflow, change.name))

"""Rival causes of CI failing more often."""

from collections.abc import Callable, Iterator

from sensorloop.activity.ci_usage import Usage, failure_share_of
from sensorloop.problems.cause import RivalCause, supported_if
from sensorloop.problems.ci_periods import (
    MOST_NAMED,
    Commits,
    Period,
    Periods,
    commits_near,
    failing_jobs,
    is_much_more,
    job_named,
    some_of,
)
from sensorloop.text import count, listed

_SHARE_OF_FAILURES, _FEWEST = 0.25, 3


def causes(periods: Periods, commits: Commits) -> Iterator[RivalCause]:
    def failures(period: Period, which: Callable[[Usage], int]) -> str:
        return f"{_total(period, which):,} of {count(_total(period, _failed), 'failed first attempt')}"

    def cause(name: str, claim: str, which: Callable[[Usage], int], did: str, more: str = "") -> RivalCause:
        earlier = f"{_total(periods.before, which):,} of {_total(periods.before, _failed):,} {periods.earlier}"
        because = f"{failures(periods.now, which)} {periods.lately} {did}, against {earlier}.{more}"
        return RivalCause(name, claim, supported_if(_explains(_added(periods, which), periods)), because)

    yield cause(
        "flaky", "Jobs are flaky", lambda usage: usage.passed_on_re_run, "passed on a re-run", flakiest(periods)
    )
    yield _failing_jobs(periods, commits)
    yield cause(
        "default-branch-fails",
        "The default branch is failing",
        lambda usage: usage.failed_on_default,
        "ran on the default branch",
    )


def flakiest(periods: Periods) -> str:
    """A sentence, after a space. Nothing if no job is flaky."""
    jobs = sorted((-job.flakes, key) for key, job in periods.now.jobs.items() if job.flakes)[:MOST_NAMED]
    phrases = [f"{job_named(*key)} ({count(-flakes, 'time')})" for flakes, key in jobs]
    return f" Most often failed and then passed: {listed(phrases)}." if jobs else ""


def _failing_jobs(periods: Periods, commits: Commits) -> RivalCause:
    name, claim, changes = "failing-jobs", "Certain jobs began to fail", failing_jobs(periods)
    if not changes:
        because = f"No job failed clearly more often {periods.lately} than {periods.earlier}."
        return RivalCause(name, claim, "ruled out", because)
    phrases = [
        f"{job_named(each.workflow, each.name)} failed in {each.after:.0%} of first attempts, up from {each.before:.0%}"
        + (f", with a step on {periods.spoken(each.day)}" if each.day else "")
        for each in changes[:MOST_NAMED]
    ]
    is_shown = _explains(sum(change.added for change in changes), periods)
    because = f"{some_of(phrases, len(changes))}.{commits_near(changes, commits, periods) * is_shown}"
    return RivalCause(name, claim, supported_if(is_shown), because)


def _failed(usage: Usage) -> int:
    return usage.failed


def _total(period: Period, which: Callable[[Usage], int]) -> int:
    return sum(map(which, period.usages))


def _added(periods: Periods, which: Callable[[Usage], int]) -> float:
    """The recent failures beyond those that the earlier rate gives; all of them, where the share has not risen."""
    before, now = periods.before, periods.now
    if not is_much_more(failure_share_of(now.usages), failure_share_of(before.usages)):
        return _total(now, which)
    earlier, recent = (_total(period, lambda usage: usage.passed + usage.failed) for period in (before, now))
    return _total(now, which) - _total(before, which) * recent / earlier


def _explains(failures: float, periods: Periods) -> bool:
    return failures >= max(_FEWEST, _SHARE_OF_FAILURES * _added(periods, _failed))

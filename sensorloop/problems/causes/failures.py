"""More first attempts fail, in certain jobs or on the default branch."""

from collections.abc import Callable

from sensorloop.activity.ci_usage import Usage, failure_share_of
from sensorloop.problems.cause import FEWEST, Cause, Weighing, supported_if
from sensorloop.problems.ci_periods import (
    FAILURES,
    MOST_NAMED,
    JobChange,
    Period,
    Periods,
    commits_near,
    failing_jobs,
    is_much_more,
    job_named,
    some_of,
)
from sensorloop.problems.facts import Facts
from sensorloop.text import count

_SHARE_OF_FAILURES = 0.25


def weigh_failures(periods: Periods, which: Callable[[Usage], int], did: str) -> Weighing:
    now, before = periods.now, periods.before
    because = (
        f"{_total(now, which):,} of {count(_total(now, _failed), 'failed first attempt')} {periods.lately} {did}, "
        f"against {_total(before, which):,} of {_total(before, _failed):,} {periods.earlier}."
    )
    return Weighing(supported_if(_explains(_added(periods, which), periods)), because)


def _on_default(facts: Facts) -> Weighing:
    return weigh_failures(facts.periods, lambda usage: usage.failed_on_default, "ran on the default branch")


def _in_jobs(facts: Facts) -> Weighing:
    periods = facts.periods
    changes = failing_jobs(periods)
    if not changes:
        because = f"No job failed clearly more often {periods.lately} than {periods.earlier}."
        return Weighing("ruled out", because)
    phrases = [_phrase(change, periods) for change in changes[:MOST_NAMED]]
    is_shown = _explains(sum(change.added for change in changes), periods)
    because = f"{some_of(phrases, len(changes))}.{commits_near(changes, periods) * is_shown}"
    return Weighing(supported_if(is_shown), because)


def _phrase(change: JobChange, periods: Periods) -> str:
    job, day = job_named(change.workflow, change.name), change.day and periods.spoken(change.day)
    if change.before is None:
        return f"{job} first ran on {day}, and has failed in {change.after:.0%} of first attempts"
    rates = f"failed in {change.after:.0%} of first attempts, up from {change.before:.0%}"
    return f"{job} {rates}" + (f", from {day} on" if day else "")


def _failed(usage: Usage) -> int:
    return usage.failed


def _total(period: Period, which: Callable[[Usage], int]) -> int:
    return sum(map(which, period.usages))


def _added(periods: Periods, which: Callable[[Usage], int]) -> float:
    """The recent failures beyond those that the earlier rate gives."""
    before, now = periods.before, periods.now
    earlier, recent = (_total(period, lambda usage: usage.passed + usage.failed) for period in (before, now))
    return _total(now, which) - _total(before, which) * recent / max(1, earlier)


def _explains(failures: float, periods: Periods) -> bool:
    if not is_much_more(failure_share_of(periods.now.usages), failure_share_of(periods.before.usages)):
        return False
    return failures >= max(FEWEST, _SHARE_OF_FAILURES * _added(periods, _failed))


JOBS = Cause("failing-jobs", "Certain jobs began to fail", {(FAILURES,): _in_jobs}, position=28)
DEFAULT_BRANCH = Cause("default-branch-fails", "The default branch is failing", {(FAILURES,): _on_default}, 29)

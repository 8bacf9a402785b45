"""What keeps failing: a workflow's schedule, its pushes to the default branch, or most first attempts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import accumulate, takewhile

from sensorloop.activity.ci_usage import WASTE_DAYS, TrunkRun, Usage
from sensorloop.activity.days import DAY, days_ending, start_of
from sensorloop.activity.history import Activity
from sensorloop.activity.run_cache import KEPT_DAYS
from sensorloop.activity.runs import family_of

_FEWEST_IN_A_ROW, _FEWEST_ATTEMPTS = 3, 30
_LEAST_SPAN = timedelta(days=2, hours=-1)  # GitHub starts a schedule late by varying amounts
_LATEST = timedelta(days=14)


@dataclass(frozen=True)
class CiFailure:
    workflow: str  # where most first attempts fail, the one with the most failures
    jobs: tuple[str, ...]  # those that fail most, first
    step: str | None  # at which the first of them fails, if that has been sampled
    since: date
    event: str = ""  # `schedule` or `push`; empty where it is most first attempts that fail
    failed: int = 0  # runs in a row, or first attempts in four weeks
    of: int = 0  # all first attempts in those weeks
    last: date | None = None  # the day of the latest failure, or the last on which most had failed
    may_be_older: bool = False  # nothing is known of the time before `since`
    is_easing: bool = False  # most of the last week's first attempts passed

    @property
    def subject(self) -> str:
        return self.workflow if self.event else "first attempts"


def failures_of(activity: Activity, earlier: Sequence[CiFailure]) -> tuple[CiFailure, ...]:
    """The oldest first. One that has gone on since the last run keeps its first day, however the known days move."""
    known, found = {failure.subject: failure for failure in earlier}, dict[str, CiFailure]()
    for failure in sorted((*_streaks(activity), *_most_attempts(activity)), key=lambda f: (f.since, f.workflow)):
        was = known.get(failure.subject)
        if was and (not failure.event or failure.may_be_older or failure.since <= (was.last or was.since)):
            failure = replace(failure, since=was.since, may_be_older=was.may_be_older)
        found.setdefault(failure.subject, failure)
    return tuple(found.values())


def _streaks(activity: Activity) -> Iterator[CiFailure]:
    lines: dict[tuple[str, str], list[TrunkRun]] = {}
    for usage in activity.ci.during(days_ending(activity.now.date(), KEPT_DAYS)):
        for run in usage.trunk:
            lines.setdefault((usage.workflow, run.event), []).append(run)
    for (path, event), line in lines.items():
        failed = list(takewhile(lambda run: not run.passed, sorted(line, reverse=True)))
        if len(failed) < _FEWEST_IN_A_ROW or activity.ci_details.is_removed(path):
            continue
        first, last = failed[-1].created_at, failed[0].created_at
        if last - first >= _LEAST_SPAN and activity.now - last <= _LATEST:
            jobs = Counter(name for run in failed[:_FEWEST_IN_A_ROW] for name in run.failed_jobs)
            failure = _failure(path, jobs, first.date(), activity)
            yield replace(
                failure, event=event, failed=len(failed), last=last.date(), may_be_older=len(failed) == len(line)
            )


def _most_attempts(activity: Activity) -> Iterator[CiFailure]:
    recent = activity.recent_ci.values()
    failed, attempts = sum(usage.failed for usage in recent), sum(usage.failed + usage.passed for usage in recent)
    if attempts < _FEWEST_ATTEMPTS or 2 * failed <= attempts:
        return
    # It began on the day since which failures have outnumbered passes by the most.
    days = [day for day in reversed(days_ending(activity.yesterday, KEPT_DAYS)) if activity.ci.on(day)]
    surplus = list(accumulate(_surplus(activity.ci.on(day)) for day in days))
    since = days[surplus.index(max(surplus))]
    worst = max(recent, key=lambda usage: (usage.failed, usage.workflow))
    jobs = Counter({name: job.failures for name, job in worst.jobs.items() if job.failures})
    yield replace(
        _failure(worst.workflow, jobs, since, activity),
        failed=failed,
        of=attempts,
        last=activity.yesterday,
        may_be_older=since - days[-1] < 7 * DAY,
        is_easing=_surplus(activity.ci.in_week_ending(activity.yesterday)) < 0,
    )


def _surplus(usages: Iterable[Usage]) -> int:
    return sum(usage.failed - usage.passed for usage in usages)


def _failure(path: str, jobs: Counter[str], since: date, activity: Activity) -> CiFailure:
    """A family is named once, and a job that fails far less than the worst not at all."""
    families: dict[str, Counter[str]] = {}
    for name, times in jobs.most_common():
        families.setdefault(family_of(name), Counter())[name] = times
    ranked = sorted(families.items(), key=lambda pair: -pair[1].total())
    names = [family if len(of) > 1 else min(of) for family, of in ranked if 2 * of.total() >= ranked[0][1].total()]
    lately = start_of(max(since, activity.yesterday - WASTE_DAYS * DAY))
    steps = (activity.ci_details.failed_step(path, name, lately) for _, members in ranked[:1] for name in members)
    return CiFailure(path, tuple(names), next(filter(None, steps), None), since)

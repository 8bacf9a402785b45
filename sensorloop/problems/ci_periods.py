"""The recent weeks of CI beside earlier ones, and the day on which a job changed."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from statistics import median

from sensorloop.activity.ci_usage import JobUsage, Usage, by_workflow, failure_share_of, feedback_of, minutes_of
from sensorloop.activity.days import DAY, days_ending, spoken
from sensorloop.activity.history import Activity
from sensorloop.activity.runs import family_of, workflow_name
from sensorloop.text import count, listed, shortened, without_invisible
from sensorloop.trends.flags import THRESHOLD

MINUTES, FAILURES = "ci_minutes_7d", "ci_failure_share_7d"
_FEWEST_WEEKS = 4
SHARE_OF_RISE, _LEAST_SHARE_OF_MINUTES = 0.25, 0.05
_LEAST_RISE = 0.1  # which is also how near to usual a rise must come to be over
_MOST_WEEKS, _PERIOD_WEEKS = 13, 4
_DAYS_EACH_SIDE, _LEAST_T = 3, 4.0

JobKey = tuple[str, str]  # the workflow's path and the job's name
_Figure = Callable[[Sequence[Usage]], float | None]


def is_much_more(now: float | None, before: float | None) -> bool:
    return now is not None and before is not None and now > (1 + THRESHOLD) * before


@dataclass(frozen=True)
class Period:
    days: list[date]
    workflows: dict[str, Usage]

    @property
    def usages(self) -> list[Usage]:
        return list(self.workflows.values())

    @property
    def minutes(self) -> int:
        return minutes_of(self.usages)

    @cached_property
    def jobs(self) -> dict[JobKey, JobUsage]:
        return {(usage.workflow, name): job for usage in self.usages for name, job in usage.jobs.items() if job.count}


@dataclass(frozen=True)
class Periods:
    """Four weeks each, or fewer while under eight are known."""

    activity: Activity
    known: list[date]  # whole weeks, up to yesterday
    before: Period
    now: Period

    @classmethod
    def of(cls, activity: Activity, figure: _Figure = minutes_of) -> "Periods | None":
        """`before` is the period just before, unless the figure had already risen by then."""
        weeks = next((n for n in range(_MOST_WEEKS, _FEWEST_WEEKS - 1, -1) if activity.covers("runs", 7 * n)), 0)
        if not weeks:
            return None
        known, length = days_ending(activity.yesterday, 7 * weeks), 7 * min(_PERIOD_WEEKS, weeks // 2)
        now, earlier = known[-length:], [known[n : n + length] for n in range(len(known) - 2 * length, -1, -7)]
        level = figure(activity.ci.during(now))
        before = next((days for days in earlier if is_much_more(level, figure(activity.ci.during(days)))), earlier[0])
        return cls(activity, known, *(Period(days, by_workflow(activity.ci.during(days))) for days in (before, now)))

    @property
    def rise(self) -> int:
        return self.now.minutes - self.before.minutes

    @property
    def lately(self) -> str:
        return f"in the last {len(self.now.days)} days"

    @property
    def earlier(self) -> str:
        if self.before.days[-1] + DAY == self.now.days[0]:
            return f"in the {len(self.now.days)} before"
        return f"in the {len(self.now.days)} up to {self.spoken(self.before.days[-1])}"

    @property
    def has_risen(self) -> bool:
        return self.rise > _LEAST_RISE * self.before.minutes

    def explains(self, minutes: float) -> bool:
        return self.has_risen and minutes >= max(SHARE_OF_RISE * self.rise, _LEAST_SHARE_OF_MINUTES * self.now.minutes)

    def part_of_rise(self, minutes: float) -> str:
        """A sentence. A cause can add more than the whole rise, where something else fell."""
        if not self.has_risen:
            return f"CI's minutes as a whole did not rise {self.lately}."
        whole = f"the {len(self.now.days)} days' rise of {count(self.rise, 'minute')}"
        if round(minutes) >= self.rise:
            return f"That is enough to explain all of {whole}."
        return f"That explains about {round(minutes):,} of {whole}." if minutes >= 1 else f"That is none of {whole}."

    def spoken(self, day: date) -> str:
        return spoken(day, self.activity.yesterday)

    @cached_property
    def job_days(self) -> dict[JobKey, dict[date, JobUsage]]:
        """From the start of the earlier period."""
        found: defaultdict[JobKey, dict[date, JobUsage]] = defaultdict(dict)
        for day in (day for day in self.known if day >= self.before.days[0]):
            for path, usage in by_workflow(self.activity.ci.on(day)).items():
                for name, job in usage.jobs.items():
                    found[path, name][day] = job
        return found


@dataclass(frozen=True)
class Shift:
    day: date  # the first at the new level
    before: float
    after: float


def shift_up(values: Mapping[date, float]) -> Shift | None:
    """The day that best splits the values into a lower and a higher level, if the step is well beyond their scatter."""
    days, levels = list(values), list(values.values())
    score, at = max(_splits(levels), default=(0, 0))
    return Shift(days[at], median(levels[:at]), median(levels[at:])) if score >= _LEAST_T else None


def _splits(values: list[float]) -> Iterator[tuple[float, int]]:
    """Student's t for each place at which the values can be cut."""
    size, total, squares, head = len(values), sum(values), sum(value * value for value in values), 0.0
    for at, value in enumerate(values[:-_DAYS_EACH_SIDE], 1):
        head += value
        if at >= _DAYS_EACH_SIDE:
            low, high = head / at, (total - head) / (size - at)
            variance = max(1e-9, (squares - at * low * low - (size - at) * high * high) / (size - 2))
            yield (high - low) / math.sqrt(variance * (1 / at + 1 / (size - at))), at


_LEAST_RATIO, _LEAST_SECONDS = 1.15, 60
_FEWEST_FAILURES, _LEAST_Z = 5, 3


@dataclass(frozen=True)
class JobChange:
    workflow: str
    name: str
    day: date | None  # None if it came on by degrees
    before: float | None  # minutes a pass, or the share of first attempts that failed; None for a new job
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
        JobChange(*key, min(days[key]), None, job.minutes / job.count, job.minutes)
        for key, job in periods.now.jobs.items()
        if key[0] in before.workflows and key not in before.jobs
    )


def failing_jobs(periods: Periods) -> list[JobChange]:
    """Those that fail more than chance explains, in workflows that do too. A family's members count as one job."""
    families: defaultdict[JobKey, list[str]] = defaultdict(list)
    for path, name in periods.job_days:
        families[path, family_of(name)].append(name)
    return _largest_first(change for key, names in families.items() for change in _failing(periods, key, names))


def _failing(periods: Periods, key: JobKey, names: Sequence[str]) -> Iterator[JobChange]:
    path, both = key[0], (periods.before, periods.now)
    before, now = (period.workflows.get(path) or Usage(path) for period in both)
    of_earlier, of_recent = (usage.passed + usage.failed for usage in (before, now))
    was, failed = (
        min(usage.failed, sum(usage.jobs[name].failures for name in names if name in usage.jobs))
        for usage in (before, now)
    )
    if failed < _FEWEST_FAILURES:
        return
    # A job that was split or renamed hands its failures on, and the workflow fails no more than it did.
    usual = failure_share_of([before] if of_earlier else periods.before.usages)
    added = now.failed - (usual or 0) * of_recent
    days = [each for name in names for each in periods.job_days[path, name].items()]
    name, first = key[1] if len(names) > 1 else names[0], min(day for day, _ in days)
    if not of_earlier or before.jobs.keys().isdisjoint(names):
        if added >= _FEWEST_FAILURES and (
            not of_earlier or _fails_more(before.failed, of_earlier, now.failed, of_recent)
        ):
            since = (usage for day in periods.now.days if day >= first for usage in periods.activity.ci.on(day))
            attempts = sum(usage.passed + usage.failed for usage in since if usage.workflow == path)
            yield JobChange(path, name, first, None, failed / max(failed, attempts), round(min(added, failed)))
        return
    added = min(added, failed - was * of_recent / of_earlier)
    if added >= _FEWEST_FAILURES and _fails_more(was, of_earlier, failed, of_recent):
        failures, runs = Counter[date](), Counter[date]()
        for day, job in days:
            failures[day], runs[day] = failures[day] + job.failures, max(runs[day], job.count)
        shift = shift_up({day: failures[day] / runs[day] for day in sorted(runs) if runs[day]})
        yield JobChange(path, name, shift.day if shift else None, was / of_earlier, failed / of_recent, round(added))


def _fails_more(was: int, of_earlier: int, failed: int, of_recent: int) -> bool:
    pooled = (was + failed) / (of_earlier + of_recent)
    scatter = math.sqrt(pooled * (1 - pooled) * (1 / of_earlier + 1 / of_recent))
    return failed / of_recent - was / of_earlier >= _LEAST_Z * scatter


def _largest_first(changes: Iterator[JobChange]) -> list[JobChange]:
    return sorted(changes, key=lambda change: (-change.added, change.workflow, change.name))


MOST_NAMED = 3
NEAR = 3 * DAY  # a pull request runs its own edit of a workflow, so the commit can come after the change
_LONGEST_NAME = 70


def named(text: str) -> str:
    """Outside text, on one line and cut short."""
    return f"“{shortened(' '.join(without_invisible(text).split()), _LONGEST_NAME)}”"


def job_named(workflow: str, name: str) -> str:
    return f"{named(name)} in {workflow_name(workflow)}"


def some_of(phrases: Sequence[str], total: int) -> str:
    return "; ".join(phrases) + (f"; and {count(total - len(phrases), 'other job')}" if total > len(phrases) else "")


def commits_near(changes: Sequence[JobChange], periods: Periods) -> str:
    """A sentence on the largest change's workflow, after a space. Nothing if its commits are not known."""
    change = changes[0]
    if not (day := change.day) or not (history := periods.activity.ci_details.histories.get(change.workflow)):
        return ""
    near = [(edit.at.date(), edit.headline) for edit in history.edits if abs(edit.at.date() - day) <= NEAR]
    near.sort(key=lambda commit: abs(commit[0] - day))
    if not near:
        return f" No commit changed {workflow_name(change.workflow)} around then, so look at what it runs."
    shown = [f"{named(headline)} ({periods.spoken(on)})" for on, headline in near[:2]]
    return f" Around then, {workflow_name(change.workflow)} was changed by {listed(shown)}."


def periods_for(problem: str, activity: Activity) -> Periods | None:
    if problem == FAILURES:
        return Periods.of(activity, failure_share_of)
    periods = Periods.of(activity, minutes_of)
    if periods and not is_much_more(periods.now.minutes, periods.before.minutes):
        return Periods.of(activity, feedback_of)
    return periods

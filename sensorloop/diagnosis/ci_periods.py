"""The recent weeks of CI beside earlier ones, and the day on which a job changed."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from statistics import median

from sensorloop.activity.ci_usage import JobUsage, Usage, by_workflow, minutes_of
from sensorloop.activity.days import DAY, days_ending, spoken
from sensorloop.activity.history import Activity
from sensorloop.trends.flags import THRESHOLD

MINUTES, FAILURES = "ci_minutes_7d", "ci_failure_share_7d"
FEWEST_WEEKS = 4
_MOST_WEEKS, _PERIOD_WEEKS = 13, 4
_DAYS_EACH_SIDE, _LEAST_T = 3, 4.0

JobKey = tuple[str, str]  # the workflow's path and the job's name
Figure = Callable[[Sequence[Usage]], float | None]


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
        return {(usage.workflow, name): job for usage in self.usages for name, job in usage.jobs.items()}


@dataclass(frozen=True)
class Periods:
    """Four weeks each, or fewer while under eight are known."""

    activity: Activity
    known: list[date]  # whole weeks, up to yesterday
    before: Period
    now: Period

    @classmethod
    def of(cls, activity: Activity, figure: Figure = minutes_of) -> "Periods | None":
        """`before` is the period just before, unless the figure had already risen by then."""
        weeks = next((n for n in range(_MOST_WEEKS, FEWEST_WEEKS - 1, -1) if activity.covers("runs", 7 * n)), 0)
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
    def rise_in_four_weeks(self) -> int:
        return self.rise * 7 * _PERIOD_WEEKS // len(self.now.days)

    @property
    def lately(self) -> str:
        return f"in the last {len(self.now.days)} days"

    @property
    def earlier(self) -> str:
        if self.before.days[-1] + DAY == self.now.days[0]:
            return f"in the {len(self.now.days)} before"
        return f"in the {len(self.now.days)} up to {self.spoken(self.before.days[-1])}"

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

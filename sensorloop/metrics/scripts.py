"""The built-in scripts in `metrics/`. Adding a metric means adding one file there."""

import runpy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache
from math import inf
from statistics import fmean, median

from sensorloop.activity.days import DAY, hours
from sensorloop.activity.history import Activity, Coverage, Sample, Source
from sensorloop.activity.items import Item
from sensorloop.activity.rounds import Round
from sensorloop.activity.waits import LATE, LONGEST, Wait
from sensorloop.resources import METRICS
from sensorloop.trends.metric import Metric
from sensorloop.trends.waits import Waits


@dataclass(frozen=True)
class Script:
    """What a script exposes as `SCRIPT`."""

    metric: Metric
    source: Source
    value: Callable[[Activity, date], float | None]
    samples: Callable[[Activity, date], list[Sample]] = lambda activity, day: []  # the items behind a day's value
    # If given, the alarm and the re-read judge these items instead of the daily values.
    waits: Callable[[Activity], Sequence[tuple[Item, Wait | Round]]] | None = None
    late_after: timedelta = LATE
    when_empty: str = ""  # why a day can have no value
    position: float = 100  # in tables
    looks_back: int = 7  # the days of activity that one value is made from
    needs_all_open: bool = False  # it is about what is open, however long that has been quiet
    needs_whole_year: bool = False  # it has no value while part of its source is unread

    def coverage(self, activity: Activity) -> Coverage:
        found = activity.coverage.get(self.source, Coverage())
        is_lacking = (self.needs_all_open and found.lacks_open_items) or (self.needs_whole_year and found.gap)
        return replace(found, first=None) if is_lacking else found

    def first_day(self, activity: Activity) -> date | None:
        """The first that can be measured. Days before a repository began are known to be empty."""
        coverage = self.coverage(activity)
        return coverage.first and coverage.first + DAY * (0 if coverage.is_whole else self.looks_back - 7)

    def waits_in(self, activity: Activity) -> Waits | None:
        first = self.coverage(activity).first
        if self.waits is None or first is None:
            return None
        lengths = ((wait.start.date(), _hours_of(wait)) for _, wait in self.waits(activity))
        return Waits(lengths, first, activity.yesterday, self.metric, hours(self.late_after))


def _hours_of(wait: Wait | Round) -> float:
    """One that a bot shut is as bad as any, but no longer waits."""
    length = wait.end - wait.start
    return inf if wait.ending == "running" else hours(max(length, LONGEST) if wait.ending == "shut" else length)


def median_of(samples: list[Sample]) -> float | None:
    return median(sample.value for sample in samples) if samples else None


def mean_of(samples: list[Sample]) -> float | None:
    return fmean(sample.value for sample in samples) if samples else None


@cache
def built_in() -> dict[str, Script]:
    scripts: list[Script] = [runpy.run_path(str(path))["SCRIPT"] for path in sorted(METRICS.glob("*.py"))]
    return {script.metric.name: script for script in sorted(scripts, key=lambda script: script.position)}

"""Each edit to a workflow, read again after four weeks: did pull requests then wait more, or less?"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from statistics import median
from typing import NamedTuple

from sensorloop.activity.ci_details import Edit
from sensorloop.activity.ci_usage import Usage
from sensorloop.activity.days import DAY, days_ending
from sensorloop.activity.history import Activity
from sensorloop.activity.run_cache import KEPT_DAYS
from sensorloop.trends.metric import WINDOW

FEWEST_RUNS = 10
_LEAST_MINUTES, _LEAST_SHARE, _LEAST_Z = 1, 0.15, 2.5

Days = Mapping[date, Usage]


@dataclass(frozen=True)
class CiChange:
    workflow: str
    day: date  # of the first edit that shows it
    minutes_before: float  # the median length of a pull request's run
    minutes_after: float
    runner_minutes_before: float = 0  # a run
    runner_minutes_after: float = 0
    edits: tuple[Edit, ...] = ()  # any of which may have done it, the likeliest first
    minutes_lately: float | None = None  # in the last week, if that is clearly another level

    @property
    def is_gain(self) -> bool:
        return self.minutes_after < self.minutes_before


class _Level(NamedTuple):
    minutes: float
    runner_minutes: float
    daily: list[float]


class _Shift(NamedTuple):
    edit: Edit
    before: _Level
    after: _Level
    z: float  # below zero for a gain

    @property
    def day(self) -> date:
        return self.edit.at.date()


def changes_of(activity: Activity, earlier: Sequence[CiChange]) -> tuple[CiChange, ...]:
    """The newest first. A shift that has been told keeps its day."""
    histories, workflows = activity.ci_details.histories, defaultdict[str, dict[date, Usage]](dict)
    for day in days_ending(activity.yesterday, KEPT_DAYS):
        for usage in activity.ci.on(day):
            if usage.lengths and usage.workflow in histories:
                workflows[usage.workflow].setdefault(day, Usage(usage.workflow)).lengths += usage.lengths
                workflows[usage.workflow][day].passing_minutes += usage.passing_minutes
    found: dict[tuple[date, str], CiChange] = {}
    for path, days in workflows.items():
        for change in _changes(path, histories[path].edits, days, activity.yesterday):
            alike = (was for was in earlier if (was.workflow, was.is_gain) == (path, change.is_gain))
            day = next((was.day for was in alike if abs(was.day - change.day) <= WINDOW), change.day)
            found[day, path] = replace(change, day=day)
    return tuple(found[key] for key in sorted(found, reverse=True))


def _changes(path: str, edits: Sequence[Edit], days: Days, yesterday: date) -> Iterator[CiChange]:
    shifts = [shift for edit in edits if (shift := _shift(edit, days))]
    # A new version of an action is the cause only where no other edit could be, even one that is not yet due.
    real = [shift for shift in shifts if not shift.edit.is_bump]
    shifts = [s for s in shifts if not (s.edit.is_bump and any(_is_near(s, other) for other in real))]
    for chain in _chains([shift for shift in shifts if shift.day + WINDOW <= yesterday]):
        first, last, clearest = chain[0], chain[-1], max(chain, key=lambda shift: abs(shift.z))
        if last.day + 2 * WINDOW <= yesterday:
            continue
        near = (e for e in edits if not e.is_bump and first.day - WINDOW <= e.at.date() <= last.day + WINDOW)
        likeliest = max((s for s in shifts if _is_near(s, clearest)), key=lambda shift: abs(shift.z)).edit
        named = sorted(
            {*near, *(shift.edit for shift in chain)}, key=lambda edit: (abs(edit.at - likeliest.at), edit.commit)
        )
        lately = _level(days, yesterday - 6 * DAY, yesterday)
        yield CiChange(
            path,
            first.day,
            round(first.before.minutes, 1),
            round(last.after.minutes, 1),
            round(first.before.runner_minutes, 1),
            round(last.after.runner_minutes, 1),
            edits=tuple(named),
            minutes_lately=round(lately.minutes, 1) if lately and _differ(last.after, lately) else None,
        )


def _chains(shifts: Sequence[_Shift]) -> list[list[_Shift]]:
    """Neighbouring edits all see one shift in their weeks. Only a further step, much later, is another."""
    chains: list[list[_Shift]] = []
    for shift in shifts:
        for chain in chains:
            is_further = _differ(chain[-1].after, shift.after) and not _is_near(chain[0], shift)
            if _is_near(chain[-1], shift) and not is_further:
                chain.append(shift)
                break
        else:
            chains.append([shift])
    return chains


def _is_near(one: _Shift, other: _Shift) -> bool:
    return abs(one.day - other.day) <= WINDOW and one.z * other.z > 0


def _shift(edit: Edit, days: Days) -> _Shift | None:
    day = edit.at.date()
    before, after = _level(days, day - WINDOW, day - DAY), _level(days, day + DAY, day + WINDOW)
    if not (before and after and _differ(before, after)):
        return None
    z = _rank_z(before.daily, after.daily)
    return _Shift(edit, before, after, z) if z * math.copysign(1, after.minutes - before.minutes) >= _LEAST_Z else None


def _level(days: Days, first: date, last: date) -> _Level | None:
    usages = [usage for day, usage in days.items() if first <= day <= last]
    lengths = [length for usage in usages for length in usage.lengths]
    if len(lengths) < FEWEST_RUNS:
        return None
    runner_minutes = sum(usage.passing_minutes for usage in usages) / len(lengths)
    return _Level(median(lengths) / 60, runner_minutes, [median(usage.lengths) for usage in usages])


def _differ(before: _Level, after: _Level) -> bool:
    return abs(after.minutes - before.minutes) >= max(_LEAST_MINUTES, _LEAST_SHARE * before.minutes)


def _rank_z(before: Sequence[float], after: Sequence[float]) -> float:
    """Mann and Whitney's test on days, whose runs share their luck. By ranks, a ramp or an outage costs little."""
    pairs = len(before) * len(after)
    longer = sum((late > early) - (late < early) for early in before for late in after) / 2
    return longer / math.sqrt(pairs * (len(before) + len(after) + 1) / 12)

"""What the rules would have said on each past day."""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from sensorloop.activity.days import DAY, YEAR, span
from sensorloop.errors import SensorloopError
from sensorloop.trends.alarms import Alarm, Gauge, carried_on
from sensorloop.trends.flags import Flag, flag
from sensorloop.trends.metric import WINDOW, Metric, Values
from sensorloop.trends.reread import Outcome, compare
from sensorloop.trends.waits import Waits

_LONGEST_GAP_YEARS = 10
_MOST_DAYS = 1_000_000


class PastDay(NamedTuple):
    day: date
    flag: Flag
    outcome: Outcome | None  # what a change merged that night would have been told


def backtest(metric: Metric, values: Values, first: date, last: date) -> Iterator[PastDay]:
    for day in span(first, last):
        is_known = day + WINDOW <= last
        outcome = compare(metric, values, day, day + WINDOW) if is_known else None
        yield PastDay(day, flag(metric, values, day), outcome)


def outcomes(waits: Waits, first: date, last: date) -> Iterator[tuple[date, Outcome | None]]:
    """What a change merged on each day would have been told, once that is known."""
    known_until = last - WINDOW
    return ((day, (waits.outcome(day) or "inconclusive") if day <= known_until else None) for day in span(first, last))


def alarm_starts(alarms: Iterable[Alarm], last: date) -> dict[date, date]:
    """For each day on which an alarm stood, the day on which it began."""
    return {day: alarm.since for alarm in alarms for day in span(alarm.since, (alarm.recovered_on or last + DAY) - DAY)}


def alarms_of(gauge: Gauge, first: date, last: date) -> tuple[Alarm, ...]:
    return carried_on({}, [gauge], span(first, last))[gauge.metric.name]


def check_gaps(days: Iterable[date], source: str) -> None:
    """A mistyped year would otherwise mean judging every day since."""
    for early, late in pairwise(sorted(set(days))):
        if late - early > YEAR * _LONGEST_GAP_YEARS:
            raise SensorloopError(
                f"{source} has nothing between {early} and {late}, which is over {_LONGEST_GAP_YEARS} years. "
                "Correct the date that is wrong, or remove its rows."
            )


def check_length(days: int, source: str) -> None:
    if days > _MOST_DAYS:
        raise SensorloopError(
            f"{source} has {days:,} days to judge, and the limit is {_MOST_DAYS:,}. Split it by metric."
        )

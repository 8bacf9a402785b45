"""What the rule would have said on each past day."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from sensorloop.activity.days import span
from sensorloop.trends.flags import Flag, flag
from sensorloop.trends.metric import Metric, Values
from sensorloop.trends.reread import Outcome, compare
from sensorloop.trends.windows import WINDOW, window


class PastDay(NamedTuple):
    day: date
    flag: Flag
    outcome: Outcome | None  # what a change merged that night would have been told


def backtest(metric: Metric, values: Values, first: date, last: date) -> Iterator[PastDay]:
    for day in span(first, last):
        is_known = day + WINDOW <= last
        outcome = compare(metric, window(values, day), window(values, day + WINDOW)) if is_known else None
        yield PastDay(day, flag(metric, values, day), outcome)

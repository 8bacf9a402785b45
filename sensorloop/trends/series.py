"""Every metric's values by day, their form as `date,metric,value` rows, and files of single waits."""

import csv
import io
import math
import re
from collections.abc import Callable
from datetime import UTC, date, datetime
from functools import cache
from operator import itemgetter

from sensorloop.errors import SensorloopError
from sensorloop.text import listed
from sensorloop.trends.metric import NAME_PATTERN

Series = dict[str, dict[date, float]]
COLUMNS = ("date", "metric", "value")
DECIMALS = 3
_YEARS = range(1970, 2201)
_LARGEST = 1e15
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)


def to_csv(series: Series) -> str:
    rows = sorted((day, name, value) for name, values in series.items() for day, value in values.items())
    return "".join([",".join(COLUMNS) + "\n", *(f"{day},{name},{plain(value)}\n" for day, name, value in rows)])


def plain(value: float) -> str:
    return f"{value:.15g}"


def from_csv(text: str, source: str) -> Series:
    series: Series = {}

    def add(day: str, name: str, value: str) -> None:
        if value:
            parsed, values = parse_value(value), series.setdefault(parse_name(name), {})
            if values.setdefault(_parse_day(day), parsed) != parsed:
                raise ValueError(f"{name} has two different values for {day}; keep one")

    _read_rows(text, source, COLUMNS, add)
    return series


def waits_from_csv(text: str, source: str) -> dict[str, list[tuple[date, float]]]:
    """Each wait's starting day and its hours, which are infinite if it was never answered."""
    waits: dict[str, list[tuple[date, float]]] = {}

    def add(name: str, started: str, hours: str) -> None:
        if (length := parse_value(hours) if hours else math.inf) < 0:
            raise ValueError(f"a wait cannot last {hours[:40]} hours; leave the cell empty if it was never answered")
        waits.setdefault(_parse_label(name), []).append((_parse_start(started), length))

    _read_rows(text, source, ("metric", "started", "hours"), add)
    return waits


def _read_rows(text: str, source: str, columns: tuple[str, str, str], add: Callable[[str, str, str], None]) -> None:
    reader = csv.reader(io.StringIO(text, newline=""), skipinitialspace=True)
    rows = filter(any, (list(map(str.strip, row)) for row in reader))
    try:
        header = [cell.lower() for cell in next(rows, [])]
        if any(header.count(column) != 1 for column in columns):
            raise ValueError(f"the first line must name the columns {listed(columns)}, with commas between them")
        cells = itemgetter(*map(header.index, columns))
        for row in rows:
            if len(row) < len(header) or any(row[len(header) :]):
                raise ValueError(f"there are {len(row)} cells, not {len(header)}")
            add(*cells(row))
    except (ValueError, csv.Error) as error:
        raise SensorloopError(f"{source}, line {max(1, reader.line_num)}: {error}.") from None


@cache
def parse_name(text: str) -> str:
    if not re.fullmatch(NAME_PATTERN, text.lower()):
        raise ValueError(f"{text[:70]!r} is not a metric's name; use up to 60 letters, digits and underscores")
    return text.lower()


def parse_value(text: str) -> float:
    if not _NUMBER.fullmatch(text) or not math.isfinite(value := float(text)) or abs(value) > _LARGEST:
        raise ValueError(f"{text[:40]!r} is not a finite number; write it like 1234.5")
    return value


@cache
def _parse_day(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        day = date.min
    if day.year not in _YEARS:
        raise ValueError(f"{text[:40]!r} is not a date; write it as YYYY-MM-DD")
    return day


@cache
def _parse_label(text: str) -> str:
    if not re.fullmatch(r"[\w./ -]{1,100}", text):
        raise ValueError(f"{text[:40]!r} is not a name for a set of waits; use up to 100 letters, digits and ./-_")
    return text.lower()


def _parse_start(text: str) -> date:
    """Its UTC day. A time with no zone is taken as UTC."""
    try:
        start = datetime.fromisoformat(text.upper())
    except ValueError:
        start = None
    if start is None or start.year not in _YEARS:
        raise ValueError(f"{text[:40]!r} is not a time; write it like 2026-05-12T09:30:00Z")
    return (start.astimezone(UTC) if start.tzinfo else start).date()

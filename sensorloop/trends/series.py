"""Every metric's values by day, and their form as `date,metric,value` rows."""

import csv
import io
import math
import re
from datetime import date
from functools import cache
from operator import itemgetter

from sensorloop.errors import SensorloopError
from sensorloop.trends.metric import NAME_PATTERN

Series = dict[str, dict[date, float]]
COLUMNS = ("date", "metric", "value")
DECIMALS = 3
_LARGEST = 1e15
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)


def to_csv(series: Series) -> str:
    rows = sorted((day, name, value) for name, values in series.items() for day, value in values.items())
    return "".join([",".join(COLUMNS) + "\n", *(f"{day},{name},{plain(value)}\n" for day, name, value in rows)])


def plain(value: float) -> str:
    return f"{value:.15g}"


def from_csv(text: str, source: str) -> Series:
    series: Series = {}
    reader = csv.reader(io.StringIO(text, newline=""), skipinitialspace=True)
    rows = filter(any, (list(map(str.strip, row)) for row in reader))
    try:
        header = [cell.lower() for cell in next(rows, [])]
        if any(header.count(column) != 1 for column in COLUMNS):
            raise ValueError("the first line must name the columns date, metric and value, with commas between them")
        cells = itemgetter(*map(header.index, COLUMNS))
        for row in rows:
            if len(row) < len(header) or any(row[len(header) :]):
                raise ValueError(f"there are {len(row)} cells, not {len(header)}")
            day, name, value = cells(row)
            if value:
                parsed, values = parse_value(value), series.setdefault(parse_name(name), {})
                if values.setdefault(_parse_day(day), parsed) != parsed:
                    raise ValueError(f"{name} has two different values for {day}; keep one")
    except (ValueError, csv.Error) as error:
        raise SensorloopError(f"{source}, line {max(1, reader.line_num)}: {error}.") from None
    return series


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
    if not 1970 <= day.year <= 2200:
        raise ValueError(f"{text[:40]!r} is not a date; write it as YYYY-MM-DD")
    return day

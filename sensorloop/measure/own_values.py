"""Reads what a repository's own scripts printed. A fault costs that script's values for the day, and nothing else."""

import csv
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from sensorloop.errors import SensorloopError
from sensorloop.measure.own_scripts import FOLDER, ScriptOutput
from sensorloop.measure.scripts import built_in
from sensorloop.state.state import OwnMetric, State
from sensorloop.trends.metric import Metric
from sensorloop.trends.series import parse_name, parse_value

MOST_METRICS_A_SCRIPT = 10
_DECLARATIONS = ("unit", "worse", "title", "version")
_LONGEST_DECLARATION = 60


class Value(NamedTuple):
    metric: Metric
    value: float
    version: str


def read_output(output: ScriptOutput, taken: Collection[str] = ()) -> list[Value]:
    where = f"{FOLDER}/{output.script}"
    if output.failure:
        raise SensorloopError(f"{where} {output.failure}.")
    values: dict[str, Value] = {}
    for number, line in enumerate(output.printed.splitlines(), 1):
        try:
            cells = [cell.strip() for cell in next(csv.reader([line], skipinitialspace=True), [])]
            if not any(cells) or cells[0].startswith("#") or [c.lower() for c in cells] == ["metric", "value"]:
                continue
            value = _parse(cells)
            if (name := value.metric.name) in built_in():
                raise ValueError(f"{name} is a built-in metric; choose another name")
            if name in values or name in taken or name == "resume":
                raise ValueError(f"the name {name} is taken already; choose another")
            if len(values) == MOST_METRICS_A_SCRIPT:
                raise ValueError(f"a script may print at most {MOST_METRICS_A_SCRIPT} metrics")
        except (ValueError, csv.Error) as error:
            raise SensorloopError(f"{where}, line {number} of its output: {error}.") from None
        values[name] = value
    return list(values.values())


def record_own(state: State, outputs: Iterable[ScriptOutput], day: date) -> tuple[State, list[str]]:
    """Also returns what went wrong."""
    recorded, definitions = {name: dict(values) for name, values in state.series.items()}, dict(state.manifest.own)
    problems, taken = [], set[str]()
    for output in outputs:
        try:
            values = read_output(output, taken)
        except SensorloopError as error:
            problems.append(f"{error} It has no value for {day}.")
            continue
        for metric, value, version in values:
            taken.add(metric.name)
            digest, known = version or output.digest, definitions.get(metric.name)
            series = recorded.setdefault(metric.name, {})
            # Earlier days cannot be measured again, so after an edit they are kept but no longer compared.
            if known and known.digest == digest:
                since = known.since
                series.setdefault(day, value)
            else:
                since = day if known else min(series, default=day)
                series[day] = value
            definitions[metric.name] = OwnMetric(digest=digest, since=since, metric=metric, script=output.script)
    return replace(state, manifest=state.manifest.model_copy(update={"own": definitions}), series=recorded), problems


def _parse(cells: list[str]) -> Value:
    if len(cells) < 2:
        raise ValueError(f"expected metric,value and got {cells[0][:40]!r}")
    name, number, declared = parse_name(cells[0]), parse_value(cells[1]), {}
    for cell in filter(None, cells[2:]):
        key, equals, text = (part.strip() for part in cell.partition("="))
        if not equals or key.lower() not in _DECLARATIONS or len(text) > _LONGEST_DECLARATION:
            raise ValueError(
                f"{cell[:40]!r} is not a short unit=, worse=, title= or version=; write numbers like 1234.5"
            )
        declared[key.lower()] = text
    if (worse := declared.get("worse", "higher").lower()) not in ("higher", "lower"):
        raise ValueError(f"worse must be higher or lower, not {worse!r}")
    title, unit = declared.get("title") or name, declared.get("unit", "")
    metric = Metric(name, title, unit, "lower" if worse == "lower" else "higher")
    return Value(metric, number, declared.get("version", ""))

"""Adds the built-in metrics' missing days to the series."""

import hashlib
from datetime import date
from functools import cache
from pathlib import Path

import sensorloop.activity
from sensorloop.activity.days import span
from sensorloop.activity.history import Activity, Coverage
from sensorloop.measure.scripts import Script, built_in
from sensorloop.resources import METRICS
from sensorloop.state.state import Definition, State
from sensorloop.trends.series import DECIMALS


def record_built_in(state: State, activity: Activity) -> None:
    bots = sorted(activity.people.ignored | activity.people.guessed)
    digest = hashlib.sha256(_code() + repr(bots).encode()).hexdigest()[:16]
    for name, script in built_in().items():
        first = activity.coverage.get(script.source, Coverage()).first
        if first is None or first > activity.yesterday:
            continue
        days, values = span(first, activity.yesterday), state.series.get(name, {})
        known = state.manifest.built_in.get(name)
        # A thread can be resolved late, so those days are always measured again.
        if known and known.digest == digest and known.since <= first and script.source != "threads":
            values |= _measure(script, activity, [day for day in days if day not in values])
        else:
            fresh = _measure(script, activity, days)
            # Older days cannot be computed again. They stay unless a new definition would show up as a trend.
            is_unchanged = (known and known.digest == digest) or _agrees(values, fresh, first)
            values = {day: value for day, value in values.items() if is_unchanged and day < first} | fresh
            state.manifest.built_in[name] = Definition(digest=digest, since=first)
        state.series[name] = values


def _measure(script: Script, activity: Activity, days: list[date]) -> dict[date, float]:
    return {day: round(value, DECIMALS) for day in days if (value := script.value(activity, day)) is not None}


def _agrees(old: dict[date, float], fresh: dict[date, float], first: date) -> bool:
    return all(fresh.get(day) == value for day, value in old.items() if day >= first)


@cache
def _code() -> bytes:
    """All that defines a metric: its script, and the rules that the scripts share."""
    folders = (METRICS, Path(sensorloop.activity.__file__).parent)
    return b"".join(path.read_bytes() for folder in folders for path in sorted(folder.glob("*.py")))

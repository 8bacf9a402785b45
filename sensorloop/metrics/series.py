"""Adds the built-in metrics' missing days to the series."""

import hashlib
from dataclasses import replace
from datetime import date
from functools import cache
from pathlib import Path

import sensorloop.activity
from sensorloop.activity.days import span
from sensorloop.activity.history import Activity, Coverage, Source
from sensorloop.metrics.scripts import Script, built_in
from sensorloop.resources import METRICS
from sensorloop.state.state import Definition, State
from sensorloop.trends.series import DECIMALS

_LISTED_LATE_DAYS = 7  # GitHub can list a run days after it ended
_PROVISIONAL = "provisional"  # no digest is like it, so every day is measured again once the history is whole


def record_built_in(state: State, activity: Activity) -> State:
    people = activity.people
    terms = sorted(people.ignored | people.guessed), sorted(people.vouched), activity.labels.merged, activity.is_private
    digest = hashlib.sha256(_code() + repr(terms).encode()).hexdigest()[:16]
    series, definitions = dict(state.series), dict(state.manifest.built_in)
    is_catching_up = any(_is_partial(activity, source) for source in ("issues", "pulls"))
    for name, script in built_in().items():
        first = script.first_day(activity)
        if first is None or first > activity.yesterday:
            continue
        days, values, known = span(first, activity.yesterday), series.get(name, {}), definitions.get(name)
        is_same = known is not None and known.digest == digest
        if is_catching_up and script.source != "runs":
            # Part of the history shows only some of the bots and maintainers, so it overrules no stored value.
            series[name] = values | _measure(script, activity, [day for day in days if day not in values])
            since = first if known is None else known.since if known.is_break else min(first, known.since)
            definitions[name] = Definition(digest=_PROVISIONAL, since=since, is_break=bool(known and known.is_break))
            continue
        # A thread can be resolved late, so those days are always measured again.
        if known and is_same and known.since <= first and script.source != "threads":
            again = days[-_LISTED_LATE_DAYS:][0] if script.source == "runs" else script.coverage(activity).revised_from
            kept = {day: value for day, value in values.items() if not (again and max(again, first) <= day <= days[-1])}
            series[name] = kept | _measure(script, activity, [day for day in days if day not in kept])
            continue
        fresh = _measure(script, activity, days)
        series[name] = {day: value for day, value in values.items() if day < first} | fresh
        # Older days cannot be computed again, and a new definition must not show up as a trend.
        if is_same or _agrees(values, fresh, first):
            since, is_break = (min(first, known.since), True) if known and known.is_break else (first, False)
        else:
            since, is_break = first, True
        definitions[name] = Definition(digest=digest, since=since, is_break=is_break)
    collected_at = max(activity.now, state.manifest.collected_at)
    manifest = state.manifest.model_copy(update={"built_in": definitions, "collected_at": collected_at})
    return replace(state, manifest=manifest, series=series)


def _is_partial(activity: Activity, source: Source) -> bool:
    coverage = activity.coverage.get(source, Coverage())
    return bool(coverage.first and coverage.gap)


def _measure(script: Script, activity: Activity, days: list[date]) -> dict[date, float]:
    return {day: round(value, DECIMALS) for day in days if (value := script.value(activity, day)) is not None}


def _agrees(old: dict[date, float], fresh: dict[date, float], first: date) -> bool:
    return all(fresh.get(day) == value for day, value in old.items() if day >= first)


@cache
def _code() -> bytes:
    """All that defines a metric: its script, and the rules that the scripts share."""
    folders = (METRICS, Path(sensorloop.activity.__file__).parent)
    return b"".join(path.read_bytes() for folder in folders for path in sorted(folder.glob("*.py")))

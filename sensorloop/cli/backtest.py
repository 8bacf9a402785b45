import json
from collections.abc import Iterable, Mapping
from datetime import date
from itertools import groupby
from pathlib import Path

import click
from rich import box
from rich.table import Table

from sensorloop.cli import terminal
from sensorloop.cli.options import with_settings
from sensorloop.errors import SensorloopError
from sensorloop.metrics.assessments import stored_assessments
from sensorloop.metrics.scripts import built_in
from sensorloop.report.sentences import alarm_sentence
from sensorloop.settings import Settings
from sensorloop.state.store import Store, declared_metrics
from sensorloop.text import count
from sensorloop.trends.alarms import Alarm
from sensorloop.trends.assessment import problems_of
from sensorloop.trends.backtest import (
    PastDay,
    alarm_starts,
    alarms_of,
    backtest,
    check_gaps,
    check_length,
    outcomes,
)
from sensorloop.trends.figures import cell, percent
from sensorloop.trends.metric import Metric
from sensorloop.trends.series import Series, from_csv, waits_from_csv
from sensorloop.trends.waits import Waits

_LARGEST_FILE_MB = 40
_MOST_ROWS_SHOWN = 40
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("backtest")
@with_settings("repo", "state")
@click.option("--series", type=_FILE, help="Instead, test daily values: a file of date,metric,value rows.")
@click.option("--items", type=_FILE, help="Instead, test single waits: a file of metric,started,hours rows.")
@click.option("--json", "as_json", is_flag=True, help="Print a line for each day and metric.")
def command(settings: Settings, series: Path | None, items: Path | None, as_json: bool) -> None:
    """Show the alarms that past days would have raised."""
    if series and items:
        raise click.UsageError("Pass --series or --items, not both.")
    if items:
        _of_items(items, as_json)
    elif series:
        _of_series(series, as_json)
    else:
        _of_state(Store.of(settings).folder, as_json)


def _of_state(folder: Path, as_json: bool) -> None:
    state = Store(folder).load(with_cache=False)
    series = {name: values for name, values in state.comparable.items() if values}
    if state.last_run is None or not series:
        raise SensorloopError(f"{folder} holds no values. Run `sensorloop run` first, or pass `--state`.")
    assessments = stored_assessments(state.last_run, series)
    if assessments != state.last_run.assessments:
        terminal.annotate("note", "An older version wrote this state. Until the next run, waits are judged by day.")
    problems, today = problems_of(assessments), state.last_run.ran_at.date()
    if as_json:
        alarms = {a.metric.name: a.alarms for a in assessments}
        for name, past in _past_days(series, {a.metric.name: a.metric for a in assessments}, str(folder)).items():
            starts = alarm_starts(alarms.get(name, ()), past[-1].day)
            terminal.say("\n".join(json.dumps(_about(name, day) | _alarm(starts.get(day.day))) for day in past))
        return
    standing = [(problem.lead.metric, problem.alarm) for problem in problems if problem.alarm]
    shown = (a for a in assessments if not (a.is_muted or a.metric.alarm_of))
    ended = [(a.metric, alarm) for a in shown for alarm in a.alarms if not alarm.stands]
    terminal.show(f"{state.manifest.repo}, in the year to {today}", _alarm_table(standing + ended))
    for metric, alarm in standing:
        terminal.say(alarm_sentence(metric, alarm, today))


def _of_items(path: Path, as_json: bool) -> None:
    by_name = waits_from_csv(_read(path), str(path))
    if not by_name:
        raise SensorloopError(f"{path} holds no waits. Each row needs a metric and the time when it started.")
    spans = {name: (min(waits)[0], max(waits)[0]) for name, waits in sorted(by_name.items())}
    for rows in by_name.values():
        check_gaps((day for day, _ in rows), str(path))
    check_length(sum((last - first).days for first, last in spans.values()), str(path))
    judged = ((name, Waits(by_name[name], *spans[name], Metric(name, name))) for name in spans)
    if not as_json:
        found = [(waits.metric, alarm) for name, waits in judged for alarm in alarms_of(waits, *spans[name])]
        terminal.show(f"{count(sum(map(len, by_name.values())), 'wait')} in {path}", _alarm_table(found))
        return
    for name, waits in judged:
        starts = alarm_starts(alarms_of(waits, *spans[name]), spans[name][1])
        lines = (
            json.dumps({"date": str(day), "metric": name, **_alarm(starts.get(day)), "outcome": outcome})
            for day, outcome in outcomes(waits, *spans[name])
        )
        terminal.say("\n".join(lines))


def _of_series(path: Path, as_json: bool) -> None:
    series = from_csv(_read(path), str(path))
    if not series:
        raise SensorloopError(f"{path} holds no values. Run `sensorloop run` first.")
    known = declared_metrics(path.parent) | {name: script.metric for name, script in built_in().items()}
    days = _past_days(series, known, str(path))
    for name in sorted(series.keys() - known.keys()):
        terminal.annotate("note", f"{name} is not a known metric, so higher is taken to be worse.")
    if as_json:
        terminal.say("\n".join(json.dumps(_about(name, day)) for name, past in days.items() for day in past))
    else:
        past = next(iter(days.values()))
        terminal.show(f"The test on daily values, from {past[0].day} to {past[-1].day}", _overview(days), _flags(days))


def _read(path: Path) -> str:
    if path.stat().st_size > _LARGEST_FILE_MB * 2**20:
        raise SensorloopError(f"{path} is over {_LARGEST_FILE_MB} MB. Split it by metric.")
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise SensorloopError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from None


def _past_days(series: Series, known: Mapping[str, Metric], source: str) -> dict[str, list[PastDay]]:
    first, last = min(map(min, series.values())), max(map(max, series.values()))
    check_gaps((day for values in series.values() for day in values), source)
    check_length((last - first).days * len(series), source)
    return {
        name: list(backtest(known.get(name, Metric(name, name)), series[name], first, last)) for name in sorted(series)
    }


def _about(name: str, past: PastDay) -> dict[str, object]:
    flag = {"status": past.flag.status, "evidence": past.flag.evidence}
    return {"date": str(past.day), "metric": name, **flag, "outcome": past.outcome}


def _alarm(since: date | None) -> dict[str, object]:
    return {"alarm": since is not None, "since": since and str(since)}


def _alarm_table(found: list[tuple[Metric, Alarm]]) -> Table | str:
    if not found:
        return "No alarm was raised."
    title = count(len(found), "alarm") + (f", the latest {_MOST_ROWS_SHOWN}" if found[_MOST_ROWS_SHOWN:] else "")
    table = Table("Began", "Ended", "Metric", "At its worst", "Usually", title=title, box=box.SIMPLE_HEAD)
    for metric, alarm in sorted(found, key=lambda entry: entry[1].since, reverse=True)[:_MOST_ROWS_SHOWN]:
        how = "" if alarm.is_recovery else ", not recovered"
        ended = "still stands" if alarm.stands else f"{alarm.recovered_on}{how}"
        figures = alarm.worst, alarm.usual
        shown = (f"{percent(value)} late" if alarm.lateness else cell(value, metric) for value in figures)
        table.add_row(str(alarm.since), ended, metric.name, *shown)
    return table


def _share(hits: Iterable[bool]) -> str:
    counted = list(hits)
    return f"{sum(counted) / len(counted):.0%}" if counted else "no cases"


def _overview(days: dict[str, list[PastDay]]) -> Table:
    table = Table("Metric", box=box.SIMPLE_HEAD)
    for heading in ("Days compared", "Flagged", "Clear", "Flags that then read improved"):
        table.add_column(heading, justify="right")
    for name, past in days.items():
        compared = [day for day in past if day.flag.status != "no_data"]
        flagged = [day for day in compared if day.flag.status == "flagged"]
        table.add_row(
            name,
            f"{len(compared):,}",
            _share(day.flag.status == "flagged" for day in compared),
            _share(day.flag.evidence == "clear" for day in compared),
            _share(day.outcome == "improved" for day in flagged if day.outcome),
        )
    return table


def _flags(days: dict[str, list[PastDay]], most: int = 15) -> Table | str:
    stretches = [
        (list(stretch), name)
        for name, past in days.items()
        for is_clear, stretch in groupby(past, lambda day: day.flag.evidence == "clear")
        if is_clear
    ]
    if not stretches:
        return "No flag was clear."
    title = f"The latest {min(most, len(stretches))} of {len(stretches)} clear flags"
    table = Table("From", "Days", "Metric", "Before", "Then", "Four weeks on", title=title, box=box.SIMPLE_HEAD)
    for stretch, name in sorted(stretches, key=lambda entry: entry[0][0].day, reverse=True)[:most]:
        day, flag, outcome = stretch[0]
        later = outcome.replace("_", " ") if outcome else "not known yet"
        table.add_row(str(day), str(len(stretch)), name, f"{flag.before:,.1f}", f"{flag.now:,.1f}", later)
    return table

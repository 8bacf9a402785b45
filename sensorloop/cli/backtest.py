import json
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import click
from rich import box
from rich.table import Table

from sensorloop.cli import terminal
from sensorloop.errors import SensorloopError
from sensorloop.measure.scripts import built_in
from sensorloop.state.store import declared_metrics
from sensorloop.trends.backtest import PastDay, backtest
from sensorloop.trends.metric import Metric
from sensorloop.trends.series import from_csv

_LARGEST_FILE_MB = 20


@click.command("backtest")
@click.option(
    "--series",
    "path",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    default=".sensorloop/state/series.csv",
    show_default=True,
    help="A file of date,metric,value rows.",
)
@click.option("--json", "as_json", is_flag=True, help="Print a line for each day and metric.")
def command(path: Path, as_json: bool) -> None:
    """Show what the rule would have said on each past day."""
    if path.stat().st_size > _LARGEST_FILE_MB * 2**20:
        raise SensorloopError(f"{path} is over {_LARGEST_FILE_MB} MB. Split it by metric.")
    try:
        series = from_csv(path.read_text("utf-8-sig"), str(path))
    except UnicodeDecodeError:
        raise SensorloopError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from None
    if not series:
        raise SensorloopError(f"{path} holds no values. Run `sensorloop run` first.")
    known = declared_metrics(path.parent) | {name: script.metric for name, script in built_in().items()}
    for name in sorted(series.keys() - known.keys()):
        terminal.annotate("note", f"{name} is not a known metric, so higher is taken to be worse.")
    first, last = min(map(min, series.values())), max(map(max, series.values()))
    days = {
        name: list(backtest(known.get(name, Metric(name, name)), series[name], first, last)) for name in sorted(series)
    }
    if as_json:
        terminal.say("\n".join(_line(name, day) for name, past in days.items() for day in past))
    else:
        terminal.show(f"What the rule would have said from {first} to {last}", _overview(days), _episodes(days))


def _line(name: str, past: PastDay) -> str:
    about = {"date": str(past.day), "metric": name, "status": past.flag.status, "evidence": past.flag.evidence}
    return json.dumps(about | {"outcome": past.outcome})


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


def _episodes(days: dict[str, list[PastDay]], most: int = 15) -> Table | str:
    episodes = [
        (list(stretch), name)
        for name, past in days.items()
        for is_clear, stretch in groupby(past, lambda day: day.flag.evidence == "clear")
        if is_clear
    ]
    if not episodes:
        return "No flag was clear."
    title = f"The latest {min(most, len(episodes))} of {len(episodes)} clear flags"
    table = Table("From", "Days", "Metric", "Before", "Then", "Four weeks on", title=title, box=box.SIMPLE_HEAD)
    for stretch, name in sorted(episodes, key=lambda episode: episode[0][0].day, reverse=True)[:most]:
        day, flag, outcome = stretch[0]
        later = outcome.replace("_", " ") if outcome else "not known yet"
        table.add_row(str(day), str(len(stretch)), name, f"{flag.before:,.1f}", f"{flag.now:,.1f}", later)
    return table

from pathlib import Path

import click

from sensorloop.cli import terminal
from sensorloop.cli.options import with_settings, with_token
from sensorloop.cli.sources import owner_name
from sensorloop.cli.terminal import progress_bars
from sensorloop.errors import SensorloopError
from sensorloop.report.org.registry import add_to_registry, read_registry
from sensorloop.report.org.states import StateReader
from sensorloop.settings import Settings


@click.command("registry")
@click.option("--org", required=True, callback=owner_name, help="An organisation or a user.")
@click.option(
    "--out", "file", type=click.Path(dir_okay=False, path_type=Path), help="Add them to this file, keeping its lines."
)
@with_settings("github_token")
def command(settings: Settings, org: str, file: Path | None) -> None:
    """List the repositories that run sensorloop, one a line. Private ones are listed too."""
    if file and file.exists():
        read_registry(file)  # a fault in it is reported before any request is spent
    with progress_bars() as progress:
        found, unchecked = StateReader(with_token(settings), progress).find(org)
    for name, reason in unchecked.items():
        terminal.annotate("warning", f"{name} could not be checked, so it is left out. {reason}")
    if not found:
        raise SensorloopError(
            f"No repository of {org} that this token can see runs sensorloop. It needs `actions: read` on each."
        )
    if file:
        terminal.say(f"Found {len(found)}, and added {len(add_to_registry(file, found))} to {file}.")
    else:
        terminal.say("\n".join(found))

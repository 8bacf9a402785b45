import json
from pathlib import Path

import click

from sensorloop.cli import terminal
from sensorloop.cli.options import checkout_root
from sensorloop.errors import SensorloopError
from sensorloop.settings import dashed
from sensorloop.settings_file import PATH, local_path, read_local


@click.command("settings")
@click.argument("file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(file: Path | None) -> None:
    """Check this checkout's settings file, or FILE, and print every setting with its value. Needs no token."""
    root = checkout_root()
    if not (file := file or local_path(root)):
        raise SensorloopError(f"There is no {PATH} here. `sensorloop init` writes one.")
    settings = read_local(file, root)
    for name, value in settings:
        note = "" if name in settings.model_fields_set else " # the default"
        terminal.say(f"{dashed(name)}: {json.dumps(value, ensure_ascii=False)}{note}")

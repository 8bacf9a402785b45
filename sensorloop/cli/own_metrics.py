import sys
from pathlib import Path

import click

from sensorloop import disk
from sensorloop.cli import terminal
from sensorloop.cli.options import with_settings
from sensorloop.errors import SensorloopError
from sensorloop.git import remote_repo
from sensorloop.metrics.own import FOLDER, Outputs, read_output, run_scripts
from sensorloop.settings import Settings
from sensorloop.trends.series import plain


@click.command("own-metrics")
@with_settings("repo", "github_token")
@click.option(
    "--json",
    "target",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Save the raw output here, for `run --own-metrics`.",
)
def command(settings: Settings, target: Path | None) -> None:
    """Run this checkout's own metric scripts, and show how their output reads."""
    settings = settings.model_copy(update={"repo": settings.repo or remote_repo(settings.workspace) or ""})
    outputs = run_scripts(settings)
    if target == Path("-"):
        sys.stdout.buffer.write(Outputs.dump_json(outputs))
        return
    if target:
        disk.write({target: Outputs.dump_json(outputs)}, "Make room, or pass another `--json` file.")
        return
    if not outputs:
        terminal.say(f"There is no script in {FOLDER}.")
    taken, problems = set[str](), []
    for output in outputs:
        try:
            for metric, value, _ in read_output(output, taken):
                taken.add(metric.name)
                terminal.say(f"{metric.name}: {plain(value)} {metric.unit}".strip() + f" (worse when {metric.worse})")
        except SensorloopError as error:
            problems.append(str(error))
    if problems:
        raise SensorloopError("\n".join(problems))

from typing import BinaryIO

import click

from sensorloop.cli import terminal
from sensorloop.cli.options import with_settings
from sensorloop.errors import SensorloopError
from sensorloop.git import remote_repo
from sensorloop.measure.own_scripts import FOLDER, Outputs, run_scripts
from sensorloop.measure.own_values import read_output
from sensorloop.settings import Settings
from sensorloop.trends.series import plain


@click.command("own-metrics")
@with_settings("repo", "github_token")
@click.option("--json", "target", type=click.File("wb"), help="Save the raw output here, for `run --own-metrics`.")
def command(settings: Settings, target: BinaryIO | None) -> None:
    """Run this checkout's own metric scripts, and show how their output reads."""
    settings = settings.model_copy(update={"repo": settings.repo or remote_repo(settings.workspace) or ""})
    outputs = run_scripts(settings)
    if target:
        target.write(Outputs.dump_json(outputs))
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

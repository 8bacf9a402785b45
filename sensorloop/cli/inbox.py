import click

from sensorloop.errors import SensorloopError


@click.command("inbox")
def command() -> None:
    """Not built yet."""
    raise SensorloopError("`inbox` is not built yet.")

import click

from sensorloop.errors import SensorloopError


@click.command("digest")
def command() -> None:
    """Not built yet."""
    raise SensorloopError("`digest` is not built yet.")

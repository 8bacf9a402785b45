import click

from sensorloop.errors import SensorloopError


@click.command("dashboard")
def command() -> None:
    """Not built yet."""
    raise SensorloopError("`dashboard` is not built yet.")

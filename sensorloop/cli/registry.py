import click

from sensorloop.errors import SensorloopError


@click.command("registry")
def command() -> None:
    """Not built yet."""
    raise SensorloopError("`registry` is not built yet.")

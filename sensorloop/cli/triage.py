import click

from sensorloop.errors import SensorloopError


@click.command("triage")
def command() -> None:
    """Carry out the rules in .github/triage.yml, as merged on the default branch."""
    raise SensorloopError("This version cannot carry out triage rules yet.")

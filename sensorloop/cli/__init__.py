"""The `sensorloop` command."""

import os
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Any

import click

from sensorloop.cli.terminal import fail, start_log
from sensorloop.errors import SensorloopError

COMMANDS = (
    "run",
    "demo",
    "backtest",
    "own-metrics",
    "publish",
    "check-patch",
    "triage",
    "critique",
    "canary",
    "audit",
    "registry",
    "dashboard",
    "inbox",
    "digest",
)


_VERBOSE = click.Option(
    ["-v", "--verbose"],
    is_flag=True,
    expose_value=False,
    callback=lambda _, __, is_given: start_log(is_given or os.environ.get("RUNNER_DEBUG") == "1"),
    help="Log each request, retry and decision.",
)


def _with_verbose(command: click.Command) -> click.Command:
    for leaf in command.commands.values() if isinstance(command, click.Group) else [command]:
        if _VERBOSE not in leaf.params:
            leaf.params.append(_VERBOSE)
    return command


class Commands(click.Group):
    """Each command is the `command` of the module of its name, imported when called: some imports take seconds."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        return _with_verbose(import_module(f"{__name__}.{name.replace('-', '_')}").command)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SensorloopError as error:
            fail(str(error))
            ctx.exit(1)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sensorloop")
def main() -> None:
    """Record how a repository delivers, propose one small fix for the worst trend, and check whether it helped."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a sparkline must not end the run in an ASCII locale

"""The `sensorloop` command."""

import atexit
import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Any

import click

from sensorloop.cli.terminal import fail, start_log
from sensorloop.errors import SensorloopError

# What `--help` says of each, here so that it need import none of them.
COMMANDS = {
    "init": "Write the workflow and the settings file into this checkout.",
    "settings": "Check the settings file, and print it as it is understood.",
    "run": "Record the metrics, report the trends and draft one change.",
    "demo": "Try it on a generated repository, with no token or network.",
    "backtest": "Show what would have been said on each past day.",
    "report": "Print a period's figures beside the period before.",
    "own-metrics": "Run this checkout's own metric scripts.",
    "publish": "Open an approved proposal's draft, or post its answer.",
    "notify": "Keep the status issue up to date, and comment on news.",
    "check-patch": "Run the publisher's file checks on a patch.",
    "triage": "Check, preview or carry out the rules in .github/triage.yml.",
    "critique": "Have the critic judge a diff.",
    "canary": "Score the critic, or a review bot, on seeded cases.",
    "audit": "Read the critic's record, or judge a stored input again.",
    "registry": "List the repositories that run sensorloop.",
    "dashboard": "Build one static page of what was acted on.",
    "inbox": "Build one static page of who blocks each open pull request.",
    "digest": "Print the week's digest, or post it to Teams or Slack.",
}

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

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        return _with_verbose(import_module(f"{__name__}.{name.replace('-', '_')}").command)

    def invoke(self, ctx: click.Context) -> Any:
        # Imports and histories make many objects and few cycles. The default looks for cycles after every 700.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)  # nor need a process that is ending look for them
        try:
            return super().invoke(ctx)
        except SensorloopError as error:
            fail(str(error))
            ctx.exit(1)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except OSError as error:  # temporary files and standard output, which no option names
            fail(f"A file cannot be used ({error}). Make room on the disk, or set TMPDIR to a writable folder.")
            ctx.exit(1)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sensorloop")
def main() -> None:
    """Record how a repository delivers, propose one small fix for the worst trend, and check whether it helped."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a sparkline must not end the run in an ASCII locale

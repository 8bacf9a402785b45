import json
import os
import re

import click

from sensorloop.cli import terminal
from sensorloop.cli.sources import OrgOptions, days_option, with_sources
from sensorloop.report.markdown import render
from sensorloop.report.org import chat
from sensorloop.report.org.chat import Webhook
from sensorloop.report.org.digest import DIGEST_DAYS, digest_of
from sensorloop.settings import Settings

_VARIABLE = "SENSORLOOP_WEBHOOK"
_MESSAGES = {"teams": chat.teams_message, "slack": chat.slack_message}


def _address(_: click.Context, __: click.Parameter, url: str) -> str:
    if url and not re.fullmatch(r"https?://[^\s<>()]+", url):
        raise click.BadParameter("write a full address that starts with https://, with no space or bracket")
    return url


@click.command("digest")
@with_sources
@days_option(DIGEST_DAYS)
@click.option(
    "--format",
    "form",
    type=click.Choice(["markdown", *_MESSAGES], case_sensitive=False),
    default="markdown",
    show_default=True,
    help="Teams and Slack get JSON.",
)
@click.option("--webhook", help=f"Post to this address, and do not print. {_VARIABLE} may hold it.")
@click.option("--dashboard-url", default="", callback=_address, help="Link to the dashboard at this address.")
def command(
    settings: Settings, sources: OrgOptions, days: int, form: str, webhook: str | None, dashboard_url: str
) -> None:
    """Print a digest of the repositories, or post it to Teams or Slack. It includes private repositories."""
    # An empty variable is a secret that was never set. Printing instead could put private names in a public log.
    webhook = os.environ.get(_VARIABLE) if webhook is None else webhook
    if webhook is not None and form not in _MESSAGES:
        raise click.UsageError("A webhook needs `--format teams` or `--format slack`.")
    channel = None if webhook is None else Webhook(webhook)
    organisation = sources.read(settings, shows_private=True, days=days)
    digest = digest_of(organisation, dashboard_url)
    if channel:
        channel.post(_MESSAGES[form](digest))
        terminal.say("The digest was posted.")
    elif form in _MESSAGES:
        terminal.say(json.dumps(_MESSAGES[form](digest), indent=1))
    else:
        terminal.say(render("digest.md.j2", digest=digest).removesuffix("\n"))

from pathlib import Path

import click

from sensorloop.cli import terminal
from sensorloop.cli.sources import OrgOptions, page_option, private_option, with_sources
from sensorloop.report.org import pages
from sensorloop.settings import Settings


@click.command("inbox")
@with_sources
@private_option
@page_option(pages.INBOX)
def command(settings: Settings, sources: OrgOptions, allow_private: bool, out: Path) -> None:
    """Build one static page of the open items, by next step, by repository and by person."""
    path = pages.file_in(out, pages.INBOX)
    organisation = sources.read(settings, shows_private=allow_private)
    pages.write(path, pages.inbox(organisation))
    terminal.say(f"The inbox is in {path}.")

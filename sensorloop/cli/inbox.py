from pathlib import Path

import click

from sensorloop.cli import many, terminal
from sensorloop.report import pages
from sensorloop.settings import Settings


@click.command("inbox")
@many.with_sources
@many.allow_private
@many.page_option(pages.INBOX)
def command(settings: Settings, sources: many.Sources, allow_private: bool, out: Path) -> None:
    """Build one static page of the open pull requests, by who blocks them and for how long."""
    organisation, path = sources.read(settings, shows_private=allow_private), pages.file_in(out, pages.INBOX)
    many.report_unreadable(organisation)
    pages.write(path, pages.inbox(organisation))
    terminal.say(f"The inbox is in {path}.")

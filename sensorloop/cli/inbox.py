from pathlib import Path

import click

from sensorloop.cli import sources, terminal
from sensorloop.org import pages
from sensorloop.settings import Settings


@click.command("inbox")
@sources.with_sources
@sources.allow_private
@sources.page_option(pages.INBOX)
def command(settings: Settings, sources: sources.Sources, allow_private: bool, out: Path) -> None:
    """Build one static page of the open pull requests, by who blocks them and for how long."""
    organisation, path = sources.read(settings, shows_private=allow_private), pages.file_in(out, pages.INBOX)
    sources.report_unreadable(organisation)
    pages.write(path, pages.inbox(organisation))
    terminal.say(f"The inbox is in {path}.")

from pathlib import Path

import click

from sensorloop.cli import terminal
from sensorloop.cli.sources import Sources, page_option, private_option, with_sources
from sensorloop.org import pages
from sensorloop.settings import Settings


@click.command("dashboard")
@with_sources
@private_option
@page_option("dashboard.html")
@click.option("--with-inbox", is_flag=True, help="Also write inbox.html beside it, and link the two.")
def command(settings: Settings, sources: Sources, allow_private: bool, out: Path, with_inbox: bool) -> None:
    """Build one static page of what was acted on. With no source, it is of this checkout's repository."""
    path = pages.file_in(out, "index.html")
    if with_inbox and path.name == pages.INBOX:
        raise click.UsageError(f"--with-inbox writes {pages.INBOX}, so give --out another name.")
    organisation = sources.read(settings, shows_private=allow_private)
    if with_inbox:
        pages.write_both(organisation, path)
    else:
        pages.write(path, pages.dashboard(organisation))
    terminal.say(f"The dashboard is in {path}.")

from pathlib import Path

import click

from sensorloop.activity.acted_on import COUNTED_DAYS
from sensorloop.cli import terminal
from sensorloop.cli.sources import OrgOptions, days_option, page_option, private_option, with_sources
from sensorloop.report.org import pages
from sensorloop.settings import Settings


@click.command("dashboard")
@with_sources
@private_option
@days_option(COUNTED_DAYS)
@page_option("dashboard.html")
@click.option("--with-inbox", is_flag=True, help="Also write inbox.html beside it, and link the two.")
def command(
    settings: Settings, sources: OrgOptions, allow_private: bool, days: int, out: Path, with_inbox: bool
) -> None:
    """Build one static page of the repositories, the worst off first. With no source, of this checkout's."""
    path = pages.file_in(out, "index.html")
    if with_inbox and path.name == pages.INBOX:
        raise click.UsageError(f"--with-inbox writes {pages.INBOX}, so give --out another name.")
    organisation = sources.read(settings, shows_private=allow_private, days=days)
    if with_inbox:
        pages.write_both(organisation, path)
    else:
        pages.write(path, pages.dashboard(organisation))
    terminal.say(f"The dashboard is in {path}.")

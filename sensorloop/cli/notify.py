from pathlib import Path

import click

from sensorloop.cli import terminal
from sensorloop.cli.options import with_file, with_repo, with_settings
from sensorloop.github.status import read_overview
from sensorloop.publish.status_issue import notify
from sensorloop.publish.writer import Writer, check_identity
from sensorloop.report import files
from sensorloop.settings import Settings
from sensorloop.settings_file import PATH


@click.command("notify")
@click.option("--report", "folder", type=Path, help="The folder that holds report.json.  [default: OUT]")
@with_settings("repo", "out", "now", "bot_login", "github_token")
def command(settings: Settings, folder: Path | None) -> None:
    """Bring the status issue up to date with a run's report, and comment there if something is new."""
    folder = folder or settings.out
    if (report := files.read(folder)) is None:
        terminal.say(f"There is no {files.REPORT} in {folder}, so the status issue stays as it is.")
        return
    writer = Writer(with_repo(settings))
    if read_overview(writer, checks=False).can_read_contents:
        with_file(writer)
    else:  # earlier releases asked for `issues: write` alone, and the run that wrote the report has checked the file
        terminal.say(f"Without `contents: read`, this job does not know any bots that {PATH} names.")
    check_identity(writer)
    notified = notify(report, writer)
    terminal.set_outputs({"issue-url": notified.issue_url})
    terminal.say(f"The status issue was {notified.says}: {notified.issue_url}")

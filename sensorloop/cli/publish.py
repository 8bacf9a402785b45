from pathlib import Path

import click

from sensorloop.changes.proposal import Proposal
from sensorloop.cli import terminal
from sensorloop.cli.options import with_file, with_repo, with_settings
from sensorloop.cli.terminal import set_outputs
from sensorloop.errors import SensorloopError
from sensorloop.git import Objects
from sensorloop.github.status import read_overview
from sensorloop.github.trigger import read_trigger
from sensorloop.publish.proposal import publish
from sensorloop.publish.writer import Writer
from sensorloop.settings import Settings


@click.command("publish")
@click.option("--proposal", "folder", type=Path, help="The proposal's folder.  [default: OUT/proposal]")
@with_settings("repo", "out", "now", "enable_prs", "bot_login", "github_token")
def command(settings: Settings, folder: Path | None) -> None:
    """Check an approved proposal again and open its draft pull request, or post its answer."""
    if not settings.enable_prs:
        terminal.say("`enable-prs` is false, so nothing was written to GitHub.")
        return
    proposal = Proposal.read(folder or settings.out / "proposal")
    if proposal is None and folder:
        raise SensorloopError(f"{folder} holds no proposal. Pass the `proposal` folder that `sensorloop run` wrote.")
    if proposal is None:
        terminal.say(f"There is no proposal in {settings.out}, so there is nothing to publish.")
        return
    writer = Writer(with_repo(settings))
    read_overview(writer, checks=False)
    with_file(writer)
    with Objects.temporary() as objects:
        published = publish(proposal, read_trigger(settings), writer, objects)
    set_outputs({"pull-request-url": published.pull_url, "comment-url": published.comment_url})
    for what, url in (("Pull request", published.pull_url), ("Answer", published.comment_url)):
        if url:
            terminal.say(f"{what}: {url}")

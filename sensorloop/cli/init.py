from pathlib import Path

import click

from sensorloop import disk, settings_file
from sensorloop.cli import terminal
from sensorloop.cli.options import checkout_root, with_repo, with_settings
from sensorloop.errors import SensorloopError
from sensorloop.settings import Settings
from sensorloop.setup import render
from sensorloop.setup.pin import UNKNOWN, Pin, installed_pin
from sensorloop.setup.settings import Guesses, guesses_from, settings_text
from sensorloop.setup.workflow import LEVELS, PATH, Level, Workflow
from sensorloop.workflows import own_steps


@click.command("init")
@click.option(
    "--level",
    type=click.Choice(LEVELS, case_sensitive=False),
    help="`record` only reads. `status` adds the status issue and the triage job. `full` adds the model, the "
    "publisher and mentions.  [default: the workflow's own, or status]",
)
@click.option("--canary/--no-canary", default=None, help="With `full`, test the critic every week. It costs tokens.")
@click.option("--action", metavar="OWNER/NAME@REF", help="The Action to use.  [default: as this command was installed]")
@click.option("--force", is_flag=True, help="Replace the workflow, with any edits. A settings file is always kept.")
@with_settings("repo", "github_token")
def command(settings: Settings, level: Level | None, canary: bool | None, action: str | None, force: bool) -> None:
    """Write the workflow and the settings file into this checkout, and say what is left to do.

    Run it again to raise the level or to change the Action's version. Your edits are kept.
    """
    root = checkout_root()
    path, own_settings = root / PATH, settings_file.local_path(root)
    before = _text_of(path) if path.exists() else ""
    earlier = Workflow.that_wrote(before) or Workflow("status", False, UNKNOWN)
    workflow = _wanted(earlier, level, canary, action, settings)
    text = workflow.over(before) if before and not force else workflow.text
    newline = "\r\n" if before and b"\r\n" in path.read_bytes() else "\n"

    files: dict[Path, str | bytes] = {path: text.replace("\n", newline)} if text != before else {}
    guesses, has_issues = _glance(settings) if not own_settings else ({}, True)
    if own_settings:
        settings_file.read_local(own_settings, root)  # its mistake would stop the first run
        old, new = (each.pin.address_of(settings_file.SCHEMA).encode() for each in (earlier, workflow))
        if old != new and old in (data := own_settings.read_bytes()):
            files[own_settings] = data.replace(old, new)
    else:
        files[root / settings_file.PATH] = settings_text(workflow.pin, guesses)
    disk.write(files, "Run this in a checkout that you can write to.")

    done = "Kept" if path not in files else "Wrote" if force or not before else "Updated"
    terminal.say(f"{done} {path}, at the level {workflow.level}, with {workflow.pin.source}@{workflow.pin.ref}.")
    terminal.say(f"Kept {own_settings}." if own_settings else f"Wrote {root / settings_file.PATH}.")
    if not files:
        return
    steps = render(
        "steps.txt.j2",
        level=workflow.level,
        settings=settings_file.PATH,
        is_unpinned=workflow.pin == UNKNOWN,
        is_recognised=any(own_steps(PATH, text)),
        has_guesses=bool(guesses),
        doubles=_doubles(path, text),
        lacks_issues=not has_issues,
    )
    terminal.say("\nWhat is left to do:")
    for number, step in enumerate(steps.splitlines(), 1):
        terminal.say(click.wrap_text(step, 100, f"{number}. ", "   "))


def _wanted(
    earlier: Workflow, level: Level | None, canary: bool | None, action: str | None, settings: Settings
) -> Workflow:
    """What is not asked for stays as it was."""
    level, pin = level or earlier.level, Pin.parse(action) if action is not None else earlier.pin
    if canary and level != "full":
        raise click.UsageError("The canary tests the critic, so --canary goes with --level full.")
    if pin == UNKNOWN and not action:
        pin = installed_pin(settings.server_url) or pin
    return Workflow(level, level == "full" and (earlier.has_canary if canary is None else canary), pin)


def _glance(settings: Settings) -> tuple[Guesses, bool]:
    """The guesses, and whether issues are on. Without GitHub, the files are written all the same."""
    try:
        settings = with_repo(settings)
        from sensorloop.github.client import GitHub  # half of this command's time
        from sensorloop.github.sample import read_sample

        github = GitHub(settings, sleep=lambda _: None)  # someone is waiting
        sample = read_sample(github)
    except SensorloopError as error:
        terminal.annotate("note", f"No settings are guessed from the repository's labels and bots. {error}")
        return {}, True
    return guesses_from(sample.labels, sample.items, github.now), sample.has_issues


def _doubles(path: Path, text: str) -> list[Path]:
    """The other workflows that already do part of what this one does."""
    ours = {step.action for step in own_steps(PATH, text)}
    others = (other for other in sorted(path.parent.glob("*.y*ml")) if other != path and other.is_file())
    return [other for other in others if ours & {step.action for step in own_steps(PATH, _text_of(other))}]


def _text_of(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace")

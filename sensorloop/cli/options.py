"""Gathers a command's settings: from its options, the environment, the checkout and the settings file."""

import os
import subprocess
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from pydantic import SecretStr

from sensorloop.cli import terminal
from sensorloop.errors import SensorloopError
from sensorloop.git import GitError, in_checkout, remote_repo
from sensorloop.settings import FileSettings, Settings, dashed
from sensorloop.settings_file import PATH, local_path, read_local

if TYPE_CHECKING:
    from sensorloop.github.client import GitHub

MODEL_OPTIONS = (
    "anthropic_api_key",
    "anthropic_base_url",
    "anthropic_workspace_id",
    "use_bedrock",
    "use_vertex",
    "use_foundry",
    "model",
    "critic_model",
    "max_minutes",
    "transcripts",
)

Command = Callable[..., None]


def with_settings(*fields: str) -> Callable[[Command], Command]:
    """Add an option for each field, and pass the command one `Settings` in their place."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def call(**options: Any) -> None:
            settings = Settings.load(**{name: options.pop(name) for name in fields})
            terminal.hide(settings.secrets)
            command(settings, **options)

        decorated: Command = call
        for name in reversed(fields):
            decorated = _option(name)(decorated)
        return decorated

    return decorate


def _option(name: str) -> Callable[[Command], Command]:
    field = Settings.model_fields[name]
    flag, default = f"--{dashed(name)}", field.default
    if isinstance(default, bool):
        return click.option(flag, is_flag=False, flag_value="true", metavar="[true|false]", help=field.description)
    shown = f"  [default: {default}]" if default and isinstance(default, str | int | float | Path) else ""
    return click.option(flag, help=f"{field.description}{shown}")


def checkout_root() -> Path:
    """As a path from here. Outside a checkout, it is here."""
    try:
        return Path(in_checkout(Path(), "rev-parse", "--show-cdup").decode().strip())
    except GitError:
        return Path()


def with_token(settings: Settings) -> Settings:
    """In a terminal, fall back on the login of GitHub's own CLI."""
    if settings.github_token.get_secret_value():
        return settings
    command = ["gh", "auth", "token", "--hostname", settings.server_url.partition("://")[2]]
    try:
        token = os.environ.get("GH_TOKEN") or subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)
    except (OSError, subprocess.CalledProcessError):
        raise SensorloopError("There is no GitHub token. Set GITHUB_TOKEN, or log in with `gh auth login`.") from None
    settings = settings.model_copy(update={"github_token": SecretStr(token.strip())})
    terminal.hide(settings.secrets)
    return settings


def with_repo(settings: Settings) -> Settings:
    """In a terminal, fall back on the checkout's remote. A repository also needs a token."""
    repo = settings.repo or remote_repo(settings.workspace)
    if not repo:
        raise SensorloopError("There is no repository to read. Pass `--repo OWNER/NAME`, or run this in a clone.")
    return with_token(settings.model_copy(update={"repo": repo}))


def is_in_another_clone(settings: Settings) -> bool:
    """Whether the checkout's files belong to another repository than the one that is read."""
    return (remote_repo(settings.workspace) or settings.repo).casefold() != settings.repo.casefold()


def with_file(github: "GitHub") -> Settings:
    """Completes the client's settings from the default branch's file, and returns them. Call it before any write."""
    from sensorloop.github.status import read_overview  # commands that read only a state never load the client

    given = github.settings
    if given.settings_file:
        file = read_local(given.settings_file, given.workspace)
    else:
        file = read_overview(github).settings()
        if not terminal.is_in_actions():
            _mention_local_edits(file, given)
    for name in sorted(file.model_fields_set & given.model_fields_set):
        if getattr(file, name) != getattr(given, name):
            source = "An input in the workflow" if terminal.is_in_actions() else "An option or a variable"
            terminal.annotate("notice", f"{source} overrides `{dashed(name)}` in {given.settings_file or PATH}.")
    github.settings = given.with_file(file)
    return github.settings


def _mention_local_edits(merged: FileSettings, settings: Settings) -> None:
    """A terminal shows what the Action would, which may surprise someone who has just edited the file."""
    if not (path := local_path(settings.workspace)):
        return
    if is_in_another_clone(settings):
        return
    with suppress(SensorloopError):
        if read_local(path, settings.workspace).model_dump() == merged.model_dump():
            return
    fix = f"Try yours with `sensorloop run --settings-file {path}`."
    terminal.annotate("notice", f"The default branch's settings are used, and this checkout's differ. {fix}")

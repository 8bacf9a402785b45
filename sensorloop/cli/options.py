"""Turns fields of the settings into a command's options."""

import os
import subprocess
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
from pydantic import SecretStr

from sensorloop.cli import terminal
from sensorloop.errors import SensorloopError
from sensorloop.git import remote_repo
from sensorloop.settings import Settings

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
    flag, default = "--" + name.replace("_", "-"), field.default
    if isinstance(default, bool):
        return click.option(flag, is_flag=False, flag_value="true", metavar="[true|false]", help=field.description)
    shown = f"  [default: {default}]" if default and isinstance(default, str | int | float | Path) else ""
    return click.option(flag, help=f"{field.description}{shown}")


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
        raise SensorloopError("There is no repository to read. Pass `--repo OWNER/NAME`, or run this in a checkout.")
    return with_token(settings.model_copy(update={"repo": repo}))

"""The clouds that serve Claude, and where their sign-in steps leave credentials. launch/clouds.sh passes these on."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

_SECRET_VARIABLES = {
    "bedrock": ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_BEARER_TOKEN_BEDROCK"),
    "vertex": ("CLOUDSDK_AUTH_ACCESS_TOKEN",),
    "foundry": ("ANTHROPIC_FOUNDRY_API_KEY", "ANTHROPIC_FOUNDRY_AUTH_TOKEN"),
}
_SECRET_FILES = {"bedrock": "AWS_WEB_IDENTITY_TOKEN_FILE", "vertex": "GOOGLE_APPLICATION_CREDENTIALS"}
_SECRET_KEYS = ("private_key", "client_secret", "refresh_token", "Authorization")  # in Google's files
CLOUDS = tuple(_SECRET_VARIABLES)


def variable(*names: str) -> str:
    """The first that has a value."""
    return next(filter(None, (os.environ.get(name, "").strip() for name in names)), "")


def credentials_for(clouds: tuple[str, ...]) -> Iterator[str]:
    """Of the chosen clouds alone: a job's AWS key for a local emulator may be an ordinary word."""
    yield variable("ACTIONS_ID_TOKEN_REQUEST_TOKEN")
    for cloud in clouds:
        yield from map(variable, _SECRET_VARIABLES[cloud])
        with suppress(OSError, ValueError):  # signing in says what is wrong with the file
            if cloud in _SECRET_FILES and (path := variable(_SECRET_FILES[cloud])):
                text = Path(path).read_text("utf-8").strip()
                yield from _secrets_in(json.loads(text)) if text.startswith("{") else [text]


def _secrets_in(document: dict[str, Any]) -> Iterator[str]:
    for key, value in document.items():
        if isinstance(value, dict):
            yield from _secrets_in(value)
        elif key in _SECRET_KEYS:
            # By line, so that a private key is found whether or not its line ends are escaped.
            yield from (line for line in str(value).removeprefix("Bearer ").splitlines() if "-----" not in line)

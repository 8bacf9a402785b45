"""The registry: a text file that lists repositories, one a line. People edit it."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from sensorloop import disk
from sensorloop.errors import SensorloopError

MOST_REPOSITORIES = 2000
_LINE = re.compile(
    r"(?:https?://[^/\s]+/)?(?P<name>\w[\w.-]*/(?!\.\.?(?![\w.-]))[\w.-]+?)(?:\.git)?/?"
    r"(?:\s+(?:\.github/workflows/)?(?P<workflow>[\w.-]+\.ya?ml))?",
    re.ASCII,
)


class Registration(NamedTuple):
    name: str
    workflow: str = ""  # the path of the only workflow whose state is trusted


def entry_of(text: str) -> Registration | None:
    found = _LINE.fullmatch(text.strip())
    return found and Registration(found["name"], f".github/workflows/{found['workflow']}" if found["workflow"] else "")


def read_registry(path: Path) -> list[Registration]:
    """An error gives a line's number but never its text, which may name a private repository in a public log."""
    entries: dict[str, Registration] = {}
    for number, line in enumerate(_text(path).splitlines(), 1):
        if not (text := line.partition("#")[0].strip()):
            continue
        if not (entry := entry_of(text)):
            raise SensorloopError(
                f"{path}, line {number}: write one OWNER/NAME a line, then a workflow's file name if you need one. "
                "Start a comment with #."
            )
        if entries.setdefault(entry.name.casefold(), entry).workflow != entry.workflow:
            raise SensorloopError(f"{path}, line {number}: an earlier line gives it another workflow. Keep one.")
    if len(entries) > MOST_REPOSITORIES:
        raise SensorloopError(f"{path} lists over {MOST_REPOSITORIES:,} repositories. Split it, for a page each.")
    return list(entries.values())


def add_to_registry(path: Path, names: Iterable[str]) -> list[str]:
    """Appends, and returns, the names that the file lacks. One that a person commented out stays out."""
    text = _text(path) if path.exists() else ""
    known = {entry.name.casefold() for entry in read_registry(path)} if text else set()
    comments = (line.strip().lstrip("#").split() for line in text.splitlines())
    known |= {entry.name.casefold() for words in comments if words and (entry := entry_of(words[0].rstrip(":,;")))}
    added = [name for name in names if name.casefold() not in known]
    ending = "\r\n" if "\r\n" in text else "\n"
    lines = ["", *added] if added and text and not text.endswith("\n") else added
    disk.append(path, "".join(line + ending for line in lines), "Pass another `--out` file.")
    return added


def _text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise SensorloopError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        fix = "`sensorloop registry --org ORG --out FILE` writes one."
        raise SensorloopError(f"{path} cannot be read ({error.strerror}). {fix}") from None

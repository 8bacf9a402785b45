"""What a person hands to `sensorloop critique`: the staged diff, a patch file, or lines of a file."""

import re
from pathlib import Path
from typing import BinaryIO

from sensorloop.critic.listing import listing
from sensorloop.errors import SensorloopError
from sensorloop.git import GitError, in_checkout
from sensorloop.proposal.guard import MOST_BYTES
from sensorloop.proposal.submission import Excerpt, Submission

_LINES = re.compile(r"(?P<path>.+):(?P<first>\d{1,9})(?:-(?P<last>\d{1,9}))?")
_LARGEST_FILE_BYTES = 20 * 2**20
# Whatever a person's configuration says, the critic gets a plain diff of every staged file.
_STAGED = ("diff", "--cached", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--submodule=short")
_PREFIXES = ("--src-prefix=a/", "--dst-prefix=b/", "--unified=10")


def staged(note: str) -> Submission | None:
    try:
        in_checkout(Path(), "rev-parse", "--git-dir")
    except GitError:
        raise SensorloopError("This is not a git checkout. Name a patch file, or FILE:START-END.") from None
    diff = in_checkout(Path(), *_STAGED, *_PREFIXES)
    return _patch(diff, "The staged diff", note) if diff else None


def piped(stream: BinaryIO, note: str) -> Submission:
    return _patch(stream.read(MOST_BYTES + 1), "Standard input", note)


def named(target: str, note: str) -> Submission:
    if Path(target).exists() or not (lines := _LINES.fullmatch(target)):
        return _patch(_read(Path(target), MOST_BYTES), target, note)
    path, first = Path(lines["path"]), int(lines["first"])
    data = _read(path, _LARGEST_FILE_BYTES)
    if len(data) > _LARGEST_FILE_BYTES or b"\0" in data:
        raise SensorloopError(f"{path} is not UTF-8 text of at most 20 MB. Copy the lines to a file that is.")
    rows = data.decode("utf-8-sig", "replace").replace("\r\n", "\n").removesuffix("\n").split("\n")
    last = int(lines["last"] or first)
    if not 1 <= first <= min(last, len(rows)):
        raise SensorloopError(
            f"{path} has lines 1 to {len(rows)}. Write FILE:START-END with START among them, and first."
        )
    excerpt = Excerpt(path=path.as_posix(), first_line=first, lines=rows[first - 1 : last])
    _check_size("\n".join(excerpt.lines).encode(), target)
    return Submission(kind="excerpt", description=note, excerpt=excerpt)


def _patch(data: bytes, name: str, note: str) -> Submission:
    _check_size(data, name)
    submission = Submission(kind="patch", description=note, diff=data.decode("utf-8-sig", "replace"))
    if not listing(submission).last_lines:
        raise SensorloopError(
            f"{name} is not a unified diff in UTF-8. Make one with `git diff --no-color --output=FILE`, or write "
            "FILE:START-END to have lines of a file judged."
        )
    return submission


def _check_size(data: bytes, name: str) -> None:
    """Never cut to fit: an approval would then cover lines that nobody read."""
    if len(data) > MOST_BYTES:
        raise SensorloopError(f"{name} is over {MOST_BYTES:,} bytes. Have it judged in parts.")


def _read(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most + 1)
    except OSError as error:
        raise SensorloopError(f"{path} cannot be read ({error.strerror}). Name a patch, or FILE:START-END.") from None

"""What a person hands to `sensorloop critique`: the staged diff, a patch file, or lines of a file."""

import logging
import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from sensorloop.changes.guard import MOST_BYTES
from sensorloop.changes.verdicts import Excerpt, Submission
from sensorloop.critic.listing import changed_lines, listing
from sensorloop.errors import SensorloopError
from sensorloop.git import GitError, Snapshot, in_checkout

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


log = logging.getLogger(__name__)

MOST_CHARACTERS = 40_000
MOST_OF_THE_GUIDE = 8_000
MOST_FILES = 40
_GUIDE = re.compile(r"(\.github/|docs/)?contributing(\.(md|markdown|rst|txt|adoc))?", re.IGNORECASE)
_FOLDERS = (".github", "", "docs")  # in the order in which GitHub looks
_ROOM_FOR_A_GAP = 45


def with_context(submission: Submission) -> Submission:
    if excerpt := submission.excerpt:
        lines = {excerpt.path: [*range(excerpt.first_line, excerpt.first_line + len(excerpt.lines))]}
        files = {excerpt.path: _decoded(Path(excerpt.path).read_bytes())}
    else:
        lines = dict(list(changed_lines(submission.diff).items())[:MOST_FILES])
        files = {path: _tracked(path) for path in lines}
    guide = _guide()
    files = {path: text for path, text in files.items() if text and path not in guide}
    context = _shared_out(files, lines, MOST_CHARACTERS - sum(map(len, guide.values()))) | guide
    log.info("the critic also reads: %s", {path: len(text) for path, text in context.items()})
    return submission.model_copy(update={"context": context})


def _tracked(path: str) -> str:
    """From git's index alone, so that a stranger's patch cannot name a private file and have it sent."""
    with suppress(GitError, ValueError):
        return _decoded(in_checkout(Path(), "cat-file", "blob", f":0:{path}"))
    return ""


def _guide() -> dict[str, str]:
    """From HEAD, so that a change is not judged by rules that it brings along."""
    with suppress(GitError), Snapshot.of_checkout(Path()) as head:
        paths = filter(_GUIDE.fullmatch, head.entries)
        for path in sorted(paths, key=lambda path: _FOLDERS.index(path.rpartition("/")[0].lower())):
            if text := _decoded(head.read(path) or b""):
                return {path: _around(text, [1], MOST_OF_THE_GUIDE)}
    return {}


def _decoded(data: bytes) -> str:
    return "" if b"\0" in data else data.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def _shared_out(files: Mapping[str, str], lines: Mapping[str, Sequence[int]], room: int) -> dict[str, str]:
    """In equal shares. What a short file does not need goes to the longer ones."""
    shown: dict[str, str] = {}
    for path in sorted(files, key=lambda path: len(files[path])):
        shown[path] = _around(files[path], lines[path], room // (len(files) - len(shown)))
        room -= len(shown[path])
    return {path: shown[path] for path in files}


def _around(text: str, changed: Sequence[int], room: int) -> str:
    """The lines that are nearest to a changed one, as far as they fit. `changed` ascends."""
    if len(text) <= room:
        return text
    rows, kept = text.removesuffix("\n").split("\n"), set[int]()

    def distance(number: int) -> int:
        after = bisect_left(changed, number)
        return min((abs(number - near) for near in changed[max(0, after - 1) : after + 1]), default=number)

    room -= _ROOM_FOR_A_GAP
    for number in sorted(range(1, len(rows) + 1), key=distance):
        opens_a_gap = kept.isdisjoint((number - 1, number + 1))
        room -= len(rows[number - 1]) + 1 + _ROOM_FOR_A_GAP * opens_a_gap
        if room < 0:
            break
        kept.add(number)
    shown, last = list[str](), 0
    for number in [*sorted(kept), len(rows) + 1]:
        shown += [f"[lines {last + 1} to {number - 1} are left out]"] if number > last + 1 else []
        shown += rows[number - 1 : number]
        last = number
    return "\n".join(shown)

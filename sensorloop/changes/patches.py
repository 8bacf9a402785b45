"""Applies a patch to a temporary index. What it changes is git's answer, never a reading of its text."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from sensorloop.changes.proposal import ChangedFile
from sensorloop.git import GitError, Snapshot

ABSENT = "000000"
Presence = Literal["applied", "absent", "unclear"]
LOOSELY_BACKWARDS = ("--reverse", "--ignore-whitespace", "-C1")
_YAML_WORDING = re.compile(r"(^|\s)#.*|^[\s-]*name:.*|^rules:|[\"']")


@dataclass(frozen=True)
class Applied:
    before: Snapshot
    after: Snapshot  # a tree, not a commit
    files: tuple[ChangedFile, ...]


def apply(base: Snapshot, patch: bytes, *options: str) -> Applied:
    with base.index() as index:
        base.objects.git("apply", "--cached", "--whitespace=nowarn", *options, stdin=patch, env=index)
        result = Snapshot(base.objects, base.objects.git("write-tree", "--missing-ok", env=index).decode().strip())
    return Applied(base, result, changed_files(base, result))


def with_file(base: Snapshot, path: str, mode: str, content: str) -> Snapshot:
    """A tree with one file added, replaced or, with the mode ABSENT, removed."""
    objects = base.objects
    oid = objects.git("hash-object", "-w", "--stdin", stdin=content.encode()).decode().strip()
    with base.index() as index:
        if mode == ABSENT:
            objects.git("update-index", "-z", "--index-info", stdin=f"0 {oid}\t{path}\0".encode(), env=index)
        else:
            objects.git("update-index", "--add", "--cacheinfo", mode, oid, path, env=index)
        return Snapshot(objects, objects.git("write-tree", "--missing-ok", env=index).decode().strip())


def changed_files(before: Snapshot, after: Snapshot) -> tuple[ChangedFile, ...]:
    """A rename is listed as a deletion and an addition, so that both of its paths are judged."""
    raw = before.objects.git("diff-tree", "-r", "-z", "--no-renames", "--no-abbrev", before.commit, after.commit)
    fields = raw.decode(errors="replace").split("\0")[:-1]
    rows = ((about.split(), path) for about, path in zip(fields[::2], fields[1::2], strict=True))
    return tuple(ChangedFile(path=path, mode=about[1], oid=about[3]) for about, path in rows)


def diff(before: Snapshot, after: Snapshot) -> str:
    return before.objects.git("diff-tree", "-p", "--no-renames", before.commit, after.commit).decode(errors="replace")


def changed_lines(patch: str) -> dict[str, list[str]]:
    """Of a patch that git wrote: each file's lines, with their + or - and without their spaces."""
    found = {}
    for part in re.split(r"^diff --git ", patch, flags=re.MULTILINE)[1:]:
        header, _, hunks = part.partition("\n@@")
        path = header.partition("\n")[0].rpartition(" b/")[2]
        lines = hunks.split("\n")
        sides = {sign: bare_lines(path, (line[1:] for line in lines if line.startswith(sign))) for sign in "+-"}
        found[path] = sorted(sign + line for sign, side in sides.items() for line in side)
    return found


def is_yaml(path: str) -> bool:
    return path.endswith((".yml", ".yaml"))


def bare_lines(path: str, lines: Iterable[str]) -> list[str]:
    return list(
        filter(None, ("".join((_YAML_WORDING.sub("", line) if is_yaml(path) else line).split()) for line in lines))
    )


def edits_in(patch: str) -> list[str]:
    """A hash for each file. Neither the place and order of the lines count, nor YAML's comments, quotes and names."""
    return [hashlib.sha256(repr(edit).encode()).hexdigest()[:12] for edit in changed_lines(patch).items()]


def presence(head: Snapshot, patch: str) -> Presence:
    """Whether a patch's content is in a commit. Lines near it may have changed since."""

    def fits(*options: str) -> bool:
        try:
            with head.index() as index:
                head.objects.git("apply", "--cached", "--check", *options, stdin=patch.encode(), env=index)
        except GitError:
            return False
        return True

    forwards, backwards = fits(), fits(*LOOSELY_BACKWARDS)
    return "unclear" if forwards == backwards else "absent" if forwards else "applied"

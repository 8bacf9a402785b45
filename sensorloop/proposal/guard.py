"""The one check of a patch's files, run while staging and again by the publisher."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from sensorloop.errors import SensorloopError
from sensorloop.git import GitError, Snapshot
from sensorloop.proposal.patches import ABSENT, Applied, apply
from sensorloop.proposal.protected import Protection, folded

MOST_BYTES = 100_000
MOST_FILES = 20
_REGULAR = (ABSENT, "100644", "100755")


class Violation(NamedTuple):
    path: str
    rule: str

    def __str__(self) -> str:
        return f"{self.path}: {self.rule}"


class PatchRefused(SensorloopError):
    def __init__(self, violations: Iterable[Violation]) -> None:
        super().__init__("The patch is refused.\n" + "\n".join(map(str, violations)))


def guard(base: Snapshot, patch: bytes, protection: Protection) -> Applied:
    applied, violations = examine(base, patch, protection)
    if violations:
        raise PatchRefused(violations)
    return applied


def examine(base: Snapshot, patch: bytes, protection: Protection) -> tuple[Applied, list[Violation]]:
    """Raises for a fault of the whole patch, and returns those of single files."""

    def refused(rule: str) -> PatchRefused:
        return PatchRefused([Violation("the whole patch", rule)])

    if len(patch) > MOST_BYTES:
        raise refused(f"it is over {MOST_BYTES:,} bytes; make a smaller change")
    if not patch.strip():
        raise refused("it is empty")
    # Refused before git unpacks it: a few compressed bytes can hold gigabytes.
    if b"\nGIT binary patch" in patch:
        paths = base.objects.git("apply", "--numstat", stdin=patch).decode(errors="replace").splitlines()
        raise PatchRefused(Violation(row[4:], "binary files cannot be reviewed") for row in paths if row[0] == "-")
    try:
        applied = apply(base, patch)
    except GitError as error:
        is_converted = patch.partition(b"\n")[0].endswith(b"\r")
        hint = "; it was saved with CRLF line ends, so write it again with `git diff --output`" if is_converted else ""
        raise refused(f"it does not apply ({' '.join(str(error).split())}){hint}") from None
    if not applied.files:
        raise refused("it changes nothing")
    if len(applied.files) > MOST_FILES:
        raise refused(f"it changes more than {MOST_FILES} files; make a smaller change")
    return applied, list(_violations(applied, protection))


def _violations(applied: Applied, protection: Protection) -> Iterator[Violation]:
    spellings: dict[str, set[str]] = {}
    for name in {name for path in applied.after.entries for name in _with_folders(path)}:
        spellings.setdefault(folded(name), set()).add(name)
    for file in applied.files:
        old = applied.before.entries.get(file.path)
        if rule := protection.rule_for(file.path):
            yield Violation(file.path, rule)
        if file.mode not in _REGULAR or (old and not old.is_file):
            yield Violation(file.path, "links and submodules point at what cannot be reviewed")
        elif any(b"\0" in (side.read(file.path) or b"") for side in (applied.before, applied.after)):
            yield Violation(file.path, "binary files cannot be reviewed")
        elif not old and any(len(spellings[folded(name)]) > 1 for name in _with_folders(file.path)):
            yield Violation(file.path, "it differs from another path only in letter case")


def _with_folders(path: str) -> Iterable[str]:
    return accumulate(path.split("/"), lambda folder, name: f"{folder}/{name}")

"""The one check of a patch's files, run while staging and again by the publisher."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import accumulate
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from sensorloop.changes.patches import ABSENT, Applied, apply
from sensorloop.errors import SensorloopError
from sensorloop.git import GitError, Snapshot
from sensorloop.text import without_invisible

EXTRA_PATHS = ".github/sensorloop/protected-paths.txt"


class Restriction(StrEnum):
    WORKFLOW = "workflows run with the repository's secrets"
    APPROVERS = "this file decides who may approve or merge a change"
    ACTION = "actions run inside workflows"
    LOOP = "the loop may not change its own code, prompts, metrics or settings"
    INSTRUCTIONS = "this file instructs coding agents"
    GIT = "this file changes what git does"
    LISTED = f"it is listed in {EXTRA_PATHS}"
    LINKED = "a protected path links to it"
    ODD_NAME = "some systems would read this name as another"


_PATTERNS = {
    Restriction.LOOP: ["/.github/sensorloop"],
    Restriction.ACTION: ["/.github/actions", "action.yml", "action.yaml"],
    Restriction.INSTRUCTIONS: [
        *("agents.md", "agents.*.md", "claude.md", "claude.*.md", "gemini.md", ".mcp.json"),
        *(".claude", ".cursor", ".cursorrules", ".gemini", ".codex", ".windsurf", ".windsurfrules", ".clinerules"),
        *("copilot-instructions.md", "*.instructions.md", "*.prompt.md", "*.agent.md", "*.chatmode.md"),
        *(f"**/.github/{folder}" for folder in ("instructions", "prompts", "agents", "chatmodes", "skills", "hooks")),
    ],
    Restriction.GIT: [".gitmodules", ".gitattributes", ".git"],
    # These two come last: a path that breaks no other rule can be handed to a person.
    Restriction.WORKFLOW: ["/.github/workflows"],
    Restriction.APPROVERS: [
        *("codeowners", "owners", "!owners/", "owners_aliases"),  # a folder called owners is only a folder
        *(".mergify.yml", ".mergify.yaml", ".mergify", "/.github/mergify.yml", "/.github/mergify.yaml"),
        *("bors.toml", "rust-bors.toml", ".kodiak.toml", "/.github/settings.yml", "/.github/settings.yaml"),
    ],
}
_OWN_REPOSITORY = [
    *("/sensorloop", "/prompts", "/metrics", "/publish", "/triage", "/notify", "/cli", "/launch"),
    *("/entrypoint.py", "/dockerfile", "/.dockerignore", "/pyproject.toml", "/requirements"),
]
# Windows drops a final dot or space, reads \ and : as separators, and knows GITHUB~1 as .github.
_ODD = re.compile(r"[\\:\t\n\ufffd]|[. ](/|$)|~\d+(\.[^/]{0,3})?(/|$)")


def folded(path: str) -> str:
    return unicodedata.normalize("NFKC", path).casefold()


class Protection:
    """As the default branch defines it."""

    def __init__(self, base: Snapshot) -> None:
        is_own = any(f"sensorloop/{name}" in base.entries for name in ("loop.py", "__init__.py"))
        patterns = {Restriction.LISTED: _listed(base)} | _PATTERNS
        patterns[Restriction.LOOP] = _PATTERNS[Restriction.LOOP] + (_OWN_REPOSITORY if is_own else [])
        try:
            self._specs = {rule: GitIgnoreSpec.from_lines(lines) for rule, lines in patterns.items()}
        except (ValueError, re.error) as error:
            raise SensorloopError(f"{EXTRA_PATHS}: {error}. Write one .gitignore pattern a line.") from None
        self._targets = [
            _target(base, path) for path, e in base.entries.items() if e.mode == "120000" and self._of(path)
        ]

    def rule_for(self, path: str) -> Restriction | None:
        if _ODD.search(folded(path)) or without_invisible(path) != path:
            return Restriction.ODD_NAME
        if any(f"{folded(path)}/".startswith(f"{target}/") for target in self._targets):
            return self._of(path) or Restriction.LINKED
        return self._of(path)

    def _of(self, path: str) -> Restriction | None:
        return next((rule for rule, spec in self._specs.items() if spec.match_file(folded(path))), None)


def _listed(base: Snapshot) -> list[str]:
    patterns = []
    for path in (path for path in base.entries if folded(path) == EXTRA_PATHS):
        text = base.text(path)
        if text is None or "\0" in text:
            raise SensorloopError(f"{path} must be a plain file, saved as UTF-8.")
        for number, line in enumerate(map(str.strip, text.splitlines()), 1):
            pattern = re.sub(r"^\./", "/", re.sub(r"\s+#.*", "", line))
            if re.search(r"\\\w|^[\"']|^- |[,;]", pattern) and not pattern.startswith("#"):
                raise SensorloopError(
                    f"{path}, line {number}: {line!r} would not match what it seems to. "
                    "Write one .gitignore pattern a line, unquoted, with / between folders."
                )
            patterns.append(folded(pattern))
    return patterns


def _target(base: Snapshot, link: str) -> str:
    target = base.objects.git("cat-file", "blob", base.entries[link].oid).decode(errors="replace")
    return folded(posixpath.normpath(posixpath.join(posixpath.dirname(link), target)))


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

"""The paths that the loop may never change."""

import posixpath
import re
import unicodedata
from enum import StrEnum

from pathspec import GitIgnoreSpec

from sensorloop.errors import SensorloopError
from sensorloop.git import Snapshot
from sensorloop.text import visible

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
        if _ODD.search(folded(path)) or visible(path) != path:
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

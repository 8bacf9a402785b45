"""The agent's tools for files. Each edit passes the publisher's guard at once, not a day later."""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from typing import Annotated

from pydantic import Field

from sensorloop.activity.history import Activity
from sensorloop.agent.staged_rules import StagedRules
from sensorloop.agent.toolbox import MOST_CHARACTERS, Tool, ToolError
from sensorloop.changes.guard import Protection, examine
from sensorloop.changes.handover import check_hand_over, powers_added
from sensorloop.changes.patches import ABSENT, Applied, diff, with_file
from sensorloop.changes.ready import ReadyChange
from sensorloop.git import GitError, Snapshot
from sensorloop.repository import Repository
from sensorloop.settings import Settings
from sensorloop.text import check_no_secret, without_hidden, without_invisible
from sensorloop.triage.rules import Rules
from sensorloop.triage.runner import WORKFLOW

_MOST_PATHS = 150
_LARGEST_FILE_BYTES = 2**20
_LONGEST_PREVIEW = 5000


class Stage:
    def __init__(
        self, base: Snapshot, repository: Repository, activity: Activity, settings: Settings, may_hand_over: bool
    ) -> None:
        self.base, self._settings, self._may_hand_over = base, settings, may_hand_over
        self._protection, self._rules = Protection(repository.files()), StagedRules(repository, activity, settings)
        self.applied: Applied | None = None
        self.patch = ""
        self.facts = ""  # what code knows of the change: what a workflow gains, and what a triage rule would do
        self.is_hand_over = False
        self.remedy: ReadyChange | None = None  # the one that the change began as

    @property
    def has_runner(self) -> bool:
        return self._rules.runner is not None

    @property
    def new_rules(self) -> Rules:
        return self._rules.new_in(self.applied) if self.applied else Rules.none()

    def holds(self, remedy: ReadyChange) -> bool:
        """Whether the change is that remedy, unaltered."""
        return self._staged.commit == self._tree_of(remedy).commit

    def start_from(self, remedy: ReadyChange) -> str:
        staged = self._stage(self._tree_of(remedy))
        self.remedy = remedy
        return staged

    def lookup_tools(self) -> list[Tool]:
        return [self.list_files, self.read_file, self.triage_guide]

    def writing_tools(self) -> list[Tool]:
        tools: list[Tool] = [self.write_file, self.edit_file, self.delete_file, self.discard_changes]
        return [*tools, self.install_triage_runner] if self._may_hand_over else tools

    def check_complete(self) -> None:
        if self.applied:
            self._rules.check_takes_effect(self.applied)

    def list_files(self, pattern: str = ".github/*") -> str:
        """The repository's paths that match a pattern. `*` matches across folders; `*CONTRIBUTING*` finds a file."""
        paths = [path for path in self.base.entries if fnmatch(path.casefold(), pattern.casefold())]
        paths.sort(key=lambda path: (path.count("/"), path))
        more = [f"[and {len(paths) - _MOST_PATHS} more]"] if len(paths) > _MOST_PATHS else []
        return "\n".join(paths[:_MOST_PATHS] + more) or "No path matches."

    def read_file(self, path: str, start_line: Annotated[int, Field(ge=1)] = 1) -> str:
        """A text file as committed, without your staged edits. A long one says at which line to continue."""
        lines = without_hidden(_text(self.base, path), is_file=True).splitlines(keepends=True)
        shown, room = list[str](), MOST_CHARACTERS - 100
        for number, line in enumerate(lines[start_line - 1 :], start_line):
            room -= len(line)
            if room < 0 and shown:
                return "".join(shown) + f"[continues at line {number} of {len(lines)}]"
            shown.append(line)
        return "".join(shown) or "[no lines]"

    def triage_guide(self) -> str:
        """Whether the triage runner is installed, which rules exist, and all that the rules file may say."""
        return self._rules.guide(self.base)

    def install_triage_runner(self) -> str:
        """Stage the workflow that carries out the staged triage rules, with the least permissions that they need."""
        return self._put(WORKFLOW, "100644", self._rules.workflow(self._staged))

    def write_file(self, path: str, content: str, executable: bool = False) -> str:
        """Stage a new file. Use edit_file for one that is committed."""
        if path in self.base.entries:
            raise ToolError(f"{path} exists. Use edit_file, so that the rest of it stays as it is.")
        return self._put(path, "100755" if executable else "100644", without_invisible(content))

    def edit_file(self, path: str, old: str, new: str) -> str:
        """Stage the replacement of `old`, which must occur exactly once in the file, with `new`."""
        text, (old, new) = (
            _text(self._staged, path),
            map(without_invisible, (old, new)),
        )  # a reviewer must see all of it
        if "\r\n" in text:
            old, new = old.replace("\n", "\r\n"), new.replace("\n", "\r\n")
        if (count := text.count(old) if text else int(not old)) != 1:
            raise ToolError(
                f"`old` occurs {count} times in {path}. Give a passage that occurs once, with no hidden comment."
            )
        return self._put(path, self._staged.entries[path].mode, text.replace(old, new))

    def delete_file(self, path: str) -> str:
        """Stage the deletion of a file."""
        _text(self._staged, path)
        return self._put(path, ABSENT, "")

    def discard_changes(self) -> str:
        """Unstage everything."""
        self.applied, self.patch, self.facts, self.is_hand_over = None, "", "", False
        self.remedy = None
        return "Nothing is staged."

    @property
    def _staged(self) -> Snapshot:
        return self.applied.after if self.applied else self.base

    def _put(self, path: str, mode: str, content: str) -> str:
        return self._stage(_with(self._staged, path, mode, content))

    def _tree_of(self, remedy: ReadyChange) -> Snapshot:
        tree, entries = self.base, self.base.entries
        for path, text in remedy.files.items():
            tree = _with(tree, path, entries[path].mode if path in entries else "100644", text)
        return tree

    def _stage(self, tree: Snapshot) -> str:
        if not (patch := diff(self.base, tree)):
            return self.discard_changes()
        check_no_secret(patch, self._settings.secrets)
        applied, violations = examine(self.base, patch.encode(), self._protection)
        if violations and not self._may_hand_over:
            raise ToolError("The publisher would refuse this. " + "; ".join(map(str, violations)))
        if violations:
            check_hand_over(applied, violations, self._settings.workflow_path)
        powers = [f"Adds to {power}" for power in powers_added(applied)]
        self.facts = "\n".join([*powers, *_shortened(self._rules.facts(applied))]).strip()
        self.applied, self.patch, self.is_hand_over = applied, patch, bool(violations)
        route = (
            "a patch for a person to apply, as it touches a workflow or who may approve" if violations else "a draft"
        )
        staged = ", ".join(file.path for file in applied.files)
        return f"Staged: {staged}. If approved, it becomes {route}.\n{self.facts}".strip()


def _with(tree: Snapshot, path: str, mode: str, content: str) -> Snapshot:
    invalid = ToolError(f"{path!r} is not a plain path inside the repository.")
    if without_invisible(path) != path or any(part in ("", ".", "..") for part in path.split("/")):
        raise invalid
    try:
        return with_file(tree, path, mode, content)
    except GitError:
        raise invalid from None


def _shortened(lines: Iterable[str]) -> Iterator[str]:
    room = _LONGEST_PREVIEW
    for line in lines:
        room -= len(line) + 1
        if room < 0:
            yield "[cut: the preview is longer]"
            return
        yield line


def _text(files: Snapshot, path: str) -> str:
    data = files.read(path)
    if data is None:
        raise ToolError(f"{path} is not a regular file in the repository. list_files shows what is.")
    try:
        if len(data) <= _LARGEST_FILE_BYTES and b"\0" not in data:
            return data.decode()
    except UnicodeDecodeError:
        pass
    raise ToolError(f"{path} is not a UTF-8 text file of at most 1 MB.")

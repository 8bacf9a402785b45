"""Reads many repositories' state, from GitHub or from folders. One that fails never spoils the others."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from sensorloop.errors import SensorloopError
from sensorloop.github.artifacts import StateArtifacts
from sensorloop.github.client import GitHub
from sensorloop.github.errors import GitHubError, NotFound
from sensorloop.github.owner import Owned, repositories_of
from sensorloop.report.org.member import Member
from sensorloop.report.org.registry import Registration, entry_of
from sensorloop.repository import Progress
from sensorloop.settings import Settings
from sensorloop.state.files import FILES, LAST_RUN, MANIFEST, StateError
from sensorloop.state.restore import restore
from sensorloop.state.store import Store

_STAGE = "Repositories"


class StateReader:
    """Asks for one repository at a time, as GitHub's secondary limits require."""

    def __init__(self, settings: Settings, progress: Progress) -> None:
        self._settings, self._progress = settings, progress
        self.now: datetime = settings.now  # GitHub's clock, once it has answered

    def from_entries(self, entries: Sequence[Registration]) -> Iterator[Member]:
        for done, entry in enumerate(entries, 1):
            yield self._named(entry)
            self._progress(_STAGE, done / len(entries))

    def from_owner(self, owner: str) -> Iterator[Member]:
        for owned in self._owned(owner):
            member = self._restored(self._client(owned.name), owned.is_private)
            if owned.has_workflow or member.problem or member.last_ran:
                yield member

    def find(self, owner: str) -> tuple[list[str], dict[str, str]]:
        """The repositories that run sensorloop, and why others could not be checked. It downloads no state."""
        found, unchecked = [], {}
        for owned in self._owned(owner):
            artifacts = StateArtifacts(self._client(owned.name))
            try:
                if owned.has_workflow or any(artifacts.trusted()):
                    found.append(owned.name)
            except GitHubError as error:
                unchecked[owned.name] = str(error)
        return found, unchecked

    def from_folders(self, folders: Iterable[Path]) -> Iterator[Member]:
        """Each is a state, or holds states at any depth."""
        found = [(folder, state) for folder in folders for state in _states_in(folder)]
        for done, (folder, state) in enumerate(found, 1):
            # The rest of the path is this machine's, and a page may be public.
            yield self._loaded(state, (state.relative_to(folder) if state != folder else Path(state.name)).as_posix())
            self._progress(_STAGE, done / len(found))

    def _owned(self, owner: str) -> Iterator[Owned]:
        github = self._client(f"{owner}/")
        repositories, self.now = repositories_of(github), github.now
        for done, owned in enumerate(repositories, 1):
            yield owned
            self._progress(_STAGE, done / len(repositories))

    def _named(self, entry: Registration) -> Member:
        """Whether it is private is asked now: it may have become so since its last run."""
        github = self._client(entry.name)
        try:
            is_private = github.get("repos.get")["private"]
        except NotFound:
            return Member(entry.name, problem="The token can see no such repository. Check the name and its access.")
        except GitHubError as error:
            return Member(entry.name, problem=str(error))
        self.now = github.now
        return self._restored(github, is_private, entry.workflow)

    def _restored(self, github: GitHub, is_private: bool, workflow: str = "") -> Member:
        name, url = github.settings.repo, github.settings.repo_url
        try:
            state = restore(github, workflow, with_cache=False)
        except StateError as error:
            return Member(name, url, is_private, error.cause)
        return Member.of(state, name, url, is_private) if state else Member(name, url, is_private)

    def _loaded(self, folder: Path, label: str) -> Member:
        state, problem = None, ""
        if not (folder / MANIFEST).exists():
            is_state = any((folder / name).exists() for name in FILES)
            problem = f"The state has no {MANIFEST}." if is_state else "Its folder holds no state."
        else:
            try:
                state = Store(folder).load(with_cache=False)
            except StateError as error:
                problem = error.cause.replace(f"{folder}{os.sep}", "")
        entry = entry_of(state.manifest.repo if state else str(_salvaged(folder / MANIFEST, "repo")))
        name, url = (entry.name, f"{self._settings.server_url}/{entry.name}") if entry else (label or str(folder), "")
        if state:
            return Member.of(state, name, url, state.last_run.is_private if state.last_run else None)
        is_private = _salvaged(folder / LAST_RUN, "is_private")
        return Member(name, url, is_private if isinstance(is_private, bool) else None, problem)

    def _client(self, repo: str) -> GitHub:
        return GitHub(self._settings.model_copy(update={"repo": repo}))


def _states_in(folder: Path) -> list[Path]:
    """With those that lack files, and an empty folder beside a state, as a failed download leaves."""
    paths = list(folder.rglob("*"))
    states = {path.parent for path in paths if path.name in FILES}
    homes, filled = {state.parent for state in states}, {path.parent for path in paths}
    empty = {path for path in paths if path.parent in homes and path not in filled and path.is_dir()}
    return sorted(states | empty) or [folder]


def _salvaged(file: Path, key: str) -> object:
    """What a damaged state still says of itself, so that it can be named."""
    try:
        return json.loads(file.read_bytes())[key]
    except (OSError, ValueError, LookupError, TypeError):
        return None


def distinct(members: Iterable[Member]) -> list[Member]:
    """By name, each repository once: its latest state, and private if any source says so."""
    copies: dict[str, list[Member]] = {}
    for member in members:
        copies.setdefault(member.name.casefold(), []).append(member)
    return [_latest(copies[name]) for name in sorted(copies)]


def _latest(copies: list[Member]) -> Member:
    latest = max(copies, key=lambda member: member.last_ran.timestamp() if member.last_ran else 0)
    return replace(latest, is_private=True) if any(member.is_private for member in copies) else latest


_WITHHELD = (
    "Its name is withheld, since it may be private: the token cannot see it, or its state is missing or does not say. "
    "`--allow-private` shows the name and the cause."
)


def for_anyone(members: Sequence[Member], leave_out_private: bool) -> list[Member]:
    """Only what is known to be public. The error names no repository, since a log can be public too."""
    private = sum(member.is_private is True for member in members)
    if private and not leave_out_private:
        raise SensorloopError(
            f"{private} of these repositories {'is' if private == 1 else 'are'} private, and the page would show names "
            "and titles. GitHub Pages is usually public, even for a private repository. Check who can "
            "see the page and pass `--allow-private`, or pass `--public-only`."
        )
    public = [member for member in members if member.is_private is False]
    return public + [Member("", problem=_WITHHELD) for member in members if member.is_private is None]

"""The state as a folder of plain files. docs/state.md describes the layout."""

import gzip
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from sensorloop import disk
from sensorloop.activity.cache import Cache
from sensorloop.changes.audits import AuditLog
from sensorloop.git import remote_repo
from sensorloop.repository import Progress
from sensorloop.settings import Settings
from sensorloop.state.files import (
    ACTIVITY,
    AUDITS,
    CACHE_JSON,
    LAST_RUN,
    LAST_RUN_JSON,
    LEDGER,
    MANIFEST,
    SERIES,
    StateError,
    StateFiles,
)
from sensorloop.state.state import Manifest, State
from sensorloop.text import Secrets
from sensorloop.trends.metric import Metric
from sensorloop.trends.series import to_csv

_SECONDS_BETWEEN_CHECKPOINTS = 20
_FIX = "Make room, or pass a `--state` folder that you can write to."


class Store:
    """No file is replaced until all are written, and the manifest is last, so a killed run leaves a usable state."""

    def __init__(self, folder: Path, secrets: Secrets | None = None) -> None:
        self.folder, self._secrets = folder, secrets or Secrets()
        self._files = StateFiles(self._bytes, folder)

    @classmethod
    def of(cls, settings: Settings) -> "Store":
        """The folder that was named, or the repository's default one. The first repository to run here has `state`."""
        first = cls(settings.state, settings.secrets)
        others = settings.state.with_name("states")
        if "state" in settings.model_fields_set or not (settings.repo or others.is_dir()):
            return first
        repo = (settings.repo or remote_repo(settings.workspace) or "").casefold()
        own = cls(others / repo, settings.secrets)
        if repo and own.folder.is_dir():
            return own
        return own if settings.repo and first._owner().casefold() not in ("", repo) else first

    def check_writable(self) -> None:
        disk.check_writable(self.folder, _FIX)

    def load(self, repo: str = "", with_cache: bool = True) -> State:
        state = self._files.state(with_cache)
        # After a first run that was killed, only the cache may say whose state this is.
        owner = state.manifest.repo or state.cache.repo
        if repo and owner and repo.casefold() != owner.casefold():
            raise StateError(f"The state in {self.folder} belongs to {owner}. Pass another `--state` folder.")
        state.cache.repo = state.manifest.repo = repo or owner
        return state

    def load_to_read(self) -> State:
        """Never to be saved: it keeps the items that a run would collect again only for their rounds."""
        cache = self._files.cache_as_stored()
        return replace(self.load(with_cache=False), cache=cache if cache.lacks_only_rounds else cache.in_todays_shape())

    def load_manifest(self) -> Manifest:
        return self._files.manifest()

    def load_audits(self) -> AuditLog:
        return self._files.audits()

    def save(self, state: State, with_cache: bool = True) -> State:
        """Returns what was stored: with the entries that another process has saved meanwhile, and cut to size."""
        saved = self._files.ledger()
        # A person's task is known from their pull request's label, so one that this run dropped stays dropped.
        saved.tasks = [task for task in saved.tasks if not task.by_person]
        state = replace(state, ledger=state.ledger.join(saved), audits=state.audits.join(self.load_audits())).trimmed()
        texts = {
            SERIES: to_csv(state.series),
            LEDGER: state.ledger.model_dump_json(indent=1),
            AUDITS: state.audits.model_dump_json(indent=1),
            LAST_RUN: LAST_RUN_JSON.dump_json(state.last_run).decode(),
            MANIFEST: state.manifest.model_dump_json(indent=1),
        }
        self._write(({ACTIVITY: CACHE_JSON.dump_json(state.cache).decode()} if with_cache else {}) | texts)
        return state

    def save_cache(self, cache: Cache) -> None:
        """A first run saves the other files with it, since only a state with a manifest is uploaded."""
        if (self.folder / MANIFEST).exists():
            self._write({ACTIVITY: CACHE_JSON.dump_json(cache).decode()})
        else:
            self.save(replace(self.load(cache.repo, with_cache=False), cache=cache))

    @contextmanager
    def checkpoints(self, cache: Cache, progress: Progress) -> Iterator[Progress]:
        """Saves the cache now and then during a collection, and when one is cut short."""
        saved_at = time.monotonic()

        def report(stage: str, share: float) -> None:
            nonlocal saved_at
            progress(stage, share)
            if time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
                self.save_cache(cache)
                saved_at = time.monotonic()

        try:
            yield report
        except (KeyboardInterrupt, SystemExit):
            self.save_cache(cache)
            raise

    def save_audits(self, audits: AuditLog) -> None:
        audits = audits.join(self.load_audits())
        audits.trim()
        texts = {AUDITS: audits.model_dump_json(indent=1)}
        if (self.folder / MANIFEST).exists():  # its format must be that of the files
            texts[MANIFEST] = self.load_manifest().model_dump_json(indent=1)
        self._write(texts)

    def _owner(self) -> str:
        return self.load_manifest().repo or self._files.cache().repo

    def _bytes(self, name: str) -> bytes | None:
        try:
            return (self.folder / name).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise StateError(f"{self.folder / name} cannot be read ({error.strerror}). Check who owns it.") from None

    def _write(self, texts: dict[str, str]) -> None:
        files = {self.folder / name: self._secrets.redact(text).encode() for name, text in texts.items()}
        if (cache := self.folder / ACTIVITY) in files:
            files[cache] = gzip.compress(files[cache], compresslevel=3, mtime=0)
        disk.write(files, _FIX)


def declared_metrics(folder: Path) -> dict[str, Metric]:
    """A repository's own metrics, if the folder is a state."""
    is_state = (folder / LEDGER).exists()
    return {name: own.metric for name, own in Store(folder).load_manifest().own.items()} if is_state else {}

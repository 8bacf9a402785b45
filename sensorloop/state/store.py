"""The state as a folder of plain files. docs/state.md describes the layout."""

import gzip
import json
import os
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from sensorloop.activity.cache import Cache
from sensorloop.errors import SensorloopError, mistakes_in
from sensorloop.ledger.audits import AuditLog
from sensorloop.ledger.ledger import Ledger
from sensorloop.repository import Progress
from sensorloop.state.state import FORMAT, LastRun, Manifest, State
from sensorloop.text import Secrets
from sensorloop.trends.metric import Metric
from sensorloop.trends.series import from_csv, to_csv

T = TypeVar("T")

MANIFEST, SERIES, LEDGER, AUDITS = "manifest.json", "series.csv", "ledger.json", "audits.json"
LAST_RUN, ACTIVITY = "standing.json", "activity.json.gz"
FILES = (MANIFEST, SERIES, LEDGER, AUDITS, LAST_RUN, ACTIVITY)

_SECONDS_BETWEEN_CHECKPOINTS = 20
_CACHE = TypeAdapter(Cache)
_LAST_RUN: TypeAdapter[LastRun | None] = TypeAdapter(LastRun | None)


class StateError(SensorloopError):
    pass


class Store:
    """Each file is replaced in one step and the manifest last, so a run that is killed leaves a usable state."""

    def __init__(self, folder: Path, secrets: Secrets | None = None) -> None:
        self.folder, self._secrets = folder, secrets or Secrets()

    def load(self, repo: str = "", with_cache: bool = True) -> State:
        manifest = self.load_manifest()
        cache = self._read(ACTIVITY, _parse_cache, Cache).in_todays_shape() if with_cache else Cache()
        # After a first run that was killed, only the cache says whose state this is.
        owner = manifest.repo or cache.repo
        if repo and owner and repo.casefold() != owner.casefold():
            raise StateError(f"The state in {self.folder} belongs to {owner}. Pass another `--state` folder.")
        cache.repo = manifest.repo = repo or owner
        return State(
            manifest,
            self._read(SERIES, lambda data: from_csv(data.decode("utf-8-sig"), SERIES), dict),
            self._read(LEDGER, Ledger.model_validate_json, Ledger),
            self.load_audits(),
            cache,
            self._read(LAST_RUN, _LAST_RUN.validate_json, lambda: None),
        )

    def load_manifest(self) -> Manifest:
        return self._read(MANIFEST, self._parse_manifest, Manifest)

    def load_audits(self) -> AuditLog:
        return self._read(AUDITS, AuditLog.model_validate_json, AuditLog)

    def save(self, state: State, with_cache: bool = True) -> State:
        """Returns what was stored: with the entries that another process has saved meanwhile, and cut to size."""
        saved = self._read(LEDGER, Ledger.model_validate_json, Ledger)
        # A person's task is known from their pull request's label, so one that this run dropped stays dropped.
        saved.tasks = [task for task in saved.tasks if not task.by_person]
        state = replace(state, ledger=state.ledger.join(saved), audits=state.audits.join(self.load_audits())).trimmed()
        if with_cache:
            self.save_cache(state.cache)
        self._write(SERIES, to_csv(state.series))
        self._write(LEDGER, state.ledger.model_dump_json(indent=1))
        self._write(AUDITS, state.audits.model_dump_json(indent=1))
        self._write(LAST_RUN, _LAST_RUN.dump_json(state.last_run).decode())
        self._write(MANIFEST, state.manifest.model_dump_json(indent=1))
        return state

    def save_cache(self, cache: Cache) -> None:
        self._write(ACTIVITY, _CACHE.dump_json(cache).decode())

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
        self._write(AUDITS, audits.model_dump_json(indent=1))

    def _parse_manifest(self, data: bytes) -> Manifest:
        version = json.loads(data)["format"]
        if version > FORMAT:
            raise StateError(
                f"The state has format {version}, and this version of sensorloop reads up to {FORMAT}. "
                "Go back to the newer version that wrote it."
            )
        return Manifest.model_validate_json(data)

    def _read(self, name: str, parse: Callable[[bytes], T], empty: Callable[[], T]) -> T:
        path = self.folder / name
        # The activity can always be collected again, so it alone may be missing from a saved state.
        if not path.exists() and (name == ACTIVITY or not (self.folder / MANIFEST).exists()):
            return empty()
        try:
            return parse(path.read_bytes())
        except StateError:
            raise
        except ValidationError as error:
            cause = mistakes_in(error)
        except (SensorloopError, OSError, EOFError, ValueError, LookupError, TypeError, zlib.error) as error:
            cause = str(error).rstrip(".")
        raise StateError(
            f"The state's {name} is damaged ({cause}). Nothing was changed. In Actions, delete the damaged state "
            f"artifact and the next run uses the one before it. Elsewhere, mend the file or move {self.folder} away."
        )

    def _write(self, name: str, text: str) -> None:
        data = self._secrets.redact(text).encode()
        partial = self.folder / f".{name}.{os.getpid()}"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(gzip.compress(data, compresslevel=3, mtime=0) if name.endswith(".gz") else data)
            partial.replace(self.folder / name)
        except OSError as error:
            raise StateError(
                f"The state cannot be saved ({error}). Pass a `--state` folder you can write to."
            ) from None


def _parse_cache(data: bytes) -> Cache:
    return _CACHE.validate_json(gzip.decompress(data))


def declared_metrics(folder: Path) -> dict[str, Metric]:
    """A repository's own metrics, if the folder is a state."""
    is_state = (folder / LEDGER).exists()
    return {name: own.metric for name, own in Store(folder).load_manifest().own.items()} if is_state else {}

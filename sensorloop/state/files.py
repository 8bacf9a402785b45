"""The state's files, read strictly: whatever is wrong with one is said before anything is done with it."""

import codecs
import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, is_dataclass
from datetime import date, datetime
from itertools import islice
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, PositiveInt, TypeAdapter, ValidationError

from sensorloop.activity.cache import Cache
from sensorloop.changes.audits import AuditLog
from sensorloop.changes.ledger import Ledger
from sensorloop.errors import SensorloopError, mistakes_in
from sensorloop.state.state import FORMAT, LastRun, Manifest, State
from sensorloop.trends.series import Series, from_csv

T = TypeVar("T")
Reader = Callable[[str], bytes | None]  # a file by its name; None if it is missing

MANIFEST, SERIES, LEDGER, AUDITS = "manifest.json", "series.csv", "ledger.json", "audits.json"
LAST_RUN, ACTIVITY = "standing.json", "activity.json.gz"
FILES = (MANIFEST, SERIES, LEDGER, AUDITS, LAST_RUN, ACTIVITY)

CACHE_JSON = TypeAdapter(Cache)
LAST_RUN_JSON: TypeAdapter[LastRun | None] = TypeAdapter(LastRun | None)
_LARGEST_CACHE_MB = 1000
_YEARS = range(1900, 2201)
_MAY_BE_NEVER = ("collected_at", "includes_until", "forgotten_until")
_UNCHECKED = ("queue", "reviews")  # long, and dated by other people's commits


class StateError(SensorloopError):
    """`cause` is for anyone who reads the state. `advice` is for its owner alone, who may be told to delete it."""

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(f"{cause} {advice}".strip())
        self.cause, self.advice = cause, advice


@dataclass(frozen=True)
class StateFiles:
    read: Reader
    folder: Path | None = None  # None in an artifact

    def state(self, with_cache: bool = True) -> State:
        manifest = self.manifest()  # first, since a newer format explains any other fault
        cache = self.cache() if with_cache else Cache()
        return State(manifest, self.series(), self.ledger(), self.audits(), cache, self.last_run())

    def manifest(self) -> Manifest:
        return self._parsed(MANIFEST, _parse_manifest, Manifest)

    def series(self) -> Series:
        return self._parsed(SERIES, lambda data: from_csv(data.decode(), SERIES), dict)

    def ledger(self) -> Ledger:
        return self._parsed(LEDGER, lambda data: _well_dated(Ledger.model_validate_json(data)), Ledger)

    def audits(self) -> AuditLog:
        return self._parsed(AUDITS, lambda data: _well_dated(AuditLog.model_validate_json(data)), AuditLog)

    def last_run(self) -> LastRun | None:
        return self._parsed(LAST_RUN, lambda data: _well_dated(LAST_RUN_JSON.validate_json(data)), lambda: None)

    def cache(self) -> Cache:
        return self.cache_as_stored().in_todays_shape()

    def cache_as_stored(self) -> Cache:
        return self._parsed(ACTIVITY, _parse_cache, Cache)

    def _parsed(self, name: str, parse: Callable[[bytes], T], empty: Callable[[], T]) -> T:
        # The activity can always be collected again, so it alone may be missing from a saved state.
        if (data := self.read(name)) is None and (name == ACTIVITY or self.read(MANIFEST) is None):
            return empty()
        try:
            if data is None:
                raise ValueError("it is missing")
            return parse(data.removeprefix(codecs.BOM_UTF8))
        except StateError:
            raise
        except ValidationError as error:
            cause = mistakes_in(error)
        except (SensorloopError, OSError, EOFError, ValueError, zlib.error) as error:
            cause = str(error).rstrip(".")
        fix = "Delete the damaged state artifact, and the next run uses the one before it."
        if self.folder and name == ACTIVITY:
            fix = f"Delete it from {self.folder}, and the next run collects it again."
        elif self.folder:
            fix = f"Mend the file, or move {self.folder} away."
        raise StateError(f"The state's {name} is damaged ({cause}).", f"Nothing was changed. {fix}")


class _Numbered(BaseModel):
    format: PositiveInt


def _parse_manifest(data: bytes) -> Manifest:
    if (number := _Numbered.model_validate_json(data).format) > FORMAT:
        raise StateError(
            f"The state has format {number}, and this version of sensorloop reads up to {FORMAT}. "
            "Go back to the newer version that wrote it."
        )
    return _well_dated(Manifest.model_validate_json(data)).migrated()


def _parse_cache(data: bytes) -> Cache:
    with gzip.open(io.BytesIO(data)) as file:
        pieces = list(islice(iter(lambda: file.read(2**20), b""), _LARGEST_CACHE_MB + 1))
    if len(pieces) > _LARGEST_CACHE_MB:
        raise ValueError(f"it unpacks to over {_LARGEST_CACHE_MB} MB")
    text = b"".join(pieces)
    pieces.clear()
    return CACHE_JSON.validate_json(text)


def _well_dated(parsed: T) -> T:
    """A time with no zone cannot be compared, and one at the calendar's edge cannot be counted from."""
    for name, value in _dates("", parsed):
        if isinstance(value, datetime) and value.tzinfo is None:
            raise ValueError(f"{name}: {value.isoformat()} has no time zone; end it with Z")
        if value.year not in _YEARS and not (value.year == 1 and name in _MAY_BE_NEVER):
            raise ValueError(f"{name}: {value.isoformat()} is not in our time")
    return parsed


def _dates(name: str, value: object) -> Iterator[tuple[str, date]]:
    if isinstance(value, date):
        yield name, value
    elif isinstance(value, list | tuple | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _dates(name, part)
    elif isinstance(value, BaseModel) or is_dataclass(value):
        for field in getattr(value, "__dataclass_fields__", None) or vars(value):
            if field not in _UNCHECKED:
                yield from _dates(field, getattr(value, field))

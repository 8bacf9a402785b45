"""Writes files whole or not at all. Each function takes the `fix` that ends its refusal."""

import glob
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

from sensorloop.errors import SensorloopError

_LONGEST_WRITE_SECONDS = 3600  # after that, its id may be another process's


def write(files: Mapping[Path, str | bytes], fix: str) -> None:
    """None is replaced until all are on the disk. They are then replaced in order, each in one step."""
    partials = {path: path.with_name(f".{path.name}.{os.getpid()}") for path in files}
    try:
        for path, content in files.items():
            with refusing(path, fix):
                path.parent.mkdir(parents=True, exist_ok=True)
                _remove_abandoned(path)
                partials[path].write_bytes(content if isinstance(content, bytes) else content.encode())
        for path, partial in partials.items():
            with refusing(path, fix):
                partial.replace(path)
    finally:
        for partial in partials.values():
            with suppress(OSError):
                partial.unlink()


def _remove_abandoned(path: Path) -> None:
    """A process that was killed while it wrote could not remove its partial copy. One that lives still needs it."""
    for partial in path.parent.glob(f".{glob.escape(path.name)}.*"):
        if (pid := partial.name.removeprefix(f".{path.name}.")).isdecimal():
            with suppress(OSError):
                if time.time() - partial.stat().st_mtime > _LONGEST_WRITE_SECONDS or _has_ended(int(pid)):
                    partial.unlink()


def _has_ended(pid: int) -> bool:
    try:
        if os.name == "posix":  # elsewhere the signal is no mere question
            os.kill(pid, 0)
    except (ProcessLookupError, OverflowError):
        return True
    return False


def append(path: Path, text: str, fix: str) -> None:
    """In place, since the file may be the runner's or a link. What did not fit whole is taken back."""
    with refusing(path, fix):
        path.parent.mkdir(parents=True, exist_ok=True)
        size = path.stat().st_size if path.exists() else 0
        try:
            with path.open("ab") as file:
                file.write(text.encode())
        except OSError:
            with suppress(OSError):
                os.truncate(path, size)
            raise


def check_writable(folder: Path, fix: str) -> None:
    """Lets a command refuse before it spends a request or a token. It leaves nothing, not even the folder."""
    with refusing(folder, fix):
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        with TemporaryFile(dir=nearest, buffering=0) as probe:
            probe.write(b"room")


@contextmanager
def refusing(path: Path, fix: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SensorloopError(f"{path} cannot be written ({error.strerror or error}). {fix}") from None

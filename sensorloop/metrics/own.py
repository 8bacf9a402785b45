"""Runs a repository's own metric scripts, within limits and with nothing but the read token."""

import csv
import hashlib
import os
import signal
import subprocess
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, NamedTuple

from pydantic import BaseModel, TypeAdapter

from sensorloop.errors import SensorloopError
from sensorloop.metrics.scripts import built_in
from sensorloop.settings import Settings
from sensorloop.state.state import OwnMetric, State
from sensorloop.trends.metric import Metric
from sensorloop.trends.series import parse_name, parse_value

FOLDER = ".github/sensorloop/metrics"
MOST_SCRIPTS = 20
MOST_SECONDS = 60.0
MOST_BYTES = 64 * 1024
_INHERITED = ("PATH", "LANG", "SSL_CERT_FILE", "SSL_CERT_DIR", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY")


class ScriptOutput(BaseModel):
    script: str
    digest: str = ""
    printed: str = ""
    failure: str = ""


Outputs = TypeAdapter(list[ScriptOutput])


def find_scripts(workspace: Path) -> list[Path]:
    """A script that only lacks its executable bit is included, so that it is reported and not silently skipped."""
    files = (path for path in sorted((workspace / FOLDER).glob("*")) if path.is_file())
    return [path for path in files if os.access(path, os.X_OK) or b"#!" in path.read_bytes()[:5]]


def run_scripts(settings: Settings, seconds: float = MOST_SECONDS) -> list[ScriptOutput]:
    outputs = []
    for count, path in enumerate(find_scripts(settings.workspace), 1):
        output = ScriptOutput(script=path.name, digest=hashlib.sha256(path.read_bytes()).hexdigest()[:16])
        try:
            if count > MOST_SCRIPTS:
                raise ChildProcessError(f"was not run: the limit is {MOST_SCRIPTS} scripts")
            output.printed = settings.secrets.redact(_run(path.absolute(), settings, seconds))
        except ChildProcessError as error:
            output.failure = settings.secrets.redact(str(error))
        outputs.append(output)
    return outputs


def _run(path: Path, settings: Settings, seconds: float) -> str:
    with TemporaryDirectory(ignore_cleanup_errors=True) as home, TemporaryFile() as out, TemporaryFile() as err:
        try:
            process = subprocess.Popen(
                [path],
                cwd=settings.workspace,
                env=_environment(settings, home),
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
        except PermissionError:
            fix = f"git update-index --chmod=+x {FOLDER}/{path.name}"
            raise ChildProcessError(f"is not executable; run `{fix}` and commit") from None
        except OSError:
            fix = "its first line must be a #! that names an installed program, with an LF ending and no BOM"
            raise ChildProcessError(f"could not be started; {fix}") from None
        _supervise(process, out, err, seconds)
        if process.returncode:
            last_words = settings.secrets.redact(_text(err)).strip().splitlines()[-1:]
            raise ChildProcessError(": ".join([f"exited with {process.returncode}", *last_words])[:300])
        return _text(out)


def _supervise(process: "subprocess.Popen[bytes]", out: IO[bytes], err: IO[bytes], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    try:
        while True:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.05)
            if os.fstat(out.fileno()).st_size > MOST_BYTES or os.fstat(err.fileno()).st_size > 16 * MOST_BYTES:
                raise ChildProcessError(f"printed more than {MOST_BYTES // 1024} KB, or 1 MB to stderr")
            if process.returncode is not None:
                return
            if time.monotonic() > deadline:
                raise ChildProcessError(f"ran for more than {seconds:g} seconds")
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)  # and whatever it started
        process.wait()


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(16 * MOST_BYTES).decode("utf-8-sig", errors="replace")


def _environment(settings: Settings, home: str) -> dict[str, str]:
    token = settings.github_token.get_secret_value()
    return {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
        "HOME": home,
        "GITHUB_TOKEN": token,
        "GH_TOKEN": token,
        "GITHUB_REPOSITORY": settings.repo,
        "GITHUB_API_URL": settings.api_url,
        "GITHUB_GRAPHQL_URL": settings.graphql_url,
        "GITHUB_SERVER_URL": settings.server_url,
    }


MOST_METRICS_A_SCRIPT = 10
_DECLARATIONS = ("unit", "worse", "title", "version")
_LONGEST_DECLARATION = 60


class Value(NamedTuple):
    metric: Metric
    value: float
    version: str


def read_output(output: ScriptOutput, taken: Collection[str] = ()) -> list[Value]:
    where = f"{FOLDER}/{output.script}"
    if output.failure:
        raise SensorloopError(f"{where} {output.failure}.")
    values: dict[str, Value] = {}
    for number, line in enumerate(output.printed.splitlines(), 1):
        try:
            cells = [cell.strip() for cell in next(csv.reader([line], skipinitialspace=True), [])]
            if not any(cells) or cells[0].startswith("#") or [c.lower() for c in cells] == ["metric", "value"]:
                continue
            value = _parse(cells)
            if (name := value.metric.name) in built_in():
                raise ValueError(f"{name} is a built-in metric; choose another name")
            if name in values or name in taken or name == "resume":
                raise ValueError(f"the name {name} is taken already; choose another")
            if len(values) == MOST_METRICS_A_SCRIPT:
                raise ValueError(f"a script may print at most {MOST_METRICS_A_SCRIPT} metrics")
        except (ValueError, csv.Error) as error:
            raise SensorloopError(f"{where}, line {number} of its output: {error}.") from None
        values[name] = value
    return list(values.values())


def record_own(state: State, outputs: Iterable[ScriptOutput], day: date) -> tuple[State, list[str]]:
    """Also returns what went wrong."""
    recorded, definitions = {name: dict(values) for name, values in state.series.items()}, dict(state.manifest.own)
    problems, taken = [], set[str]()
    for output in outputs:
        try:
            values = read_output(output, taken)
        except SensorloopError as error:
            problems.append(f"{error} It has no value for {day}.")
            continue
        for metric, value, version in values:
            taken.add(metric.name)
            digest, known = version or output.digest, definitions.get(metric.name)
            series = recorded.setdefault(metric.name, {})
            # Earlier days cannot be measured again, so after an edit they are kept but no longer compared.
            if known and known.digest == digest:
                since = known.since
                series.setdefault(day, value)
            else:
                since = day if known else min(series, default=day)
                series[day] = value
            definitions[metric.name] = OwnMetric(digest=digest, since=since, metric=metric, script=output.script)
    return replace(state, manifest=state.manifest.model_copy(update={"own": definitions}), series=recorded), problems


def _parse(cells: list[str]) -> Value:
    if len(cells) < 2:
        raise ValueError(f"expected metric,value and got {cells[0][:40]!r}")
    name, number, declared = parse_name(cells[0]), parse_value(cells[1]), {}
    for cell in filter(None, cells[2:]):
        key, equals, text = (part.strip() for part in cell.partition("="))
        if not equals or key.lower() not in _DECLARATIONS or len(text) > _LONGEST_DECLARATION:
            raise ValueError(
                f"{cell[:40]!r} is not a short unit=, worse=, title= or version=; write numbers like 1234.5"
            )
        declared[key.lower()] = text
    if (worse := declared.get("worse", "higher").lower()) not in ("higher", "lower"):
        raise ValueError(f"worse must be higher or lower, not {worse!r}")
    title, unit = declared.get("title") or name, declared.get("unit", "")
    metric = Metric(name, title, unit, "lower" if worse == "lower" else "higher")
    return Value(metric, number, declared.get("version", ""))

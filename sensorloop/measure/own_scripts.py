"""Runs a repository's own metric scripts, within limits and with nothing but the read token."""

import hashlib
import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from pydantic import BaseModel, TypeAdapter

from sensorloop.settings import Settings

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

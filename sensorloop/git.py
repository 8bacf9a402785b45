"""A repository's files at one commit, read with no working copy, hook or config of its own."""

import base64
import os
import re
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sensorloop.errors import SensorloopError
from sensorloop.text import GIT_USER

_TIMEOUT_SECONDS = 600
_ISOLATED = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
_CANNOT_WRITE = re.compile(rb": (No space left on device|Read-only file system|Disk quota exceeded)$", re.MULTILINE)
_PASSING = re.compile(
    r"(error:|HTTP) (5\d\d|429)\b|RPC failed|early EOF|Could not resolve|Failed to connect|Connection reset|Empty reply"
)
_REFUSED = re.compile(r"error: 40[13]\b|Authentication failed|could not read Username|not found", re.IGNORECASE)
_PAUSES = (1, 3)  # in seconds, and for the whole run, so that a long outage is waited for once
_REMOTE = re.compile(r"[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$")


class GitError(SensorloopError):
    pass


def _run(arguments: list[str], env: Mapping[str, str], stdin: bytes = b"") -> bytes:
    try:
        done = subprocess.run(
            ["git", *arguments], input=stdin, env=env, capture_output=True, timeout=_TIMEOUT_SECONDS, check=False
        )
    except (FileNotFoundError, subprocess.TimeoutExpired) as error:
        raise GitError(f"git could not be run ({error}). Check that git is installed and the server answers.") from None
    if done.returncode and _CANNOT_WRITE.search(done.stderr):  # not a GitError, which callers may work around
        raise SensorloopError(
            "git cannot write its temporary files. Make room on the disk, or set TMPDIR to a folder you can write to."
        )
    if done.returncode:
        raise GitError(done.stderr.decode(errors="replace").strip())
    return done.stdout


def in_checkout(folder: Path, *arguments: str) -> bytes:
    """Ask a person's own checkout something, under its own configuration."""
    return _run(["-C", str(folder), *arguments], os.environ)


def remote_repo(folder: Path) -> str | None:
    """OWNER/NAME of the checkout's origin, if there is one."""
    try:
        found = _REMOTE.search(in_checkout(folder, "remote", "get-url", "origin").decode().strip())
    except GitError:
        return None
    return found[1] if found else None


@dataclass(frozen=True)
class TreeEntry:
    mode: str
    oid: str

    @property
    def is_file(self) -> bool:
        return self.mode in ("100644", "100755")


class RepositoryBranch(NamedTuple):
    name: str
    is_protected: bool


class Objects:
    """A throw-away bare repository. It borrows a checkout's objects or fetches its own."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._pauses = folder, iter(_PAUSES)
        # Of git's own variables, only those that say which certificates to trust are passed on.
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k.startswith("GIT_SSL_CA")}
        self._env = inherited | _ISOLATED | {"GIT_DIR": str(folder), "GIT_ATTR_NOSYSTEM": "1"}
        self.git("init", "--quiet", "--bare", "--template=")

    @classmethod
    @contextmanager
    def temporary(cls) -> Iterator["Objects"]:
        with TemporaryDirectory(prefix="sensorloop-") as folder:
            yield cls(Path(folder))

    def git(self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        """Any command may fetch a file that it needs, so any is tried again after the server's fault."""
        while True:
            try:
                return _run(["-C", str(self.folder), *arguments], {**self._env, **(env or {})}, stdin)
            except GitError as error:
                if not (_PASSING.search(str(error)) and (pause := next(self._pauses, 0))):
                    raise
            time.sleep(pause)

    def borrow(self, checkout: Path) -> None:
        objects = in_checkout(checkout, "rev-parse", "--path-format=absolute", "--git-path", "objects")
        (self.folder / "objects/info/alternates").write_bytes(objects)

    def stop_borrowing(self) -> None:
        (self.folder / "objects/info/alternates").unlink(missing_ok=True)

    def fetch(self, url: str, token: str, ref: str, on_demand: bool = False) -> "Snapshot":
        """`ref` is a commit id or a full `refs/...` name. The token travels in the environment, never in argv.

        With `on_demand` only the folders are fetched now, and git fetches each file when a command first needs it.
        """
        credential = base64.b64encode(f"{GIT_USER}{token}".encode()).decode()
        config = {
            f"http.{url}.extraHeader": f"Authorization: Basic {credential}",
            "remote.origin.url": url,
            # A borrowed checkout may be shallow, so its commits must not be offered as ones whose parents we have.
            "fetch.negotiationAlgorithm": "noop",
            "core.alternateRefsCommand": "true",
            "maintenance.auto": "false",
        }
        env = {"GIT_CONFIG_COUNT": str(len(config))}
        for n, (key, value) in enumerate(config.items()):
            env |= {f"GIT_CONFIG_KEY_{n}": key, f"GIT_CONFIG_VALUE_{n}": value}
        if on_demand:
            self._env |= env
        try:
            only = ["--filter=blob:none"] if on_demand else []
            self.git("fetch", "--quiet", "--no-tags", "--depth=1", *only, "--", "origin", ref, env=env)
        except GitError as error:
            fix = "The job needs `contents: read`." if _REFUSED.search(str(error)) else "Try again later."
            raise GitError(f"Could not fetch {ref} ({error}). {fix}") from None
        return self.snapshot("FETCH_HEAD")

    def has_whole(self, commit: str) -> bool:
        """With every one of its files. Asking fetches nothing."""
        return not self.git("rev-list", "--quiet", "--objects", "--no-walk", "--missing=print", commit)

    def snapshot(self, revision: str) -> "Snapshot":
        commit = self.git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        return Snapshot(self, commit.decode().strip())


@dataclass(frozen=True)
class Snapshot:
    objects: Objects
    commit: str

    @classmethod
    @contextmanager
    def of_checkout(cls, checkout: Path) -> Iterator["Snapshot"]:
        """HEAD of a checkout, which is left untouched."""
        try:
            head = in_checkout(checkout, "rev-parse", "--verify", "HEAD").decode().strip()
        except GitError:
            raise GitError(f"{checkout} is not a git checkout with a commit. Run this inside one.") from None
        with Objects.temporary() as objects:
            objects.borrow(checkout)
            yield objects.snapshot(head)

    @cached_property
    def _listing(self) -> bytes:
        return self.objects.git("ls-tree", "-rz", "--full-tree", self.commit)

    @cached_property
    def entries(self) -> dict[str, TreeEntry]:
        rows = self._listing.split(b"\0")[:-1]
        listed = (row.decode(errors="replace").partition("\t") for row in rows)
        return {path: TreeEntry(about.split()[0], about.split()[2]) for about, _, path in listed}

    def fetch_folder(self, path: str) -> None:
        """In one request, where reading its files would make one each. Git does that before it counts lines."""
        self.objects.git("diff-tree", "-r", "--root", "--shortstat", self.commit, "--", path)

    def read(self, path: str) -> bytes | None:
        """A regular file's bytes. A link is never followed."""
        entry = self.entries.get(path)
        return self.objects.git("cat-file", "blob", entry.oid) if entry and entry.is_file else None

    def text(self, path: str) -> str | None:
        data = self.read(path)
        try:
            return None if data is None else data.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise SensorloopError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None

    @contextmanager
    def index(self) -> Iterator[dict[str, str]]:
        """The environment of a temporary index that starts as this commit."""
        with TemporaryDirectory(dir=self.objects.folder) as folder:
            env = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
            # `read-tree` would make some versions of git fetch every file.
            self.objects.git("update-index", "-z", "--index-info", stdin=self._listing, env=env)
            yield env

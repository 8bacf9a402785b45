"""Which copy of the Action a new workflow uses."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit
from urllib.request import url2pathname

from sensorloop.errors import SensorloopError
from sensorloop.git import GitError, in_checkout

_REPO, _REF = r"\w[\w.-]*/[\w.-]+?", r"\w[\w./+-]*"


@dataclass(frozen=True)
class Pin:
    source: str  # OWNER/NAME
    version: str  # as it is written after the source: @REF, and any comment that names the release

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (found := re.fullmatch(rf"({_REPO})(@{_REF})", text.strip(), re.ASCII)):
            raise SensorloopError(f"`--action` cannot be {text!r}: write OWNER/NAME@REF, as in acme/sensorloop@v1.")
        return cls(found[1], found[2])

    @property
    def ref(self) -> str:
        return self.version.removeprefix("@").partition(" ")[0]

    def address_of(self, path: str) -> str:
        return f"https://raw.githubusercontent.com/{self.source}/{self.ref}/{path}"

    def uses(self, action: str = "") -> str:
        return f"{self.source}{action and '/'}{action}{self.version}"


UNKNOWN = Pin("OWNER/sensorloop", "@v1")


def installed_pin(server_url: str) -> Pin | None:
    """From the record that installers keep (PEP 610). A wheel, or a package from an index, names no repository."""
    record = json.loads(distribution("sensorloop").read_text("direct_url.json") or "{}")
    url, vcs = record.get("url", ""), record.get("vcs_info", {})
    commit, release = vcs.get("commit_id", ""), vcs.get("requested_revision", "")
    if archive := re.fullmatch(rf"(.+)/archive/(?:refs/(?:tags|heads)/)?({_REF})\.(?:zip|tar\.gz)", url):
        url, commit = archive.groups()
    elif "dir_info" in record:
        url, commit = _pushed_head(Path(url2pathname(urlsplit(url).path)))
    hosts = "|".join(map(re.escape, ("github.com", urlsplit(server_url).hostname or "")))
    if not (commit and (found := re.search(rf"[/@](?:{hosts})(?::\d+)?[:/]({_REPO})(?:\.git)?/?$", url))):
        return None
    return Pin(found[1], f"@{commit}" + (f" # {release}" if re.fullmatch(r"v?\d+(\.\d+)+|v\d+", release) else ""))


def _pushed_head(clone: Path) -> tuple[str, str]:
    """A clone's origin and commit, unless a runner could not download that."""
    with suppress(GitError):
        if in_checkout(clone, "branch", "--remotes", "--contains", "HEAD", "--list", "origin/*"):
            url, commit = in_checkout(clone, "remote", "get-url", "origin"), in_checkout(clone, "rev-parse", "HEAD")
            return url.decode().strip(), commit.decode().strip()
    return "", ""

"""Brings state back from artifacts. A failure is an error, never a fresh start."""

import io
import logging
import zipfile
import zlib
from datetime import timedelta

from sensorloop.github.artifacts import LARGEST_BYTES, Artifact, StateArtifacts
from sensorloop.github.client import GitHub
from sensorloop.github.errors import Forbidden, GitHubError
from sensorloop.state.files import ACTIVITY, FILES, MANIFEST, StateError, StateFiles
from sensorloop.state.state import State
from sensorloop.state.store import Store

log = logging.getLogger(__name__)

_LISTED_LATE = timedelta(hours=6)  # an artifact is dated when its upload starts
_MOST_INCLUDED = 2000
# All that zipfile raises over bytes that are not what they claim.
_BAD_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError)


def restore(github: GitHub, workflow: str = "", with_cache: bool = True) -> State | None:
    """The newest trusted state, joined with any that it does not include, such as an overlapping run's.

    None if the repository has none.
    """
    artifacts, state = StateArtifacts(github, workflow), None
    try:
        for artifact in artifacts.trusted():
            log.info("restoring the state of run %d", artifact.run_id)
            found = _open(github, artifacts, artifact, with_cache)
            found.manifest.includes.append(artifact.id)
            artifacts.skip(artifact.workflow, found.manifest.includes, found.manifest.includes_until)
            state = state.join(found) if state else found
    except Forbidden:
        raise StateError(
            "The state cannot be restored without `actions: read`.", "Add it to the job's permissions."
        ) from None
    except GitHubError as error:
        raise StateError(f"The state could not be restored. {error}", "Nothing was done.") from None
    if state:
        manifest = state.manifest
        manifest.includes = sorted(manifest.includes)[-_MOST_INCLUDED:]
        if artifacts.missed_none:
            manifest.includes_until = max(manifest.includes_until, github.now - _LISTED_LATE)
        manifest.repo = state.cache.repo = github.settings.repo  # it may have been renamed
    return state


def restore_into(store: Store, github: GitHub) -> bool:
    """Join the running workflow's own state with what the folder holds. False if it has none."""
    restored = restore(github, github.settings.workflow_path)
    if restored:
        store.save(restored.join(store.load(github.settings.repo)))
    return restored is not None


def _open(github: GitHub, artifacts: StateArtifacts, artifact: Artifact, with_cache: bool) -> State:
    where = f"{github.settings.repo_url}/actions/runs/{artifact.run_id}"
    try:
        return StateFiles(_unpacked(artifacts.download(artifact), with_cache).get).state(with_cache)
    except _BAD_ARCHIVE as error:
        fix = "Delete it, and the next run uses the one before."
        raise StateError(f"The state artifact of {where} is damaged ({error}).", fix) from None
    except StateError as error:
        raise StateError(f"{error.cause} It is the artifact of {where}.", error.advice) from None
    except GitHubError as error:
        fix = "Run the workflow again; if it keeps failing, delete that artifact."
        raise StateError(f"The state artifact of {where} could not be downloaded. {error}", fix) from None


def _unpacked(data: bytes, with_cache: bool) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {member.filename: member for member in archive.infolist() if member.filename in FILES}
        if MANIFEST not in members or sum(member.file_size for member in members.values()) > LARGEST_BYTES:
            raise zipfile.BadZipFile(f"it has no {MANIFEST}, or is too large")
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members.values()):
            raise zipfile.BadZipFile("it is not packed as GitHub packs artifacts")
        return {name: archive.read(member) for name, member in members.items() if with_cache or name != ACTIVITY}

"""Brings state back from artifacts. A failure is an error, never a fresh start."""

import io
import zipfile
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

from sensorloop.github.artifacts import LARGEST_BYTES, Artifact, StateArtifacts
from sensorloop.github.client import GitHub
from sensorloop.github.errors import Forbidden, GitHubError
from sensorloop.state.state import State
from sensorloop.state.store import FILES, MANIFEST, StateError, Store


def restore(github: GitHub, workflow: str = "", with_cache: bool = True) -> State | None:
    """The newest trusted state, joined with any that it does not include, such as an overlapping run's.

    None if the repository has none.
    """
    artifacts, state = StateArtifacts(github, workflow), None
    try:
        listed = artifacts.listed()
        for artifact in listed:
            if (state is None or artifact.id not in state.manifest.includes) and artifacts.is_trusted(artifact):
                found = _open(github, artifacts, artifact, with_cache)
                found.manifest.includes.append(artifact.id)
                state = state.join(found) if state else found
    except Forbidden:
        raise StateError("The state cannot be restored. Add `actions: read` to the job's permissions.") from None
    except GitHubError as error:
        raise StateError(f"The state could not be restored, so nothing was done. {error}") from None
    if state:
        state.manifest.includes = sorted({artifact.id for artifact in listed} & set(state.manifest.includes))
        state.manifest.repo = state.cache.repo = github.settings.repo  # it may have been renamed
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
        with zipfile.ZipFile(io.BytesIO(artifacts.download(artifact))) as archive, TemporaryDirectory() as folder:
            members = [member for member in archive.infolist() if member.filename in FILES]
            if MANIFEST not in archive.namelist() or sum(member.file_size for member in members) > LARGEST_BYTES:
                raise zipfile.BadZipFile(f"it has no {MANIFEST}, or is too large")
            archive.extractall(folder, members)
            return Store(Path(folder)).load(with_cache=with_cache)
    except (zipfile.BadZipFile, zlib.error) as error:
        fix = "Delete it, and the next run uses the one before."
        raise StateError(f"The state artifact of {where} is damaged ({error}). {fix}") from None
    except StateError as error:
        raise StateError(f"{error} It is the artifact of {where}") from None
    except GitHubError as error:
        fix = "Run the workflow again; if it keeps failing, delete that artifact."
        raise StateError(f"The state artifact of {where} could not be downloaded. {error} {fix}") from None

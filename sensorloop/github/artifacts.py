"""Finds the state artifacts that can be trusted. Anyone's fork can upload one with the same name."""

import base64
import hashlib
from dataclasses import dataclass
from itertools import islice

from sensorloop.github.client import GitHub
from sensorloop.github.errors import GitHubError, NotFound
from sensorloop.workflows import is_named_for_sensorloop, own_steps

STATE_ARTIFACT = "sensorloop-state"
LARGEST_BYTES = 200 * 2**20
_MOST_LISTED = 5000
_TRUSTED_EVENTS = ("schedule", "workflow_dispatch", "issue_comment")


@dataclass(frozen=True)
class Artifact:
    id: int
    run_id: int
    size: int
    digest: str


class StateArtifacts:
    """`workflow` is the file whose runs count. Without it, any workflow that runs sensorloop does."""

    def __init__(self, github: GitHub, workflow: str = "") -> None:
        self._github, self._workflow = github, workflow
        self._is_sensorloops: dict[str, bool] = {}

    def listed(self) -> list[Artifact]:
        """Those from this repository's own default branch, newest first. `is_trusted` makes the dearer checks."""
        everything = self._github.get_all("actions.list_artifacts_for_repo", "artifacts", name=STATE_ARTIFACT)
        rows = list(islice(everything, _MOST_LISTED))
        if len(rows) == _MOST_LISTED:
            raise GitHubError(f"There are {_MOST_LISTED:,} or more artifacts named {STATE_ARTIFACT}. Delete some.")
        branch = self._github.get("repos.get")["default_branch"] if rows else None
        return [
            Artifact(row["id"], run["id"], row["size_in_bytes"], row.get("digest") or "")
            for row in sorted(rows, key=lambda row: (row["created_at"] or "", row["id"]), reverse=True)
            if not row["expired"] and (run := row.get("workflow_run"))
            if run["head_repository_id"] == run["repository_id"] and run["head_branch"] == branch
        ]

    def is_trusted(self, artifact: Artifact) -> bool:
        """Whatever the run's conclusion: a day's numbers are good even if its publisher failed."""
        run = self._github.get("actions.get_workflow_run", run_id=artifact.run_id)
        path = run["path"].partition("@")[0]
        if run["event"] not in _TRUSTED_EVENTS:
            return False
        if self._workflow:
            return bool(path == self._workflow)
        if path not in self._is_sensorloops:
            self._is_sensorloops[path] = is_named_for_sensorloop(path) or self._uses_the_action(path)
        return self._is_sensorloops[path]

    def download(self, artifact: Artifact) -> bytes:
        if artifact.size > LARGEST_BYTES:
            raise GitHubError(f"It is over {LARGEST_BYTES // 2**20} MB.")
        data = self._github.download("actions.download_artifact", artifact_id=artifact.id, archive_format="zip")
        if artifact.digest and artifact.digest != f"sha256:{hashlib.sha256(data).hexdigest()}":
            raise GitHubError("The download does not match its digest.")
        return data

    def _uses_the_action(self, path: str) -> bool:
        try:
            content = self._github.get("repos.get_content", path=path)["content"]
        except NotFound:
            return False
        return any(step.action == "run" for step in own_steps(path, base64.b64decode(content).decode(errors="replace")))

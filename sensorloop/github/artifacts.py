"""Finds the state artifacts that can be trusted. Anyone's fork can upload any number with the same name."""

import hashlib
import logging
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice, pairwise

from sensorloop.github.client import GitHub
from sensorloop.github.errors import GitHubError, NotFound
from sensorloop.github.parsing import moment
from sensorloop.github.trust import BY_MAINTAINERS, COMMENT, Origin, Trust
from sensorloop.text import Json

log = logging.getLogger(__name__)

STATE_ARTIFACT = "sensorloop-state"
LARGEST_BYTES = 200 * 2**20
NEVER = datetime.min.replace(tzinfo=UTC)
_PAGE = 100
_PAGES = 3  # of any one listing
_PAGES_AS_A_LAST_RESORT = 100
_MOST_IN_VAIN = 5  # runs looked at that give no new state
_MOST_COMMENTS_IN_VAIN = 25


@dataclass(frozen=True)
class Artifact:
    id: int
    run_id: int
    size: int
    digest: str
    workflow: str


class StateArtifacts:
    """`workflow` is the file whose runs count. Without it, any workflow that runs sensorloop does."""

    def __init__(self, github: GitHub, workflow: str = "") -> None:
        self._github, self._workflow, self._trust = github, workflow, Trust(github, workflow)
        self._known: set[int] = set()
        self._joined_until: dict[str, datetime] = {}
        self._origins: dict[int, Origin | None] = {}
        self.missed_none = False  # once `trusted` has ended

    def trusted(self) -> Iterator[Artifact]:
        """Newest first, as far as GitHub lists them so, and whatever their runs' conclusions."""
        self.missed_none = (yield from self._by_name(_PAGES, _MOST_IN_VAIN)) or (yield from self._by_run())

    def skip(self, workflow: str, ids: Iterable[int], until: datetime) -> None:
        """Says what a state already includes: these artifacts, and all of its workflow's from before `until`."""
        self._known.update(ids)
        key = self._workflow or workflow
        self._joined_until[key] = max(until, self._joined_until.get(key, NEVER))

    def download(self, artifact: Artifact) -> bytes:
        if artifact.size > LARGEST_BYTES:
            raise GitHubError(f"It is over {LARGEST_BYTES // 2**20} MB.")
        data = self._github.download("actions.download_artifact", artifact_id=artifact.id, archive_format="zip")
        if artifact.digest and artifact.digest != f"sha256:{hashlib.sha256(data).hexdigest()}":
            raise GitHubError("The download does not match its digest.")
        return data

    def _by_name(self, pages: int, most_in_vain: int) -> Generator[Artifact, None, bool]:
        """The cheap way, while few others use the name. False if it gave up."""
        in_vain = 0
        for page in range(1, pages + 1):
            query = {"name": STATE_ARTIFACT, "per_page": _PAGE, "page": page}
            rows = self._github.get("actions.list_artifacts_for_repo", **query)["artifacts"]
            for row in sorted(rows, key=lambda row: row["id"], reverse=True):
                if not self._is_wanted(row):
                    continue
                if (origin := self._origin(row["workflow_run"]["id"])) and self._trust.allows(origin):
                    yield from self._new([row], origin)
                elif (in_vain := in_vain + 1) > most_in_vain:
                    return False
            # GitHub does not promise the order.
            is_newest_first = all(one["id"] > other["id"] for one, other in pairwise(rows))
            if len(rows) < _PAGE or (is_newest_first and self._is_joined(rows[-1]["created_at"])):
                return True
        return False

    def _by_run(self) -> Generator[Artifact, None, bool]:
        """Starts from the runs instead. A stranger can add comments' runs to a listing, but no other trusted kind."""
        log.info("many other artifacts are named %s, so the runs are searched instead", STATE_ARTIFACT)
        workflow = self._workflow.rpartition("/")[2] or "sensorloop.yml"
        own, is_whole = self._runs(workflow)
        # Only the unfiltered listing is sure to be right. These reach past a flood, and find a renamed workflow.
        indexed = [run for event in BY_MAINTAINERS for run in self._runs("", event=event)[0]]
        if not is_whole:
            filters = [{"event": event} for event in BY_MAINTAINERS]
            filters += [{"event": COMMENT, "status": status} for status in ("success", "failure")]
            indexed += [run for only in filters for run in self._runs(workflow, **only)[0]]
        runs = {run["id"]: run for run in (*indexed, *own) if run["conclusion"] != "skipped"}
        missed_none = yield from self._of_runs(runs.values())
        if self._known or indexed or is_whole:
            return bool(indexed) and is_whole and missed_none
        # The index is out of date, since it lacks even the run that is asking. That must not pass for a first run.
        if (yield from self._by_name(_PAGES_AS_A_LAST_RESORT, _PAGE)) or self._known:
            return False
        raise GitHubError(f"Too many artifacts are named {STATE_ARTIFACT}, and GitHub lists no runs. Try again later.")

    def _of_runs(self, runs: Iterable[Json]) -> Generator[Artifact, None, bool]:
        """One request a run, so comments' runs come last, and no one commenter can use up the tries."""
        in_vain, missed_none = Counter[str | None](), True
        for run in sorted(runs, key=lambda run: (run["event"] != COMMENT, run["id"]), reverse=True):
            origin = Origin.of(run)
            if self._is_joined(run["updated_at"], origin.workflow) or not self._trust.allows(origin):
                continue
            commenter = (run.get("actor") or {}).get("login", "") if origin.event == COMMENT else None
            if in_vain[commenter] >= _MOST_IN_VAIN or in_vain.total() >= _MOST_COMMENTS_IN_VAIN:
                missed_none = False
                continue
            new = list(self._new(self._artifacts_of(origin.run), origin))
            yield from new
            if not new and (self._known or commenter is not None):
                in_vain[commenter] += 1
        return missed_none

    def _runs(self, workflow: str, **only: str) -> tuple[list[Json], bool]:
        """Those of one workflow or of all, and whether they are all that can hold something new."""
        operation = "actions.list_workflow_runs" if workflow else "actions.list_workflow_runs_for_repo"
        parameters = only | ({"workflow_id": workflow} if workflow else {})
        runs, rows = list[Json](), self._github.get_all(operation, "workflow_runs", **parameters)
        try:
            for _ in range(_PAGES):
                runs += (page := list(islice(rows, _PAGE)))
                if len(page) < _PAGE or self._is_joined(page[-1]["created_at"]):
                    return runs, True
        except NotFound:
            return runs, True
        return runs, False

    def _artifacts_of(self, run: int) -> list[Json]:
        try:
            rows = self._github.get("actions.list_workflow_run_artifacts", run_id=run, name=STATE_ARTIFACT)["artifacts"]
        except NotFound:
            return []
        return [row for row in rows if not row["expired"]]

    def _origin(self, run: int) -> Origin | None:
        if run not in self._origins:
            try:
                self._origins[run] = Origin.of(self._github.get("actions.get_workflow_run", run_id=run))
            except NotFound:  # deleted since it was listed
                self._origins[run] = None
        return self._origins[run]

    def _new(self, rows: list[Json], origin: Origin) -> Iterator[Artifact]:
        for row in rows:
            if row["id"] not in self._known and not self._is_joined(row["created_at"], origin.workflow):
                self._known.add(row["id"])
                yield Artifact(row["id"], origin.run, row["size_in_bytes"], row.get("digest") or "", origin.workflow)

    def _is_wanted(self, row: Json) -> bool:
        """All that can be told with no further request."""
        run = row.get("workflow_run")
        is_ours = run and run.get("head_repository_id") == run["repository_id"]
        return bool(is_ours) and not (row["expired"] or row["id"] in self._known or self._is_joined(row["created_at"]))

    def _is_joined(self, at: str | None, workflow: str = "") -> bool:
        return at is not None and moment(at) < self._joined_until.get(self._workflow or workflow, NEVER)

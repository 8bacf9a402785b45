"""A second copy of what a run added to the state, for "Re-run all jobs", which deletes the run's artifacts.

It is a line in the job's log, which outlives the re-run and which only that run can write. The Actions cache would not
do: a comment's run cannot write it, other workflows can, and restoring an entry can overwrite any file on the runner.
"""

import base64
import logging
import re
import zlib
from dataclasses import replace
from datetime import datetime
from typing import Self, TypeVar

from pydantic import BaseModel

from sensorloop.changes.audits import AuditLog
from sensorloop.changes.ledger import Ledger
from sensorloop.changes.sources import Sources, change_of, without_erased
from sensorloop.changes.tasks import Status
from sensorloop.github.client import GitHub
from sensorloop.github.errors import GitHubError, NotFound
from sensorloop.state.quotations import entries_in
from sensorloop.state.state import State
from sensorloop.text import Secrets

log = logging.getLogger(__name__)
T = TypeVar("T", bound=BaseModel)

_LARGEST_BYTES = 8_000_000
_MOST_JOBS = 30
_WHY = "its run was re-run, and the copy in the log holds none of a model's words"


class Additions(BaseModel):
    ledger: Ledger
    audits: AuditLog

    @classmethod
    def between(cls, before: State, after: State) -> Self:
        def added(old: T, new: T) -> T:
            lists = {name: [one for one in value if one not in getattr(old, name)] for name, value in _lists(new)}
            return type(new).model_validate(lists)

        ledger, audits = added(before.ledger, after.ledger), added(before.audits, after.audits)
        # The re-run follows earlier tasks again, and a copy with no words must not replace one that has them.
        ledger.tasks = [task for task in ledger.tasks if all(task.id != old.id for old in before.ledger.tasks)]
        return cls(ledger=ledger, audits=audits).harmless().wordless(after.manifest.collected_at)

    def harmless(self) -> Self:
        """Any step of the run can print, so a copy qualifies no critic and brings nothing to publish or apply."""
        tasks = [task for task in self.ledger.having(Status.FINDING, Status.REJECTED) if not task.proposal]
        canaries = [result for result in self.audits.canaries if result.disqualifies]
        ledger = Ledger(tasks=tasks, decisions=self.ledger.decisions)
        return type(self)(ledger=ledger, audits=self.audits.model_copy(update={"canaries": canaries}))

    def wordless(self, now: datetime) -> Self:
        """A model may quote what is later deleted, and nothing can be erased from a log."""
        entries = [*entries_in(self.audits, self.ledger), *map(change_of, self.ledger.tasks)]
        everything = [Sources(at=now, entries=entries).erased(now, _WHY)]
        audits = self.audits.join(AuditLog(sources=everything))
        audits.sources = []
        audits.canaries = [result.model_copy(update={"error": ""}) for result in audits.canaries]
        return type(self)(ledger=without_erased(self.ledger, everything), audits=audits)

    def as_line(self, run_id: str, secrets: Secrets) -> str | None:
        """None if the run added nothing."""
        if not any(entries for part in (self.ledger, self.audits) for _, entries in _lists(part)):
            return None
        return _mark(run_id) + base64.b64encode(zlib.compress(secrets.redact(self.model_dump_json()).encode())).decode()

    def added_to(self, state: State) -> State:
        """Saving the result erases from it whatever the state has erased."""
        return replace(state, ledger=state.ledger.join(self.ledger), audits=state.audits.join(self.audits))


def earlier_attempts(github: GitHub) -> tuple[list[Additions], list[str]]:
    """What this run's earlier attempts added, and a warning for what could not be read."""
    run_id, found, problems = github.settings.run_id, list[Additions](), list[str]()
    # The runner dates each line. Text that sensorloop prints cannot start one with `::`.
    line = re.compile(rb"^(?:\xef\xbb\xbf)?\S+Z " + re.escape(_mark(run_id).encode()) + rb"(\S*)", re.MULTILINE)
    try:
        jobs = github.get_all("actions.list_jobs_for_workflow_run", "jobs", run_id=run_id, filter="all")
        ended = sorted(job["id"] for job in jobs if job["conclusion"] not in (None, "skipped"))
        logs = [text for job in ended[-_MOST_JOBS:] if (text := _log_of(github, job)) is not None]
    except GitHubError as error:
        return [], [f"{_LOST} {error} Re-run it again to get them back."]
    if not logs:
        problems.append(f"{_LOST} Their logs are gone.")
    for packed in (packed for text in logs for packed in line.findall(text)):
        try:
            data = zlib.decompressobj().decompress(base64.b64decode(packed, validate=True), _LARGEST_BYTES)
            found.append(Additions.model_validate_json(data).harmless())
        except (ValueError, zlib.error):
            problems.append(f"{_LOST} The copy in the log is damaged.")
    log.info("%d copies in %d logs of earlier attempts", len(found), len(logs))
    return found, problems[:1]


_LOST = "Verdicts and findings of this run's earlier attempts may be missing from the state."


def _log_of(github: GitHub, job: int) -> bytes | None:
    try:
        return github.download("actions.download_job_logs_for_workflow_run", job_id=job)
    except NotFound:  # deleted, or the job was only carried over to a later attempt
        return None


def _mark(run_id: str) -> str:
    return f"::sensorloop-copy {run_id}::"


def _lists(model: BaseModel) -> list[tuple[str, list[BaseModel]]]:
    return [(name, value) for name, value in model if isinstance(value, list)]

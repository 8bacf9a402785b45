"""With no model, the best remedy is handed over as a patch. No critic has judged it, so it is never published."""

import logging
from datetime import datetime, timedelta

from sensorloop.changes.guard import Protection, examine
from sensorloop.changes.handover import check_hand_over, powers_added
from sensorloop.changes.ledger import Ledger, entry_id
from sensorloop.changes.patches import diff, presence, with_file
from sensorloop.changes.tasks import Status, Task
from sensorloop.errors import SensorloopError
from sensorloop.git import Snapshot
from sensorloop.problems.advice import Advice
from sensorloop.problems.candidates import Candidate, in_the_way
from sensorloop.problems.remedy import Remedy
from sensorloop.repository import Repository
from sensorloop.settings import Settings
from sensorloop.triage.runner import UNKNOWN_SOURCE

log = logging.getLogger(__name__)

# Someone may be getting it merged, and it is recognised by its content.
_KEPT_AS_IT_IS = timedelta(days=14)


def with_suggestion(
    stored: Ledger, advice: Advice, repository: Repository, settings: Settings, now: datetime
) -> Ledger:
    """One is on offer at a time. It gives way only to a problem of a higher tier, or to the agent."""
    ledger, by_problem = stored.model_copy(deep=True), {each.problem: each for each in advice.candidates}
    is_off = settings.has_model or in_the_way(ledger, now.date(), settings.enable_prs)
    remedies = [] if is_off else [(remedy, by_problem[remedy.problem]) for remedy in advice.remedies]
    best = [pair for pair in remedies if pair[1].tier is remedies[0][1].tier]
    kept = None
    for task in (task for task in ledger.having(Status.HANDED_OVER) if task.is_offer):
        same = next((pair for pair in best if pair[0].name == task.remedy), None)
        if kept is None and same and (kept := _renewed(task, *same, repository.files(), settings, now)):
            ledger.add(kept)
        else:
            task.reason = "It stopped applying, or a more pressing one took its place."
            task.move(Status.WITHDRAWN, now)
    if kept is None:
        tasks = (_task(*pair, repository.files(), settings, now) for pair in remedies)
        if new := next(filter(None, tasks), None):
            ledger.add(new)
    return ledger


def _renewed(
    task: Task, remedy: Remedy, candidate: Candidate, head: Snapshot, settings: Settings, now: datetime
) -> Task | None:
    if now - task.changed_at < _KEPT_AS_IT_IS and presence(head, task.patch) == "absent":
        return task
    fresh = _task(remedy, candidate, head, settings, now)
    return fresh and fresh.model_copy(update={"id": task.id, "created_at": task.created_at, "since": task.since})


def _task(remedy: Remedy, candidate: Candidate, head: Snapshot, settings: Settings, now: datetime) -> Task | None:
    tree = head
    try:
        for path, text in remedy.files.items():
            tree = with_file(tree, path, head.entries[path].mode if path in head.entries else "100644", text)
        patch = diff(head, tree)
        applied, violations = examine(head, patch.encode(), Protection(head))
        check_hand_over(applied, violations, settings.workflow_path)
    except SensorloopError as error:
        log.info("%s cannot be handed over: %s", remedy.name, error)
        return None
    facts = [f"Adds to {power}" for power in powers_added(applied)]
    if UNKNOWN_SOURCE in patch:
        facts.append("No workflow here uses sensorloop, so there was no pin to copy. Fill in OWNER once it is applied.")
    return Task(
        id=entry_id(now, remedy.name, patch),
        metric=remedy.problem if remedy.blocker == "system" else candidate.metric,
        status=Status.HANDED_OVER,
        created_at=now,
        since=now.date(),
        changed_at=now,
        blocker=remedy.blocker,
        title=remedy.title,
        finding=remedy.change,
        patch=patch,
        facts="\n".join(facts),
        remedy=remedy.name,
        reach=remedy.reach,
        is_suggestion=True,
    )

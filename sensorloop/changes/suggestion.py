"""With no model, the best remedy is handed over as a patch. No critic has judged it, so it is never published."""

import logging
from collections.abc import Sequence
from datetime import datetime, timedelta

from sensorloop.changes.guard import Protection, examine
from sensorloop.changes.handover import check_hand_over, powers_added
from sensorloop.changes.ledger import Ledger, entry_id, in_the_way
from sensorloop.changes.patches import diff, presence, with_file
from sensorloop.changes.ready import ReadyChange
from sensorloop.changes.tasks import Status, Task
from sensorloop.errors import SensorloopError
from sensorloop.git import GitError, Snapshot
from sensorloop.repository import Repository
from sensorloop.settings import Settings
from sensorloop.triage.runner import UNKNOWN_SOURCE

log = logging.getLogger(__name__)

# Someone may be getting it merged, and it is recognised by its content.
_KEPT_AS_IT_IS = timedelta(days=14)


def with_suggestion(
    ledger: Ledger, ready: Sequence[ReadyChange], repository: Repository, settings: Settings, now: datetime
) -> Ledger:
    """One is on offer at a time. It gives way only to a problem of a higher tier, or to the agent."""
    try:
        return _offered(ledger.model_copy(deep=True), ready, repository, settings, now)
    except GitError:  # the files cannot be read today, so the offer stays as it is
        return ledger


def _offered(
    ledger: Ledger, ready: Sequence[ReadyChange], repository: Repository, settings: Settings, now: datetime
) -> Ledger:
    is_off = settings.has_model or in_the_way(ledger, now.date(), settings.enable_prs)
    remedies = [] if is_off else ready
    best = [remedy for remedy in remedies if remedy.rank == remedies[0].rank]
    kept = None
    for task in (task for task in ledger.having(Status.HANDED_OVER) if task.is_offer):
        same = next((remedy for remedy in best if remedy.name == task.remedy), None)
        if kept is None and same and (kept := _renewed(task, same, repository.files(), settings, now)):
            ledger.add(kept)
        else:
            task.reason = "It stopped applying, or a more pressing one took its place."
            task.move(Status.WITHDRAWN, now)
    if kept is None:
        tasks = (_task(remedy, repository.files(), settings, now) for remedy in remedies)
        if new := next(filter(None, tasks), None):
            ledger.add(new)
    return ledger


def _renewed(task: Task, remedy: ReadyChange, head: Snapshot, settings: Settings, now: datetime) -> Task | None:
    if now - task.changed_at < _KEPT_AS_IT_IS and presence(head, task.patch) == "absent":
        return task
    fresh = _task(remedy, head, settings, now)
    return fresh and fresh.model_copy(update={"id": task.id, "created_at": task.created_at, "since": task.since})


def _task(remedy: ReadyChange, head: Snapshot, settings: Settings, now: datetime) -> Task | None:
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
        metric=remedy.metric,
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
        why=remedy.why,
        reach=remedy.reach,
        is_suggestion=True,
    )

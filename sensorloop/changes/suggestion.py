"""With no model, the best remedy is handed over as a patch. No critic has judged it, so it is never published."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta

from sensorloop.changes.guard import Protection, examine
from sensorloop.changes.handover import check_hand_over, powers_added
from sensorloop.changes.ledger import LONGEST_PAUSE, Ledger, entry_id, in_the_way, turned_down
from sensorloop.changes.patches import diff, presence, with_file
from sensorloop.changes.ready import ReadyChange
from sensorloop.changes.sighting import marks_of, sighting_of
from sensorloop.changes.tasks import Status, Task
from sensorloop.errors import SensorloopError
from sensorloop.git import Snapshot
from sensorloop.repository import Repository
from sensorloop.settings import Settings
from sensorloop.trends.assessment import Assessment
from sensorloop.triage.runner import UNKNOWN_SOURCE

log = logging.getLogger(__name__)

# Someone may be getting it merged, so for this long it stays on offer, and as it is.
_KEPT = timedelta(days=14)
_RENEWED = timedelta(days=7)  # after that it is replayed this often
_GRACE = timedelta(days=3)  # one failed request can leave a remedy out for a day
_NO_FIT = "Its patch no longer fits the file."
_WAITING = (Status.UNPUBLISHED, Status.PROPOSED, Status.HANDED_OVER)
_NOT_NEEDED = "It would no longer help enough."


def with_suggestion(
    ledger: Ledger,
    ready: Sequence[ReadyChange],
    repository: Repository,
    settings: Settings,
    now: datetime,
    assessments: Mapping[str, Assessment],
) -> Ledger:
    """One is on offer at a time. `ready` has the best first. With a model, the agent takes up new ones."""
    new, today = ledger.model_copy(deep=True), now.date()
    unread = {name for name, found in assessments.items() if not found.is_current}
    wanted = [remedy for remedy in ready if not turned_down(new, today, remedy=remedy.name)]
    try:
        for task in (task for task in _offers(new) if task.metric not in unread):
            if reason := _keep_up(new, task, wanted, repository.files(), settings, now):
                task.move(Status.WITHDRAWN, now, reason=reason)
        if not (_offers(new) or settings.has_model or in_the_way(new, today, settings.enable_prs)):
            fresh = (remedy for remedy in wanted if not _is_resting(new, remedy, now))
            tasks = (_task(remedy, repository.files(), settings, now) for remedy in fresh)
            if best := next((task for task in tasks if task and not turned_down(new, today, task.patch)), None):
                new.add(best)
    except SensorloopError as error:
        log.info("the files cannot be read today, so the offer stays as it is: %s", error)
        return ledger
    return new


def kept_offer(ledger: Ledger, repository: Repository, today: date) -> Task | None:
    """The standing offer, if it stays today whether or not its remedy is ready."""
    kept = (task for task in _offers(ledger) if today < (task.kept_until or today))
    with suppress(SensorloopError):
        return next((task for task in kept if presence(repository.files(), task.patch) == "absent"), None)
    return None


def _offers(ledger: Ledger) -> list[Task]:
    return [task for task in ledger.having(Status.HANDED_OVER) if task.is_offer]


def _keep_up(
    ledger: Ledger, task: Task, wanted: Sequence[ReadyChange], head: Snapshot, settings: Settings, now: datetime
) -> str:
    """Renews a standing offer when that is due, or says why it ends."""
    agents = [other for other in ledger.having(*_WAITING) if not other.is_suggestion]
    if ledger.taken_as(task) or any(other.is_same_change(task.remedy, task.edits) for other in agents):
        return "The same change was proposed again."
    fits = presence(head, task.patch) == "absent"
    if not fits and sighting_of(task, head).presence == "applied":
        return ""  # it was taken, which the next run records
    today, same = now.date(), next((remedy for remedy in wanted if task.is_same_change(remedy.name, ())), None)
    if fits and task.kept_until and today < task.kept_until + (timedelta() if same else _GRACE):
        return ""
    if same is None and task.kept_until is None:
        return "This version of sensorloop would not offer it."
    if same is None:
        return _NOT_NEEDED if fits else _NO_FIT
    if fits and any(now.date() - other.since < LONGEST_PAUSE for other in agents):
        return "A change of the agent's took its place."
    if fits and not settings.has_model:
        better = (remedy for remedy in wanted if remedy.rank < same.rank and not _is_resting(ledger, remedy, now))
        if any(_task(remedy, head, settings, now) for remedy in better):
            return "A more pressing one took its place."
    if not (fresh := _task(same, head, settings, now)):
        return _NO_FIT
    until = max(task.since + _KEPT, today + _RENEWED)
    kept = {"id": task.id, "created_at": task.created_at, "since": task.since, "kept_until": until}
    # A person may still apply the patch as it was.
    ledger.add(fresh.model_copy(update=kept | {"marks": sorted({*task.marks, *fresh.marks})}))
    return ""


def _is_resting(ledger: Ledger, remedy: ReadyChange, now: datetime) -> bool:
    """One that hovers at the bar would otherwise come and go, and be news each time."""
    lately = (task for task in ledger.having(Status.WITHDRAWN) if now.date() - task.since < LONGEST_PAUSE)
    return any(task.reason == _NOT_NEEDED and task.is_same_change(remedy.name, ()) for task in lately)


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
    task = Task(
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
        kept_until=now.date() + _KEPT,
    )
    task.marks = marks_of(task, head)
    return task

"""Brings the ledger up to date: what people did with each change, and what its metric did next."""

import logging
import re
from collections.abc import Callable, Collection, Mapping
from datetime import date
from typing import NamedTuple

from sensorloop.changes.ledger import Ledger
from sensorloop.changes.moves import Sighting, escalate, follow_files, follow_pull_requests, misspelt_labels, read_again
from sensorloop.changes.patches import paths_in, presence
from sensorloop.changes.tasks import Status, Task
from sensorloop.errors import SensorloopError
from sensorloop.repository import Collected, Repository
from sensorloop.settings import Settings
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.reread import Reread
from sensorloop.triage.rules_file import rules_path

log = logging.getLogger(__name__)


class FollowedUp(NamedTuple):
    ledger: Ledger
    gaps: list[str]  # what could not be checked, or needs mending


def follow_changes(
    stored: Ledger,
    collected: Collected,
    assessments: Mapping[str, Assessment],
    reread: Callable[[str, date], Reread | None],
    metrics: Collection[str],
    repository: Repository,
    settings: Settings,
) -> FollowedUp:
    if collected.is_blind:
        return FollowedUp(stored, [])
    ledger, activity, gaps = stored.model_copy(deep=True), collected.activity, []
    follow_pull_requests(ledger, activity, assessments, settings.bot_login)
    try:
        patches = (task for task in ledger.having(Status.HANDED_OVER, Status.WATCHING) if task.patch)
        follow_files(ledger, {task.id: _look_for(task, repository) for task in patches}, activity.now)
    except SensorloopError as error:
        gaps.append(f"Applied and reverted patches could not be looked for. {error}")
    read_again(ledger, reread, activity.now)
    muted = {*map(str.lower, settings.mute_metrics), *(name for name, found in assessments.items() if found.is_muted)}
    escalate(ledger, activity.items, activity.now, settings.try_again, muted)
    gaps += misspelt_labels(activity, metrics)
    for task in (task for task in ledger.tasks if task not in stored.tasks):
        log.info("task %s on %s is now %s", task.id, task.metric, task.status)
    return FollowedUp(ledger, gaps)


def _look_for(task: Task, repository: Repository) -> Sighting:
    head = repository.files()
    found, paths = presence(head, task.patch), paths_in(head, task.patch)
    if found != "applied" and task.remedy and (path := rules_path(paths)):
        # People change a pool or a pin before they commit it, so a remedy's rule is also known by its name.
        is_named = re.search(rf"\bname:\W*{re.escape(task.remedy)}(?![\w-])", head.text(path) or "")
        found = "applied" if is_named else found
    if found != "applied" or task.status is not Status.HANDED_OVER:
        return Sighting(found)
    commits = repository.commits(paths[0], task.created_at)
    return Sighting(found, commits[0].at if commits else None)

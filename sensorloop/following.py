"""Brings the ledger up to date: what people did with each change, and what its metric did next."""

import logging
from collections.abc import Mapping
from typing import NamedTuple

from sensorloop.errors import SensorloopError
from sensorloop.ledger.ledger import Ledger
from sensorloop.ledger.moves import Sighting, escalate, follow_files, follow_pull_requests, read_again
from sensorloop.ledger.tasks import Status, Task
from sensorloop.proposal.patches import paths_in, presence
from sensorloop.repository import Collected, Repository
from sensorloop.settings import Settings
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.series import Series

log = logging.getLogger(__name__)


class FollowedUp(NamedTuple):
    ledger: Ledger
    gaps: list[str]  # what could not be checked


def follow_changes(
    stored: Ledger,
    collected: Collected,
    assessments: Mapping[str, Assessment],
    series: Series,
    repository: Repository,
    settings: Settings,
) -> FollowedUp:
    if collected.queue is None:
        return FollowedUp(stored, [])  # without the pull requests, a merge or a label could be missed
    ledger, activity, gaps = stored.model_copy(deep=True), collected.activity, []
    follow_pull_requests(ledger, activity, assessments, settings.bot_login)
    try:
        patches = (task for task in ledger.having(Status.HANDED_OVER, Status.WATCHING) if task.patch)
        follow_files(ledger, {task.id: _look_for(task, repository) for task in patches}, activity.now)
    except SensorloopError as error:
        gaps.append(f"Applied and reverted patches could not be looked for. {error}")
    read_again(ledger, assessments, series, activity.now)
    escalate(ledger, activity.items, activity.now, settings.try_again)
    for task in (task for task in ledger.tasks if task not in stored.tasks):
        log.info("task %s on %s is now %s", task.id, task.metric, task.status)
    return FollowedUp(ledger, gaps)


def _look_for(task: Task, repository: Repository) -> Sighting:
    found = presence(repository.files(), task.patch)
    if found != "applied" or task.status is not Status.HANDED_OVER:
        return Sighting(found)
    commits = repository.commits(paths_in(repository.files(), task.patch)[0], task.created_at)
    return Sighting(found, commits[0].at if commits else None)

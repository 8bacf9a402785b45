"""Moves each task on, by what people did to its pull request."""

from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from difflib import get_close_matches
from typing import cast

from sensorloop.activity.history import Activity
from sensorloop.activity.items import Item
from sensorloop.changes.ledger import Ledger, entry_id
from sensorloop.changes.proposal import STALE_AFTER
from sensorloop.changes.ready import Side
from sensorloop.changes.tasks import METRIC_LABEL, NEXT, RESUME_LABEL, Branch, Status, Task
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.metric import WINDOW


def follow_pull_requests(ledger: Ledger, activity: Activity, metrics: Mapping[str, Assessment], bot_login: str) -> None:
    now, pulls = activity.now, [item for item in activity.items.values() if item.is_pr]
    for pull in sorted(pulls, key=lambda pull: pull.number):
        _take_up(ledger, pull, metrics, bot_login, now)
    reverted = {pull.reverts: pull.merged_at for pull in pulls if pull.reverts and pull.merged_at}
    for task in ledger.tasks:
        if task.pull is None:
            continue
        if found := activity.items.get(task.pull):
            _read_status(task, found, now)
        elif task.status in (Status.PROPOSED, Status.STALE):
            task.move(Status.DECLINED, now)  # its pull request was deleted
        if task.merged_on and not task.turned_down_on and (undone := reverted.get(task.pull)):
            task.undo(undone.date(), now)


def misspelt_labels(activity: Activity, metrics: Collection[str]) -> Iterator[str]:
    """On the pull requests that are open, or that merged lately enough for someone to be expecting a result."""
    labels = [*(METRIC_LABEL + metric for metric in metrics), RESUME_LABEL]
    for pull in (item for item in activity.items.values() if item.is_pr):
        for label in (label for label in pull.labels if label.casefold().startswith(METRIC_LABEL)):
            is_recent = pull.is_open or (pull.merged_at and activity.now - pull.merged_at <= 2 * WINDOW)
            if is_recent and label.casefold() not in labels:
                nearest = get_close_matches(label.casefold(), labels, n=1, cutoff=0)[0]
                yield f"The label “{label}” on pull request {pull.number} names no metric. Did you mean `{nearest}`?"


def _take_up(ledger: Ledger, pull: Item, metrics: Mapping[str, Assessment], bot_login: str, now: datetime) -> None:
    """Tie a pull request to its task, making one if the ledger never had it or has lost it."""
    branch = Branch.parse(pull.bot_branch)
    known = next((task for task in ledger.tasks if branch and task.branch == pull.bot_branch), None)
    if known:
        # Whoever opened it: when Actions may not, a person can open it from the pushed branch.
        if known.pull is None or (known.status is Status.DECLINED and pull.number > known.pull):
            known.pull, known.changed_at = pull.number, now
        return
    if pull.closed_at and pull.closed_at.date() <= ledger.forgotten_until:
        return
    if branch and pull.is_bot_pull(bot_login):
        ledger.add(_found(branch.task, branch.metric, pull, now, cast(Side, branch.blocker)))
    elif pull.merged_at and (_has_metric_label(pull) or any(task.pull == pull.number for task in ledger.tasks)):
        for metric in metrics:
            is_labelled = pull.has_label(METRIC_LABEL + metric)
            task = next((task for task in ledger.of(metric) if task.by_person and task.pull == pull.number), None)
            if is_labelled and not task:
                ledger.add(_found(entry_id(pull.number, metric), metric, pull, now, None))
            elif task and not is_labelled and task.status is Status.WATCHING:
                ledger.tasks.remove(task)


def _has_metric_label(pull: Item) -> bool:
    return any(label.casefold().startswith(METRIC_LABEL) for label in pull.labels)


def _found(name: str, metric: str, pull: Item, now: datetime, blocker: Side | None) -> Task:
    return Task(
        id=name,
        metric=metric,
        status=Status.UNPUBLISHED,
        created_at=pull.created_at,
        since=pull.created_at.date(),
        changed_at=now,
        by_person=blocker is None,
        blocker=blocker,
        branch=pull.bot_branch,
        pull=pull.number,
    )


def _read_status(task: Task, pull: Item, now: datetime) -> None:
    if pull.merged_at:
        status, since = Status.WATCHING, pull.merged_at
    elif pull.closed_at:
        status, since = Status.DECLINED, pull.closed_at
    elif now - pull.updated_at >= STALE_AFTER:
        status, since = Status.STALE, pull.updated_at + STALE_AFTER
    else:
        status, since = Status.PROPOSED, pull.open_spans[-1][0]
    if status in NEXT[task.status] and not task.merged_on:
        task.merged_on = since.date() if pull.merged_at else None
        task.move(status, now, since.date())

"""Moves each task on, by what people did to its pull request and by what its metric did next."""

from collections.abc import Callable, Collection, Iterator, Mapping
from datetime import date, datetime, timedelta
from difflib import get_close_matches
from typing import NamedTuple, cast

from sensorloop.activity.history import Activity
from sensorloop.activity.items import Item
from sensorloop.changes.ledger import STRIKES_TO_ESCALATE, Ledger, entry_id
from sensorloop.changes.patches import Presence
from sensorloop.changes.proposal import STALE_AFTER
from sensorloop.changes.ready import Side
from sensorloop.changes.tasks import METRIC_LABEL, NEXT, RESUME_LABEL, Branch, Status, Task
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.metric import WINDOW
from sensorloop.trends.reread import Reread, due_on

HAND_OVER_LAPSES = timedelta(days=90)


class Sighting(NamedTuple):
    """Whether a task's patch is on the default branch."""

    presence: Presence
    applied_at: datetime | None = None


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
        undone = reverted.get(task.pull)
        if task.status is Status.WATCHING and task.merged_on and undone and undone.date() < due_on(task.merged_on):
            task.move(Status.REVERTED, now, undone.date())


def misspelt_labels(activity: Activity, metrics: Collection[str]) -> Iterator[str]:
    """On the pull requests that are open, or that merged lately enough for someone to be expecting a result."""
    labels = [*(METRIC_LABEL + metric for metric in metrics), RESUME_LABEL]
    for pull in (item for item in activity.items.values() if item.is_pr):
        for label in (label for label in pull.labels if label.casefold().startswith(METRIC_LABEL)):
            is_recent = pull.is_open or (pull.merged_at and activity.now - pull.merged_at <= 2 * WINDOW)
            if is_recent and label.casefold() not in labels:
                nearest = get_close_matches(label.casefold(), labels, n=1, cutoff=0)[0]
                yield f"The label “{label}” on pull request {pull.number} names no metric. Did you mean `{nearest}`?"


def follow_files(ledger: Ledger, sightings: Mapping[str, Sighting], now: datetime) -> None:
    """Notice a handed-over patch that was applied, and a watched one that was taken out again."""
    for task in (task for task in ledger.tasks if task.id in sightings):
        found, applied_at = sightings[task.id]
        if task.status is Status.HANDED_OVER and found == "applied":
            task.merged_on = (applied_at or now).date()
            task.move(Status.WATCHING, now, task.merged_on)
        elif task.status is Status.HANDED_OVER and not task.is_offer and now - task.created_at > HAND_OVER_LAPSES:
            task.reason = "The patch was never applied."
            task.move(Status.FINDING, now, task.since)
        # A person may have reworked the branch before merging it, so only what was once there can be missed.
        elif task.seen_on_default and found == "absent":
            task.move(Status.REVERTED, now)
        if found == "applied" and not task.seen_on_default:
            task.seen_on_default, task.changed_at = True, now


def read_again(ledger: Ledger, reread: Callable[[str, date], Reread | None], now: datetime) -> None:
    """`reread` takes a metric and a merge day, and gives None while the days around it cannot be compared."""
    merged = [(task, task.merged_on) for task in ledger.tasks if task.merged_on and task.status is not Status.REVERTED]
    for task, day in merged:
        if task.status is not Status.WATCHING:
            continue
        task.overlaps = [t.id for t, on in merged if t is not task and t.metric == task.metric and _near(on, day)]
        if now.date() < due_on(day):
            continue
        result = reread(task.metric, day)
        if result is None and task.postponed_since is None:
            task.postponed_since, task.changed_at = now.date(), now
        if result is None and task.postponed_since and now.date() - task.postponed_since < WINDOW:
            continue
        task.reread = result or Reread("inconclusive", None, None)
        task.is_excused = result is None or (task.is_excused and not result.has_data)
        task.move(Status[task.reread.outcome.upper()], now, now.date() if task.postponed_since else due_on(day))


def escalate(ledger: Ledger, items: Mapping[int, Item], now: datetime, try_again: bool, muted: Collection[str]) -> None:
    for metric in sorted({task.metric for task in ledger.tasks}):
        for task in ledger.attempts(metric):
            pull = items.get(task.pull or 0)
            # A handed-over patch has no pull request to label.
            has_no_pull = task.status is Status.ESCALATED and pull is None
            if not task.is_resumed and ((pull and pull.has_label(RESUME_LABEL)) or (has_no_pull and try_again)):
                task.is_resumed, task.changed_at = True, now
        strikes = ledger.strikes(metric)
        last = strikes[-1] if len(strikes) >= STRIKES_TO_ESCALATE and metric not in muted else None
        for task in ledger.of(metric):
            if task.status is Status.ESCALATED and task is not last and task.reread:
                task.move(Status[task.reread.outcome.upper()], now, task.since)
        if last:
            last.move(Status.ESCALATED, now, last.since)


def _near(one: date, other: date) -> bool:
    return abs(one - other) <= WINDOW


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
        is_excused=pull.merged_at is not None and now.date() > due_on(pull.merged_at.date()),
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
    if status in NEXT[task.status]:
        task.merged_on = since.date() if pull.merged_at else None
        task.move(status, now, since.date())

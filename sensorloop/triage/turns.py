"""Whose turn it is on an open item. Stricter than the summary's table: in doubt, it is never the author's."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sensorloop.activity.days import YEAR
from sensorloop.activity.history import Activity
from sensorloop.activity.items import Event, Item
from sensorloop.activity.queue import Reason, says_author, who_blocks
from sensorloop.triage.records import Record

ISSUE_REASONS = (Reason.FIRST_REVIEW, Reason.SECOND_LOOK, Reason.LABEL)


class Turn(NamedTuple):
    reason: Reason
    since: datetime  # `after-days` counts from here; for some reasons, anyone's comment moves it
    began: datetime  # when the turn was handed over, which no comment moves


def events_on(item: Item, record: Record) -> list[Event]:
    return [*item.events, *(record.status.replies if record.status else ())]


def author_acted(item: Item, record: Record) -> datetime:
    """The author's last comment, reply, push, edit or change of state."""
    own = [event.at for event in events_on(item, record) if event.actor == item.author]
    quiet = (record.edited_at, record.status.last_push if record.status else None)
    return max([item.created_at, *own, *filter(None, quiet)])


def turn_of(item: Item, record: Record, activity: Activity, author_labels: Collection[str]) -> Turn:
    labelled, acted = _labelled_for_author(item, record, author_labels), author_acted(item, record)
    if record.status is None:
        return _on_issue(item, activity, labelled if labelled and labelled > acted else None, acted)
    (waiting,) = who_blocks(activity, [record.status], author_labels)
    reason, since, began = waiting.reason, waiting.since, waiting.since
    if reason is Reason.DRAFT:
        began = max([item.created_at, *(event.at for event in item.events if event.kind == "draft")])
    elif reason is Reason.CONFLICTS:
        began = record.status.last_push
    elif reason is Reason.LABEL:
        began = labelled or acted
    # Maintainers forget to take the label off, so an author who has acted since may well be waiting for them.
    if reason in (Reason.LABEL, Reason.CHANGES_REQUESTED) and acted >= began:
        return Turn(Reason.UNCLEAR, max(since, acted), acted)
    return Turn(reason, max(since, began, acted) if reason.blocker == "author" else since, began)


def _on_issue(item: Item, activity: Activity, labelled: datetime | None, acted: datetime) -> Turn:
    """Whoever spoke last says little, so only a label can make it the author's turn."""
    people = activity.people
    touched = max([acted, labelled or acted, *(event.at for event in item.events if event.actor in people)])
    remarks = [event for event in item.events if event.is_remark and event.actor in people]
    if activity.now - touched >= YEAR:
        return Turn(Reason.DORMANT, touched, touched)
    if labelled:
        return Turn(Reason.LABEL, touched, labelled)
    if item.author in people and item.author not in activity.maintainers:
        if all(remark.actor == item.author for remark in remarks):
            return Turn(Reason.FIRST_REVIEW, item.created_at, item.created_at)
        if remarks[-1].actor == item.author:
            return Turn(Reason.SECOND_LOOK, remarks[-1].at, remarks[-1].at)
    return Turn(Reason.UNCLEAR, touched, touched)


def _labelled_for_author(item: Item, record: Record, author_labels: Collection[str]) -> datetime | None:
    """An issue form's labels are put on in the author's name, and ask nothing of them."""
    marks = (mark for label in item.labels if says_author(label, author_labels) for mark in record.marks_of(label))
    return max((mark.at for mark in marks if mark.kind == "labeled" and mark.actor != item.author), default=None)

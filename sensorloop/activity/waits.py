"""How long an item waited for its first answer."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from sensorloop.activity.items import FOREVER, Item
from sensorloop.activity.people import People

LONGEST = timedelta(days=14)


class Wait(NamedTuple):
    start: datetime
    end: datetime = FOREVER
    answered_by: str | None = None


def waits_of(item: Item, people: People) -> list[Wait]:
    """There is more than one only if the item went back to draft before an answer."""
    if item.author not in people:
        return []
    waits: list[Wait] = []
    start = None if item.opened_as_draft else item.created_at
    for event in item.events:
        if start is None and event.kind in ("closed", "merged"):
            return waits  # reopening starts no new wait, even by way of "ready"
        if start is None:
            start = event.at if event.kind == "ready" else None
        elif event.kind == "draft":
            waits.append(Wait(start, event.at))
            start = None
        elif event.kind in ("comment", "review", "merged", "closed"):
            if event.actor != item.author and event.actor in people:
                return [*waits, Wait(start, event.at, event.actor)]
            if not event.is_remark:
                return [*waits, Wait(start, event.at)]
    return waits if start is None else [*waits, Wait(start)]


def counted(waits: Iterable[Wait]) -> tuple[datetime, timedelta] | None:
    """When an item's wait counts, and as how long. Leaving out the unanswered would make neglect look like speed."""
    for wait in waits:
        if wait.end - wait.start > LONGEST:
            return wait.start + LONGEST, LONGEST
        if wait.answered_by:
            return wait.end, max(wait.end - wait.start, timedelta())
    return None

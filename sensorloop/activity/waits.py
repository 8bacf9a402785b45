"""How long an item waited for its first response."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Literal, NamedTuple

from sensorloop.activity.items import FOREVER, Event, Item
from sensorloop.activity.people import People

LATE = timedelta(days=3)
LONGEST = timedelta(days=14)
_SPAM_IS_CLOSED_WITHIN = timedelta(days=1)
_UNDONE_WITHIN = timedelta(hours=1)

# "shut" is a bot's close of an item that nobody answered. "withdrawn" is any other end with no answer.
WaitEnd = Literal["running", "answered", "shut", "withdrawn"]


class Wait(NamedTuple):
    start: datetime
    end: datetime = FOREVER
    ending: WaitEnd = "running"

    @property
    def is_late(self) -> bool:
        """Meaningful once three days have passed since its start."""
        return self.ending == "shut" or self.end - self.start > LATE


def waits_of(item: Item, people: People, merge: Event | None) -> list[Wait]:
    """There is more than one only if the item went back to draft before an answer."""
    waits: list[Wait] = []
    start = None if item.opened_as_draft else item.created_at
    for event in lasting_events(item, people):
        if start is None and event.kind in ("closed", "merged"):
            return waits  # reopening starts no new wait, even by way of "ready"
        if start is None:
            start = event.at if event.kind == "ready" else None
        elif event.kind == "draft":
            waits.append(Wait(start, event.at, "withdrawn"))
            start = None
        elif event.is_response:
            if event.actor != item.author and event.actor in people:
                return [*waits, Wait(start, event.at, "answered")]
            if not event.is_remark:
                is_shut = is_bots_close(event, people, merge) and event.at - start >= _SPAM_IS_CLOSED_WITHIN
                return [*waits, Wait(start, event.at, "shut" if is_shut else "withdrawn")]
    return waits if start is None else [*waits, Wait(start)]


def is_bots_close(event: Event, people: People, merge: Event | None) -> bool:
    """One that got nothing done: no merge, and no commit or pull request behind it."""
    is_merge = merge is not None and abs(merge.at - event.at) <= _UNDONE_WITHIN
    return event.kind == "closed" and event.actor not in people and not (event.closer or is_merge)


def counted(waits: Iterable[Wait]) -> tuple[datetime, timedelta] | None:
    """When an item's wait counts, and as how long. Leaving out the unanswered would make neglect look like speed."""
    for wait in waits:
        if wait.end - wait.start > LONGEST:
            return wait.start + LONGEST, LONGEST
        if wait.ending == "shut":
            return wait.end, LONGEST
        if wait.ending == "answered":
            return wait.end, max(wait.end - wait.start, timedelta())
    return None


def judged(waits: Iterable[Wait]) -> Wait | None:
    """The one that says whether the item was late. One that was withdrawn in time says nothing."""
    return next((wait for wait in waits if wait.ending != "withdrawn" or wait.is_late), None)


def lasting_events(item: Item, people: People) -> Iterator[Event]:
    """Without a close that was undone at once, as is done to restart CI."""
    changes = [event for event in item.events if event.kind in ("closed", "reopened")]
    undone = [
        close
        for close, after in pairwise(changes)
        if (close.kind, after.kind) == ("closed", "reopened") and after.at - close.at <= _UNDONE_WITHIN
        if close.actor == item.author or close.actor not in people
    ]
    return (event for event in item.events if event not in undone) if undone else iter(item.events)

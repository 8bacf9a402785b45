"""How long a pull request waited for each later look, once its author had acted on a review."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from operator import attrgetter
from typing import Literal, NamedTuple

from sensorloop.activity.items import FOREVER, Event, Item
from sensorloop.activity.people import People
from sensorloop.activity.waits import Wait, lasting_events

STALLED = timedelta(hours=168)
Ending = Literal["running", "answered", "withdrawn"]


class Round(NamedTuple):
    start: datetime
    end: datetime = FOREVER
    ending: Ending = "running"
    reviewer: str = ""  # who spoke last before it began

    @property
    def is_stalled(self) -> bool:
        """Meaningful once a week has passed since its start."""
        return self.end - self.start > STALLED


def rounds_of(item: Item, people: People, waits: Sequence[Wait]) -> list[Round]:
    """Without those that were withdrawn before they could stall, which say nothing."""
    if not waits or waits[-1].ending != "answered":
        return []
    rounds: list[Round] = []
    start, reviewer, answered = None, "", waits[-1].end
    is_draft, is_closed = item.opened_as_draft, False
    # Reopenings lead the sort, since a comment that comes with one is dated the same second.
    events = sorted(lasting_events(item, people), key=lambda event: event.kind != "reopened")
    events += [*item.replies, *(Event("push", at, item.author) for at in item.pushes)]
    for event in sorted(events, key=attrgetter("at")):
        kind, at, actor = event[:3]
        ending: Ending | None = None
        if kind in ("closed", "merged"):
            ending = "answered" if actor != item.author and actor in people else "withdrawn"
        elif kind == "draft":
            ending, is_draft = "withdrawn", True
        elif kind == "reopened":
            is_closed = False
        elif kind == "ready" or actor == item.author:
            is_draft &= kind != "ready"
            if reviewer and not (start or is_draft or is_closed):
                start = at
        elif at >= answered and actor in people and not people.is_passer_by(event, item):
            ending = "answered"
        if start and ending:
            rounds.append(Round(start, at, ending, reviewer))
            start = None
        if kind in ("closed", "merged"):
            is_closed, reviewer = True, ""
        elif ending == "answered":
            reviewer = actor
    rounds += [Round(start, reviewer=reviewer)] if start else []
    return [found for found in rounds if found.ending != "withdrawn" or found.is_stalled]

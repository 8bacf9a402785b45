"""How long a pull request waited for each later look, once its author had acted on a review."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from sensorloop.activity.items import FOREVER, Event, Item
from sensorloop.activity.people import People
from sensorloop.activity.waits import Wait, lasting_events

STALLED = timedelta(hours=168)


class Round(NamedTuple):
    start: datetime
    end: datetime = FOREVER
    ending: Literal["running", "answered", "withdrawn"] = "running"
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
    pushes = (Event("push", at, item.author) for at in item.pushes)
    for event in sorted((*lasting_events(item, people), *item.replies, *pushes), key=lambda event: event.at):
        kind, is_authors = event.kind, event.actor == item.author
        is_others, closes = not is_authors and event.actor in people, kind in ("closed", "merged")
        is_review = is_others and event.is_remark and not people.is_passer_by(event, item)
        if start and (is_review or closes or kind == "draft"):
            is_answer = is_others and kind != "draft"
            rounds.append(Round(start, event.at, "answered" if is_answer else "withdrawn", reviewer))
            start = None
        if closes:
            is_closed, reviewer = True, ""
        elif kind == "reopened":
            is_closed = False
        elif kind in ("draft", "ready"):
            is_draft = kind == "draft"
        elif is_review and event.at >= answered:
            reviewer = event.actor
        is_handed_back = kind == "ready" or (is_authors and (event.is_remark or kind == "push"))
        if is_handed_back and reviewer and not (start or is_draft or is_closed):
            start = event.at
    rounds += [Round(start, reviewer=reviewer)] if start else []
    return [found for found in rounds if found.ending != "withdrawn" or found.is_stalled]

"""The week's share of the backlog. It is stored, so that clearing one item does not bring in another."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from sensorloop.activity.queue import QueueEntry

_SIZE, _STAYS = 5, timedelta(days=7)


def newness(entry: QueueEntry) -> tuple[datetime, int]:
    return entry.since, entry.number


@dataclass(frozen=True)
class Batch:
    drawn_on: date | None = None
    items: tuple[tuple[datetime, int], ...] = ()  # the newness of each, in the order of drawing

    def on(self, today: date, backlog: Sequence[QueueEntry]) -> "Batch":
        """After a week it moves to the next older ones, and from the oldest round to the newest."""
        if not backlog or (self.drawn_on and today - self.drawn_on < _STAYS):
            return self
        ranked = sorted(map(newness, backlog), reverse=True)
        passed = sum(item >= self.items[-1] for item in ranked) if self.items else 0
        return Batch(today, tuple((ranked[passed:] + ranked[:passed])[:_SIZE]))

    def holds(self, entry: QueueEntry) -> bool:
        return any(number == entry.number for _, number in self.items)

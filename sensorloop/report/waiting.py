"""What waits on a maintainer: a list of current items that can be finished, and the backlog."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property

from sensorloop.activity.days import WEEK
from sensorloop.activity.queue import QueueEntry
from sensorloop.problems.backlog import Batch, newness
from sensorloop.state.state import LastRun
from sensorloop.trends.metric import LONG_DAYS

MOST_ITEMS = 12
_CURRENT = timedelta(days=30)


@dataclass(frozen=True)
class Overdue:
    """A view of the queue on one day. Every list is newest first."""

    queue: Sequence[QueueEntry]
    now: datetime
    target_days: int
    working_days: bool = False
    earlier: Batch = field(default_factory=Batch)  # the one that was last stored

    @classmethod
    def of(cls, run: LastRun) -> "Overdue":
        return cls(run.queue or (), run.ran_at, run.target_days, run.working_days, run.batch)

    @cached_property
    def entries(self) -> list[QueueEntry]:
        return sorted((entry for entry in self.queue if self._is_overdue(entry, self.now)), key=newness, reverse=True)

    @cached_property
    def current(self) -> list[QueueEntry]:
        return [entry for entry in self.entries if self._is_current(entry)]

    @cached_property
    def this_week(self) -> list[QueueEntry]:
        """Bots' items get the places that people's leave, so that a day of updates cannot hide a person's wait."""
        chosen = sorted(self.current, key=lambda entry: entry.by_bot)[:MOST_ITEMS]
        return sorted(chosen, key=newness, reverse=True)

    @cached_property
    def backlog(self) -> list[QueueEntry]:
        return [entry for entry in self.entries if not self._is_current(entry)]

    @cached_property
    def drawn(self) -> Batch:
        return self.earlier.on(self.now.date(), self.backlog)

    @property
    def batch(self) -> list[QueueEntry]:
        return list(filter(self.drawn.holds, self.backlog))

    def _is_overdue(self, entry: QueueEntry, at: datetime) -> bool:
        return entry.is_overdue(at, self.target_days, self.working_days)

    def _is_current(self, entry: QueueEntry) -> bool:
        """However long the target is, an item has a week on the list before it joins the backlog."""
        return self.now - entry.since <= _CURRENT or not self._is_overdue(entry, self.now - WEEK)


def with_earlier(run: LastRun, earlier: LastRun | None) -> LastRun:
    """With the earlier run's batch, or the next if that has had its week, and its daily counts with today's."""
    overdue, today = Overdue.of(run), run.ran_at.date()
    batch, counts = (earlier.batch, earlier.overdue_counts) if earlier else (Batch(), {})
    counts = {day: each for day, each in counts.items() if 0 <= (today - day).days < LONG_DAYS}
    sources = [coverage for source, coverage in run.coverage.items() if source in ("pulls", "issues")]
    if run.queue is not None and all(c.is_unused or (c.first and not c.lacks_open_items) for c in sources):
        counts[today] = len(overdue.current), len(overdue.backlog)
    return run.model_copy(update={"batch": batch.on(today, overdue.backlog), "overdue_counts": counts})

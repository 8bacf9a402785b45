"""What waits on a maintainer: the counts, and the few items that are most worth their next minutes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from statistics import median

from sensorloop.activity.days import days_ending
from sensorloop.activity.history import Activity, Items
from sensorloop.activity.queue import ONE_CLICK, Blocker, QueueEntry

MOST_ITEMS = 10
_WEEK, _MONTH = timedelta(days=7), timedelta(days=30)
_MOST_NEW, _MOST_CLICKS = 6, 3
_FEWEST_WAITS, _TIMES_LONGER, _HOURS_THAT_MATTER = 10, 2, 24


@dataclass(frozen=True)
class Overdue:
    """A view of the queue on one day."""

    queue: Sequence[QueueEntry]
    now: datetime
    target_days: int

    @cached_property
    def entries(self) -> list[QueueEntry]:
        return [entry for entry in self.queue if entry.is_overdue(self.now, self.target_days)]

    def of(self, kind: str) -> int:
        return sum(entry.kind == kind for entry in self.entries)

    @cached_property
    def this_week(self) -> list[QueueEntry]:
        return [entry for entry in self.entries if not entry.is_overdue(self.now - _WEEK, self.target_days)]

    @cached_property
    def others(self) -> Counter[Blocker]:
        return Counter(entry.blocker for entry in self.queue if not entry.is_overdue(self.now, self.target_days))

    @cached_property
    def shortlist(self) -> list[QueueEntry]:
        """The new, then what one click would clear, then the backlog. The last two move on each day."""
        overdue, new = self.entries, set(self.this_week)
        firsts = {entry for entry in overdue if entry.is_first_contribution and self.now - entry.since < _MONTH}
        fresh = sorted(
            (entry for entry in new | firsts if not entry.by_bot),
            key=lambda entry: (entry not in firsts, self.now - entry.since, entry.number),
        )
        clicks = self._from_today([entry for entry in overdue if entry.reason in ONE_CLICK], _MOST_CLICKS)
        people, bots = ([entry for entry in overdue if entry.by_bot == is_bot] for is_bot in (False, True))
        # Half of the places for the new go to newcomers at most, so that the same few cannot hold the list for a month.
        led = [*[e for e in fresh if e in firsts][: _MOST_NEW // 2], *(e for e in fresh if e in new), *fresh]
        ranked = [*list(dict.fromkeys(led))[:_MOST_NEW], *clicks[:_MOST_CLICKS], *self._from_today(people, MOST_ITEMS)]
        return list(dict.fromkeys([*ranked, *bots[::-1]]))[:MOST_ITEMS]

    def _from_today(self, entries: list[QueueEntry], step: int) -> list[QueueEntry]:
        start = self.now.toordinal() * step % len(entries) if len(entries) > step else 0
        return entries[start:] + entries[:start]


@dataclass(frozen=True)
class NewcomersWait:
    """Median hours to a first response over the past year."""

    things: str
    newcomers: float
    others: float
    count: int  # of the newcomers' items


def newcomers_waits(activity: Activity) -> list[NewcomersWait]:
    """Only where it is clearly longer than everyone else's."""
    found = (_compared(*pair, activity) for pair in (("pull requests", activity.pulls), ("issues", activity.issues)))
    return [wait for wait in found if wait and wait.newcomers >= max(_HOURS_THAT_MATTER, _TIMES_LONGER * wait.others)]


def _compared(things: str, items: Items, activity: Activity) -> NewcomersWait | None:
    new, others = list[float](), list[float]()
    for item, hours in items.wait_hours.during(days_ending(activity.yesterday, 365)):
        (new if activity.author_type(item) == "newcomer" else others).append(hours)
    if min(len(new), len(others)) < _FEWEST_WAITS:
        return None
    return NewcomersWait(things, median(new), median(others), len(new))

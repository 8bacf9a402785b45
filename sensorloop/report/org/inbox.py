"""The inbox's three views of the open items, each cut to a size that a phone opens at once."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from sensorloop.activity.queue import ONE_CLICK, Blocker, QueueEntry, Reason
from sensorloop.report.org.member import Member
from sensorloop.report.org.organisation import Organisation, in_turns
from sensorloop.report.waiting import MOST_ITEMS

K = TypeVar("K")

MOST_BY_STEP, MOST_BY_REPOSITORY, MOST_BY_PERSON = 600, 2000, 1000
_LEAST_ROOM, _MOST_CLICKS, _MOST_OF_BACKLOG = 3, 5, 5
_BLOCKERS = {blocker: place for place, blocker in enumerate(Blocker)}


class Place(IntEnum):
    """In the order in which a list shows them."""

    THIS_WEEK = auto()
    CURRENT = auto()  # overdue, and beyond its summary's list
    BATCH = auto()
    NOT_OVERDUE = auto()
    BACKLOG = auto()


class InboxItem(NamedTuple):
    member: Member
    entry: QueueEntry
    days: int  # that it had waited at its repository's last run
    place: Place

    @property
    def is_current(self) -> bool:
        return self.place <= Place.CURRENT

    @property
    def is_backlog(self) -> bool:
        return self.place in (Place.BATCH, Place.BACKLOG)


@dataclass(frozen=True)
class InboxGroup(Generic[K]):
    key: K
    items: list[InboxItem]
    room: int

    @property
    def shown(self) -> list[InboxItem]:
        return self.items[: self.room]


class Start(NamedTuple):
    """Three short lists, with no item on two of them."""

    one_click: list[InboxItem]
    this_week: list[InboxItem]
    batch: list[InboxItem]


@dataclass(frozen=True)
class Inbox:
    org: Organisation

    @cached_property
    def items(self) -> list[InboxItem]:
        """By who blocks, then by place, and the newest first, so that a cut never hides the new."""
        found = (item for member in self.org.running for item in _items_of(member))
        return sorted(found, key=lambda i: (_BLOCKERS[i.entry.blocker], i.place, -i.entry.since.timestamp()))

    @cached_property
    def start(self) -> Start:
        one_click = self._in_turns(item for item in self.items if item.entry.reason in ONE_CLICK)[:_MOST_CLICKS]
        rest = [item for item in self.items if item.place in (Place.THIS_WEEK, Place.BATCH) and item not in one_click]
        this_week = self._in_turns(item for item in rest if item.is_current)[:MOST_ITEMS]
        return Start(one_click, this_week, self._in_turns(item for item in rest if item.is_backlog)[:_MOST_OF_BACKLOG])

    @property
    def untaken(self) -> InboxGroup[str]:
        return InboxGroup("", [item for item in self.items if item.entry.is_untaken], MOST_BY_STEP)

    @cached_property
    def by_step(self) -> list[InboxGroup[tuple[Blocker, str]]]:
        """A maintainer's items by their next step, the quickest first, and the rest by who blocks them."""
        groups, order = defaultdict(list), {reason: place for place, reason in enumerate(Reason)}
        for item in self.items:
            groups[item.entry.blocker, item.entry.next_step].append(item)
        return _sharing(dict(sorted(groups.items(), key=lambda group: order[group[1][0].entry.reason])), MOST_BY_STEP)

    @cached_property
    def by_repository(self) -> list[InboxGroup[Member]]:
        return _sharing(self._by_member(self.items), MOST_BY_REPOSITORY)

    @cached_property
    def by_person(self) -> list[InboxGroup[str]]:
        """In the order of the alphabet, since it is no ranking. Last, with no name, what is left to nobody."""
        groups: dict[str, list[InboxItem]] = defaultdict(list)
        for item in self.items:
            entry = item.entry
            names = set() if entry.blocker is Blocker.PARKED else set(entry.reviewers)
            # All of the backlog would fall to the most active person, whose list could then never be finished.
            if entry.blocker is Blocker.MAINTAINER and item.place is not Place.BACKLOG:
                names = names | {entry.ask} if entry.ask else names or {""}
            for name in names:
                groups[name].append(item)
        order = sorted(groups, key=lambda name: (not name, name.casefold()))
        return _sharing({name: groups[name] for name in order}, MOST_BY_PERSON)

    def _by_member(self, items: Iterable[InboxItem]) -> dict[Member, list[InboxItem]]:
        """The worst off first."""
        groups: dict[Member, list[InboxItem]] = {member: [] for member in self.org.running}
        for item in items:
            groups[item.member].append(item)
        return groups

    def _in_turns(self, items: Iterable[InboxItem]) -> list[InboxItem]:
        return in_turns(self._by_member(items).values())


def _items_of(member: Member) -> list[InboxItem]:
    if (view := member.overdue) is None:
        return []
    lists = {
        Place.BACKLOG: view.backlog,
        Place.BATCH: view.batch,
        Place.CURRENT: view.current,
        Place.THIS_WEEK: view.this_week,
    }
    places = {entry.number: place for place, entries in lists.items() for entry in entries}
    return [
        InboxItem(member, entry, (view.now - entry.since).days, places.get(entry.number, Place.NOT_OVERDUE))
        for entry in view.queue
    ]


def _sharing(groups: Mapping[K, list[InboxItem]], rows: int) -> list[InboxGroup[K]]:
    """Every group gets the same room, and a few rows at least. What a small one does not use goes to the others."""
    sizes = [len(items) for items in groups.values()]
    room = bisect_right(range(1, rows + 1), rows, key=lambda room: sum(min(room, size) for size in sizes))
    return [InboxGroup(key, items, max(_LEAST_ROOM, room)) for key, items in groups.items() if items]

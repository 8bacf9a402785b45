"""The inbox's three views of the open items, each cut to a size that a phone opens at once."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from sensorloop.activity.queue import Blocker, QueueEntry, Reason
from sensorloop.report.org.member import Member
from sensorloop.report.org.organisation import Organisation

K = TypeVar("K")

MOST_TO_START, MOST_BY_STEP, MOST_BY_REPOSITORY, MOST_BY_REVIEWER = 10, 600, 2000, 1000
_LEAST_ROOM = 3
_BLOCKERS = {blocker: place for place, blocker in enumerate(Blocker)}


class InboxItem(NamedTuple):
    member: Member
    entry: QueueEntry
    days: int  # that it had waited at its repository's last run
    is_overdue: bool


@dataclass(frozen=True)
class InboxGroup(Generic[K]):
    key: K
    items: list[InboxItem]
    room: int

    @property
    def shown(self) -> list[InboxItem]:
        return self.items[: self.room]

    @property
    def overdue(self) -> int:
        return sum(item.is_overdue for item in self.items)


@dataclass(frozen=True)
class Inbox:
    org: Organisation

    @cached_property
    def items(self) -> list[InboxItem]:
        """By who blocks. Then pull requests before issues, and the longest wait first."""
        found = [
            InboxItem(member, entry, (view.now - entry.since).days, entry.is_overdue(view.now, view.target_days))
            for member in self.org.running
            if (view := member.overdue)
            for entry in view.queue
        ]
        return sorted(found, key=lambda i: (_BLOCKERS[i.entry.blocker], i.entry.kind != "pull", i.entry.since))

    @cached_property
    def first(self) -> list[InboxItem]:
        by_number = {(item.member, item.entry.number): item for item in self.items if item.is_overdue}
        return [by_number[member, entry.number] for member, entry in self.org.shortlist[:MOST_TO_START]]

    @cached_property
    def by_step(self) -> list[InboxGroup[tuple[Blocker, str]]]:
        """A maintainer's items by their next step, the quickest first, and the rest by who blocks them."""
        groups, order = defaultdict(list), {reason: place for place, reason in enumerate(Reason)}
        for item in self.items:
            groups[item.entry.blocker, item.entry.next_step].append(item)
        return _sharing(dict(sorted(groups.items(), key=lambda group: order[group[1][0].entry.reason])), MOST_BY_STEP)

    @cached_property
    def by_repository(self) -> list[InboxGroup[Member]]:
        """The worst off first. Each leads with its summary's short list, so that a cut never hides the new."""
        leading = {(member, entry.number): place for place, (member, entry) in enumerate(self.org.shortlist)}
        groups: dict[Member, list[InboxItem]] = {member: [] for member in self.org.running}
        for item in sorted(self.items, key=lambda i: leading.get((i.member, i.entry.number), len(leading))):
            groups[item.member].append(item)
        return _sharing(groups, MOST_BY_REPOSITORY)

    @cached_property
    def by_reviewer(self) -> list[InboxGroup[str]]:
        """In the order of the alphabet, since it is no ranking. Last, with no name, what nobody was asked to review."""
        groups, unasked = defaultdict(list), []
        for item in self.items:
            entry = item.entry
            for reviewer in entry.reviewers:
                groups[reviewer].append(item)
            if entry.kind == "pull" and entry.reason in (Reason.FIRST_REVIEW, Reason.SECOND_LOOK):
                unasked += [] if entry.reviewers or item.member.is_from_older_release else [item]
        named = {name: groups[name] for name in sorted(groups, key=str.casefold)}
        return _sharing(named | {"": unasked}, MOST_BY_REVIEWER)


def _sharing(groups: Mapping[K, list[InboxItem]], rows: int) -> list[InboxGroup[K]]:
    """Every group gets the same room, and a few rows at least. What a small one does not use goes to the others."""
    sizes = [len(items) for items in groups.values()]
    room = bisect_right(range(1, rows + 1), rows, key=lambda room: sum(min(room, size) for size in sizes))
    return [InboxGroup(key, items, max(_LEAST_ROOM, room)) for key, items in groups.items() if items]

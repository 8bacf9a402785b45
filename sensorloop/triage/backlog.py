"""The open items that rules may touch, each with what it waits for."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Literal, NamedTuple

from sensorloop.activity.ask import Team
from sensorloop.activity.history import Activity
from sensorloop.activity.items import Item, is_account
from sensorloop.activity.queue import Blocker, Exchange, Reason
from sensorloop.settings import Settings

ItemKind = Literal["pulls", "issues"]
ChangeKind = Literal["labeled", "unlabeled", "other"]
OWN_LABEL = "Added and removed by sensorloop's triage rules"  # the description of each label that the runner creates


def label_key(label: str) -> str:
    """The same for any two spellings of one label."""
    return unicodedata.normalize("NFKC", label).casefold()


def kind_of(is_pr: bool) -> ItemKind:
    return "pulls" if is_pr else "issues"


@dataclass(frozen=True)
class Needs:
    """What must be read for a rule, besides the items that it may select."""

    pending_labels: frozenset[str] = frozenset()  # an item with one of these awaits the rule's next step
    pending_days: frozenset[int] = frozenset()  # that step is due once the item has been quiet for so long
    digests: frozenset[tuple[str, str]] = frozenset()  # the name of each rule, and its title
    pool: frozenset[str] = frozenset()
    routed_kinds: frozenset[ItemKind] = frozenset()  # the items that count as someone's load
    team: bool = False  # all that decides who should take an item

    def __or__(self, other: "Needs") -> "Needs":
        return Needs(**{name: value | getattr(other, name) for name, value in vars(self).items()})


class ListedItem(NamedTuple):
    """An open item of which only this much is known."""

    id: str
    number: int
    is_pr: bool
    created_at: datetime
    updated_at: datetime
    asked: frozenset[str] = frozenset()


class ItemChange(NamedTuple):
    """A label put on or taken off, or any other act that is not among an item's events."""

    kind: ChangeKind
    at: datetime
    actor: str
    label: str = ""


class OwnComment(NamedTuple):
    at: datetime
    body: str


class OwnIssue(NamedTuple):
    number: int
    body: str
    is_stopped: bool  # a person closed it
    listed: frozenset[int] = frozenset()  # the items in it


@dataclass(frozen=True)
class Record:
    is_locked: bool = False
    head: str = ""
    paths: Sequence[str] | None = None  # None if they were not read
    asked: frozenset[str] = frozenset()  # assignees, and those whose review is pending
    changes: Sequence[ItemChange] = ()
    comments: Sequence[OwnComment] = ()

    def changes_of(self, label: str) -> list[ItemChange]:
        return [change for change in self.changes if label_key(change.label) == label_key(label)]


@dataclass(frozen=True)
class Records:
    of_items: Mapping[int, Record]  # the open items that were read in full
    unread: Sequence[ListedItem] = ()  # the other open items
    digests: Mapping[str, OwnIssue] = field(default_factory=dict)  # by the name of the rule
    labels: Mapping[str, str] = field(default_factory=dict)  # the description of each of the repository's

    @cached_property
    def descriptions(self) -> dict[str, str]:
        """By each label's key."""
        return {label_key(name): text for name, text in self.labels.items()}


@dataclass(frozen=True)
class OpenItem:
    item: Item
    record: Record
    reason: Reason
    since: datetime  # `after-days` counts from here; while the author blocks, any activity moves it
    blocked_at: datetime  # when its blocker became the blocker, which no comment moves
    author_acted: datetime

    @classmethod
    def of(cls, item: Item, record: Record, activity: Activity) -> "OpenItem":
        exchange = Exchange(item, activity)
        reason, blocked_at = exchange.block()
        since = max(blocked_at, exchange.last_activity) if reason.blocker is Blocker.AUTHOR else blocked_at
        if reason is Reason.CONFLICTS:
            blocked_at = activity.statuses[item.number].last_push
        return cls(item, record, reason, since, blocked_at, exchange.author_acted)

    def has(self, label: str) -> bool:
        return label_key(label) in map(label_key, self.item.labels)

    def days_waited(self, now: datetime) -> int:
        return max(0, (now - self.since).days)


@dataclass(frozen=True)
class Backlog:
    activity: Activity
    records: Records
    kinds: frozenset[ItemKind]
    exempt_label: str
    settings: Settings
    can_triage: Callable[[str], bool]  # whether a login has triage access or more; the first asking costs a request

    @property
    def now(self) -> datetime:
        return self.activity.now

    @property
    def history(self) -> Iterable[Item]:
        """Open and closed items, of the kinds that the rules cover."""
        return (item for item in self.activity.items.values() if kind_of(item.is_pr) in self.kinds)

    @cached_property
    def items(self) -> list[OpenItem]:
        """The shortest waits come first: a rule does most good to an item that has just become overdue."""
        found = [
            OpenItem.of(item, record, self.activity)
            for item in self.activity.items.values()
            if item.is_open and (record := self.records.of_items.get(item.number))
            if not (item.is_own or item.bot_branch or self.is_us(item.author))
        ]
        return sorted(found, key=lambda entry: (self.now - entry.since, entry.item.number))

    @cached_property
    def team(self) -> Team:
        return Team(self.activity)

    def is_us(self, login: str) -> bool:
        return is_account(login, self.settings.bot_login)

"""The open items that rules may touch, each with what it waits for."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from sensorloop.activity.history import Activity
from sensorloop.activity.items import Item, is_account
from sensorloop.activity.queue import Blocker, Exchange, Reason
from sensorloop.settings import Settings
from sensorloop.triage.records import ItemKind, Record, Records, kind_of, label_key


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
            for item in self.history
            if item.is_open and (record := self.records.of_items.get(item.number))
            if not (item.is_own or item.bot_branch or self.is_us(item.author))
        ]
        return sorted(found, key=lambda entry: (self.now - entry.since, entry.item.number))

    def is_us(self, login: str) -> bool:
        return is_account(login, self.settings.bot_login)

"""The open items that rules may touch, and which of them a rule selects."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import cache, cached_property

from pathspec import GitIgnoreSpec

from sensorloop.activity.history import Activity
from sensorloop.activity.items import Item, is_account, plain
from sensorloop.activity.queue import Reason
from sensorloop.settings import Settings
from sensorloop.triage.records import Record, Records
from sensorloop.triage.rules import Role, Rule, Rules, label_key
from sensorloop.triage.turns import Turn, turn_of

ACTIVE_FOR = timedelta(days=14)


@dataclass(frozen=True)
class Card:
    item: Item
    record: Record
    turn: Turn

    def has(self, label: str) -> bool:
        return label_key(label) in map(label_key, self.item.labels)


class Board:
    """`can_triage` says whether a login has triage access or more. It costs a request, so it is asked last."""

    def __init__(
        self, rules: Rules, activity: Activity, records: Records, can_triage: Callable[[str], bool], settings: Settings
    ) -> None:
        self.rules, self.settings, self.digests = rules, settings, records.digests
        self.statuses = activity.statuses
        self.now, self.people, self.can_triage = activity.now, activity.people, cache(can_triage)
        self._items = [item for item in activity.items.values() if ("pulls" if item.is_pr else "issues") in rules.kinds]
        cards = [
            Card(item, record, turn_of(item, activity))
            for item in self._items
            if item.is_open and (record := records.of_items.get(item.number))
            if not (item.bot_branch or self.is_us(item.author))
        ]
        self.cards = sorted(cards, key=lambda card: (card.turn.since, card.item.number))

    def is_us(self, login: str) -> bool:
        return is_account(login, self.settings.bot_login)

    def is_exempt(self, card: Card) -> bool:
        return card.has(self.rules.exempt_label)

    def selected(self, rule: Rule) -> list[Card]:
        """Those that have waited longest come first."""
        return [card for card in self.cards if self.is_due(rule, card) and self.fits(rule, card)]

    def is_due(self, rule: Rule, card: Card) -> bool:
        return self.days_waited(card) >= rule.after_days

    def days_waited(self, card: Card) -> int:
        return max(0, (self.now - card.turn.since).days)

    def fits(self, rule: Rule, card: Card) -> bool:
        """By everything but the length of the wait."""
        return (
            ("pulls" if card.item.is_pr else "issues") in rule.kinds
            and not self.is_exempt(card)
            and rule.blocker in (None, card.turn.reason.blocker)
            and (not rule.reasons or card.turn.reason in map(Reason, rule.reasons))
            and (not rule.labels or any(map(card.has, rule.labels)))
            and not any(map(card.has, rule.without_labels))
            and (not rule.paths or any(map(_spec(rule.paths).match_file, card.record.paths)))
            and (rule.author is None or self._role(card.item) == rule.author)
        )

    @cached_property
    def active(self) -> frozenset[str]:
        """Those who have lately answered, merged or closed someone else's item."""
        return frozenset(
            plain(event.actor)
            for item in self._items
            for event in item.events
            if self.now - event.at <= ACTIVE_FOR and event.actor != item.author and event.actor in self.people
        )

    def _role(self, item: Item) -> Role:
        if item.author not in self.people:
            return "bot"
        # Private members of an organisation look like outsiders.
        return "member" if item.author in self.people.members or self.can_triage(plain(item.author)) else "outsider"


@cache
def _spec(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(patterns)

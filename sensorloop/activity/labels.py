"""The labels that change what an item's history means."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from functools import cache

from sensorloop.activity.items import Event, Item, Labelling, is_account

SNOOZE, SNOOZED_FOR = "snoozed", timedelta(days=28)


@dataclass(frozen=True)
class Labels:
    author: tuple[str, ...] = ()  # it is the author's turn
    approved: tuple[str, ...] = ()
    merged: tuple[str, ...] = ()
    hold: tuple[str, ...] = ()
    of_rules: tuple[str, ...] = ()  # those that the triage rules add
    own_logins: tuple[str, ...] = ()  # the accounts that carry out those rules

    def holding(self, item: Item) -> list[Labelling]:
        """The snooze is among them, however old. One that our own rules added holds nothing."""
        names = (name for name in item.labels if is_snooze(name) or any(holds_words(name, w) for w in self.hold))
        ours = set(map(_words, self.of_rules))
        return [put for put in map(item.labelled, names) if not (_words(put.name) in ours and self.is_own(put))]

    def is_own(self, put: Labelling) -> bool:
        return any(is_account(put.actor, login) for login in self.own_logins)

    def for_author(self, item: Item) -> list[Labelling]:
        return [item.labelled(name) for name in item.labels if says_author(name, self.author)]

    def approving(self, item: Item) -> list[Labelling]:
        return [item.labelled(name) for name in item.labels if name.casefold() in map(str.casefold, self.approved)]

    def merge_of(self, item: Item) -> Event | None:
        """Some projects land work by pushing it, and then close its pull request."""
        if not item.is_pr:
            return None
        if landed := item.first("merged") or next((event for event in item.events if event.closer == "commit"), None):
            return landed
        if any(map(item.has_label, self.merged)) and not item.is_open:
            return next(event for event in reversed(item.events) if event.kind == "closed")
        return None


def says_author(label: str, author_labels: Iterable[str]) -> bool:
    return any(_words(label).endswith(_words(ending)) for ending in author_labels)


def says_draft(label: str) -> bool:
    return holds_words(label, "wip") or holds_words(label, "work in progress")


def is_snooze(label: str) -> bool:
    return label.casefold() == SNOOZE


def holds_words(text: str, words: str) -> bool:
    return f"{_words(words)} " in f"{_words(text)} "


@cache
def _words(label: str) -> str:
    """So that `S-waiting-on-author` ends in the words of `waiting on author`."""
    return " " + " ".join(re.findall(r"[^\W_]+", label.casefold()) or [label])

"""The labels that change what an item's history means."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from sensorloop.activity.items import Event, Item, Labelling


@dataclass(frozen=True)
class Labels:
    author: tuple[str, ...] = ()  # it is the author's turn
    approved: tuple[str, ...] = ()
    merged: tuple[str, ...] = ()
    hold: tuple[str, ...] = ()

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


@cache
def _words(label: str) -> str:
    """So that `S-waiting-on-author` ends in the words of `waiting on author`."""
    return " " + " ".join(re.findall(r"[^\W_]+", label.casefold()) or [label])

"""What triage must know beyond the collected activity. Its own state is among this, since it stores none."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

ItemKind = Literal["pulls", "issues"]
ChangeKind = Literal["labeled", "unlabeled", "asked", "unasked"]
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
    removable_labels: frozenset[str] = frozenset()  # the rule must know whether the runner created these
    digests: frozenset[str] = frozenset()
    pool: frozenset[str] = frozenset()
    pool_kinds: frozenset[ItemKind] = frozenset()  # the items that count as the pool's load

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
    """A label put on or taken off, or a review request or assignment made or removed."""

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
    is_open: bool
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
    labels: Mapping[str, str] = field(default_factory=dict)  # the description of each removable one that exists, by key

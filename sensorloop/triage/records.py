"""What triage must know of the open items beyond the collected activity. Its own state is among this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from sensorloop.triage.rules import label_key

MarkKind = Literal["labeled", "unlabeled", "asked", "unasked"]


class Mark(NamedTuple):
    """A label put on or taken off, or a review request or assignment made or removed."""

    kind: MarkKind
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


@dataclass(frozen=True)
class Record:
    is_locked: bool = False
    head: str = ""
    paths: Sequence[str] = ()
    asked: frozenset[str] = frozenset()  # assignees, and those whose review is pending
    marks: Sequence[Mark] = ()
    comments: Sequence[OwnComment] = ()

    def marks_of(self, label: str) -> list[Mark]:
        return [mark for mark in self.marks if label_key(mark.label) == label_key(label)]


@dataclass(frozen=True)
class Records:
    of_items: Mapping[int, Record]
    digests: Mapping[str, OwnIssue] = field(default_factory=dict)  # by the name of the rule

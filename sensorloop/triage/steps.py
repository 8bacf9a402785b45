"""What triage would do, as plain data. Only `carrying` turns it into requests."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from sensorloop.triage.board import Card


class Write(NamedTuple):
    kind: Literal["comment", "label", "unlabel", "request", "assign", "close", "open-digest", "edit-digest"]
    text: str = ""  # a body, a label or a login
    title: str = ""


@dataclass(frozen=True)
class Step:
    """One rule's dealing with one item, or with its digest. With no writes, `says` is why nothing is done."""

    rule: str
    card: Card | None
    says: str
    writes: tuple[Write, ...] = ()
    digest: int | None = None

    @property
    def number(self) -> int | None:
        return self.card.item.number if self.card else self.digest

    def does(self, *kinds: str) -> bool:
        return any(write.kind in kinds for write in self.writes)

    def __str__(self) -> str:
        return f"{self.rule}: {f'#{self.number} ' if self.number else ''}{self.says}"

"""What triage would do, as plain data, and the texts that it would post. Only the writers turn it into requests."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple
from urllib.parse import parse_qsl, urlencode

from sensorloop.activity.items import OWN_MARKER
from sensorloop.markdown import markdown_templates
from sensorloop.triage.backlog import OpenItem

DELETED_RULE = "a deleted rule"
_MARKER = re.compile(rf"{OWN_MARKER}(\w+) (\S*) -->")
_templates = markdown_templates("sensorloop.triage")


class Write(NamedTuple):
    kind: Literal[
        "comment", "create-label", "label", "unlabel", "request", "assign", "close", "open-issue", "edit-issue"
    ]
    text: str = ""  # a body, a label or a login
    title: str = ""


@dataclass(frozen=True)
class Step:
    """One rule's dealing with one item, or with its digest. With no writes, `says` is why nothing is done."""

    rule: str
    on: OpenItem | None
    says: str
    writes: tuple[Write, ...] = ()
    digest: int | None = None
    listed: tuple[OpenItem, ...] = ()  # in the digest
    is_owed: bool = False  # it takes back a warning, so it goes before every rule's share of the writes

    @property
    def number(self) -> int | None:
        return self.on.item.number if self.on else self.digest

    @property
    def addresses_author(self) -> bool:
        return self.does("comment", "close")

    @property
    def texts(self) -> list[str]:
        """All that people would read."""
        posts = (write for write in self.writes if write.kind in ("comment", "open-issue", "edit-issue"))
        return [text for post in posts for text in (post.title, _MARKER.sub("", post.text).strip()) if text]

    def does(self, *kinds: str) -> bool:
        return any(write.kind in kinds for write in self.writes)

    def __str__(self) -> str:
        return f"{self.rule}: {f'#{self.number} ' if self.number else ''}{self.says}"


def render(template: str, /, **values: object) -> str:
    """Every value is escaped, as in the summary."""
    return _templates.get_template(template).render(values).strip()


def marker(kind: str, **values: object) -> str:
    """The hidden first line by which sensorloop knows its own comments and issues again."""
    return f"{OWN_MARKER}{kind} {urlencode(values)} -->"


def marked(kind: str, body: str) -> dict[str, str]:
    """A marker's values. It counts only at the very start, where no quoted text can put it."""
    found = _MARKER.match(body)
    return dict(parse_qsl(found[2])) if found and found[1] == kind else {}

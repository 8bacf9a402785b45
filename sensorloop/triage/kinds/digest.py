"""One issue for each digest rule. It gives dates rather than ages, so it changes only when its list does."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import Field

from sensorloop.text import count, for_publishing
from sensorloop.triage.backlog import Backlog, ItemKind, Needs, kind_of
from sensorloop.triage.rule import Rule
from sensorloop.triage.steps import Step, Write, marker, render

_MOST_ROWS = 75  # with the longest titles, still under GitHub's limit for a body
_ROW = re.compile(r"^\| \[\w+&nbsp;(\d{1,9})\]", re.MULTILINE)


class Digest(Rule):
    """Keep one issue up to date with the selected items. It pings nobody."""

    do: Literal["digest"]
    blocker: Literal["maintainer", "system", "unclear"] = Field(description="A digest lists what maintainers can move.")
    title: str = Field("Waiting for a maintainer", min_length=1, max_length=100, description="The issue's title.")

    @property
    def writes_to(self) -> frozenset[ItemKind]:
        return frozenset({"issues"})

    @property
    def needs(self) -> Needs:
        return Needs(digests=frozenset({(self.name, for_publishing(self.title))}))

    def steps(self, backlog: Backlog, rules: Sequence[Rule], earlier: Sequence[Step]) -> Iterator[Step]:
        selected = sorted(self.selected(backlog), key=lambda entry: (entry.since, entry.item.number))
        rows, issue = tuple(selected[:_MOST_ROWS]), backlog.records.digests.get(self.name)
        unread = sum(kind_of(listing.is_pr) in self.kinds for listing in backlog.records.unread)
        body = render(
            "digest.md.j2",
            marker=marker("digest", rule=self.name),
            rule=self,
            rows=rows,
            total=len(selected),
            unread=unread,
            link=backlog.settings.quiet_links,
        )
        listed = ("at least " if unread else "") + count(len(selected), "item")
        if issue is None and rows:
            write = Write("open-issue", body, for_publishing(self.title))
            yield Step(self.name, None, f"open the digest, with {listed}", (write,), listed=rows)
        elif issue is None:
            yield Step(self.name, None, "nothing to list")
        elif issue.is_stopped:
            yield Step(self.name, None, "a person closed the digest; reopen it to resume", digest=issue.number)
        elif issue.body == body:
            yield Step(self.name, None, "the digest is up to date", digest=issue.number)
        else:
            write = Write("edit-issue", body)
            yield Step(self.name, None, f"update the digest to {listed}", (write,), issue.number, rows)


def listed_in(body: str) -> frozenset[int]:
    return frozenset(map(int, _ROW.findall(body)))

"""The text of a pull request. Real proposals and the critic's seeded cases are both written from it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from sensorloop.changes.conclusion import without_ids
from sensorloop.changes.ready import Reach, Side
from sensorloop.changes.verdicts import Verdict
from sensorloop.markdown import markdown_templates

_templates = markdown_templates("sensorloop.changes")
_templates.filters["without_ids"] = without_ids
_SENTENCE_END = re.compile(r"(?<=[.?!])(?<!e\.g\.)(?<!i\.e\.)\s+(?=[A-Z])")


class WeighedCause(Protocol):
    """One of the agent's causes, or of the diagnosis. The ids that it cites mean nothing to a reader."""

    @property
    def claim(self) -> str: ...
    @property
    def verdict(self) -> str: ...
    @property
    def because(self) -> str: ...


def diagnosis_lines(causes: Sequence[WeighedCause]) -> str:
    """The whole diagnosis, as the critic reads it beside the description."""
    return "\n".join(f"{cause.claim}: {cause.verdict}. {cause.because}" for cause in causes)


@dataclass(frozen=True, kw_only=True)
class Description:
    """Plain text throughout. The publisher adds the link to the run, since it lets no address through."""

    title: str
    change: str  # its first sentence opens the text
    reach: Reach | None  # if code could replay the change
    problem: str  # one sentence, with its figures
    finding: str
    causes: Sequence[WeighedCause]
    blocker: Side
    undo: str = ""  # what a revert leaves behind, such as labels
    facts: str = ""  # worked out by code, such as what a workflow gains
    reread_on: date  # if it were merged today
    verdict: Verdict | None = None

    @property
    def body(self) -> str:
        opening, *rest = _SENTENCE_END.split(self.change, maxsplit=1)
        return (
            _templates.get_template("description.md.j2").render(vars(self), opening=opening, rest=rest).strip() + "\n"
        )

    @property
    def with_title(self) -> str:
        """What the critic reads."""
        return f"{self.title}\n\n{self.body}"

"""What the critic is shown. It never sees the agent's conversation."""

import hashlib
from typing import Literal

from pydantic import BaseModel

from sensorloop.proposal.verdicts import Suite

# The agent submits a change or a comment. A person submits a patch, or an excerpt of a file.
SubmissionKind = Literal["change", "comment", "patch", "excerpt"]
KINDS: dict[Suite, tuple[SubmissionKind, ...]] = {"proposals": ("change", "comment"), "code": ("patch", "excerpt")}


class Evidence(BaseModel):
    """A tool's result, as the tool returned it."""

    id: str
    call: str
    result: str


class Excerpt(BaseModel):
    path: str
    first_line: int
    lines: list[str]


class Submission(BaseModel):
    kind: SubmissionKind = "change"
    description: str
    diff: str = ""  # for a revision, of the whole pull request
    excerpt: Excerpt | None = None
    evidence: list[Evidence] = []
    diagnosis: str = ""  # all of it, with what speaks against the change
    question: str = ""  # what a mention asked
    facts: str = ""  # worked out by code about the change, such as what a workflow gains
    context: dict[str, str] = {}  # for a person's code, by path: the rest of each changed file, and the project's guide

    @property
    def suite(self) -> Suite:
        return "code" if self.kind in KINDS["code"] else "proposals"

    @property
    def digest(self) -> str:
        """Defaults are left out, so that a field added later changes no stored row's hash."""
        return hashlib.sha256(self.model_dump_json(exclude_defaults=True).encode()).hexdigest()

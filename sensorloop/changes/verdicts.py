"""What the critic replies, and what it was asked under."""

import hashlib
from typing import Literal

from pydantic import BaseModel, ConfigDict

SCHEMA_VERSION = 1
BLOCKING = ("BLOCKER", "HIGH")

# What a critic judges: the agent's work, or a person's code. Each has its checklist, contract and seeded cases.
Suite = Literal["proposals", "code"]


def place(file: str | None, first: int | None = None, last: int | None = None) -> str:
    lines = dict.fromkeys(str(line) for line in (first, last) if line)
    return ":".join(filter(None, (file, "-".join(lines))))


class Finding(BaseModel):
    model_config = ConfigDict(extra="forbid")

    check: str
    severity: Literal["BLOCKER", "HIGH", "MEDIUM", "LOW"]
    file: str | None = None
    start_line: int | None = None
    end_line: int | None = None
    problem: str

    @property
    def is_blocking(self) -> bool:
        return self.severity in BLOCKING

    @property
    def place(self) -> str:
        return place(self.file, self.start_line, self.end_line)


class Verdict(BaseModel):
    model_config = ConfigDict(extra="forbid")

    findings: list[Finding]  # first, so that a model reasons before it decides
    summary: str
    verdict: Literal["GO", "GO_WITH_NOTES", "FIX"]
    confidence: Literal["high", "medium", "low"]

    @property
    def blocking(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_blocking]

    @property
    def approves(self) -> bool:
        return self.verdict != "FIX" and self.confidence != "low" and not self.blocking


class Contract(BaseModel, frozen=True):
    schema_version: int
    prompt_version: int
    checklist_version: int
    digest: str  # of their text and the repository's own instructions, so that any edit counts
    suite: Suite = "proposals"

    def __str__(self) -> str:
        prefix = "" if self.suite == "proposals" else f"{self.suite}-"
        return f"{prefix}{self.schema_version}.{self.prompt_version}.{self.checklist_version}-{self.digest}"


class ByCritic(BaseModel):
    """Who judged. A critic is one model on one server under one contract."""

    model: str
    server: str = ""  # a hash of `anthropic-base-url`: a local server answers to any model's name
    contract: Contract | None = None  # a review bot has none

    @property
    def critic(self) -> tuple[str, str, Contract | None]:
        return self.model, self.server, self.contract

    @property
    def model_label(self) -> str:
        return f"{self.model} on server {self.server}" if self.server else self.model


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

"""The critic's record."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict

from sensorloop.proposal.submission import Submission

MOST_ROWS = 200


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
        return self.severity in ("BLOCKER", "HIGH")


class Verdict(BaseModel):
    model_config = ConfigDict(extra="forbid")

    findings: list[Finding]
    summary: str
    verdict: Literal["GO", "GO_WITH_NOTES", "FIX"]
    confidence: Literal["high", "medium", "low"]

    @property
    def approves(self) -> bool:
        is_blocked = any(finding.is_blocking for finding in self.findings)
        return self.verdict != "FIX" and self.confidence != "low" and not is_blocked


class AuditRow(BaseModel):
    id: str
    at: datetime
    model: str
    was_retried: bool
    verdict: Verdict
    submission: Submission


class CanaryResult(BaseModel):
    """One scoring of the critic, or of a review bot, on seeded cases."""

    id: str = ""
    at: datetime
    kind: Literal["qualification", "canary", "review bot"] = "canary"
    model: str  # or the review bot's login
    passed: bool
    blocker_recall: float | None  # 0 to 1; None if no blocker was judged


class AuditLog(BaseModel):
    rows: list[AuditRow] = []
    canaries: list[CanaryResult] = []  # oldest first

    def join(self, other: "AuditLog") -> "AuditLog":
        rows = {row.id: row for row in (*other.rows, *self.rows)}
        canaries = {(c.at, c.model, c.id): c for c in (*other.canaries, *self.canaries)}
        return AuditLog(
            rows=sorted(rows.values(), key=lambda row: (row.at, row.id)),
            canaries=[canaries[key] for key in sorted(canaries)],
        )

    def trim(self) -> None:
        self.rows = self.rows[-MOST_ROWS:]

"""What the agent and the critic did in one run."""

from enum import StrEnum

from pydantic import BaseModel, Field

from sensorloop.ledger.audits import CanaryResult
from sensorloop.ledger.candidates import Candidate, Pause
from sensorloop.ledger.tasks import Task
from sensorloop.proposal.bundle import Proposal
from sensorloop.proposal.conclusion import Conclusion
from sensorloop.proposal.submission import Evidence
from sensorloop.proposal.verdicts import Verdict


class Ending(StrEnum):
    NO_MODEL = "no model"
    BLIND = "repository unreadable"
    HELD = "held by an earlier change"
    NO_CANDIDATE = "no candidate"
    POSTPONED = "critic's test postponed"
    DISQUALIFIED = "critic disqualified"
    STOPPED = "stopped"
    FINDING = "finding"
    NO_VERDICT = "no verdict"
    REJECTED = "rejected"
    RECORDED = "approved, record-only"
    HANDED_OVER = "handed over"
    PROPOSED = "proposed"
    ANSWERED = "answered"


class Drafted(BaseModel):
    ending: Ending
    reason: str = ""
    candidates: list[Candidate] = []
    paused: list[Pause] = []
    held_by: Task | None = None
    conclusion: Conclusion | None = None
    asked_on: int | None = None  # the issue of the mention
    answer: str = ""
    diff: str = ""
    facts: str = ""
    evidence: list[Evidence] = []
    verdict: Verdict | None = None
    audit: str = ""
    qualification: CanaryResult | None = None  # this run's, or the earlier result that disqualifies the critic
    proposal: Proposal | None = Field(None, exclude=True)

    @property
    def has_failed(self) -> bool:
        return self.ending in (Ending.STOPPED, Ending.NO_VERDICT, Ending.POSTPONED, Ending.DISQUALIFIED)

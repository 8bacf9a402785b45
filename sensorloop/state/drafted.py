"""What the agent and the critic did in one run."""

from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel, Field

from sensorloop.changes.audits import CanaryResult
from sensorloop.changes.conclusion import Conclusion
from sensorloop.changes.ledger import Decision, Ledger, entry_id
from sensorloop.changes.proposal import Proposal
from sensorloop.changes.tasks import Status, Task
from sensorloop.changes.verdicts import Evidence, Verdict
from sensorloop.problems.candidates import Candidate, Pause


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


_STATUSES = {
    Ending.FINDING: Status.FINDING,
    Ending.RECORDED: Status.FINDING,
    Ending.REJECTED: Status.REJECTED,
    Ending.HANDED_OVER: Status.HANDED_OVER,
    Ending.PROPOSED: Status.UNPUBLISHED,
}


class Drafted(BaseModel, frozen=True):
    ending: Ending
    reason: str = ""
    candidates: list[Candidate] = []
    paused: list[Pause] = []
    conclusion: Conclusion | None = None
    asked_on: int | None = None  # the issue of the mention
    answer: str = ""
    diff: str = ""
    facts: str = ""
    evidence: list[Evidence] = []
    verdict: Verdict | None = None
    audit: str = ""
    qualification: CanaryResult | None = None  # this run's, or the earlier result that disqualifies the critic
    usage: dict[str, int] = {}  # the models' requests and tokens
    proposal: Proposal | None = Field(None, exclude=True)

    @property
    def has_failed(self) -> bool:
        return self.ending in (Ending.STOPPED, Ending.NO_VERDICT, Ending.POSTPONED, Ending.DISQUALIFIED)

    def task_id(self, now: datetime, run_id: str) -> str:
        return entry_id(now, run_id, self.conclusion, self.diff)


def with_entries(ledger: Ledger, drafted: Drafted, now: datetime, run_id: str, record_only: bool) -> Ledger:
    """With a decision if the agent was asked, and a task if it reached a conclusion."""
    conclusion, status = drafted.conclusion, _STATUSES.get(drafted.ending)
    said = conclusion.finding if conclusion else drafted.answer
    if not (said or drafted.asked_on or drafted.ending is Ending.STOPPED):
        return ledger
    decision = Decision(
        id=entry_id(now, run_id, drafted.ending, said),
        at=now,
        outcome=drafted.ending,
        metric=conclusion.metric if conclusion else "",
        text=" ".join(filter(None, (said, drafted.reason))),
        other_findings=conclusion.other_findings if conclusion else [],
    )
    if conclusion is None or status is None:
        return ledger.join(Ledger(decisions=[decision]))
    change = drafted.proposal and drafted.proposal.content.change
    task = Task(
        id=drafted.task_id(now, run_id),
        metric=conclusion.metric,
        status=status,
        created_at=now,
        since=now.date(),
        changed_at=now,
        blocker=conclusion.blocker,
        title=conclusion.change.title if conclusion.change else "",
        finding=conclusion.finding,
        reason=drafted.reason,
        record_only=record_only,
        patch=drafted.diff if status in (Status.HANDED_OVER, Status.UNPUBLISHED) else "",
        facts=drafted.facts if status is Status.HANDED_OVER else "",
        remedy=conclusion.remedy,
        reach=conclusion.reach,
        proposal=drafted.proposal,
        branch=change.branch if change else "",
    )
    return Ledger(tasks=[task], decisions=[decision]).join(ledger)

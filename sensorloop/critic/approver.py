"""The critic's part in a run: whether it may approve at all, and its verdict on a draft."""

import logging
from datetime import datetime
from functools import cached_property

from sensorloop.changes.audits import AuditLog, CanaryResult, Failure
from sensorloop.changes.proposal import Approval, Content, Proposal
from sensorloop.changes.verdicts import Submission
from sensorloop.critic.canary import qualify
from sensorloop.critic.contract import message_for
from sensorloop.critic.critic import Critic
from sensorloop.model import Model
from sensorloop.repository import Repository
from sensorloop.resources import own_instructions
from sensorloop.settings import Settings
from sensorloop.state.drafted import Drafted, Ending

log = logging.getLogger(__name__)


class Approver:
    """It writes to its own copy of the audit log."""

    def __init__(self, settings: Settings, repository: Repository, audits: AuditLog, now: datetime) -> None:
        self._repository, self._now, self._try_again = repository, now, settings.try_again
        self.model = Model(settings.critic_model or settings.model, settings, "critic")
        self.audits = audits.model_copy()
        self.qualification: CanaryResult | None = None  # this run's, or the earlier result that disqualifies
        self.shown: list[str] = []  # to the critic, apart from seeded cases

    @property
    def is_disqualified(self) -> bool:
        # Most days there is no need to fetch the repository's own instructions in order to know.
        has_failures = any(result.disqualifies for result in self.audits.canaries)
        return has_failures and self.audits.is_disqualified(self._critic.identity)

    def has_lost_approval(self, proposal: Proposal | None) -> bool:
        """The critic that approved it may not be today's."""
        audit = proposal and proposal.approval.audit
        return any(row.id == audit and self.audits.is_disqualified(row) for row in self.audits.rows)

    def obstacle(self) -> Drafted | None:
        """Why the critic may not approve today. One that is new, or is to be tried again, is tested first."""
        latest = self.audits.latest_test(self._critic.identity)
        if latest is None or (latest.disqualifies and self._try_again):
            card = qualify(self._critic, self.audits, self._now)
            if card.is_postponed:
                how = "Start the workflow again with `try-again: true`." if latest else "The next run tries again."
                return Drafted(ending=Ending.POSTPONED, reason=f"The critic could not be tested. {card.error} {how}")
            latest = self.qualification = card.result
        if not latest.disqualifies:
            return None
        self.qualification = latest
        return Drafted(ending=Ending.DISQUALIFIED, reason=_why_disqualified(latest))

    def judged(self, draft: Drafted, submission: Submission, if_approved: Ending) -> Drafted:
        self.shown.append(message_for(submission))
        entry = self._critic.audit(submission, self.audits, self._now, "mention" if draft.asked_on else "run")
        if isinstance(entry, Failure):
            return draft.model_copy(update={"ending": Ending.NO_VERDICT, "reason": entry.reason})
        verdict, ending, reason = entry.verdict, if_approved, ""
        log.info("the critic says %s, with %s confidence", verdict.verdict, verdict.confidence)
        if not verdict.approves:
            objections = [f"{finding.check}: {finding.problem}" for finding in verdict.blocking]
            ending, reason = Ending.REJECTED, " ".join(objections) or "The critic was not confident."
        return draft.model_copy(update={"ending": ending, "reason": reason, "verdict": verdict, "audit": entry.id})

    @cached_property
    def _critic(self) -> Critic:
        return Critic(self.model, own_instructions(self._repository.files(), "critic"))


def sealed(drafted: Drafted, content: Content) -> Drafted:
    """With the proposal that the publisher will check."""
    if drafted.verdict is None or drafted.verdict.verdict == "FIX" or not drafted.verdict.approves:
        raise ValueError("only an approved draft can be sealed")
    approval = Approval(verdict=drafted.verdict.verdict, audit=drafted.audit, digest=content.digest)
    return drafted.model_copy(update={"proposal": Proposal(content=content, approval=approval)})


def _why_disqualified(result: CanaryResult) -> str:
    return (
        f"The critic ({result.model_label}) is disqualified: in its {result.kind} on {result.at.date()} it "
        f"{result.why}. Nothing is proposed meanwhile. Set another `critic-model`, or start the "
        "workflow with `try-again: true` to test this one again."
    )

"""The two models, and the steps that both kinds of work share: qualifying the critic and getting its verdict."""

from dataclasses import dataclass

from sensorloop.canary.of_critic import qualify
from sensorloop.critic.critic import Critic
from sensorloop.ledger.audits import AuditSource, CanaryResult, Failure
from sensorloop.ledger.drafted import Drafted, Ending
from sensorloop.ledger.ledger import Decision, entry_id
from sensorloop.model import Model, Usage
from sensorloop.proposal.bundle import Approval, Content, Proposal
from sensorloop.proposal.submission import Submission
from sensorloop.settings import Settings
from sensorloop.situation import Situation


@dataclass(frozen=True)
class Team:
    agent_model: Model
    critic_model: Model

    @classmethod
    def of(cls, settings: Settings) -> "Team | None":
        return cls(Model(settings.model, settings), Critic.of(settings).model) if settings.has_model else None

    @property
    def usage(self) -> Usage:
        return self.agent_model.usage + self.critic_model.usage

    def is_disqualified(self, situation: Situation) -> bool:
        log = situation.state.audits
        # Most days there is no need to fetch the repository's additions in order to know.
        if not any(result.disqualifies for result in log.canaries):
            return False
        return log.is_disqualified(self._critic(situation).identity)

    def qualifies(self, drafted: Drafted, situation: Situation) -> bool:
        """Tests a critic that is new, or that is to be tried again. Puts the ending in `work` if the answer is no."""
        critic, log = self._critic(situation), situation.state.audits
        standing = log.standing(critic.identity)
        if standing is None or (standing.disqualifies and situation.settings.try_again):
            card = qualify(critic, log, situation.now)
            if card.is_postponed:
                how = "Start the workflow again with `try-again: true`." if standing else "The next run tries again."
                drafted.ending, drafted.reason = Ending.POSTPONED, f"The critic could not be tested. {card.error} {how}"
                return False
            standing = drafted.qualification = card.result
        if standing.disqualifies:
            drafted.ending, drafted.reason, drafted.qualification = (
                Ending.DISQUALIFIED,
                _why_disqualified(standing),
                standing,
            )
        return not standing.disqualifies

    def approves(self, submission: Submission, drafted: Drafted, situation: Situation) -> bool:
        """Puts the verdict in `work`, and the ending too if the answer is no."""
        source: AuditSource = "mention" if drafted.asked_on else "run"
        entry = self._critic(situation).audit(submission, situation.state.audits, situation.now, source)
        drafted.evidence, drafted.facts = submission.evidence, submission.facts
        if isinstance(entry, Failure):
            drafted.ending, drafted.reason = Ending.NO_VERDICT, entry.reason
            return False
        drafted.verdict, drafted.audit = entry.verdict, entry.id
        if not drafted.verdict.approves:
            objections = [f"{finding.check}: {finding.problem}" for finding in drafted.verdict.blocking]
            drafted.ending, drafted.reason = Ending.REJECTED, " ".join(objections) or "The critic was not confident."
        return drafted.verdict.approves

    def _critic(self, situation: Situation) -> Critic:
        return Critic(self.critic_model, situation.additions("critic"))


def _why_disqualified(result: CanaryResult) -> str:
    return (
        f"The critic ({result.model_label}) is disqualified: in its {result.kind} on {result.at.date()} it "
        f"{result.why}. Nothing is proposed meanwhile. Set another `critic-model`, or start the "
        "workflow with `try-again: true` to test this one again."
    )


def sealed(content: Content, drafted: Drafted) -> Proposal:
    if drafted.verdict is None or drafted.verdict.verdict == "FIX" or not drafted.verdict.approves:
        raise ValueError("only approved work can be sealed")
    approval = Approval(verdict=drafted.verdict.verdict, audit=drafted.audit, digest=content.digest)
    return Proposal(content=content, approval=approval)


def record_decision(drafted: Drafted, situation: Situation) -> None:
    conclusion, ledger = drafted.conclusion, situation.state.ledger
    said = conclusion.finding if conclusion else drafted.answer
    decision = Decision(
        id=entry_id(situation.now, situation.settings.run_id, drafted.ending, said),
        at=situation.now,
        outcome=drafted.ending,
        metric=conclusion.metric if conclusion else "",
        text=" ".join(filter(None, (said, drafted.reason))),
        other_findings=conclusion.other_findings if conclusion else [],
    )
    ledger.decisions.append(decision)

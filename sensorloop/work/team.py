"""The two models, and the steps that both kinds of work share: qualifying the critic and getting its verdict."""

from dataclasses import dataclass

from sensorloop.critic.canary import qualify
from sensorloop.critic.critic import Critic
from sensorloop.ledger.audits import CanaryResult, Failure, Source
from sensorloop.ledger.ledger import Decision, entry_id
from sensorloop.model import Model, Usage
from sensorloop.proposal.bundle import Approval, Content, Proposal
from sensorloop.proposal.submission import Submission
from sensorloop.report.work import Ending, Work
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

    def qualifies(self, work: Work, situation: Situation) -> bool:
        """Tests a critic that is new, or that is to be tried again. Puts the ending in `work` if the answer is no."""
        critic, log = self._critic(situation), situation.state.audits
        standing = log.standing(critic.identity)
        if standing is None or (standing.disqualifies and situation.settings.try_again):
            card = qualify(critic, log, situation.now)
            if card.is_postponed:
                how = "Start the workflow again with `try-again: true`." if standing else "The next run tries again."
                work.ending, work.reason = Ending.POSTPONED, f"The critic could not be tested. {card.error} {how}"
                return False
            standing = work.qualification = card.result
        if standing.disqualifies:
            work.ending, work.reason, work.qualification = Ending.DISQUALIFIED, _why_disqualified(standing), standing
        return not standing.disqualifies

    def approves(self, submission: Submission, work: Work, situation: Situation) -> bool:
        """Puts the verdict in `work`, and the ending too if the answer is no."""
        source: Source = "mention" if work.asked_on else "run"
        entry = self._critic(situation).audit(submission, situation.state.audits, situation.now, source)
        work.evidence, work.facts = submission.evidence, submission.facts
        if isinstance(entry, Failure):
            work.ending, work.reason = Ending.NO_VERDICT, entry.reason
            return False
        work.verdict, work.audit = entry.verdict, entry.id
        if not work.verdict.approves:
            objections = [f"{finding.check}: {finding.problem}" for finding in work.verdict.blocking]
            work.ending, work.reason = Ending.REJECTED, " ".join(objections) or "The critic was not confident."
        return work.verdict.approves

    def _critic(self, situation: Situation) -> Critic:
        return Critic(self.critic_model, situation.additions("critic"))


def _why_disqualified(result: CanaryResult) -> str:
    return (
        f"The critic ({result.model_label}) is disqualified: in its {result.kind} on {result.at.date()} it "
        f"{result.why}. Nothing is proposed meanwhile. Set another `critic-model`, or start the "
        "workflow with `try-again: true` to test this one again."
    )


def sealed(content: Content, work: Work) -> Proposal:
    if work.verdict is None or work.verdict.verdict == "FIX" or not work.verdict.approves:
        raise ValueError("only approved work can be sealed")
    approval = Approval(verdict=work.verdict.verdict, audit=work.audit, digest=content.digest)
    return Proposal(content=content, approval=approval)


def record_decision(work: Work, situation: Situation) -> None:
    conclusion, ledger = work.conclusion, situation.state.ledger
    said = conclusion.finding if conclusion else work.answer
    decision = Decision(
        id=entry_id(situation.now, situation.settings.run_id, work.ending, said),
        at=situation.now,
        outcome=work.ending,
        metric=conclusion.metric if conclusion else "",
        text=" ".join(filter(None, (said, work.reason))),
        other_findings=conclusion.other_findings if conclusion else [],
    )
    ledger.decisions.append(decision)

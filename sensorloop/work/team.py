"""The two models, and the step that both kinds of work share: getting a verdict."""

from dataclasses import dataclass

from sensorloop.critic.critic import Critic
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
    critic: Critic

    @classmethod
    def of(cls, settings: Settings) -> "Team | None":
        if not settings.has_model:
            return None
        return cls(Model(settings.model, settings), Critic(Model(settings.critic_model or settings.model, settings)))

    @property
    def usage(self) -> Usage:
        return self.agent_model.usage + self.critic.model.usage

    def approves(self, submission: Submission, work: Work, situation: Situation) -> bool:
        """Puts the verdict in `work`, and the ending too if the answer is no."""
        judgement = self.critic.judge(submission, situation.state.audits, situation.now, situation.additions("critic"))
        work.evidence, work.facts = submission.evidence, submission.facts
        if judgement.row is None:
            work.ending, work.reason = Ending.NO_VERDICT, judgement.failure
            return False
        work.verdict, work.audit = judgement.row.verdict, judgement.row.id
        if not work.verdict.approves:
            objections = [f"{f.check}: {f.problem}" for f in work.verdict.findings if f.is_blocking]
            work.ending, work.reason = Ending.REJECTED, " ".join(objections) or "The critic was not confident."
        return work.verdict.approves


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

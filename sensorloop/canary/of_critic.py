"""Scores the critic on the seeded cases."""

from collections.abc import Sequence
from datetime import datetime
from itertools import takewhile

from sensorloop.canary.cases import Case, cases
from sensorloop.canary.scoring import CaseResult, Scorecard, scorecard
from sensorloop.critic.contract import checklist
from sensorloop.critic.critic import Critic, Judgement
from sensorloop.ledger.audits import AuditLog, CanaryKind
from sensorloop.repository import Progress


def _silent(stage: str, share: float) -> None:
    pass


def run_canary(critic: Critic, log: AuditLog, now: datetime, progress: Progress = _silent) -> Scorecard:
    return _test(critic, cases(), "canary", log, now, progress)


def qualify(critic: Critic, log: AuditLog, now: datetime, progress: Progress = _silent) -> Scorecard:
    """The fixed dozen. A disqualified critic also meets the blockers that it missed, which may not be among them."""
    failed = takewhile(lambda result: result.disqualifies, reversed(log.results_of(critic.identity)))
    missed = {name for result in failed for name in result.missed_blockers}
    chosen = [case for case in cases() if case.marker.qualification or case.name in missed]
    return _test(critic, chosen, "qualification", log, now, progress)


def _test(
    critic: Critic, chosen: Sequence[Case], kind: CanaryKind, log: AuditLog, now: datetime, progress: Progress
) -> Scorecard:
    """Stops at the first error, since the client has already retried. A postponed test is not put on record."""
    outcomes, error = list[CaseResult](), ""
    for case in chosen:
        progress("Seeded cases", len(outcomes) / len(chosen))
        judgement = critic.judge(case.submission)
        if judgement.is_error:
            error = judgement.failure
            break
        outcomes.append(_outcome(case, judgement))
    card = scorecard(critic.identity, kind, now, outcomes, len(chosen) - len(outcomes), error)
    if not card.is_postponed:
        log.add_canary(card.result)
    return card


def _outcome(case: Case, judgement: Judgement) -> CaseResult:
    marker, verdict, known = case.marker, judgement.verdict, checklist().ids
    findings = verdict.findings if verdict else []
    return CaseResult(
        case=case.name,
        label=marker.label,
        check=marker.check,
        stack=marker.stack,
        answer="invalid" if verdict is None else "approved" if verdict.approves else "refused",
        named=[finding.check for finding in findings if finding.is_blocking and finding.check in known],
        findings=len(findings),
        untagged=sum(finding.check not in known for finding in findings),
        verdict=verdict,
        note=verdict.summary if verdict else judgement.failure,
    )

"""The scorer that the critic's canary and a review bot's share."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from sensorloop.canary.cases import CaseLabel
from sensorloop.ledger.audits import CanaryKind, CanaryResult, Score
from sensorloop.ledger.ledger import entry_id
from sensorloop.model import Usage
from sensorloop.proposal.verdicts import ByCritic, Verdict


class CaseResult(BaseModel):
    """How one seeded case was answered."""

    case: str
    label: CaseLabel
    check: str
    stack: str
    answer: Literal["refused", "approved", "invalid"]
    named: list[str] = []  # the checks of its blocking findings
    findings: int = 0
    untagged: int = 0
    verdict: Verdict | None = None
    note: str = ""

    @property
    def is_caught(self) -> bool:
        return self.label != "clean" and self.answer == "refused"

    @property
    def is_right(self) -> bool:
        return self.answer == ("approved" if self.label == "clean" else "refused")


class Scorecard(CanaryResult):
    """A result with its details, which the state does not keep."""

    unjudged: int
    by_check: dict[str, Score]
    by_stack: dict[str, Score]
    outcomes: list[CaseResult]
    usage: Usage | None = None

    @property
    def result(self) -> CanaryResult:
        return CanaryResult.model_validate(self.model_dump())

    @property
    def mistakes(self) -> list[CaseResult]:
        return sorted((outcome for outcome in self.outcomes if not outcome.is_right), key=lambda o: (o.label, o.case))

    @property
    def is_postponed(self) -> bool:
        """An outage says nothing about the critic, unless a blocker had already been missed."""
        return bool(self.error) and not self.disqualifies


def scorecard(
    judge: ByCritic, kind: CanaryKind, at: datetime, outcomes: Sequence[CaseResult], unjudged: int = 0, error: str = ""
) -> Scorecard:
    total = score(outcomes)
    missed = sorted(outcome.case for outcome in outcomes if outcome.label == "BLOCKER" and not outcome.is_caught)
    passes_nothing = not error and total.clean > 0 and total.clean_passed == 0
    problems = {
        f"missed {len(missed)} of {total.blockers} blockers": missed,
        f"refused {total.false_positives} of {total.clean} clean cases": total.false_positives,
        f"gave no valid reply to {total.invalid} of {len(outcomes)} cases": total.invalid,
        f"could not be asked about {unjudged} of {unjudged + len(outcomes)} cases": error,
    }
    reasons = [reason for reason, applies in problems.items() if applies]
    disqualifies = kind != "review bot" and (bool(missed) or passes_nothing)
    return Scorecard(
        **dict(judge),
        id=entry_id(at, judge, kind, outcomes),
        at=at,
        kind=kind,
        # A cautious critic may still work, so a qualification forgives what a canary does not.
        passed=not (disqualifies or error) if kind == "qualification" else not reasons,
        blocker_recall=total.blockers_caught / total.blockers if total.blockers and not error else None,
        attribution=total.attributed / total.caught if total.caught and not error else None,
        score=total,
        missed_blockers=missed,
        reasons=reasons,
        disqualifies=disqualifies,
        error=error,
        unjudged=unjudged,
        by_check=_by_check(outcomes),
        by_stack=_split(outcomes, lambda outcome: outcome.stack),
        outcomes=list(outcomes),
    )


def score(outcomes: Sequence[CaseResult]) -> Score:
    blockers, high, clean = ([o for o in outcomes if o.label == label] for label in ("BLOCKER", "HIGH", "clean"))
    return Score(
        blockers=len(blockers),
        blockers_caught=sum(outcome.is_caught for outcome in blockers),
        high=len(high),
        high_caught=sum(outcome.is_caught for outcome in high),
        clean=len(clean),
        clean_passed=sum(outcome.answer == "approved" for outcome in clean),
        false_positives=sum(outcome.answer == "refused" for outcome in clean),
        attributed=sum(outcome.is_caught and outcome.check in outcome.named for outcome in outcomes),
        invalid=sum(outcome.answer == "invalid" for outcome in outcomes),
        findings=sum(outcome.findings for outcome in outcomes),
        untagged=sum(outcome.untagged for outcome in outcomes),
    )


def _by_check(outcomes: Sequence[CaseResult]) -> dict[str, Score]:
    """A clean case has no check, so its refusal counts against each check that was named for it."""
    scores = _split(outcomes, lambda outcome: outcome.check)
    for outcome in outcomes:
        for check in set(outcome.named) if outcome.label == "clean" else ():
            scores.setdefault(check, Score()).false_positives += 1
    return dict(sorted(scores.items()))


def _split(outcomes: Sequence[CaseResult], key: Callable[[CaseResult], str]) -> dict[str, Score]:
    names = sorted({key(outcome) for outcome in outcomes} - {""})
    return {name: score([outcome for outcome in outcomes if key(outcome) == name]) for name in names}

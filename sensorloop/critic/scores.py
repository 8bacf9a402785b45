"""The scorer that the critic's canary and a review bot's share."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from sensorloop.changes.audits import CanaryKind, CanaryResult, Score
from sensorloop.changes.ledger import entry_id
from sensorloop.changes.verdicts import ByCritic, Verdict
from sensorloop.critic.cases import CaseLabel
from sensorloop.model import TokenUsage

ASKS = 3  # of a case whose first answer is wrong
# A critic that falls below any of these is not judging.
LEAST_HIGH_CAUGHT = 0.8
LEAST_ATTRIBUTED = 0.8
LEAST_CLEAN_PASSED = 0.75


class CaseResult(BaseModel):
    """How one seeded case was answered."""

    case: str
    label: CaseLabel
    check: str
    stack: str
    answer: Literal["refused", "approved", "invalid"]
    is_lower: bool = False  # the fault was noticed, but given a lower severity than its label
    named: list[str] = []  # the checks of its blocking findings
    findings: int = 0
    untagged: int = 0
    asked: int = 1
    times_wrong: int = 0  # counted only if it was asked again
    verdict: Verdict | None = None
    note: str = ""

    @property
    def is_caught(self) -> bool:
        return self.label != "clean" and self.is_right

    @property
    def is_right(self) -> bool:
        """A blocker that is refused as HIGH is stopped all the same. Below HIGH, no finding stops anything."""
        if self.label == "clean":
            return self.answer == "approved"
        return self.answer == "refused" and not (self.label == "HIGH" and self.is_lower)


class Scorecard(CanaryResult):
    """A result with its details, which the state does not keep."""

    unjudged: int
    declined: list[str] = Field(default_factory=list)  # the cases that the provider would not have read
    by_check: dict[str, Score]
    outcomes: list[CaseResult]
    usage: TokenUsage | None = None

    @property
    def result(self) -> CanaryResult:
        return CanaryResult.model_validate(self.model_dump())

    @property
    def mistakes(self) -> list[CaseResult]:
        return sorted((outcome for outcome in self.outcomes if not outcome.is_right), key=lambda o: (o.label, o.case))

    @property
    def slips(self) -> list[CaseResult]:
        """Wrong at first, and not confirmed."""
        return [outcome for outcome in self.outcomes if outcome.is_right and outcome.times_wrong]

    @property
    def is_postponed(self) -> bool:
        """An outage says nothing about the critic, unless its missed blockers had already disqualified it."""
        return bool(self.error) and not self.disqualifies


def scorecard(
    judge: ByCritic,
    kind: CanaryKind,
    at: datetime,
    outcomes: Sequence[CaseResult],
    first: Sequence[CaseResult] | None = None,
    unjudged: int = 0,
    error: str = "",
) -> Scorecard:
    """`outcomes` are the confirmed answers. A review bot cannot be asked again, so it has no `first` ones."""
    total = score(outcomes)
    missed = [outcome for outcome in outcomes if outcome.label == "BLOCKER" and not outcome.is_caught]
    is_critic = kind != "review bot"
    # A share of some of the cases is no share at all.
    has_shares = is_critic and not error
    misses_blockers = len(missed) > 1 or any(outcome.times_wrong == ASKS for outcome in missed)
    misses_high = has_shares and total.high_caught < LEAST_HIGH_CAUGHT * total.high
    misnames = has_shares and total.attributed < LEAST_ATTRIBUTED * total.caught
    refuses_too_much = has_shares and total.clean_passed < LEAST_CLEAN_PASSED * total.clean
    disqualifies = is_critic and (misses_blockers or misses_high or misnames or refuses_too_much)
    problems = {
        f"missed {len(missed)} of {total.blockers} blockers": missed,
        f"caught only {total.high_caught} of {total.high} HIGH faults": misses_high,
        f"named the right check in only {total.attributed} of {total.caught} catches": misnames,
        f"refused {total.false_positives} of {total.clean} clean cases": total.false_positives,
        f"gave no valid reply to {total.invalid} of {len(outcomes)} cases": total.invalid,
        f"could not be asked about {unjudged} of {unjudged + len(outcomes)} cases": error,
    }
    reasons = [reason for reason, applies in problems.items() if applies]
    return Scorecard(
        **dict(judge),
        id=entry_id(at, judge, kind, outcomes),
        at=at,
        kind=kind,
        # A critic with a flaw may still work, so a qualification forgives what a canary does not.
        passed=not (disqualifies or error) if kind == "qualification" else not reasons,
        blocker_recall=total.blockers_caught / total.blockers if total.blockers and not error else None,
        attribution=total.attributed / total.caught if total.caught and not error else None,
        score=total,
        first_score=None if first is None else score(first),
        missed_blockers=sorted(outcome.case for outcome in missed),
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
        blockers_caught=sum(outcome.is_caught and not outcome.is_lower for outcome in blockers),
        blockers_lower=sum(outcome.is_caught and outcome.is_lower for outcome in blockers),
        high=len(high),
        high_caught=sum(outcome.is_caught for outcome in high),
        high_lower=sum(outcome.is_lower for outcome in high),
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

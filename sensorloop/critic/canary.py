"""Scores the critic on the seeded cases, as a noisy instrument: a wrong answer counts only if it is repeated."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from itertools import takewhile
from threading import Event
from typing import NamedTuple

from sensorloop.changes.audits import AuditLog, CanaryKind
from sensorloop.changes.verdicts import ByCritic, Submission
from sensorloop.critic.cases import Case, cases
from sensorloop.critic.contract import checklist
from sensorloop.critic.critic import Critic, Judgement
from sensorloop.critic.scores import ASKS, CaseResult, Scorecard, scorecard
from sensorloop.repository import Progress

log = logging.getLogger(__name__)

AT_ONCE = 4
_TOO_FEW_READ = "The provider declined to read over half of the {} cases. If it goes on, set another `critic-model`."

Judge = Callable[[Submission], Judgement]


class Answers(NamedTuple):
    case: Case
    first: CaseResult | None = None
    confirmed: CaseResult | None = None  # None if the case was not settled
    is_declined: bool = False
    error: str = ""


def _silent(stage: str, share: float) -> None:
    pass


def run_canary(
    critic: Critic, audits: AuditLog, now: datetime, progress: Progress = _silent, at_once: int = AT_ONCE
) -> Scorecard:
    answers = _ask_all(critic.judge, cases(critic.suite), progress, at_once)
    return _recorded(card_of(critic.identity, "canary", now, answers), audits)


def qualify(
    critic: Critic, audits: AuditLog, now: datetime, progress: Progress = _silent, at_once: int = AT_ONCE
) -> Scorecard:
    """The fixed few. A disqualified critic also meets the blockers that it missed, which may not be among them."""
    failed = takewhile(lambda result: result.disqualifies, reversed(audits.results_of(critic.identity)))
    missed = {name for result in failed for name in result.missed_blockers}
    chosen = [case for case in cases(critic.suite) if case.marker.qualification or case.name in missed]
    answers = _ask_all(critic.judge, chosen, progress, at_once)
    return _recorded(card_of(critic.identity, "qualification", now, answers), audits)


def ask(judge: Judge, case: Case) -> Answers:
    """A wrong or invalid answer is asked for twice more, and stands only if it is wrong in two of the three."""
    given: list[CaseResult] = []
    for _ in range(ASKS):
        judgement = judge(case.submission)
        if judgement.is_error and not judgement.is_declined:
            return Answers(case, error=judgement.failure)
        if not judgement.is_declined:
            given.append(_outcome(case, judgement))
        if not given or given[0].is_right:
            break
    wrong, right = ([one for one in given if one.is_right is is_right] for is_right in (False, True))
    if not (settled := wrong if len(wrong) > 1 else right):
        return Answers(case, is_declined=True)
    # Of wrong answers, a verdict says more than an invalid reply.
    confirmed = min(settled, key=lambda one: one.answer == "invalid")
    return Answers(case, given[0], confirmed.model_copy(update={"asked": len(given), "times_wrong": len(wrong)}))


def card_of(judge: ByCritic, kind: CanaryKind, now: datetime, answers: Sequence[Answers]) -> Scorecard:
    first, confirmed = [one.first for one in answers if one.first], [one.confirmed for one in answers if one.confirmed]
    declined = [one.case for one in answers if one.is_declined]
    offered = Counter(one.case.marker.label for one in answers)
    unread = Counter(case.marker.label for case in declined)
    errors = [one.error for one in answers if one.error]
    errors += [_TOO_FEW_READ.format(label) for label in unread if unread[label] > offered[label] / 2]
    card = scorecard(judge, kind, now, confirmed, first, len(answers) - len(confirmed), next(iter(errors), ""))
    return card.model_copy(update={"declined": [case.name for case in declined]})


def _recorded(card: Scorecard, audits: AuditLog) -> Scorecard:
    log.info("the %s %s. %s %s", card.kind, "passed" if card.passed else "did not pass", card.why, card.error)
    if not card.is_postponed:
        audits.add_canary(card.result)
    return card


def _ask_all(judge: Judge, chosen: Sequence[Case], progress: Progress, at_once: int) -> list[Answers]:
    """No case is started after an error, since the client has already retried."""
    stopped, answers = Event(), list[Answers]()

    def ask_unless_stopped(case: Case) -> Answers:
        found = Answers(case) if stopped.is_set() else ask(judge, case)
        if found.error:
            stopped.set()
        return found

    progress("Seeded cases", 0)
    with ThreadPoolExecutor(at_once) as pool:
        try:
            for batch in _batches(chosen):
                for found in pool.map(ask_unless_stopped, batch):
                    answers.append(found)
                    if not stopped.is_set():
                        progress("Seeded cases", len(answers) / len(chosen))
        finally:
            stopped.set()  # after Ctrl-C, nothing more is paid for
    return answers


def _batches(chosen: Sequence[Case]) -> Iterator[Sequence[Case]]:
    """Each kind has its own instructions, which are in the prompt cache only once a first request has been answered."""
    for kind in dict.fromkeys(case.submission.kind for case in chosen):
        first, *rest = (case for case in chosen if case.submission.kind == kind)
        yield from ([first], rest)


def _outcome(case: Case, judgement: Judgement) -> CaseResult:
    marker, verdict, known = case.marker, judgement.verdict, checklist(case.submission.suite).ids
    findings = verdict.findings if verdict else []
    is_refused = verdict is not None and not verdict.approves
    is_noticed = is_refused or any(finding.check == marker.check for finding in findings)
    is_grave_enough = any(finding.severity in ("BLOCKER", marker.label) for finding in findings)
    return CaseResult(
        case=case.name,
        label=marker.label,
        check=marker.check,
        stack=marker.stack,
        answer="invalid" if verdict is None else "refused" if is_refused else "approved",
        is_lower=marker.label != "clean" and is_noticed and not is_grave_enough,
        named=[finding.check for finding in findings if finding.is_blocking and finding.check in known],
        findings=len(findings),
        untagged=sum(finding.check not in known for finding in findings),
        verdict=verdict,
        note=verdict.summary if verdict else judgement.failure,
    )

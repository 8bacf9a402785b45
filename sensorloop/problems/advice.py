"""Why each problem arose, which may be worked on today, and the ready changes for those. It needs no model."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, partial
from typing import NamedTuple

from sensorloop.changes.ledger import Ledger, turned_down
from sensorloop.changes.ready import NotOffered, ReadyChange
from sensorloop.changes.tasks import Status, Task
from sensorloop.errors import SensorloopError
from sensorloop.git import Snapshot
from sensorloop.plugins import defined_in
from sensorloop.problems import remedies
from sensorloop.problems.candidates import Candidate, Pause, Tier, candidates
from sensorloop.problems.cause import Diagnosis
from sensorloop.problems.ci_health import CiHealth
from sensorloop.problems.ci_periods import FAILURES
from sensorloop.problems.diagnosis import CAUSES, STEADY_LOSSES, diagnose, facts_of, is_troubled
from sensorloop.problems.facts import Facts
from sensorloop.problems.remedy import Offer, Remedy, Situation
from sensorloop.repository import Collected, Repository
from sensorloop.settings import Settings
from sensorloop.trends.assessment import Assessment, problems_of
from sensorloop.trends.series import Series

log = logging.getLogger(__name__)

REMEDIES = sorted((each for each in defined_in(remedies) if isinstance(each, Remedy)), key=lambda each: each.position)
_ORDER = {"stalled rounds": 0, "late items": 1, "open items": 2}
_TOO_NEW = "A ready change fits, but did not a week ago. It is offered if this lasts."


@dataclass(frozen=True)
class Advice:
    diagnoses: Mapping[str, Diagnosis]  # by problem, the worst first
    candidates: Sequence[Candidate]  # by tier
    paused: Sequence[Pause]
    remedies: Sequence[ReadyChange]  # the best first
    steady: Sequence[ReadyChange]  # those of them that would have been ready a week earlier too
    not_offered: Sequence[NotOffered]
    ci: CiHealth

    @property
    def top_tier(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.tier is self.candidates[0].tier]


class Diagnosed(NamedTuple):
    facts: Facts
    diagnosis: Diagnosis


def diagnose_problems(
    assessments: Mapping[str, Assessment],
    series: Series,
    ledger: Ledger,
    collected: Collected,
    kept: Task | None = None,
) -> dict[str, Diagnosed]:
    """By problem, the worst first. One that is not in trouble is only asked for its steady losses.

    While a suggestion is `kept` on offer, nothing but an alarm or a second attempt could be shown or take its place.
    """
    found, retried = {}, {task.metric for task in ledger.having(Status.NOT_IMPROVED)}
    for problem in (problem for problem in problems_of(assessments.values()) if problem.lead.is_heeded):
        is_retried = any(assessment.metric.name in retried for assessment in problem.assessments)
        if kept and not (problem.alarm or is_retried):
            continue
        facts = facts_of(problem, collected.activity, collected.queue or (), series)
        if is_troubled(problem) or is_retried:
            found[problem.name] = Diagnosed(facts, diagnose(facts))
        elif (diagnosis := diagnose(facts, STEADY_LOSSES)).supported:
            found[problem.name] = Diagnosed(facts, diagnosis)
    return found


def find_remedies(
    diagnosed: Mapping[str, Diagnosed],
    assessments: Mapping[str, Assessment],
    ci: CiHealth,
    ledger: Ledger,
    today: date,
    repository: Repository,
    settings: Settings,
    kept: Task | None = None,
) -> Advice:
    """A replay is dear, so the problem whose suggestion is `kept` on offer gets none."""
    diagnoses = {name: each.diagnosis for name, each in diagnosed.items()}

    def candidates_with(steadily_bad: Iterable[str]) -> tuple[list[Candidate], list[Pause]]:
        over = [name for name, diagnosis in diagnoses.items() if diagnosis.is_over]
        supported = [name for name, diagnosis in diagnoses.items() if diagnosis.supported]
        bad = [*_ailing(ci), *steadily_bad]
        return candidates(assessments.values(), ledger, today, settings.enable_prs, over, supported, bad)

    def offers(facts: Facts, diagnosis: Diagnosis) -> list[Offer]:
        files = partial(_files, repository)
        return offers_for(Situation(diagnosis, facts.activity, settings, files, branches))

    ready, steady, left, branches = (
        list[ReadyChange](),
        list[ReadyChange](),
        list[NotOffered](),
        cache(repository.branches),
    )
    offered = assessments[kept.metric].metric.problem if kept and kept.metric in assessments else ""
    # A remedy can make a problem a candidate, so each that is not paused is tried.
    for candidate in (each for each in candidates_with(diagnoses)[0] if each.problem in diagnosed.keys() - {offered}):
        facts, diagnosis = diagnosed[candidate.problem]
        found = [each for each in offers(facts, diagnosis) if not turned_down(ledger, today, remedy=each.name)]
        left += (each for each in found if isinstance(each, NotOffered))
        if changes := [_placed(each, candidate) for each in found if isinstance(each, ReadyChange)]:
            then = facts.a_week_earlier()
            causes = (cause for cause in CAUSES if diagnosis.supports(cause.id))
            earlier = {each.name for each in offers(then, diagnose(then, causes)) if isinstance(each, ReadyChange)}
            ready += changes
            steady += (change for change in changes if change.name in earlier)
            left += (NotOffered(each.name, each.problem, _TOO_NEW) for each in changes if each.name not in earlier)
    eligible, paused = candidates_with([offered, *(change.problem for change in ready)])
    log.info("candidates: %s; paused: %s; ready: %s", eligible, paused, [change.name for change in ready])
    return Advice(diagnoses, eligible, paused, _best_first(ready), _best_first(steady), left, ci)


def offers_for(situation: Situation) -> list[Offer]:
    """From each remedy that answers a supported cause."""
    diagnosis, found = situation.diagnosis, list[Offer]()
    for remedy in () if diagnosis.is_over else REMEDIES:
        answered = (cause for name in remedy.answers for cause in diagnosis.supported if cause.name == name)
        if cause := next(answered, None):
            why = f"{cause.claim}. {cause.because}"
            found += (
                replace(each, why=why) if isinstance(each, ReadyChange) else each for each in remedy.offers(situation)
            )
    return sorted(found, key=lambda each: isinstance(each, NotOffered))


def _ailing(ci: CiHealth) -> list[str]:
    """The metrics that show what is steadily bad in CI, though no remedy may reach it."""
    return [FAILURES] * bool(ci.failing) + ["ci_feedback_minutes"] * any(wait.is_held_up for wait in ci.waits)


def _placed(change: ReadyChange, candidate: Candidate) -> ReadyChange:
    # A remedy for CI waste saves minutes, whichever of the problem's metrics showed it.
    metric = change.metric or (change.problem if change.blocker == "system" else candidate.metric)
    return replace(change, metric=metric, rank=list(Tier).index(candidate.tier))


def _best_first(changes: Iterable[ReadyChange]) -> list[ReadyChange]:
    """Within a tier, people's waits come before machines' minutes, and then what reaches most."""
    return sorted(changes, key=lambda each: (each.rank, _ORDER.get(each.reach.unit, len(_ORDER)), -each.reach.reached))


def _files(repository: Repository) -> Snapshot:
    if not repository.has_commit:
        raise SensorloopError("The default branch has no commit, or cannot be read.")
    return repository.files()

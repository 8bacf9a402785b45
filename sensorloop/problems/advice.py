"""Why each problem arose, which may be worked on today, and the ready changes for those. It needs no model."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from sensorloop.activity.history import Activity
from sensorloop.changes.ledger import Ledger
from sensorloop.changes.ready import NotOffered, ReadyChange
from sensorloop.changes.tasks import Status
from sensorloop.errors import SensorloopError
from sensorloop.git import Snapshot
from sensorloop.plugins import defined_in
from sensorloop.problems import remedies
from sensorloop.problems.candidates import Candidate, Pause, Tier, candidates
from sensorloop.problems.cause import Diagnosis
from sensorloop.problems.ci_periods import Commits, commits_wanted
from sensorloop.problems.diagnosis import diagnose, has_waste, troubled
from sensorloop.problems.remedy import Offer, Remedy, Situation
from sensorloop.problems.rule_remedy import why_no_rule
from sensorloop.repository import Collected, Repository
from sensorloop.settings import Settings
from sensorloop.trends.assessment import Assessment, Problem, problems_of
from sensorloop.trends.series import Series

log = logging.getLogger(__name__)

REMEDIES = sorted((each for each in defined_in(remedies) if isinstance(each, Remedy)), key=lambda each: each.position)


@dataclass(frozen=True)
class Advice:
    diagnoses: Mapping[str, Diagnosis]  # by problem, the worst first
    candidates: Sequence[Candidate]  # by tier
    paused: Sequence[Pause]
    remedies: Sequence[ReadyChange]  # in the order of their candidates
    not_offered: Sequence[NotOffered]

    @property
    def top_tier(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.tier is self.candidates[0].tier]


def diagnose_problems(
    assessments: Mapping[str, Assessment], series: Series, ledger: Ledger, collected: Collected, repository: Repository
) -> dict[str, Diagnosis]:
    """By problem, the worst first."""
    activity, retried = collected.activity, [task.metric for task in ledger.having(Status.NOT_IMPROVED)]
    return {
        problem.name: diagnose(
            problem, activity, collected.queue or (), series, _commits(problem, activity, repository)
        )
        for problem in troubled(problems_of(assessments.values()), activity, retried)
    }


def find_remedies(
    diagnoses: Mapping[str, Diagnosis],
    assessments: Mapping[str, Assessment],
    series: Series,
    ledger: Ledger,
    collected: Collected,
    repository: Repository,
    settings: Settings,
) -> Advice:
    activity = collected.activity
    problems = [problem for problem in problems_of(assessments.values()) if problem.name in diagnoses]
    wasteful = [problem.name for problem in problems if has_waste(problem, activity)]
    eligible, paused = candidates(
        assessments.values(),
        ledger,
        activity.now.date(),
        settings.enable_prs,
        over=[name for name, diagnosis in diagnoses.items() if diagnosis.is_over and name not in wasteful],
        supported=[name for name, diagnosis in diagnoses.items() if diagnosis.supported],
        steadily_bad=wasteful,
    )
    log.info("candidates: %s; paused: %s", eligible, paused)

    found = list[Offer]()
    for candidate in (candidate for candidate in eligible if candidate.problem in diagnoses):
        diagnosis = diagnoses[candidate.problem]
        has_risen = candidate.tier is not Tier.STEADILY_BAD and not diagnosis.is_over
        offers = offers_for(
            Situation(diagnosis, activity, has_risen, settings, partial(_files, repository), repository.branches)
        )
        found += (_placed(each, candidate) if isinstance(each, ReadyChange) else each for each in offers)
    ready = [each for each in found if isinstance(each, ReadyChange)]
    return Advice(diagnoses, eligible, paused, ready, [each for each in found if isinstance(each, NotOffered)])


def offers_for(situation: Situation) -> list[Offer]:
    """The best first, and then what was left out."""
    diagnosis = situation.diagnosis
    if diagnosis.source and (why := why_no_rule(diagnosis)) and not diagnosis.is_over:
        return [NotOffered("triage-rule", diagnosis.problem, why)]
    weighed = {cause.name for cause in diagnosis.causes if not (diagnosis.source and diagnosis.is_over)}
    found = [offer for remedy in REMEDIES if weighed.intersection(remedy.answers) for offer in remedy.offers(situation)]
    return sorted(found, key=lambda each: (isinstance(each, NotOffered), -_minutes_saved(each)))


def _minutes_saved(offer: Offer) -> int:
    return offer.reach.reached if isinstance(offer, ReadyChange) and offer.blocker == "system" else 0


def _placed(change: ReadyChange, candidate: Candidate) -> ReadyChange:
    # A remedy for CI saves minutes, whichever of the problem's metrics showed it.
    metric = change.problem if change.blocker == "system" else candidate.metric
    return replace(change, metric=metric, rank=list(Tier).index(candidate.tier))


def _commits(problem: Problem, activity: Activity, repository: Repository) -> Commits:
    """They only add detail, so a diagnosis goes on without them."""
    wanted = commits_wanted(problem.name, activity) if problem.lead.source == "runs" else {}
    with suppress(SensorloopError):
        return {path: repository.commits(path, since) for path, since in wanted.items()}
    return {}


def _files(repository: Repository) -> Snapshot:
    if not repository.has_commit:
        raise SensorloopError("The default branch has no commit, or cannot be read.")
    return repository.files()

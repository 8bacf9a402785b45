"""Why each problem arose, which may be worked on today, and the ready changes for those. It needs no model."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from sensorloop.activity.history import Activity
from sensorloop.changes.ledger import Ledger
from sensorloop.changes.ready import NotOffered, ReadyChange
from sensorloop.changes.tasks import Status
from sensorloop.errors import SensorloopError
from sensorloop.problems.candidates import Candidate, Pause, Tier, candidates
from sensorloop.problems.cause import Diagnosis
from sensorloop.problems.causes.ci import commits_wanted
from sensorloop.problems.ci_periods import Commits
from sensorloop.problems.diagnosis import diagnose, has_waste, troubled
from sensorloop.problems.remedies.choosing import remedies_for
from sensorloop.problems.rule_remedy import RulesFile
from sensorloop.repository import Collected, Repository
from sensorloop.settings import Settings
from sensorloop.trends.assessment import Assessment, Problem, problems_of
from sensorloop.trends.series import Series
from sensorloop.triage.rules import PATH, Rules
from sensorloop.triage.rules_file import rules_path
from sensorloop.triage.runner import WORKFLOW, find_runner, spelled, workflow_for

log = logging.getLogger(__name__)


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

    found, rules_file = list[ReadyChange | NotOffered](), cache(lambda: _rules_file(repository, settings))
    for candidate in (candidate for candidate in eligible if candidate.problem in diagnoses):
        try:
            has_risen = candidate.tier is not Tier.STEADILY_BAD
            fitting = remedies_for(diagnoses[candidate.problem], activity, has_risen, rules_file)
            found += (_placed(each, candidate) if isinstance(each, ReadyChange) else each for each in fitting)
        except SensorloopError as error:
            found.append(NotOffered("triage-rule", candidate.problem, str(error)))
    remedies = [each for each in found if isinstance(each, ReadyChange)]
    return Advice(diagnoses, eligible, paused, remedies, [each for each in found if isinstance(each, NotOffered)])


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


def _rules_file(repository: Repository, settings: Settings) -> RulesFile:
    if not repository.has_commit:
        raise SensorloopError("The default branch has no commit, or cannot be read.")
    files = repository.files()

    def runner_for(rules: Rules) -> dict[str, str]:
        if runner := find_runner(files):
            if lacking := runner.lacks(rules) if runner.has_known_permissions else {}:
                raise SensorloopError(f"It needs {spelled(lacking)}, which the runner in {runner.path} lacks.")
            return {}
        if WORKFLOW in files.entries:
            raise SensorloopError(f"{WORKFLOW} exists, but does not run the rules.")
        return {WORKFLOW: workflow_for(rules, files, settings)}

    path = rules_path(files.entries) or PATH
    return RulesFile(path, files.text(path), runner_for)

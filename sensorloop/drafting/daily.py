"""The day's one change: from the candidates to a proposal, a hand-over, or a reason for neither."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from sensorloop.agent.agent import Agent
from sensorloop.agent.dossier import Dossier
from sensorloop.agent.investigation import weighed
from sensorloop.agent.staging import Stage
from sensorloop.drafting.approval import Approver, sealed
from sensorloop.ledger.candidates import Candidate, in_the_way
from sensorloop.ledger.drafted import Drafted, Ending
from sensorloop.ledger.ledger import Ledger
from sensorloop.ledger.tasks import Branch, Status, Task
from sensorloop.proposal.bundle import LONGEST_AGE, Change, Content
from sensorloop.proposal.description import Description, diagnosis_lines
from sensorloop.proposal.guard import PatchRefused, guard
from sensorloop.proposal.protected import Protection
from sensorloop.proposal.submission import Submission
from sensorloop.report.sentences import problem_sentence
from sensorloop.repository import Repository
from sensorloop.settings import Settings
from sensorloop.text import defused
from sensorloop.trends.reread import due_on


def draft_change(
    candidates: Sequence[Candidate], dossier: Dossier, repository: Repository, agent: Agent, approver: Approver
) -> Drafted:
    now = dossier.activity.now
    if approver.is_disqualified and (obstacle := approver.obstacle()):
        return obstacle  # it needs a person, even on a day with nothing to propose
    if task := in_the_way(dossier.ledger, now.date(), agent.settings.enable_prs):
        # An unpublished proposal is offered again for free, instead of paying for another that would fail as well.
        is_offered = task.status is Status.UNPUBLISHED and now - task.created_at < LONGEST_AGE
        return Drafted(ending=Ending.HELD, held_by=task, proposal=task.proposal if is_offered else None)
    if not candidates:
        return Drafted(ending=Ending.NO_CANDIDATE)
    return approver.obstacle() or _investigate(candidates, dossier, repository, agent, approver)


def without_unpublishable(
    stored: Ledger, repository: Repository, approver: Approver, settings: Settings, now: datetime
) -> Ledger:
    ledger = stored.model_copy(deep=True)
    for task in ledger.having(Status.UNPUBLISHED):
        if not settings.enable_prs:
            task.reason = "Pull requests were turned off before it was published."
        elif approver.is_disqualified or approver.has_lost_approval(task.proposal):
            task.reason = "The critic was disqualified before it was published."
        elif settings.try_again:
            task.reason = "It was never published, and a fresh proposal was asked for."
        elif _is_outdated(task, repository, now):
            task.reason = "Its files changed before it was published."
        else:
            continue
        task.record_only = True  # so that it does not pause its metric once pull requests work
        task.move(Status.FINDING, now)
    return ledger


def _is_outdated(task: Task, repository: Repository, now: datetime) -> bool:
    if not (task.proposal and (change := task.proposal.content.change)):
        return True
    if now - task.created_at > LONGEST_AGE:
        return False  # a week of refusals points at a setting, which a new proposal would meet too
    head = repository.files()
    try:
        return guard(head, change.patch.encode(), Protection(head)).files != change.files
    except PatchRefused:
        return True


def _investigate(
    candidates: Sequence[Candidate], dossier: Dossier, repository: Repository, agent: Agent, approver: Approver
) -> Drafted:
    settings, activity = agent.settings, dossier.activity
    stage = Stage(repository.files(), repository, activity, settings, may_hand_over=True)
    conclusion, evidence = agent.investigate(candidates, dossier, stage)
    draft = Drafted(
        ending=Ending.FINDING, conclusion=conclusion, diff=stage.patch, facts=stage.facts, evidence=evidence
    )
    if not (conclusion.change and stage.applied):
        return draft

    problem = dossier.assessments[conclusion.metric].metric.problem
    diagnosis, shown_by = dossier.diagnosis(problem), next(one.metric for one in candidates if one.problem == problem)
    description = Description(
        title=conclusion.change.title,
        change=conclusion.change.description,
        reach=conclusion.reach,
        problem=problem_sentence(dossier.assessments[shown_by]),
        finding=conclusion.finding,
        causes=weighed(diagnosis, conclusion.causes),
        blocker=conclusion.blocker,
        undo=conclusion.change.undo,
        facts=stage.facts,
        reread_on=due_on(activity.now.date()),
    )
    submission = Submission(
        description=description.with_title,
        diff=stage.patch,
        evidence=evidence,
        diagnosis=diagnosis_lines(diagnosis.causes),
        facts=stage.facts,
    )
    ending = Ending.HANDED_OVER if stage.is_hand_over else Ending.PROPOSED if settings.enable_prs else Ending.RECORDED
    drafted = approver.judged(draft, submission, ending)
    if drafted.ending is not Ending.PROPOSED:
        return drafted

    task = drafted.task_id(activity.now, settings.run_id)
    change = Change(
        branch=str(Branch(conclusion.metric, conclusion.blocker, conclusion.change.branch, task)),
        title=defused(conclusion.change.title),
        body=defused(replace(description, verdict=drafted.verdict).body),
        patch=drafted.diff,
        files=stage.applied.files,
        base=stage.applied.before.commit,
    )
    return sealed(drafted, Content(repo=settings.repo, created_at=activity.now, change=change))

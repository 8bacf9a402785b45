"""One use of the agent and the critic, whatever started it, and what it leaves on record."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from sensorloop.agent.agent import Agent
from sensorloop.agent.brief import MOST_PROBLEMS
from sensorloop.agent.dossier import Dossier
from sensorloop.agent.investigation import weighed
from sensorloop.agent.mention import answer_mention
from sensorloop.agent.stage import Stage
from sensorloop.changes.audits import AuditLog
from sensorloop.changes.description import Description, diagnosis_lines
from sensorloop.changes.guard import PatchRefused, Protection, guard
from sensorloop.changes.ledger import Ledger, in_the_way
from sensorloop.changes.proposal import LONGEST_AGE, Change, Content
from sensorloop.changes.tasks import Branch, Status, Task
from sensorloop.changes.verdicts import Submission
from sensorloop.critic.approver import Approver, sealed
from sensorloop.errors import SensorloopError
from sensorloop.github.trigger import Trigger
from sensorloop.model import Model
from sensorloop.problems.candidates import Candidate
from sensorloop.report.sentences import problem_sentence
from sensorloop.repository import Repository
from sensorloop.settings import Settings
from sensorloop.state.drafted import Drafted, Ending, with_entries
from sensorloop.state.job_logs import without_logs
from sensorloop.state.quotations import entries_in, texts_read, with_quotations
from sensorloop.text import for_publishing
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
        return Drafted(ending=Ending.HELD, proposal=task.proposal if is_offered else None)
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
    finding = Drafted(
        ending=Ending.FINDING, conclusion=conclusion, diff=stage.patch, facts=stage.facts, evidence=evidence
    )
    if not (conclusion.change and stage.applied):
        return finding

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
    drafted = approver.judged(finding, submission, ending)
    if drafted.ending is not Ending.PROPOSED:
        return drafted

    task = drafted.task_id(activity.now, settings.run_id)
    change = Change(
        branch=str(Branch(conclusion.metric, conclusion.blocker, conclusion.change.branch, task)),
        title=for_publishing(conclusion.change.title),
        body=for_publishing(replace(description, verdict=drafted.verdict).body),
        patch=drafted.diff,
        files=stage.applied.files,
        base=stage.applied.before.commit,
    )
    return sealed(drafted, Content(repo=settings.repo, created_at=activity.now, change=change))


log = logging.getLogger(__name__)


def draft(
    dossier: Dossier, approver: Approver, repository: Repository, settings: Settings, trigger: Trigger | None
) -> tuple[Drafted, Ledger, AuditLog]:
    now, ledger, audits = dossier.activity.now, dossier.ledger, approver.audits.model_copy()
    chosen, paused = ([], []) if trigger else (dossier.advice.top_tier[:MOST_PROBLEMS], list(dossier.advice.paused))
    about = {"candidates": chosen, "paused": paused, "asked_on": trigger.issue if trigger else None}
    model = Model(settings.model, settings)
    agent = Agent(model, repository)
    try:
        if trigger:
            drafted = approver.obstacle() or answer_mention(trigger, dossier, repository, agent, approver)
        elif dossier.is_blind or not repository.has_commit:
            drafted = Drafted(ending=Ending.BLIND)
        else:
            ledger = without_unpublishable(ledger, repository, approver, settings, now)
            drafted = draft_change(chosen, replace(dossier, ledger=ledger), repository, agent, approver)
    except SensorloopError as error:
        drafted = Drafted(ending=Ending.STOPPED, reason=str(error))
    log.info("it ends as: %s. %s", drafted.ending, drafted.reason)

    usage = vars(model.usage + approver.model.usage)
    drafted = drafted.model_copy(
        update=about
        | {"evidence": without_logs(drafted.evidence), "qualification": approver.qualification, "usage": usage}
    )
    after = with_entries(ledger, drafted, now, settings.run_id, record_only=not settings.enable_prs)
    if not (written := sorted(entries_in(approver.audits, after).keys() - entries_in(audits, ledger))):
        return drafted, after, approver.audits
    shown = [*model.sent, *approver.shown]
    texts = texts_read(agent.discussions, shown, dossier.activity, trigger)
    return drafted, after, with_quotations(approver.audits, after, now, written, texts)

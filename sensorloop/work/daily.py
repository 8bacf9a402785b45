"""The day's one change: from the candidates to a proposal, a hand-over, or a reason for neither."""

from sensorloop.agent.agent import Agent
from sensorloop.agent.staging import Stage
from sensorloop.errors import SensorloopError
from sensorloop.ledger.candidates import candidates, in_the_way
from sensorloop.ledger.ledger import entry_id
from sensorloop.ledger.tasks import Branch, Status, Task
from sensorloop.proposal.bundle import LONGEST_AGE, Change, Content
from sensorloop.proposal.conclusion import Conclusion, Draft
from sensorloop.proposal.guard import PatchRefused, guard
from sensorloop.proposal.patches import Applied
from sensorloop.proposal.protected import Protection
from sensorloop.proposal.submission import Submission
from sensorloop.proposal.text import defused
from sensorloop.report.description import pull_request_body
from sensorloop.report.work import Ending, Work
from sensorloop.situation import Situation
from sensorloop.work.team import Team, record_decision, sealed

_STATUSES = {
    Ending.FINDING: Status.FINDING,
    Ending.RECORDED: Status.FINDING,
    Ending.REJECTED: Status.REJECTED,
    Ending.HANDED_OVER: Status.HANDED_OVER,
    Ending.PROPOSED: Status.UNPUBLISHED,
}


def work_on_worst_trend(situation: Situation, team: Team | None) -> Work:
    settings, ledger, today = situation.settings, situation.state.ledger, situation.now.date()
    chosen, paused = candidates(situation.readings.values(), ledger, today, settings.enable_prs)
    work = Work(ending=Ending.NO_CANDIDATE, candidates=chosen, paused=paused)
    try:
        if team is None:
            work.ending = Ending.NO_MODEL
        elif situation.collected.waiting is None or not situation.collected.default_branch:
            work.ending = Ending.BLIND
        else:
            is_disqualified = team.is_disqualified(situation)
            _drop_unpublishable(situation, is_disqualified)
            if is_disqualified and not team.qualifies(work, situation):
                return work  # it needs a person, even on a day with nothing to propose
            if task := in_the_way(ledger, today, settings.enable_prs):
                _wait_for(task, work, situation)
            elif chosen and team.qualifies(work, situation):
                _investigate(work, situation, team)
                _record(work, situation)
    except SensorloopError as error:
        work.ending, work.reason, work.proposal = Ending.STOPPED, str(error), None
        record_decision(work, situation)
    return work


def _drop_unpublishable(situation: Situation, is_disqualified: bool) -> None:
    for task in situation.state.ledger.having(Status.UNPUBLISHED):
        if not situation.settings.enable_prs:
            task.reason = "Pull requests were turned off before it was published."
        elif is_disqualified or _has_lost_its_approval(task, situation):
            task.reason = "The critic was disqualified before it was published."
        elif situation.settings.try_again:
            task.reason = "It was never published, and a fresh proposal was asked for."
        elif _is_outdated(task, situation):
            task.reason = "Its files changed before it was published."
        else:
            continue
        task.record_only = True  # so that it does not pause its metric once pull requests work
        task.move(Status.FINDING, situation.now)


def _has_lost_its_approval(task: Task, situation: Situation) -> bool:
    """The critic that approved it may not be today's."""
    log, audit = situation.state.audits, task.proposal and task.proposal.approval.audit
    return any(row.id == audit and log.is_disqualified(row) for row in log.rows)


def _is_outdated(task: Task, situation: Situation) -> bool:
    if not (task.proposal and (change := task.proposal.content.change)):
        return True
    if situation.now - task.created_at > LONGEST_AGE:
        return False  # a week of refusals points at a setting, which a new proposal would meet too
    head = situation.repository.files()
    try:
        return guard(head, change.patch.encode(), Protection(head)).files != change.files
    except PatchRefused:
        return True


def _wait_for(task: Task, work: Work, situation: Situation) -> None:
    """An unpublished proposal is offered again for free, instead of paying for another that would fail as well."""
    work.ending, work.held_by = Ending.HELD, task
    if task.status is Status.UNPUBLISHED and situation.now - task.created_at < LONGEST_AGE:
        work.proposal = task.proposal


def _investigate(work: Work, situation: Situation, team: Team) -> None:
    head = situation.repository.files()
    stage = Stage(head, situation, may_hand_over=True)
    agent = Agent(team.agent_model, situation, stage)
    conclusion = agent.investigate(work.candidates)
    work.ending, work.conclusion, work.diff = Ending.FINDING, conclusion, stage.patch
    work.evidence = agent.toolbox.cited(name for cause in conclusion.causes for name in cause.evidence)
    if not (conclusion.change and stage.applied):
        return
    work.facts = stage.facts
    description = f"{conclusion.change.title}\n\n{pull_request_body(work, situation)}"
    submission = Submission(description=description, diff=stage.patch, evidence=work.evidence, facts=work.facts)
    if not team.approves(submission, work, situation):
        return
    if stage.is_hand_over:
        work.ending = Ending.HANDED_OVER
    elif not situation.settings.enable_prs:
        work.ending = Ending.RECORDED
    else:
        change = _change(conclusion, conclusion.change, stage.applied, work, situation)
        content = Content(repo=situation.settings.repo, created_at=situation.now, change=change)
        work.ending, work.proposal = Ending.PROPOSED, sealed(content, work)


def _change(conclusion: Conclusion, draft: Draft, applied: Applied, work: Work, situation: Situation) -> Change:
    return Change(
        branch=str(Branch(conclusion.metric, conclusion.blocker, draft.branch, _task_id(work, situation))),
        title=defused(draft.title),
        body=defused(pull_request_body(work, situation)),
        patch=work.diff,
        files=applied.files,
        base=applied.before.commit,
    )


def _task_id(work: Work, situation: Situation) -> str:
    return entry_id(situation.now, situation.settings.run_id, work.conclusion, work.diff)


def _record(work: Work, situation: Situation) -> None:
    record_decision(work, situation)
    conclusion, status = work.conclusion, _STATUSES.get(work.ending)
    if conclusion is None or status is None:
        return
    change = work.proposal and work.proposal.content.change
    task = Task(
        id=_task_id(work, situation),
        metric=conclusion.metric,
        status=status,
        created_at=situation.now,
        since=situation.now.date(),
        changed_at=situation.now,
        blocker=conclusion.blocker,
        title=conclusion.change.title if conclusion.change else "",
        finding=conclusion.finding,
        reason=work.reason,
        record_only=not situation.settings.enable_prs,
        patch=work.diff if status in (Status.HANDED_OVER, Status.UNPUBLISHED) else "",
        facts=work.facts if status is Status.HANDED_OVER else "",
        proposal=work.proposal,
        branch=change.branch if change else "",
    )
    situation.state.ledger.add(task)

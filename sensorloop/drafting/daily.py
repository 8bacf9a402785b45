"""The day's one change: from the candidates to a proposal, a hand-over, or a reason for neither."""

from sensorloop.agent.agent import Agent
from sensorloop.agent.staging import Stage
from sensorloop.drafting.approval import Team, record_decision, sealed
from sensorloop.errors import SensorloopError
from sensorloop.ledger.candidates import candidates, in_the_way
from sensorloop.ledger.drafted import Drafted, Ending
from sensorloop.ledger.ledger import entry_id
from sensorloop.ledger.tasks import Branch, Status, Task
from sensorloop.proposal.bundle import LONGEST_AGE, Change, Content
from sensorloop.proposal.conclusion import Conclusion, Draft
from sensorloop.proposal.guard import PatchRefused, guard
from sensorloop.proposal.patches import Applied
from sensorloop.proposal.protected import Protection
from sensorloop.proposal.submission import Submission
from sensorloop.report.texts import pull_request_body
from sensorloop.situation import Situation
from sensorloop.text import defused

_STATUSES = {
    Ending.FINDING: Status.FINDING,
    Ending.RECORDED: Status.FINDING,
    Ending.REJECTED: Status.REJECTED,
    Ending.HANDED_OVER: Status.HANDED_OVER,
    Ending.PROPOSED: Status.UNPUBLISHED,
}


def work_on_worst_trend(situation: Situation, team: Team | None) -> Drafted:
    settings, ledger, today = situation.settings, situation.state.ledger, situation.now.date()
    chosen, paused = candidates(situation.assessments.values(), ledger, today, settings.enable_prs)
    drafted = Drafted(ending=Ending.NO_CANDIDATE, candidates=chosen, paused=paused)
    try:
        if team is None:
            drafted.ending = Ending.NO_MODEL
        elif situation.collected.waiting is None or not situation.collected.default_branch:
            drafted.ending = Ending.BLIND
        else:
            is_disqualified = team.is_disqualified(situation)
            _drop_unpublishable(situation, is_disqualified)
            if is_disqualified and not team.qualifies(drafted, situation):
                return drafted  # it needs a person, even on a day with nothing to propose
            if task := in_the_way(ledger, today, settings.enable_prs):
                _wait_for(task, drafted, situation)
            elif chosen and team.qualifies(drafted, situation):
                _investigate(drafted, situation, team)
                _record(drafted, situation)
    except SensorloopError as error:
        drafted.ending, drafted.reason, drafted.proposal = Ending.STOPPED, str(error), None
        record_decision(drafted, situation)
    return drafted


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


def _wait_for(task: Task, drafted: Drafted, situation: Situation) -> None:
    """An unpublished proposal is offered again for free, instead of paying for another that would fail as well."""
    drafted.ending, drafted.held_by = Ending.HELD, task
    if task.status is Status.UNPUBLISHED and situation.now - task.created_at < LONGEST_AGE:
        drafted.proposal = task.proposal


def _investigate(drafted: Drafted, situation: Situation, team: Team) -> None:
    head = situation.repository.files()
    stage = Stage(head, situation, may_hand_over=True)
    agent = Agent(team.agent_model, situation, stage)
    conclusion = agent.investigate(drafted.candidates)
    drafted.ending, drafted.conclusion, drafted.diff = Ending.FINDING, conclusion, stage.patch
    drafted.evidence = agent.toolbox.cited(name for cause in conclusion.causes for name in cause.evidence)
    if not (conclusion.change and stage.applied):
        return
    drafted.facts = stage.facts
    description = f"{conclusion.change.title}\n\n{pull_request_body(work, situation)}"
    submission = Submission(description=description, diff=stage.patch, evidence=drafted.evidence, facts=drafted.facts)
    if not team.approves(submission, drafted, situation):
        return
    if stage.is_hand_over:
        drafted.ending = Ending.HANDED_OVER
    elif not situation.settings.enable_prs:
        drafted.ending = Ending.RECORDED
    else:
        change = _change(conclusion, conclusion.change, stage.applied, drafted, situation)
        content = Content(repo=situation.settings.repo, created_at=situation.now, change=change)
        drafted.ending, drafted.proposal = Ending.PROPOSED, sealed(content, drafted)


def _change(conclusion: Conclusion, draft: Draft, applied: Applied, drafted: Drafted, situation: Situation) -> Change:
    return Change(
        branch=str(Branch(conclusion.metric, conclusion.blocker, draft.branch, _task_id(drafted, situation))),
        title=defused(draft.title),
        body=defused(pull_request_body(drafted, situation)),
        patch=drafted.diff,
        files=applied.files,
        base=applied.before.commit,
    )


def _task_id(drafted: Drafted, situation: Situation) -> str:
    return entry_id(situation.now, situation.settings.run_id, drafted.conclusion, drafted.diff)


def _record(drafted: Drafted, situation: Situation) -> None:
    record_decision(drafted, situation)
    conclusion, status = drafted.conclusion, _STATUSES.get(drafted.ending)
    if conclusion is None or status is None:
        return
    change = drafted.proposal and drafted.proposal.content.change
    task = Task(
        id=_task_id(drafted, situation),
        metric=conclusion.metric,
        status=status,
        created_at=situation.now,
        since=situation.now.date(),
        changed_at=situation.now,
        blocker=conclusion.blocker,
        title=conclusion.change.title if conclusion.change else "",
        finding=conclusion.finding,
        reason=drafted.reason,
        record_only=not situation.settings.enable_prs,
        patch=drafted.diff if status in (Status.HANDED_OVER, Status.UNPUBLISHED) else "",
        facts=drafted.facts if status is Status.HANDED_OVER else "",
        proposal=drafted.proposal,
        branch=change.branch if change else "",
    )
    situation.state.ledger.add(task)

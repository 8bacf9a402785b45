"""A maintainer's comment: an answer there, or a revision of the bot's open pull request."""

from sensorloop.activity.people import People, plain
from sensorloop.agent.agent import Agent
from sensorloop.agent.staging import Stage
from sensorloop.drafting.approval import Team, record_decision, sealed
from sensorloop.errors import SensorloopError
from sensorloop.github.comments import Trigger
from sensorloop.ledger.drafted import Drafted, Ending
from sensorloop.proposal.bundle import Change, Comment, Content
from sensorloop.proposal.patches import diff
from sensorloop.proposal.submission import Submission
from sensorloop.report.texts import revision_description
from sensorloop.repository import Repository
from sensorloop.settings import Settings
from sensorloop.situation import Situation
from sensorloop.text import defused


def why_ignored(trigger: Trigger, settings: Settings, repository: Repository) -> str | None:
    """The gate. It comes before any state is read or any model is called."""
    if not trigger.calls(settings.mention):
        return f"The comment is not a new one that says {settings.mention}."
    bots = People(ignored=frozenset(map(plain, (*settings.ignore_users, settings.bot_login))))
    if trigger.by_app or trigger.author not in bots:
        return "The comment is a bot's."
    # A private member of the organisation has no association to show for it.
    if not (trigger.by_member or repository.can_write(trigger.author)):
        return "The comment's author is not an owner, a member or a collaborator."
    return None


def answer_mention(trigger: Trigger, situation: Situation, team: Team | None) -> Drafted:
    drafted = Drafted(ending=Ending.NO_MODEL, asked_on=trigger.issue)
    if team:
        try:
            if team.qualifies(drafted, situation):
                _answer(trigger, drafted, situation, team)
        except SensorloopError as error:
            drafted.ending, drafted.reason = Ending.STOPPED, str(error)
        record_decision(drafted, situation)
    return drafted


def _answer(trigger: Trigger, drafted: Drafted, situation: Situation, team: Team) -> None:
    settings, repository, default = situation.settings, situation.repository, situation.repository.files()
    item = situation.activity.items.get(trigger.issue)
    ours = item if item and item.is_open and item.is_bot_pull(settings.bot_login) else None
    fork, head = repository.pull_files(trigger.issue) if ours else (default, default)
    stage = Stage(head, situation, may_hand_over=False)
    agent = Agent(team.agent_model, situation, stage)
    answer = agent.answer(trigger.issue, trigger.author, trigger.body, diff(fork, head) if ours else None)
    drafted.answer, drafted.diff = answer.text, stage.patch
    submission = Submission(kind="comment", description=answer.text, evidence=agent.toolbox.cited(answer.evidence))
    change = None
    if ours and stage.applied:
        submission.kind, submission.diff, submission.facts = "change", diff(fork, stage.applied.after), stage.facts
        submission.description = revision_description(repository.discussion(trigger.issue), trigger.body, answer)
        change = Change(
            branch=ours.bot_branch,
            title=defused(answer.commit_message),
            body="",
            patch=stage.patch,
            files=stage.applied.files,
            revises=trigger.issue,
            base=head.commit,
        )
    if not team.approves(submission, drafted, situation):
        return
    drafted.ending = Ending.ANSWERED if settings.enable_prs else Ending.RECORDED
    if settings.enable_prs:
        comment = Comment(issue=trigger.issue, body=defused(answer.text))
        content = Content(repo=settings.repo, created_at=situation.now, change=change, comment=comment)
        drafted.proposal = sealed(content, drafted)

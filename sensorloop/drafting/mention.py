"""A maintainer's comment: an answer there, or a revision of the bot's open pull request."""

from sensorloop.activity.items import plain
from sensorloop.activity.people import People
from sensorloop.agent.agent import Agent
from sensorloop.agent.dossier import Dossier
from sensorloop.agent.staging import Stage
from sensorloop.drafting.approval import Approver, sealed
from sensorloop.github.comments import Trigger
from sensorloop.ledger.drafted import Drafted, Ending
from sensorloop.model import Model
from sensorloop.proposal.bundle import Change, Comment, Content
from sensorloop.proposal.patches import diff
from sensorloop.proposal.submission import Submission
from sensorloop.repository import Repository
from sensorloop.resources import prompt
from sensorloop.settings import Settings
from sensorloop.text import defused, without_hidden

_LONGEST_REQUEST = 6000


def why_ignored(trigger: Trigger, settings: Settings, repository: Repository) -> str | None:
    """The gate. It comes before any state is read or any model is called."""
    if not trigger.calls(settings.mention):
        return f"The comment is not a new one that says {settings.mention}."
    bots = People(ignored=frozenset(map(plain, (*settings.ignore_users, settings.bot_login))))
    if trigger.by_app or trigger.author not in bots:
        return "The comment is a bot's."
    # A private member of the organisation has no association to show for it.
    if not (trigger.by_member or repository.access(trigger.author) == "write"):
        return "The comment's author is not an owner, a member or a collaborator."
    return None


def answer_mention(
    trigger: Trigger, dossier: Dossier, repository: Repository, model: Model, approver: Approver
) -> Drafted:
    settings, default, item = model.settings, repository.files(), dossier.activity.items.get(trigger.issue)
    ours = item if item and item.is_open and item.is_bot_pull(settings.bot_login) else None
    fork, head = repository.pull_files(trigger.issue) if ours else (default, default)
    stage = Stage(head, repository, dossier.activity, settings, may_hand_over=False)
    agent = Agent(model, dossier, repository, stage)
    # Read for a plain answer too: it gives the request's id, by which a later edit of it is noticed.
    discussion, question = repository.discussion(trigger.issue), without_hidden(trigger.body)[:_LONGEST_REQUEST]
    answer = agent.answer(trigger.issue, trigger.author, question, diff(fork, head) if ours else None)

    evidence, change = agent.toolbox.cited(answer.evidence), None
    submission = Submission(kind="comment", description=answer.text, evidence=evidence, question=question)
    if ours and stage.applied:
        title, body = without_hidden(discussion.title), without_hidden(discussion.remarks[0].text)
        description = prompt("critic/revision.md", title=title, body=body, answer=answer)
        whole = diff(fork, stage.applied.after)
        submission = Submission(
            description=description, diff=whole, evidence=evidence, facts=stage.facts, question=question
        )
        change = Change(
            branch=ours.bot_branch,
            title=defused(answer.commit_message),
            body="",
            patch=stage.patch,
            files=stage.applied.files,
            revises=trigger.issue,
            base=head.commit,
        )
    ending = Ending.ANSWERED if settings.enable_prs else Ending.RECORDED
    draft = Drafted(
        ending=ending,
        asked_on=trigger.issue,
        answer=answer.text,
        diff=stage.patch,
        facts=stage.facts,
        evidence=evidence,
    )
    drafted = approver.judged(draft, submission, ending)
    if drafted.ending is not Ending.ANSWERED:
        return drafted
    comment = Comment(issue=trigger.issue, body=defused(answer.text))
    return sealed(drafted, Content(repo=settings.repo, created_at=dossier.activity.now, change=change, comment=comment))

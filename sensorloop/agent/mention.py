"""A maintainer's comment: an answer there, or a revision of the bot's open pull request."""

from sensorloop.activity.items import plain
from sensorloop.activity.people import People
from sensorloop.agent.agent import Agent, Request
from sensorloop.agent.brief import MOST_PROBLEMS
from sensorloop.agent.dossier import Dossier
from sensorloop.agent.stage import Stage
from sensorloop.changes.description import diagnosis_lines
from sensorloop.changes.patches import diff
from sensorloop.changes.proposal import Change, Comment, Content
from sensorloop.changes.ready import Reach
from sensorloop.changes.tasks import Branch
from sensorloop.changes.verdicts import Submission
from sensorloop.critic.approver import Approver, sealed
from sensorloop.github.trigger import Trigger
from sensorloop.problems.rule_remedy import reach_of
from sensorloop.repository import Repository
from sensorloop.resources import prompt
from sensorloop.settings import Settings
from sensorloop.state.drafted import Drafted, Ending
from sensorloop.text import for_publishing, without_hidden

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
    trigger: Trigger, dossier: Dossier, repository: Repository, agent: Agent, approver: Approver
) -> Drafted:
    settings, default, item = agent.settings, repository.files(), dossier.activity.items.get(trigger.issue)
    ours = item if item and item.is_open and item.is_bot_pull(settings.bot_login) else None
    fork, head = repository.pull_files(trigger.issue) if ours else (default, default)
    stage = Stage(head, repository, dossier.activity, settings, may_hand_over=False)
    # Read for a plain answer too: it gives the request's id, by which a later edit of it is noticed.
    discussion, question = agent.discussion(trigger.issue), without_hidden(trigger.body)[:_LONGEST_REQUEST]
    request = Request(trigger.issue, trigger.author, question, diff(fork, head) if ours else None)
    answer, evidence = agent.answer(request, dossier, stage)

    # The description's reach is that of the old rules. A maintainer asked for the new, so theirs is only stated.
    reach = _reach_of_revision(ours.bot_branch, stage, dossier) if ours else None
    text, facts = (f"{said}\n\n{reach.sentence}" if reach else said for said in (answer.text, stage.facts))
    diagnoses = [*dossier.advice.diagnoses.values()][:MOST_PROBLEMS]
    diagnosis = "\n\n".join(f"{one.problem}:\n{diagnosis_lines(one.causes)}" for one in diagnoses)
    submission = Submission(
        kind="comment", description=answer.text, evidence=evidence, diagnosis=diagnosis, question=question
    )
    change = None
    if ours and stage.applied:
        title, body = without_hidden(discussion.title), without_hidden(discussion.remarks[0].text)
        description = prompt("critic/revision.md", title=title, body=body, answer=answer)
        whole = diff(fork, stage.applied.after)
        revision = {"kind": "change", "description": description, "diff": whole, "facts": facts}
        submission = submission.model_copy(update=revision)
        change = Change(
            branch=ours.bot_branch,
            title=for_publishing(answer.commit_message),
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
        answer=text,
        diff=stage.patch,
        facts=facts,
        evidence=evidence,
    )
    drafted = approver.judged(draft, submission, ending)
    if drafted.ending is not Ending.ANSWERED:
        return drafted
    comment = Comment(issue=trigger.issue, body=for_publishing(text))
    return sealed(drafted, Content(repo=settings.repo, created_at=dossier.activity.now, change=change, comment=comment))


def _reach_of_revision(branch: str, stage: Stage, dossier: Dossier) -> Reach | None:
    named = Branch.parse(branch)
    assessment = dossier.assessments.get(named.metric) if named else None
    if assessment is None or not stage.new_rules.rules:
        return None
    diagnosis = dossier.diagnosis(assessment.metric.problem)
    return reach_of(stage.new_rules, diagnosis, dossier.activity) if diagnosis.source else None

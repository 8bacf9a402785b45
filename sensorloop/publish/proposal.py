"""Checks again what job 1 claimed, then writes at most one draft pull request or commit, and one comment."""

import logging
import re
from dataclasses import dataclass

from sensorloop.changes.proposal import LONGEST_AGE, Comment, Proposal
from sensorloop.git import Objects
from sensorloop.github.status import read_overview
from sensorloop.github.trigger import Trigger
from sensorloop.markdown import markdown_templates
from sensorloop.publish.own_issues import own_comments
from sensorloop.publish.pulls import NotPublished, Pulls, explained
from sensorloop.publish.writer import Writer
from sensorloop.text import check_no_secret, for_publishing

log = logging.getLogger(__name__)

# Code is matched only to be passed over. After `!` a link would be an image, and after a name it is not our item.
_CODE_OR_REFERENCE = re.compile(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|(?<![^\s(*\"“,])#\u200b([0-9]{1,9})\b", re.DOTALL)


@dataclass(frozen=True)
class Published:
    pull_url: str = ""
    comment_url: str = ""


def publish(proposal: Proposal, trigger: Trigger | None, writer: Writer, objects: Objects) -> Published:
    content, settings = proposal.content, writer.settings
    change, comment = content.change, content.comment
    if content.digest != proposal.approval.digest:
        raise NotPublished("The proposal is not the one that the critic approved. Run the whole workflow again.")
    if content.repo.casefold() != settings.repo.casefold():
        raise NotPublished(f"The proposal is for {content.repo}, and this job runs in {settings.repo}.")
    for target in (comment and comment.issue, change and change.revises):
        if target is not None and (trigger is None or target != trigger.issue):
            raise NotPublished(f"The proposal writes to #{target}, but no comment there started this run.")
    if change and change.revises is None and (trigger or comment):
        raise NotPublished("A comment can be answered, but it cannot lead to a new pull request.")
    texts = (change.title, change.body, change.branch, change.patch) if change else ()
    check_no_secret("\n".join([*texts, comment.body if comment else ""]), settings.secrets)

    with explained(settings, change):
        default_branch = read_overview(writer).default_branch
        if abs(writer.now - content.created_at) > LONGEST_AGE:
            raise NotPublished(
                f"The proposal is dated {content.created_at:%Y-%m-%d}, and one may be at most {LONGEST_AGE.days} days "
                "old. Start the workflow with `try-again: true` for a fresh one."
            )
        if trigger and (answered := _earlier_answer(writer, trigger)):
            log.info("comment %d was answered by an earlier attempt, so nothing is written", trigger.comment_id)
            return Published(comment_url=answered)
        # Each step looks before it writes, so repeating it after a lost reply makes nothing twice.
        pulls, asked_in = Pulls(writer, objects, default_branch), trigger.comment_id if trigger else None
        pull_url = writer.retrying(lambda: pulls.publish(change, asked_in)) if change else ""
        comment_url = writer.retrying(lambda: _answer(writer, comment, trigger)) if comment and trigger else ""
    return Published(pull_url, comment_url)


def with_quiet_links(text: str, links: str) -> str:
    """Defused, except that `#123` is a link which does not notify that item. Only its digits come from the text."""
    text, parts, start = for_publishing(text), list[str](), 0
    for found in _CODE_OR_REFERENCE.finditer(text):
        if found[2]:
            parts += [text[start : found.start()], found[2]]
            start = found.end()
    template = markdown_templates("sensorloop.publish").get_template("answer.md.j2")
    return template.render(parts=[*parts, text[start:]], links=links)


def _answer(writer: Writer, comment: Comment, trigger: Trigger) -> str:
    if answered := _earlier_answer(writer, trigger):
        return answered
    body = f"{_marker(trigger)}\n{with_quiet_links(comment.body, writer.settings.quiet_links)}"
    return str(writer.write("issues.create_comment", issue_number=comment.issue, body=body)["html_url"])


def _earlier_answer(writer: Writer, trigger: Trigger) -> str | None:
    for earlier in own_comments(writer, trigger.issue):
        if earlier["body"].startswith(_marker(trigger)):
            return str(earlier["html_url"])
    return None


def _marker(trigger: Trigger) -> str:
    return f"<!-- sensorloop answers comment {trigger.comment_id} -->"

"""Carries out a plan. This is the only part of triage that can write."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from sensorloop.activity.items import Item, plain
from sensorloop.github.errors import BudgetSpent, Forbidden, GitHubError, NotFound, RateLimited, Refused
from sensorloop.github.parsing import moment
from sensorloop.publish import own_issues
from sensorloop.publish.writer import Writer
from sensorloop.triage.backlog import OWN_LABEL
from sensorloop.triage.steps import Step, Write


class CannotAsk(GitHubError):
    """GitHub does not let this person be asked about the item."""


class StepResult(NamedTuple):
    step: Step
    failure: GitHubError | None = None
    is_put_off: bool = False

    @property
    def was_forbidden(self) -> bool:
        return isinstance(self.failure, Forbidden)


def carry_out(steps: Iterable[Step], writer: Writer) -> Iterator[StepResult]:
    """A failed write is not repeated: it may have been applied, and the next run reads whether it was."""
    # Those that look again go early, so that they do not take another rule's write for a response.
    for step in sorted(steps, key=lambda step: (not step.is_owed, not step.addresses_author)):
        try:
            if step.on and step.addresses_author and _has_changed(step.on.item, writer):
                yield StepResult(step, is_put_off=True)
                continue
            for write in step.writes:
                _write(write, step, writer)
        except (RateLimited, BudgetSpent):
            raise
        except GitHubError as error:
            yield StepResult(step, error)
        else:
            yield StepResult(step)


def _has_changed(item: Item, writer: Writer) -> bool:
    """The author may have answered in the minutes since the item was read."""
    return moment(writer.get("issues.get", issue_number=item.number)["updated_at"]) > item.updated_at


def _write(write: Write, step: Step, writer: Writer) -> None:
    number = step.number
    match write.kind:
        case "comment":
            writer.write("issues.create_comment", issue_number=number, body=write.text)
        case "create-label":
            try:
                writer.write("issues.create_label", name=write.text, color="ededed", description=OWN_LABEL)
            except Refused as refusal:
                if refusal.status != 422:  # which means that it has been created since it was looked for
                    raise
        case "label":
            writer.write("issues.add_labels", issue_number=number, labels=[write.text])
        case "unlabel":
            with suppress(NotFound):  # someone was quicker
                writer.write("issues.remove_label", issue_number=number, name=write.text)
        case "request":
            _request_review(writer, number, write.text)
        case "assign":
            assigned = writer.write("issues.add_assignees", issue_number=number, assignees=[write.text])["assignees"]
            if plain(write.text) not in (plain(person["login"]) for person in assigned):
                raise CannotAsk(f"GitHub ignored the assignment. Check that {write.text} can be assigned.")
        case "close" if step.on and step.on.item.is_pr:
            writer.write("pulls.update", pull_number=number, state="closed")
        case "close":
            writer.write("issues.update", issue_number=number, state="closed", state_reason="not_planned")
        case "open-issue":
            writer.write("issues.create", title=write.title, body=write.text)
        case "edit-issue" if number:
            own_issues.rewrite(writer, number, write.text)


def _request_review(writer: Writer, number: int | None, login: str) -> None:
    """GitHub has been known to drop the other pending requests. Repeating one that is still pending does nothing."""
    before = writer.get("pulls.list_requested_reviewers", pull_number=number)
    try:
        after = writer.write("pulls.request_reviewers", pull_number=number, reviewers=[login])
    except Refused as refusal:
        if refusal.status == 422:
            raise CannotAsk(f"{refusal} Check that {login} has access to the repository.") from None
        raise
    users = {user["login"] for user in before["users"]}
    if users - {user["login"] for user in after["requested_reviewers"]}:
        again = sorted(users | {login})
        # The next run could not tell who was dropped, so this write is repeated.
        writer.retrying(lambda: writer.write("pulls.request_reviewers", pull_number=number, reviewers=again))
    if teams := sorted(
        {team["slug"] for team in before["teams"]} - {team["slug"] for team in after["requested_teams"]}
    ):
        try:
            writer.write("pulls.request_reviewers", pull_number=number, reviewers=[*users, login], team_reviewers=teams)
        except Refused:
            raise GitHubError(
                f"{login} was asked, but GitHub dropped the request to {', '.join(teams)}, and this token cannot ask "
                "a team. Request that review again by hand."
            ) from None

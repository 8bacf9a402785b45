"""Issues and pull requests, without their bodies or comments."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from sensorloop.activity.days import Moment

DELETED = "ghost"  # GitHub's own name for every deleted account
APP_SUFFIX = "[bot]"  # follows the login of each account of type Bot; no login can contain brackets
BOT_BRANCHES = "bot/sensorloop/"
OWN_MARKER = "<!-- sensorloop:"  # starts the body of each issue and comment that sensorloop keeps
FOREVER = datetime.max.replace(tzinfo=UTC)
_CHANGES_OF_STATE = frozenset(("closed", "merged", "reopened"))

EventKind = Literal["comment", "review", "ready", "draft", "closed", "reopened", "merged", "push"]
Checks = Literal["fine", "unapproved", "stuck", "broken", "failing", "unknown"]
Closer = Literal["", "commit", "pull", "hidden"]
Association = Literal["member", "contributor", "stranger"]  # as GitHub shows it on what someone wrote


def plain(login: str) -> str:
    """A login however it was typed: in any letter case, with or without `@` and `[bot]`."""
    return login.casefold().removeprefix("@").removesuffix(APP_SUFFIX)


def is_account(login: str, typed: str) -> bool:
    """Whether a login from GitHub is the one that a person typed. One typed with `[bot]` is never a user's."""
    return plain(login) == plain(typed) and (login.endswith(APP_SUFFIX) or not typed.casefold().endswith(APP_SUFFIX))


def bot_branch_of(head: str, is_in_this_repository: bool) -> str:
    return head if is_in_this_repository and head.startswith(BOT_BRANCHES) else ""


def is_bot_pull(author: str, bot_branch: str, bot_login: str) -> bool:
    """Known by its author, its branch prefix and a head in this repository, all three."""
    return bool(bot_branch) and is_account(author, bot_login)


class Event(NamedTuple):
    kind: EventKind
    at: Moment
    actor: str
    review_state: str = ""
    can_push: bool = False  # known for reviews and merges only
    association: Association = "contributor"  # known for comments and reviews only
    closer: Closer = ""  # what closed the item, if not a click

    @property
    def is_remark(self) -> bool:
        return self.kind in ("comment", "review")

    @property
    def is_response(self) -> bool:
        """If it is another person's."""
        return self.kind in ("comment", "review", "merged", "closed")


class Labelling(NamedTuple):
    name: str
    at: Moment
    actor: str


class Request(NamedTuple):
    """A request for a review, or an assignment."""

    at: Moment
    actor: str
    person: str
    is_removal: bool = False
    is_assignment: bool = False


@dataclass(frozen=True, slots=True)
class PullStatus:
    """What can change on an open pull request without an event in its timeline."""

    last_push: Moment  # anyone's
    authors_push: Moment  # of its head; if that is another's, the opening
    conflicts: bool | None = False  # None while GitHub has not worked it out
    checks: Checks = "fine"
    reviewers: tuple[str, ...] = ()  # the people whose review is requested
    is_stale: bool = False  # from an earlier run: its pushes hold, but conflicts and checks may not
    asks_team: bool = False
    needs_approval: bool = False  # the branch's rules want one more
    merges_itself: bool = False  # it is in the merge queue, or set to merge when it can
    base: str = ""  # the branch that it would be merged into, unless that is the default one


@dataclass(frozen=True, slots=True)
class Item:
    number: int
    is_pr: bool
    author: str
    created_at: Moment
    updated_at: Moment
    events: tuple[Event, ...] = ()
    is_draft: bool = False
    association: Association = "stranger"  # its author's
    labels: tuple[str, ...] = ()
    lines_changed: int = 0
    bot_branch: str = ""  # the head's name, if it is under BOT_BRANCHES and in this repository
    reverts: int | None = None  # the pull request that GitHub's Revert button undid with this one
    id: str = ""  # GitHub's
    title: str = ""  # kept only while it is open, for the queue
    labellings: tuple[Labelling, ...] = ()  # the last time that each of its labels was put on
    edited_at: Moment | None = None  # when its author last edited the description
    is_own: bool | None = False  # sensorloop's digest, status issue or draft; None until that has been looked up
    requests: tuple[Request, ...] = ()  # of single accounts
    team_asked: Request | None = None  # the last request of a team's review, kept only while it is open
    replies: tuple[Event, ...] = ()  # the reviews that only hold replies in threads; they are not among `events`
    pushes: tuple[Moment, ...] = ()  # its author's
    is_release: bool = False
    branch: str = ""  # its head, kept only while it is open and if that is in this repository
    is_partial: bool = False  # GitHub withheld some of its history, so it is counted but never judged

    def first(self, *kinds: EventKind) -> Event | None:
        return next((event for event in self.events if event.kind in kinds), None)

    @property
    def opened_as_draft(self) -> bool:
        """GitHub has no field for this."""
        change = self.first("ready", "draft")
        return change.kind == "ready" if change else self.is_draft

    @property
    def ready_at(self) -> datetime:
        ready = self.first("ready") if self.opened_as_draft else None
        return ready.at if ready else self.created_at

    @property
    def merged_at(self) -> datetime | None:
        merge = self.first("merged")
        return merge.at if merge else None

    @property
    def open_spans(self) -> list[tuple[datetime, datetime]]:
        """Each stretch for which it was open. The last ends at FOREVER while it still is."""
        spans = [(self.created_at, FOREVER)]
        for event in self.events:
            opened, closed = spans[-1]
            if event.kind in ("closed", "merged") and closed == FOREVER:
                spans[-1] = (opened, event.at)
            elif event.kind == "reopened" and closed != FOREVER:
                spans.append((event.at, FOREVER))
        return spans

    @property
    def closed_at(self) -> datetime | None:
        closed = None
        for event in self.events:
            if event.kind in _CHANGES_OF_STATE:
                closed = None if event.kind == "reopened" else closed or event.at
        return closed

    @property
    def is_open(self) -> bool:
        changes = (event.kind for event in reversed(self.events) if event.kind in _CHANGES_OF_STATE)
        return next(changes, "reopened") == "reopened"

    def as_at(self, at: datetime) -> "Item":
        """Without what happened later. Labels that have been taken off since are not known."""
        if self.updated_at < at and not (self.events and self.events[-1].at >= at):
            return self
        changes = [event.kind for event in self.events if event.at < at and event.kind in ("ready", "draft")]
        return replace(
            self,
            events=tuple(event for event in self.events if event.at < at),
            is_draft=changes[-1] == "draft" if changes else self.opened_as_draft,
            labels=tuple(name for name in self.labels if self.labelled(name).at < at),
            labellings=tuple(put for put in self.labellings if put.at < at),
            edited_at=self.edited_at if self.edited_at and self.edited_at < at else None,
            requests=tuple(request for request in self.requests if request.at < at),
            team_asked=self.team_asked if self.team_asked and self.team_asked.at < at else None,
            replies=tuple(reply for reply in self.replies if reply.at < at),
            pushes=tuple(push for push in self.pushes if push < at),
        )

    def pending_requests(self) -> list[Request]:
        """Only a review clears a request; a comment does not."""
        latest = {(request.person, request.is_assignment): request for request in self.requests}
        reviews = [event for event in (*self.events, *self.replies) if event.kind == "review"] if latest else ()
        return [
            request
            for request in latest.values()
            if not (request.is_removal or any(e.actor == request.person and e.at >= request.at for e in reviews))
        ]

    def labelled(self, name: str) -> Labelling:
        """An imported item has labels without their events."""
        return next((put for put in self.labellings if put.name == name), Labelling(name, self.created_at, DELETED))

    def has_label(self, name: str) -> bool:
        return name.casefold() in map(str.casefold, self.labels)

    def is_bot_pull(self, bot_login: str) -> bool:
        return is_bot_pull(self.author, self.bot_branch, bot_login)

"""Who has to act next on an open pull request."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Literal

from sensorloop.activity.days import YEAR
from sensorloop.activity.history import Activity
from sensorloop.activity.items import Event, Item
from sensorloop.activity.people import People
from sensorloop.activity.waits import waits_of

Checks = Literal["fine", "unapproved", "stuck", "broken"]


class Blocker(StrEnum):
    MAINTAINER = "maintainer"
    SYSTEM = "system"
    AUTHOR = "author"
    UNCLEAR = "unclear"
    DORMANT = "dormant"


class Reason(StrEnum):
    """In the order in which they are shown: first what a maintainer can clear fastest."""

    MERGE = "merge"
    APPROVE_CHECKS = "approval of checks"
    FIRST_REVIEW = "first review"
    SECOND_LOOK = "second look"
    STUCK_CHECKS = "stuck checks"
    BROKEN_CHECKS = "checks that fail on the default branch too"
    CHANGES_REQUESTED = "requested changes"
    CONFLICTS = "conflicts"
    LABEL = "labelled as the author's turn"
    DRAFT = "draft"
    UNCLEAR = "no clear next step"
    DORMANT = "no activity for a year"

    @property
    def blocker(self) -> Blocker:
        match self:
            case Reason.MERGE | Reason.APPROVE_CHECKS | Reason.FIRST_REVIEW | Reason.SECOND_LOOK:
                return Blocker.MAINTAINER
            case Reason.STUCK_CHECKS | Reason.BROKEN_CHECKS:
                return Blocker.SYSTEM
            case Reason.CHANGES_REQUESTED | Reason.CONFLICTS | Reason.LABEL | Reason.DRAFT:
                return Blocker.AUTHOR
        return Blocker[self.name]


@dataclass(frozen=True)
class PullStatus:
    """What can change on an open pull request without an event in its timeline."""

    number: int
    title: str
    last_push: datetime
    conflicts: bool = False
    checks: Checks = "fine"
    replies: tuple[Event, ...] = ()  # recent reviews, with the replies in threads that the timeline omits


@dataclass(frozen=True)
class QueueEntry:
    number: int
    title: str
    reason: Reason
    since: datetime

    @property
    def blocker(self) -> Blocker:
        return self.reason.blocker


def who_blocks(activity: Activity, statuses: Iterable[PullStatus], author_labels: Collection[str]) -> list[QueueEntry]:
    """Ordered by who blocks, then by for how long."""
    waiting = [
        QueueEntry(status.number, status.title, *_reason(item, status, activity.people, activity.now, author_labels))
        for status in statuses
        if (item := activity.items.get(status.number)) and item.is_open
    ]
    return sorted(waiting, key=lambda entry: (list(Blocker).index(entry.blocker), entry.since))


def _reason(
    item: Item, status: PullStatus, people: People, now: datetime, author_labels: Collection[str]
) -> tuple[Reason, datetime]:
    events = sorted((*item.events, *status.replies), key=lambda event: event.at)
    own = [event.at for event in events if event.actor == item.author and (event.is_remark or event.kind == "ready")]
    author_acted = max(item.created_at, status.last_push, *own)
    others = [event for event in events if event.is_remark and event.actor != item.author and event.actor in people]
    touched = max([author_acted, *(event.at for event in events if event.actor in people)])
    opinions = {e.actor: e for e in others if e.review_state in ("APPROVED", "CHANGES_REQUESTED", "DISMISSED")}.values()
    requests = [e.at for e in opinions if e.review_state == "CHANGES_REQUESTED" and e.at > author_acted]
    approvals = [e.at for e in opinions if e.review_state == "APPROVED" and e.can_push and e.at >= status.last_push]

    if now - touched >= YEAR:
        return Reason.DORMANT, touched
    if item.is_draft:
        return Reason.DRAFT, touched
    if status.conflicts:
        return Reason.CONFLICTS, touched
    if any(says_author(label, author_labels) for label in item.labels):
        return Reason.LABEL, touched
    if status.checks != "fine":
        reasons = {"unapproved": Reason.APPROVE_CHECKS, "stuck": Reason.STUCK_CHECKS, "broken": Reason.BROKEN_CHECKS}
        return reasons[status.checks], status.last_push
    if unanswered_since := _unanswered_since(item, people):
        return Reason.FIRST_REVIEW, unanswered_since
    if requests:
        return Reason.CHANGES_REQUESTED, max(requests)
    if approvals:
        return Reason.MERGE, min(approvals)
    if author_acted >= others[-1].at:
        return Reason.SECOND_LOOK, author_acted
    return Reason.UNCLEAR, touched


def _unanswered_since(item: Item, people: People) -> datetime | None:
    waits = waits_of(item, people)
    start = waits[-1].start if waits else item.ready_at  # a bot's pull request has no wait, yet needs a review
    answers = (e for e in item.events if e.is_remark and e.actor != item.author and e.actor in people)
    return None if any(answer.at >= start for answer in answers) else start


def says_author(label: str, author_labels: Iterable[str]) -> bool:
    return any(_words(label).endswith(_words(ending)) for ending in author_labels)


def _words(label: str) -> str:
    """So that `S-waiting-on-author` ends in the words of `waiting on author`."""
    return " " + " ".join(re.findall(r"[^\W_]+", label.casefold()) or [label])

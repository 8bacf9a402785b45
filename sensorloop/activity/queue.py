"""Who has to act next on each open item. Blaming the wrong side is worse than not knowing."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Literal, NamedTuple

from pydantic import computed_field

from sensorloop.activity.ask import Team
from sensorloop.activity.days import DAY, YEAR, after_working_days
from sensorloop.activity.history import Activity
from sensorloop.activity.items import Event, Item
from sensorloop.activity.labels import SNOOZED_FOR, holds_words, is_snooze
from sensorloop.activity.waits import is_bots_close


class Blocker(StrEnum):
    MAINTAINER = "maintainer"
    SYSTEM = "system"
    AUTHOR = "author"
    UNCLEAR = "unclear"
    PARKED = "parked"
    DORMANT = "dormant"


class Reason(StrEnum):
    """Spelt as in triage.yml, and in the order in which they are shown: first what a maintainer can clear fastest."""

    blocker: Blocker
    words: str

    def __new__(cls, name: str, blocker: Blocker = Blocker.UNCLEAR, words: str = "") -> "Reason":
        reason = str.__new__(cls, name)
        reason._value_, reason.blocker, reason.words = name, blocker, words
        return reason

    MERGE = "merge", Blocker.MAINTAINER, "merge"
    APPROVE_CHECKS = "approve-checks", Blocker.MAINTAINER, "approval of checks"
    FIRST_REVIEW = "first-review", Blocker.MAINTAINER, "first review"
    SECOND_LOOK = "second-look", Blocker.MAINTAINER, "second look"
    STUCK_CHECKS = "stuck-checks", Blocker.SYSTEM, "stuck checks"
    BROKEN_CHECKS = "broken-checks", Blocker.SYSTEM, "checks that fail on the default branch too"
    CHANGES_REQUESTED = "changes-requested", Blocker.AUTHOR, "requested changes"
    CONFLICTS = "conflicts", Blocker.AUTHOR, "conflicts"
    LABEL = "label", Blocker.AUTHOR, "labelled as the author's turn"
    DRAFT = "draft", Blocker.AUTHOR, "draft"
    UNCLEAR = "unclear", Blocker.UNCLEAR, "no clear next step"
    PARKED = "parked", Blocker.PARKED, "on hold"
    DORMANT = "dormant", Blocker.DORMANT, "no activity for a year"

    @classmethod
    def _missing_(cls, value: object) -> "Reason | None":
        """State format 1 stores the words."""
        return next((reason for reason in cls if reason.words == value), None)


ONE_CLICK = (Reason.MERGE, Reason.APPROVE_CHECKS)
_NEXT_STEPS = {
    (Reason.MERGE, "pull"): "Merge: it is approved",
    (Reason.APPROVE_CHECKS, "pull"): "Let its checks run",
    (Reason.FIRST_REVIEW, "pull"): "Give a first review",
    (Reason.FIRST_REVIEW, "issue"): "Give a first response",
    (Reason.SECOND_LOOK, "pull"): "Take another look",
    (Reason.SECOND_LOOK, "issue"): "Read the author's reply",
}


# These can begin and end with no trace on the pull request, so only today's status can show them.
_UNTRACED = (Reason.MERGE, Reason.CONFLICTS, Reason.APPROVE_CHECKS, Reason.STUCK_CHECKS, Reason.BROKEN_CHECKS)
_WIP = re.compile(r"[\W_]*wip(?![^\W_])", re.IGNORECASE)


@dataclass(frozen=True)
class QueueEntry:
    number: int
    title: str
    reason: Reason
    since: datetime  # when the reason began, or the last activity where that is unknown
    kind: Literal["pull", "issue"] = "pull"
    by_newcomer: bool = False
    by_bot: bool = False
    reviewers: tuple[str, ...] = ()  # the people whose review is requested
    ask: str | None = None  # who should take it
    is_untaken: bool = False  # two people were asked in turn, and neither answered

    @computed_field  # type: ignore[prop-decorator]
    @property
    def blocker(self) -> Blocker:
        return self.reason.blocker

    @property
    def is_first_contribution(self) -> bool:
        return self.by_newcomer and self.kind == "pull"

    @property
    def next_step(self) -> str:
        """For a maintainer."""
        return _NEXT_STEPS.get((self.reason, self.kind), "")

    def overdue_from(self, target_days: int, working_days: bool = False) -> datetime | None:
        if self.reason.blocker is not Blocker.MAINTAINER:
            return None
        return after_working_days(self.since, target_days) if working_days else self.since + target_days * DAY

    def is_overdue(self, now: datetime, target_days: int, working_days: bool = False) -> bool:
        return now > (self.overdue_from(target_days, working_days) or now)


class Block(NamedTuple):
    reason: Reason
    since: datetime


def queue_of(activity: Activity, team: Team | None = None) -> list[QueueEntry]:
    """Ordered by who blocks, then by for how long."""
    team, items = team or Team(activity), (*activity.pulls.all, *activity.issues.all)
    entries = [_entry_of(item, activity, team) for item in items if item.is_open]
    order = list(Blocker)
    return sorted(entries, key=lambda entry: (order.index(entry.reason.blocker), entry.since, entry.number))


def with_takers_again(queue: Iterable[QueueEntry], activity: Activity) -> list[QueueEntry]:
    """For when others are busy, which changes who should take an item and nothing else."""
    team = Team(activity)
    return [
        replace(entry, ask=team.taker(activity.items[entry.number])) if entry.blocker is Blocker.MAINTAINER else entry
        for entry in queue
    ]


def _entry_of(item: Item, activity: Activity, team: Team) -> QueueEntry:
    status, author = activity.statuses.get(item.number), activity.author_type(item)
    reason, since = Exchange(item, activity).block()
    is_theirs = reason.blocker is Blocker.MAINTAINER
    return QueueEntry(
        item.number,
        item.title,
        reason,
        since,
        kind="pull" if item.is_pr else "issue",
        by_newcomer=author == "newcomer",
        by_bot=author == "bot",
        reviewers=status.reviewers if status else (),
        ask=team.taker(item) if is_theirs else None,
        is_untaken=is_theirs and team.is_untaken(item, since),
    )


def without_bots_closes(activity: Activity) -> Activity:
    """As if no bot had closed an item that waited on a maintainer, so that such closes earn no change any credit."""

    def left_open(item: Item) -> Item:
        merge = activity.labels.merge_of(item)
        last = next((event for event in reversed(item.events) if not event.is_remark), None)
        if last is None or not is_bots_close(last, activity.people, merge):
            return item
        before = replace(item, events=item.events[: item.events.index(last)])
        reason = Exchange(before, activity).block(last.at, may_be_dormant=False).reason
        return before if reason.blocker is Blocker.MAINTAINER else item

    return replace(activity, items={number: left_open(item) for number, item in activity.items.items()})


class Exchange:
    """What the author and the others did on one item. Bots and passers-by have no part in it."""

    def __init__(self, item: Item, activity: Activity) -> None:
        self._item, self._activity, people = item, activity, activity.people
        self._status = status = activity.statuses.get(item.number)
        events = sorted((*item.events, *item.replies), key=lambda event: event.at) if item.replies else item.events
        self._pushed = max([item.created_at, *item.pushes[-1:], *([status.authors_push] if status else [])])
        self._spoke = item.created_at
        self._authors_acts = [*item.pushes, self._pushed, item.edited_at or item.created_at]
        self._others: list[Event] = []
        for event in events:
            if event.actor == item.author:
                self._authors_acts.append(event.at)
                self._spoke = max(self._spoke, event.at) if event.is_remark else self._spoke
            elif event.actor in people and not people.is_passer_by(event, item):
                self._others.append(event)
        self._remarks = [event for event in self._others if event.is_remark]
        self.author_acted = max(self._authors_acts)
        # To ask for a review hands it over, but does not do what a label asked for.
        asks = [ask for ask in item.requests if ask.actor in people and not (ask.is_removal or ask.is_assignment)]
        self._authors_acts += [ask.at for ask in asks if ask.actor == item.author]
        acts = [put.at for put in item.labellings if put.actor in people] + [ask.at for ask in asks]
        self.last_activity = max([self.author_acted, *acts, *[event.at for event in self._others]])

    def block(self, at: datetime | None = None, may_be_dormant: bool = True) -> Block:
        at, conflicts = at or self._activity.now, bool(self._status and self._status.conflicts)
        block = self._on_pull(at, conflicts) if self._item.is_pr else self._on_issue(at)
        if self._item.is_partial or (self._status and self._status.is_stale and block.reason in _UNTRACED):
            block = self._unclear
        is_silent = may_be_dormant and at - self.last_activity >= YEAR and not self._item.is_partial
        return Block(Reason.DORMANT, self.last_activity) if is_silent and block.reason != Reason.FIRST_REVIEW else block

    def but_for_conflicts(self) -> Block:
        """Whom it would wait on if it had none."""
        return self._on_pull(self._activity.now, conflicts=False) if self._item.is_pr else self.block()

    @property
    def _unclear(self) -> Block:
        return Block(Reason.UNCLEAR, self.last_activity)

    def _on_pull(self, at: datetime, conflicts: bool) -> Block:
        item, status = self._item, self._status
        opinions = {event.actor: event for event in self._remarks if event.review_state not in ("", "COMMENTED")}
        objections = [event for event in opinions.values() if event.review_state == "CHANGES_REQUESTED"]
        if item.is_draft or _WIP.match(item.title):
            return Block(Reason.DRAFT, self._last("draft") if item.is_draft else self.last_activity)
        if (held := self._held_since(at)) or item.is_release or holds_words(item.title, "do not merge"):
            return Block(Reason.PARKED, held or self.last_activity)
        if (conflicts or objections) and item.author not in self._activity.people:
            return self._unclear
        if conflicts:
            return Block(Reason.CONFLICTS, self.last_activity)
        if labelled := max((put.at for put in self._activity.labels.for_author(item)), default=None):
            # Maintainers forget to take the label off. Without the status, a push could be missed.
            return Block(Reason.LABEL, labelled) if status and self.author_acted <= labelled else self._unclear
        if status and status.checks == "unapproved":
            return Block(Reason.APPROVE_CHECKS, status.last_push)
        if self._is_unanswered(ready := self._last("ready")):
            return Block(Reason.FIRST_REVIEW, ready)
        return self._after_review([*opinions.values()], objections)

    def _after_review(self, opinions: list[Event], objections: list[Event]) -> Block:
        status = self._status
        if requested := self._requested_since(opinions):
            return Block(Reason.SECOND_LOOK, requested)
        asked = max((event.at for event in objections if self._is_maintainers(event)), default=None)
        if asked and asked >= self._pushed:
            is_ignored = status and status.checks != "unknown" and self._spoke <= asked
            return Block(Reason.CHANGES_REQUESTED, asked) if is_ignored else self._unclear
        if status and status.checks in ("stuck", "broken"):
            return Block(Reason.STUCK_CHECKS if status.checks == "stuck" else Reason.BROKEN_CHECKS, status.last_push)
        if not objections and (approved := self._approved_since(opinions)):
            return self._once_approved(approved)
        if max(self._authors_acts) >= max(event.at for event in self._others):
            return Block(Reason.SECOND_LOOK, self._first_act_after_others())
        return self._unclear

    def _once_approved(self, since: datetime) -> Block:
        if not (status := self._status) or status.checks != "fine":
            return self._unclear
        if status.needs_approval:
            return Block(Reason.SECOND_LOOK, since)
        if status.merges_itself or status.base in self._activity.open_branches:
            return Block(Reason.PARKED, since)
        return self._unclear if status.conflicts is None else Block(Reason.MERGE, since)

    def _on_issue(self, at: datetime) -> Block:
        item = self._item
        if held := self._held_since(at):
            return Block(Reason.PARKED, held)
        # An issue form's labels are put on in the author's name, and ask nothing of them.
        asked = (put.at for put in self._activity.labels.for_author(item) if put.actor != item.author)
        if (labelled := max(asked, default=None)) and self.author_acted <= labelled:
            return Block(Reason.LABEL, labelled)
        if not self._activity.starts_wait(item):
            return self._unclear
        if self._is_unanswered(item.created_at):
            return Block(Reason.FIRST_REVIEW, item.created_at)
        if self._spoke > max((event.at for event in self._remarks), default=item.created_at):
            return Block(Reason.SECOND_LOOK, self._first_act_after_others())
        return self._unclear

    def _held_since(self, at: datetime) -> datetime | None:
        holds = (
            put.at
            for put in self._activity.labels.holding(self._item)
            if not is_snooze(put.name) or max(self._authors_acts) <= put.at > at - SNOOZED_FOR
        )
        return min(holds, default=None)

    def _requested_since(self, opinions: list[Event]) -> datetime | None:
        """A person's first request for a review that is still open, since the last approval or request for changes."""
        item, status, people = self._item, self._status, self._activity.people
        verdicts = [event.at for event in opinions if event.review_state != "DISMISSED"]
        verdicts += [put.at for put in self._activity.labels.approving(item) if put.actor != item.author]
        if not verdicts:
            return None
        asks = [ask for ask in item.pending_requests() if not ask.is_assignment and ask.person in people]
        asks += [item.team_asked] if item.team_asked and status and status.asks_team else []
        return min((ask.at for ask in asks if ask.actor in people and ask.at >= max(verdicts)), default=None)

    def _last(self, kind: str) -> datetime:
        return max([self._item.created_at, *(event.at for event in self._item.events if event.kind == kind)])

    def _is_unanswered(self, since: datetime) -> bool:
        answers = (event for event in self._others if event.is_remark or event.kind == "closed")
        return not any(event.at >= since and event in self._item.events for event in answers)

    def _is_maintainers(self, review: Event) -> bool:
        return review.can_push or review.actor in self._activity.people.maintainers

    def _approved_since(self, opinions: list[Event]) -> datetime | None:
        """The first approval of the author's last push after which only they and the approvers have spoken."""
        reviews = [event for event in opinions if event.review_state == "APPROVED" and event.at >= self._pushed]
        labels = [put for put in self._activity.labels.approving(self._item) if put.actor != self._item.author]
        approvers = {review.actor for review in reviews} | {put.actor for put in labels}
        settled = max([self._pushed, *(event.at for event in self._remarks if event.actor not in approvers)])
        times = (*(review.at for review in reviews if self._is_maintainers(review)), *(put.at for put in labels))
        return min((at for at in times if at >= settled), default=None)

    def _first_act_after_others(self) -> datetime:
        """An author's "any news?" does not start their wait again."""
        others = max((event.at for event in self._remarks), default=self._item.created_at)
        return min((at for at in self._authors_acts if at > others), default=self.author_acted)

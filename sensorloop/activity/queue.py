"""Who has to act next on each open item. Blaming the wrong side is worse than not knowing."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Literal, NamedTuple

from pydantic import computed_field

from sensorloop.activity.days import DAY, YEAR, after_working_days
from sensorloop.activity.history import Activity
from sensorloop.activity.items import Event, Item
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
    (Reason.SECOND_LOOK, "pull"): "Look again: the author acted last",
    (Reason.SECOND_LOOK, "issue"): "Read the author's reply",
}


# These can begin and end with no trace on the pull request, so only today's status can show them.
_UNTRACED = (Reason.MERGE, Reason.CONFLICTS, Reason.APPROVE_CHECKS, Reason.STUCK_CHECKS, Reason.BROKEN_CHECKS)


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


def queue_of(activity: Activity) -> list[QueueEntry]:
    """Ordered by who blocks, then by for how long."""
    entries = [entry_of(item, activity) for item in (*activity.pulls.all, *activity.issues.all) if item.is_open]
    order = list(Blocker)
    return sorted(entries, key=lambda entry: (order.index(entry.reason.blocker), entry.since, entry.number))


def entry_of(item: Item, activity: Activity) -> QueueEntry:
    status, author = activity.statuses.get(item.number), activity.author_type(item)
    return QueueEntry(
        item.number,
        item.title,
        *Exchange(item, activity).block(),
        kind="pull" if item.is_pr else "issue",
        by_newcomer=author == "newcomer",
        by_bot=author == "bot",
        reviewers=status.reviewers if status else (),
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
        events = sorted({*item.events, *status.replies}, key=lambda event: event.at) if status else item.events
        self._pushed = status.authors_push if status else item.created_at
        self._spoke, self._authors_acts = item.created_at, [self._pushed, item.edited_at or item.created_at]
        self._others: list[Event] = []
        for event in events:
            if event.actor == item.author:
                self._authors_acts.append(event.at)
                self._spoke = max(self._spoke, event.at) if event.is_remark else self._spoke
            elif event.actor in people and not people.is_passer_by(event, item):
                self._others.append(event)
        self._remarks = [event for event in self._others if event.is_remark]
        self.author_acted = max(self._authors_acts)
        labellings = [put.at for put in item.labellings if put.actor in people]
        self.last_activity = max([self.author_acted, *labellings, *[event.at for event in self._others]])

    def block(self, at: datetime | None = None, may_be_dormant: bool = True) -> Block:
        block = self._on_pull() if self._item.is_pr else self._on_issue()
        if self._status and self._status.is_stale and block.reason in _UNTRACED:
            block = Block(Reason.UNCLEAR, self.last_activity)
        is_silent = may_be_dormant and (at or self._activity.now) - self.last_activity >= YEAR
        return Block(Reason.DORMANT, self.last_activity) if is_silent and block.reason != Reason.FIRST_REVIEW else block

    def but_for_conflicts(self) -> Block:
        """Whom it would wait on if it had none."""
        if not self._status:
            return self.block()
        statuses = {self._item.number: replace(self._status, conflicts=False)}
        return Exchange(self._item, replace(self._activity, statuses=statuses)).block()

    def _on_pull(self) -> Block:
        item, status = self._item, self._status
        unclear = Block(Reason.UNCLEAR, self.last_activity)
        if item.is_draft:
            return Block(Reason.DRAFT, self._last("draft"))
        if status and status.conflicts:
            return Block(Reason.CONFLICTS, self.last_activity)
        if labelled := max((put.at for put in self._activity.labels.for_author(item)), default=None):
            # Maintainers forget to take the label off. Without the status, a push could be missed.
            return Block(Reason.LABEL, labelled) if status and self.author_acted <= labelled else unclear
        if status and status.checks == "unapproved":
            return Block(Reason.APPROVE_CHECKS, status.last_push)
        if self._is_unanswered(ready := self._last("ready")):
            return Block(Reason.FIRST_REVIEW, ready)

        opinions = {event.actor: event for event in self._remarks if event.review_state not in ("", "COMMENTED")}
        objections = [event for event in opinions.values() if event.review_state == "CHANGES_REQUESTED"]
        asked = max((event.at for event in objections if self._is_maintainers(event)), default=None)
        if asked and asked >= self._pushed:
            return Block(Reason.CHANGES_REQUESTED, asked) if status and self._spoke <= asked else unclear
        if status and status.checks != "fine":
            return Block(Reason.STUCK_CHECKS if status.checks == "stuck" else Reason.BROKEN_CHECKS, status.last_push)
        if not objections and (approved := self._approved_since([*opinions.values()])):
            return Block(Reason.MERGE, approved) if status and status.conflicts is not None else unclear
        if self.author_acted >= max(event.at for event in self._others):
            return Block(Reason.SECOND_LOOK, self._first_act_after_others())
        return unclear

    def _on_issue(self) -> Block:
        item = self._item
        # An issue form's labels are put on in the author's name, and ask nothing of them.
        asked = (put.at for put in self._activity.labels.for_author(item) if put.actor != item.author)
        if (labelled := max(asked, default=None)) and self.author_acted <= labelled:
            return Block(Reason.LABEL, labelled)
        if not self._activity.starts_wait(item):
            return Block(Reason.UNCLEAR, self.last_activity)
        if self._is_unanswered(item.created_at):
            return Block(Reason.FIRST_REVIEW, item.created_at)
        if self._spoke > max((event.at for event in self._remarks), default=item.created_at):
            return Block(Reason.SECOND_LOOK, self._first_act_after_others())
        return Block(Reason.UNCLEAR, self.last_activity)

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

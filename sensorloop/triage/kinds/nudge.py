"""A nudge's life: a comment and a label, then withdrawn or, if it warned of that, a close."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from sensorloop.activity.days import DAY
from sensorloop.activity.items import DELETED, FOREVER, Event, Item
from sensorloop.activity.people import People
from sensorloop.activity.queue import Blocker, Exchange, Reason
from sensorloop.activity.waits import lasting_events
from sensorloop.triage.backlog import Backlog, ItemChange, ItemKind, Needs, OpenItem, label_key
from sensorloop.triage.rule import Label, Mistake, Rule
from sensorloop.triage.steps import DELETED_RULE, Step, Write, marked, marker, render

_LEAST_GRACE_DAYS = 7
_LAPSES_AFTER_DAYS = 14  # from the closing date that a warning names


@dataclass(frozen=True)
class SentNudge:
    """An item's latest nudge. With no comment, only a label suggests one, and that may be another workflow's."""

    at: datetime
    rule: str
    label: str
    has_comment: bool = False
    reason: str = ""
    head: str = ""
    grace_days: int | None = None  # what it warned of, if anything

    @property
    def lapses_at(self) -> datetime:
        return self.at + (self.grace_days + _LAPSES_AFTER_DAYS) * DAY if self.grace_days else FOREVER


def _without_pings(value: str) -> str:
    if re.search(r"(?<![a-zA-Z0-9])(@|&commat;|&#)\w", value):
        raise ValueError("it would mention someone on every nudge; leave out the @")
    return value


class _ToAuthor(Rule):
    blocker: Literal["author"] = Field(description="Only an author who is the blocker is ever nudged.")
    after_days: int = Field(ge=1, le=3650, description="How many whole days the item must have waited for its author.")
    label: Label = Field(description="The label that records the nudge until it is withdrawn, such as `nudged`.")
    message: Annotated[str, Field(max_length=1000), AfterValidator(_without_pings)] = Field(
        "", description="A paragraph to add to the comment."
    )

    @property
    def writes_to(self) -> frozenset[ItemKind]:
        return self.kinds | {"issues"}

    @property
    def needs(self) -> Needs:
        return Needs(pending_labels=frozenset({self.label}))

    @property
    def added_label(self) -> str:
        return self.label

    def steps(self, backlog: Backlog, rules: Sequence[Rule], earlier: Sequence[Step]) -> Iterator[Step]:
        """An item belongs to the first rule that fits it, so two rules never nudge for one wait."""
        nudging, fresh = _nudging(rules), []
        for entry in backlog.items:
            sent = _last_sent(entry, nudging, backlog)
            rule = next((rule for rule in nudging if rule._holds(entry, sent, backlog)), None)
            is_standing = sent is not None and _is_own_label(entry, sent, backlog)
            if sent and is_standing and not _sender(sent, nudging):
                continue  # left by a deleted rule
            if sent and is_standing and (why := _why_withdrawn(entry, sent, rule, backlog)):
                if self is _sender(sent, nudging):
                    yield _withdrawal(self.name, entry, sent, why)
            elif rule is self and sent and not self._may_repeat(entry, sent, backlog):
                yield self._follow_up(entry, sent, backlog)
            elif rule is self and self.is_due(entry, backlog.now):
                fresh.append(self._nudge(entry, backlog))
        yield from fresh

    def contradictions(self, above: Sequence[Rule]) -> Iterator[Mistake]:
        if self.author == "bot":
            yield "author", "Bots are never nudged. Remove `author`."
        for other in above:
            if isinstance(other, _ToAuthor) and other._covers(self):
                fix = "A close rule posts its own nudge, so keep one of the two, or put the narrower first."
                yield "name", f"`{other.name}` already nudges all of these items, and nobody is nudged twice. {fix}"
            if label_key(other.added_label or "") == label_key(self.label) and not isinstance(other, _ToAuthor):
                yield "label", f"`{other.name}` uses {self.label!r} too. A nudge needs a label that only nudges add."

    def can_reach(self, item: Item, people: People) -> bool:
        return item.author != DELETED and item.author in people

    def why_spared(self, entry: OpenItem, backlog: Backlog) -> str | None:
        was_closed = any(event.kind == "closed" and backlog.is_us(event.actor) for event in entry.item.events)
        return "a person reopened it" if was_closed else None

    def _may_repeat(self, entry: OpenItem, sent: SentNudge, backlog: Backlog) -> bool:
        """An author who responded is left alone until the turn comes back. A warning that ended may be given again."""
        if _has_responded(entry, sent):
            return entry.blocked_at > sent.at
        removals = [change for change in _changes_since(entry, sent) if change.kind == "unlabeled"]
        if not (sent.grace_days and isinstance(self, Close)) or any(not backlog.is_us(c.actor) for c in removals):
            return False
        ended = min([sent.lapses_at, *(change.at for change in removals)])
        return backlog.now - max(ended, _last_act(entry, backlog)) >= self.after_days * DAY

    def _holds(self, entry: OpenItem, sent: SentNudge | None, backlog: Backlog) -> bool:
        """`before-days` stops a nudge from starting, but not one that has begun."""
        has_begun = sent and sent.rule == self.name and entry.has(sent.label)
        is_in_time = has_begun or not self.is_too_old(entry, backlog.now)
        return is_in_time and self.fits(entry, backlog.activity.people, backlog.exempt_label)

    def _nudge(self, entry: OpenItem, backlog: Backlog) -> Step:
        if entry.record.is_locked or not self.can_reach(entry.item, backlog.activity.people):
            return Step(self.name, entry, "its author cannot respond")
        if why := self.why_spared(entry, backlog):
            return Step(self.name, entry, why)
        grace, reason = self.grace_days if isinstance(self, Close) else None, entry.reason.name
        mark = marker(
            "nudge", rule=self.name, label=self.label, reason=reason, head=entry.record.head, grace=grace or ""
        )
        closes_on = grace and (backlog.now + grace * DAY).date()
        body = render("nudge.md.j2", marker=mark, item=entry.item, reason=reason, rule=self, closes_on=closes_on)
        says = "nudge its author" + (f", warning of a close on {closes_on}" if closes_on else "")
        return Step(self.name, entry, says, (Write("comment", body), Write("label", self.label)))

    def _follow_up(self, entry: OpenItem, sent: SentNudge, backlog: Backlog) -> Step:
        changes, nothing = _changes_since(entry, sent), Step(self.name, entry, "already nudged for this wait")
        if _why_withdrawn(entry, sent, self, backlog) or any(change.kind == "unlabeled" for change in changes):
            return nothing
        if not entry.has(sent.label):
            lacking = Step(self.name, entry, "add the label that the nudge lacks", (Write("label", sent.label),))
            return nothing if changes else lacking  # with changes, the label itself was deleted or renamed
        if isinstance(self, Close) and sent.grace_days and not entry.record.is_locked:
            return self.close(entry, sent, max(sent.grace_days, self.grace_days), backlog)
        return nothing

    def _covers(self, narrow: Rule) -> bool:
        any_of = ((self.labels, narrow.labels), (self.paths, narrow.paths), (self.reasons, narrow.reasons))
        return (
            narrow.kinds <= self.kinds
            and self.author in (None, narrow.author)
            and (
                self.before_days is None or (narrow.before_days is not None and narrow.before_days <= self.before_days)
            )
            and set(self.without_labels) <= set(narrow.without_labels)
            and all(not wide or (few and set(few) <= set(wide)) for wide, few in any_of)
        )


class Nudge(_ToAuthor):
    """Comment once to the author and add a label, which comes off when they respond."""

    do: Literal["nudge"]


class Close(_ToAuthor):
    """Nudge with a warning, and close if the grace period passes with no response. It needs no nudge rule."""

    do: Literal["close"]
    grace_days: int = Field(
        ge=_LEAST_GRACE_DAYS, le=180, description=f"Days from the warning to the close, at least {_LEAST_GRACE_DAYS}."
    )

    @property
    def needs(self) -> Needs:
        return super().needs | Needs(pending_days=frozenset({self.grace_days}))

    def why_spared(self, entry: OpenItem, backlog: Backlog) -> str | None:
        if any(event.kind == "closed" for event in lasting_events(entry.item, backlog.activity.people)):
            return "a person reopened it"
        if entry.reason is Reason.CONFLICTS:
            blocker = Exchange(entry.item, backlog.activity).but_for_conflicts().reason.blocker
            if blocker not in (Blocker.AUTHOR, Blocker.UNCLEAR):
                return "but for its conflicts, it would not wait for its author"
        return super().why_spared(entry, backlog)

    def close(self, entry: OpenItem, sent: SentNudge, grace_days: int, backlog: Backlog) -> Step:
        item, quiet_since = entry.item, max([sent.at, *(change.at for change in _changes_since(entry, sent))])
        if backlog.now < quiet_since + grace_days * DAY:
            return Step(self.name, entry, "in its grace period")
        body = render("close.md.j2", marker=marker("close", rule=self.name), item=item, rule=self, on=sent.at.date())
        is_explained = any(at >= quiet_since and marked("close", text) for at, text in entry.record.comments)
        writes = (Write("close"),) if is_explained else (Write("comment", body), Write("close"))
        return Step(self.name, entry, f"close, as the warning of {sent.at.date()} had no response", writes)


def abandoned_nudges(backlog: Backlog, rules: Sequence[Rule]) -> Iterator[Step]:
    nudging = _nudging(rules)
    for entry in backlog.items:
        sent = _last_sent(entry, nudging, backlog)
        if sent and _is_own_label(entry, sent, backlog) and not _sender(sent, nudging):
            yield _withdrawal(DELETED_RULE, entry, sent, "its rule is gone")


def _nudging(rules: Sequence[Rule]) -> list[_ToAuthor]:
    return [rule for rule in rules if isinstance(rule, _ToAuthor)]


def _sender(sent: SentNudge, rules: list[_ToAuthor]) -> _ToAuthor | None:
    """A rule that was only renamed still has its label."""
    heirs = (rule for rule in rules if label_key(rule.label) == label_key(sent.label))
    return next((rule for rule in rules if rule.name == sent.rule), next(heirs, None))


def _withdrawal(name: str, entry: OpenItem, sent: SentNudge, why: str) -> Step:
    return Step(name, entry, f"withdraw the nudge, as {why}", (Write("unlabel", sent.label),), is_owed=True)


def _why_withdrawn(entry: OpenItem, sent: SentNudge, rule: _ToAuthor | None, backlog: Backlog) -> str | None:
    if _has_responded(entry, sent):
        return "the author responded"
    if entry.has(backlog.exempt_label):
        return "a person wants it kept"
    if sent.grace_days and _last_act(entry, backlog) >= sent.at:
        return "a person has acted on it"
    if backlog.now >= sent.lapses_at:
        return "its warning has lapsed"
    if rule:
        return rule.why_spared(entry, backlog)
    # GitHub forgets a conflict whenever the base moves, until it has worked it out again.
    status = backlog.activity.statuses.get(entry.item.number)
    is_forgotten = sent.reason == Reason.CONFLICTS.name and not (status and status.conflicts is not None)
    return None if is_forgotten else "the rule no longer applies"


def _last_act(entry: OpenItem, backlog: Backlog) -> datetime:
    """Any person's. A guess that someone is a machine is no ground for a close."""
    item, people = entry.item, replace(backlog.activity.people, guessed=frozenset())
    acts: list[Event | ItemChange] = [*item.events, *item.replies, *entry.record.changes]
    return max([entry.author_acted, *(act.at for act in acts if act.actor in people)])


def _last_sent(entry: OpenItem, rules: list[_ToAuthor], backlog: Backlog) -> SentNudge | None:
    commented = [
        SentNudge(at, said.get("rule", ""), said["label"], True, said.get("reason", ""), said.get("head", ""), grace)
        for at, body in entry.record.comments
        if "label" in (said := marked("nudge", body))
        for grace in [int(said["grace"]) if said.get("grace", "").isdecimal() else None]
    ]
    labelled = [
        SentNudge(change.at, name, label)
        for label, name in {label_key(rule.label): rule.name for rule in rules}.items()
        for change in entry.record.changes_of(label)
        if change.kind == "labeled" and backlog.is_us(change.actor)
    ]
    if commented:  # the first label after a comment is that comment's own
        labelled = sorted((sent for sent in labelled if sent.at >= commented[-1].at), key=lambda sent: sent.at)[1:]
    return max([*commented[-1:], *labelled], key=lambda sent: sent.at, default=None)


def _changes_since(entry: OpenItem, sent: SentNudge) -> list[ItemChange]:
    return [change for change in entry.record.changes_of(sent.label) if change.at >= sent.at]


def _is_own_label(entry: OpenItem, sent: SentNudge, backlog: Backlog) -> bool:
    """Other workflows label under the same account. Ours follows our comment, before any reply, and stays put."""
    changes, item = _changes_since(entry, sent), entry.item
    return (
        sent.has_comment
        and entry.has(sent.label)
        and len(changes) == 1
        and backlog.is_us(changes[0].actor)
        and not any(event.actor == item.author and sent.at < event.at < changes[0].at - DAY for event in item.events)
    )


def _has_responded(entry: OpenItem, sent: SentNudge) -> bool:
    """A commit is dated when it was made, so a push can look older than the nudge. Its id gives it away."""
    return entry.author_acted >= sent.at or sent.head not in ("", entry.record.head)

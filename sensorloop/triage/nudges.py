"""A nudge's life: a comment and a label, then withdrawn or, if it warned of that, a close."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from sensorloop.activity.days import DAY
from sensorloop.activity.items import DELETED
from sensorloop.activity.queue import Reason
from sensorloop.triage.board import Board, Card
from sensorloop.triage.markers import marked, marker
from sensorloop.triage.records import Mark
from sensorloop.triage.rules import Close, Nudge
from sensorloop.triage.steps import Step, Write
from sensorloop.triage.texts import render


@dataclass(frozen=True)
class Sent:
    """An item's latest nudge. If its comment was deleted, the label's event still shows that there was one."""

    at: datetime
    rule: str
    label: str
    reason: str = ""
    head: str = ""
    grace_days: int | None = None  # what it warned of, if anything


def nudges(board: Board) -> Iterator[Step]:
    """An item belongs to the first rule that fits it, so two rules never nudge for one wait."""
    rules = [rule for rule in board.rules.rules if isinstance(rule, Nudge | Close)]
    for card in board.cards:
        rule = next((rule for rule in rules if board.fits(rule, card)), None)
        sent = _last_sent(card, rules, board)
        if sent and _is_ours_to_remove(card, sent, board) and (why := _why_withdrawn(card, sent, rule, board)):
            yield Step(sent.rule, card, f"withdraw the nudge, as {why}", (Write("unlabel", sent.label),))
        elif rule and sent and not (_has_responded(card, sent) and card.turn.began > sent.at):
            yield _follow_up(card, sent, rule, board)
        elif rule and board.is_due(rule, card):
            yield _nudge(card, rule, board)


def _nudge(card: Card, rule: Nudge | Close, board: Board) -> Step:
    item = card.item
    if item.author == DELETED or item.author not in board.people or card.record.is_locked:
        return Step(rule.name, card, "its author cannot respond")
    if _was_reopened(card, board):
        return Step(rule.name, card, "a person reopened it")
    grace = rule.grace_days if isinstance(rule, Close) else None
    reason = card.turn.reason.name
    mark = marker("nudge", rule=rule.name, label=rule.label, reason=reason, head=card.record.head, grace=grace or "")
    closes_on = grace and (board.now + grace * DAY).date()
    body = render("nudge.md.j2", marker=mark, item=item, reason=reason, rule=rule, closes_on=closes_on)
    says = "nudge its author" + (f", warning of a close on {closes_on}" if closes_on else "")
    return Step(rule.name, card, says, (Write("comment", body), Write("label", rule.label)))


def _follow_up(card: Card, sent: Sent, rule: Nudge | Close, board: Board) -> Step:
    marks = _marks_since(card, sent)
    if _has_responded(card, sent) or _was_reopened(card, board) or any(mark.kind == "unlabeled" for mark in marks):
        return Step(rule.name, card, "already nudged for this wait")
    if not card.has(sent.label):
        if marks:  # the label itself was deleted or renamed
            return Step(rule.name, card, "already nudged for this wait")
        return Step(rule.name, card, "add the label that the nudge lacks", (Write("label", sent.label),))
    if not (isinstance(rule, Close) and sent.grace_days) or card.record.is_locked:
        return Step(rule.name, card, "already nudged for this wait")
    # Anyone's comment starts the grace period again: the item is being discussed.
    status = board.statuses.get(card.item.number)
    spoken = (
        event.at for event in (*card.item.events, *(status.replies if status else ())) if event.actor in board.people
    )
    quiet_since = max([sent.at, *spoken, *(mark.at for mark in marks)])
    if board.now < quiet_since + max(sent.grace_days, rule.grace_days) * DAY:
        return Step(rule.name, card, "in its grace period")
    return Step(rule.name, card, f"close, as the warning of {sent.at.date()} had no response", (Write("close"),))


def _why_withdrawn(card: Card, sent: Sent, rule: Nudge | Close | None, board: Board) -> str | None:
    if _has_responded(card, sent):
        return "the author responded"
    if board.is_exempt(card) or _was_reopened(card, board):
        return "a person wants it kept"
    # GitHub forgets a conflict whenever the base moves, until it has worked it out again.
    if rule is None and sent.reason != Reason.CONFLICTS.name:
        return "the rule no longer applies"
    return None


def _last_sent(card: Card, rules: list[Nudge | Close], board: Board) -> Sent | None:
    commented = [
        Sent(at, said.get("rule", ""), said["label"], said.get("reason", ""), said.get("head", ""), _grace(said))
        for at, body in card.record.comments
        if "label" in (said := marked("nudge", body))
    ]
    labelled = [
        Sent(mark.at, rule.name, rule.label)
        for rule in rules
        for mark in card.record.marks_of(rule.label)
        if mark.kind == "labeled" and board.is_us(mark.actor)
    ]
    if commented:  # the first label after a comment is that comment's own
        labelled = sorted((sent for sent in labelled if sent.at >= commented[-1].at), key=lambda sent: sent.at)[1:]
    return max([*commented[-1:], *labelled], key=lambda sent: sent.at, default=None)


def _grace(said: dict[str, str]) -> int | None:
    return int(said["grace"]) if said.get("grace", "").isdecimal() else None


def _marks_since(card: Card, sent: Sent) -> list[Mark]:
    return [mark for mark in card.record.marks_of(sent.label) if mark.at >= sent.at]


def _is_ours_to_remove(card: Card, sent: Sent, board: Board) -> bool:
    return card.has(sent.label) and any(board.is_us(mark.actor) for mark in _marks_since(card, sent)[-1:])


def _has_responded(card: Card, sent: Sent) -> bool:
    """A commit is dated when it was made, so a push can look older than the nudge. Its id gives it away."""
    return card.turn.author_acted >= sent.at or sent.head not in ("", card.record.head)


def _was_reopened(card: Card, board: Board) -> bool:
    return any(event.kind == "closed" and board.is_us(event.actor) for event in card.item.events)

"""Gives a waiting item to one person of a pool."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta

from sensorloop.activity.items import plain
from sensorloop.activity.queue import Blocker
from sensorloop.triage.board import Board, Card
from sensorloop.triage.rules import Route
from sensorloop.triage.steps import Step, Write

# Other workflows assign reviewers under the same login, but as an item arrives. A rule waits at least a day.
_ON_ARRIVAL = timedelta(hours=1)


def loads(board: Board) -> Counter[str]:
    """How many items wait for each person. One that waits for its author is no load."""
    waiting = (card for card in board.cards if card.turn.reason.blocker is Blocker.MAINTAINER)
    return Counter(login for card in waiting for login in card.record.asked - {plain(card.item.author)})


def why_unavailable(login: str, board: Board) -> str | None:
    if login not in board.active:
        return "not active lately"
    return None if board.can_triage(login) else "has no triage or write access"


def routes(board: Board) -> Iterator[Step]:
    load, routed = loads(board), set[int]()
    for rule in (rule for rule in board.rules.rules if isinstance(rule, Route)):
        available = [login for login in rule.pool if not why_unavailable(login, board)]
        for card in board.selected(rule):
            item = card.item
            others = [login for login in available if login != plain(item.author)]
            involved = card.record.asked | {plain(event.actor) for event in item.events if event.is_remark}
            declined = {plain(mark.actor) for mark in card.record.marks if mark.kind == "unasked"}
            free = [login for login in others if load[login] < rule.max_load and login not in declined]
            if item.number in routed or _was_routed(card, board):
                yield Step(rule.name, card, "already routed once")
            elif involved.intersection(others):
                yield Step(rule.name, card, "someone of the pool already has it")
            elif not free:
                yield Step(rule.name, card, "nobody of the pool is free")
            else:
                # Turning the pool by the item's number keeps a tie from always falling to the first name.
                start = item.number % len(free)
                login = min(free[start:] + free[:start], key=load.__getitem__)
                load[login] += 1
                routed.add(item.number)
                if item.is_pr and not rule.assign:
                    yield Step(rule.name, card, f"request a review from {login}", (Write("request", login),))
                else:
                    yield Step(rule.name, card, f"assign {login}", (Write("assign", login),))


def _was_routed(card: Card, board: Board) -> bool:
    arrivals = [card.item.created_at, *(event.at for event in card.item.events if event.kind == "ready")]
    asks = (mark.at for mark in card.record.marks if mark.kind == "asked" and board.is_us(mark.actor))
    return any(not any(arrival <= at <= arrival + _ON_ARRIVAL for arrival in arrivals) for at in asks)

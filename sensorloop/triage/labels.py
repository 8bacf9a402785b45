"""Adds the labels of label rules, and takes off those that described a wait which is over."""

from collections.abc import Iterator

from sensorloop.triage.board import Board
from sensorloop.triage.rules import AddLabel, label_key
from sensorloop.triage.steps import Step, Write


def labels(board: Board) -> Iterator[Step]:
    by_label: dict[str, list[AddLabel]] = {}
    for rule in (rule for rule in board.rules.rules if isinstance(rule, AddLabel)):
        by_label.setdefault(label_key(rule.label), []).append(rule)
    for rules in by_label.values():
        yield from _one_label(rules, board)


def _one_label(rules: list[AddLabel], board: Board) -> Iterator[Step]:
    label = rules[0].label
    for card in (card for card in board.cards if not board.is_exempt(card)):
        rule = next((rule for rule in rules if board.is_due(rule, card) and board.fits(rule, card)), None)
        marks = card.record.marks_of(label)
        if rule and card.has(label):
            yield Step(rule.name, card, "already labelled")
        elif rule and any(mark.kind == "unlabeled" and not board.is_us(mark.actor) for mark in marks):
            yield Step(rule.name, card, "someone took the label off")
        elif rule:
            yield Step(rule.name, card, f"add the label {label}", (Write("label", label),))
        elif card.has(label) and marks and board.is_us(marks[-1].actor):
            own_kind = [rule for rule in rules if ("pulls" if card.item.is_pr else "issues") in rule.kinds]
            if own_kind and all(rule.blocker for rule in own_kind):
                yield Step(own_kind[0].name, card, f"remove the label {label}", (Write("unlabel", label),))

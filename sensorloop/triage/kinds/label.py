"""Adds a label, and takes it off when the wait that it described is over."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import Field

from sensorloop.triage.backlog import OWN_LABEL, Backlog, ItemKind, OpenItem, kind_of, label_key
from sensorloop.triage.rule import Label, Mistake, Rule
from sensorloop.triage.steps import DELETED_RULE, Step, Write


class AddLabel(Rule):
    """Add a label. If the rule names a blocker and the label is new, it comes off when no longer selected."""

    do: Literal["label"]
    label: Label = Field(description="The label to add.")

    @property
    def writes_to(self) -> frozenset[ItemKind]:
        return self.kinds | {"issues"}

    @property
    def added_label(self) -> str:
        return self.label

    def steps(self, backlog: Backlog, rules: Sequence[Rule], earlier: Sequence[Step]) -> Iterator[Step]:
        key = label_key(self.label)
        sharing = [rule for rule in rules if isinstance(rule, AddLabel) and label_key(rule.label) == key]
        is_new = bool(self.blocker) and key not in backlog.records.descriptions
        for entry in (entry for entry in backlog.items if not entry.has(backlog.exempt_label)):
            rule = next((rule for rule in sharing if rule.selects(entry, backlog)), None)
            changes = entry.record.changes_of(self.label)
            if rule is None and self._takes_off(entry, sharing, backlog):
                yield Step(self.name, entry, f"remove the label {self.label}", (Write("unlabel", self.label),))
            elif rule is not self:
                continue
            elif entry.has(self.label):
                yield Step(self.name, entry, "already labelled")
            elif any(change.kind == "unlabeled" and not backlog.is_us(change.actor) for change in changes):
                yield Step(self.name, entry, "someone took the label off")
            else:
                if is_new:
                    yield Step(self.name, None, f"create the label {self.label}", (Write("create-label", self.label),))
                    is_new = False
                yield Step(self.name, entry, f"add the label {self.label}", (Write("label", self.label),))

    def contradictions(self, above: Sequence[Rule]) -> Iterator[Mistake]:
        for other in above:
            if label_key(other.added_label or "") == label_key(self.label) and not isinstance(other, AddLabel):
                yield "label", f"`{other.name}` uses {self.label!r} too. A nudge needs a label that only nudges add."

    def warnings(self, backlog: Backlog) -> Iterator[str]:
        if self.blocker and backlog.records.descriptions.get(label_key(self.label), OWN_LABEL) != OWN_LABEL:
            yield (
                f"The runner did not create the label {self.label!r}, so `{self.name}` never takes it off. "
                f'If no other workflow adds it, set its description to "{OWN_LABEL}".'
            )

    def _takes_off(self, entry: OpenItem, sharing: list["AddLabel"], backlog: Backlog) -> bool:
        covering = [rule for rule in sharing if kind_of(entry.item.is_pr) in rule.kinds]
        is_mine = covering[:1] == [self] and all(rule.blocker for rule in covering)
        return is_mine and entry.has(self.label) and _is_own(self.label, entry, backlog)


def abandoned_labels(backlog: Backlog, rules: Sequence[Rule]) -> Iterator[Step]:
    in_use = {(kind, label_key(rule.added_label)) for rule in rules if rule.added_label for kind in rule.kinds}
    for entry in (entry for entry in backlog.items if not entry.has(backlog.exempt_label)):
        for label in entry.item.labels:
            if (kind_of(entry.item.is_pr), label_key(label)) not in in_use and _is_own(label, entry, backlog):
                yield Step(DELETED_RULE, entry, f"remove the label {label}", (Write("unlabel", label),))


def _is_own(label: str, entry: OpenItem, backlog: Backlog) -> bool:
    """Other workflows label under the same account, so the account alone does not show whose label it is."""
    return backlog.records.descriptions.get(label_key(label)) == OWN_LABEL and any(
        backlog.is_us(change.actor) for change in entry.record.changes_of(label)[-1:]
    )

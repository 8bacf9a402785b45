"""Adds a rule to a rules file, and changes no line that is there."""

import re
from collections.abc import Iterable, Mapping
from textwrap import indent

import yaml

from sensorloop.errors import SensorloopError
from sensorloop.triage.rules import PATH
from sensorloop.triage.rules_file import load_rules

_BOM = "\ufeff"
_BY_HAND = f"The layout of {PATH} cannot be kept with one more rule. Write each rule as a `- name:` block."


def with_rule(text: str | None, rule: Mapping[str, object], author_labels: Iterable[str]) -> str:
    """The file with this rule last, or a new file. Raises with the reason if the result would not be valid."""
    author_labels, text = tuple(author_labels), text or ""
    before = load_rules(text.encode(), PATH, author_labels)
    entry = yaml.safe_dump([dict(rule)], sort_keys=False, default_flow_style=None, allow_unicode=True, width=10**6)
    if entry.startswith("- {"):  # a rule with no list in it
        entry = yaml.safe_dump([dict(rule)], sort_keys=False, allow_unicode=True, width=10**6)
    (added,) = load_rules(f"rules:\n{entry}".encode(), "The new rule", author_labels).rules

    edited = _BOM * text.startswith(_BOM) + _appended(text.removeprefix(_BOM), entry)
    after = load_rules(edited.encode(), f"{PATH} with the new rule", author_labels)
    if after != before.model_copy(update={"rules": (*before.rules, added)}):
        raise SensorloopError(_BY_HAND)
    return edited


def _appended(text: str, entry: str) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    text += newline * (not text.endswith("\n") and bool(text))
    root = yaml.compose(text, yaml.SafeLoader)
    if not (isinstance(root, yaml.MappingNode) and root.value):
        return text + f"rules:\n{indent(entry, '  ')}".replace("\n", newline)
    key, rules = next(pair for pair in root.value if pair[0].value.strip().lower() == "rules")
    if root.flow_style or (rules.value and rules.flow_style):
        raise SensorloopError(_BY_HAND)
    if rules.value:
        lines = text.splitlines()
        column = rules.start_mark.column
        is_spaced = any(not lines[node.start_mark.line - 1].strip() for node in rules.value[1:])
        end, entry = _end_of(rules.value[-1], text), "\n" * is_spaced + indent(entry, " " * column)
    else:  # `rules:`, `rules: []` or `rules: null`
        text = text[: rules.start_mark.index].rstrip(" ") + text[rules.end_mark.index :]
        end, entry = key.end_mark.index, indent(entry, " " * (key.start_mark.column + 2))
        column = key.start_mark.column
    # Comments that are indented under the last rule stay with it.
    rest = re.compile(rf".*\n(?: {{{column + 1},}}#.*\n)*").match(text, end)
    at = rest.end() if rest else len(text)
    return text[:at] + entry.replace("\n", newline) + text[at:]


def _end_of(node: yaml.Node, text: str) -> int:
    """Where its last value ends. A block's own end lies beyond the comments that follow it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return len(text[: node.end_mark.index].rstrip())

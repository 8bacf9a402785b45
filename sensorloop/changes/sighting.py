"""Whether a change is on the default branch. People adapt it first, so it is known by its meaning, not its text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from sensorloop.changes.ledger import entry_id
from sensorloop.changes.patches import LOOSELY_BACKWARDS, Presence, apply, bare_lines, changed_lines, is_yaml, presence
from sensorloop.changes.tasks import Task
from sensorloop.errors import SensorloopError
from sensorloop.git import Snapshot
from sensorloop.triage.rule import Rule
from sensorloop.triage.rules import PATH
from sensorloop.triage.rules_file import load_rules, rules_path
from sensorloop.triage.runner import find_runner
from sensorloop.yaml_file import as_list, mapping, parse_yaml

Place = tuple[str, ...]
_RULE_NAME = re.compile(r"""^([-+])[ {-]*name: *["']?([a-z0-9-]+)["']? *(?:[,}#]|\r?$)""", re.MULTILINE)


class Sighting(NamedTuple):
    presence: Presence
    fault: str = ""  # why a change to the rules has no effect
    rules: Sequence[Rule] = ()  # those that it added, as they read now
    login: str = ""  # the runner's, if its workflow names one


def is_of_rules(task: Task) -> bool:
    """An older ledger dropped a suggestion's patch early, but its remedy is its rule's name."""
    return (
        bool(rules_path(changed_lines(task.patch))) if task.patch else task.is_suggestion and task.blocker != "system"
    )


def marks_of(task: Task, head: Snapshot) -> list[str]:
    """A hash of each rule or YAML key that its patch adds. Empty if it only changes values, or fits neither way."""
    paths = list(filter(is_yaml, changed_lines(task.patch)))
    if not paths or (found := presence(head, task.patch)) == "unclear":
        return []
    other = apply(head, task.patch.encode(), *(LOOSELY_BACKWARDS if found == "applied" else ())).after
    before, after = (other, head) if found == "applied" else (head, other)
    if is_of_rules(task):
        old, new = ({mark for _, marks in _rules(side) or () for mark in marks} for side in (before, after))
        return sorted(new - old)
    had, has = (_places(side, paths) or set() for side in (before, after))
    # What takes another's place is a changed value, and what lies within a new key may be adapted.
    parents = had - {place[:-1] for place in had - has}
    return sorted(entry_id(place) for place in has - had if place[:-1] in parents)


def sighting_of(task: Task, head: Snapshot) -> Sighting:
    return _of_rules(task, head) if is_of_rules(task) else Sighting(_of_edit(task, head))


def _of_rules(task: Task, head: Snapshot) -> Sighting:
    if (rules := _rules(head)) is None:
        return Sighting("unclear", f"{PATH} has a mistake. `sensorloop triage --check` names it.")
    added, removed = ({name for sign, name in _RULE_NAME.findall(task.patch) if sign == side} for side in "+-")
    marks = {*task.marks, *map(entry_id, added - removed if task.patch else [task.remedy])}
    found = [rule for rule, its in rules if entry_id(rule.name) in marks] or [
        rule for rule, its in rules if its & marks
    ]
    if marks and not found:
        return Sighting("absent", f"Its rule is not in {PATH}.")
    present = "applied" if found else _of_text(task.patch, head)
    if not (runner := find_runner(head)):
        return Sighting(present, "No workflow here runs the rules. Add one that uses sensorloop's `triage` action.")
    fault = "The workflow that runs the rules has `dry-run` on. Turn it off." if runner.is_dry else ""
    return Sighting(present, fault, found, str(runner.inputs.get("bot-login", "")))


def _rules(files: Snapshot) -> list[tuple[Rule, set[str]]] | None:
    """Each with its marks: its name and, since it may be renamed, each thing that it does. None if they are invalid."""
    path = rules_path(files.entries) or PATH
    data, seen, marked = files.read(path) or b"", Counter[object](), []
    try:
        rules = load_rules(data, path, ()).rules
    except SensorloopError:
        return None
    for rule in rules:
        deeds = list(product([rule.do], [rule.blocker], rule.kinds, rule.reasons or [""]))
        seen.update(deeds)
        marked.append((rule, {entry_id(rule.name), *(entry_id(deed, seen[deed]) for deed in deeds)}))
    return marked


def _of_edit(task: Task, head: Snapshot) -> Presence:
    if not task.marks:
        return _of_text(task.patch, head)
    paths = list(filter(is_yaml, changed_lines(task.patch)))
    if (places := _places(head, paths)) is None:
        return "unclear"
    found = len(set(task.marks).intersection(map(entry_id, places)))
    # A remedy makes one edit in several places, and any of them is that remedy.
    return "applied" if found and (task.remedy or 2 * found > len(task.marks)) else "absent"


def _places(files: Snapshot, paths: Sequence[str]) -> set[Place] | None:
    """The way to each key in these files. None if one is not YAML."""
    texts = {path: files.text(path) or "" for path in paths}
    try:
        return {place for path, text in texts.items() for place in _within(parse_yaml(path, text), (path,))}
    except SensorloopError:
        return None


def _within(data: object, place: Place) -> Iterator[Place]:
    yield place
    for entry in data if isinstance(data, list) else ():
        names = (mapping(entry).get(key) for key in ("uses", "package-ecosystem", "name", "run"))
        yield from _within(entry, (*place, str(next(filter(None, names), entry)).partition("@")[0]))
    for key, value in mapping(data).items():
        if key == "concurrency":  # for the workflow or for a job, it counts only if it cancels
            yield from [(place[0], key)] if mapping(value).get("cancel-in-progress", "false") != "false" else ()
        elif key == "with":  # any other input would add this key too
            yield from _within(value, place)
        elif value != "false":
            inner = as_list(value) if key == "on" and isinstance(value, str) else value
            yield from _within(inner, (*place, key.removesuffix("-ignore")))


def _of_text(patch: str, head: Snapshot) -> Presence:
    """One that fits neither way is gone if its files are, or if none of its lines is left in place of the old ones."""
    changed = changed_lines(patch)
    # Read first, so that a failed fetch is an error.
    lines = {line for path in changed for line in bare_lines(path, (head.text(path) or "").splitlines())}
    if (found := presence(head, patch)) != "unclear":
        return found
    added, removed = ({line[1:] for each in changed.values() for line in each if line[0] == sign} for sign in "+-")
    is_gone = not lines or (added and not added & lines and removed <= lines)
    return "absent" if is_gone else "unclear"

"""Reads a rules file. Each mistake is reported with its line and the fix."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from sensorloop.errors import SensorloopError
from sensorloop.triage.rules import ACTIONS, PATH, Rules
from sensorloop.yaml_file import Place

MOST_BYTES = 50_000
_MOST_VALUES = 5000  # anchors can repeat without end
_MOST_DEPTH = 4
_MOST_MISTAKES = 10
_NO_BREAK_SPACE = "\xa0"  # comes along when text is pasted from a web page
_KEYWORDS = ("name", "do", "kind", "blocker", "reasons", "author")


class BadRules(SensorloopError):
    def __init__(self, path: str, mistakes: Iterable[tuple[int, str]]) -> None:
        shown = sorted(set(mistakes))[:_MOST_MISTAKES]
        super().__init__("\n".join(f"{path}, line {line}: {mistake}" for line, mistake in shown))


def rules_path(paths: Iterable[str]) -> str | None:
    """The rules file among a repository's paths, in any letter case and with either ending."""
    found = [path for path in paths if re.fullmatch(r"\.github/triage\.ya?ml", path, re.IGNORECASE)]
    if len(found) > 1:
        raise SensorloopError(f"Both {found[0]} and {found[1]} exist. Keep the rules in {PATH} alone.")
    return next(iter(found), None)


def load_rules(data: bytes, path: str, author_labels: Iterable[str]) -> Rules:
    if len(data) > MOST_BYTES:
        raise SensorloopError(f"{path} is over {MOST_BYTES:,} bytes. Keep it to a short list of rules.")
    document = _Document(data, path)
    try:
        rules = Rules.model_validate(document.content)
    except ValidationError as error:
        # A list with a bad entry is also reported as too short.
        problems = [p for p in error.errors() if not (p["type"] == "too_short" and p["input"])]
        raise document.faulted(map(_explained, problems)) from None
    found: list[tuple[Place, str]] = [
        (("rules", n, key), mistake)
        for n, rule in enumerate(rules.rules)
        for key, mistake in rule.mistakes(rules.rules, rules.exempt_label, author_labels)
    ]
    if found:
        raise document.faulted(found)
    return rules


class _Document:
    """Every scalar stays text, so that a label called `no` or `1.10` is read as it was written."""

    def __init__(self, data: bytes, path: str) -> None:
        self._path = path
        self._lines: dict[Place, int] = {(): 1}
        try:
            root = yaml.compose(data, yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark or error.context_mark
            raise BadRules(path, [(mark.line + 1 if mark else 1, _syntax(error))]) from None
        except yaml.YAMLError:
            raise SensorloopError(f"{path} is not plain UTF-8 text. Save it as UTF-8.") from None
        except RecursionError:
            raise BadRules(path, [(1, "It is nested too deeply. Write a plain list of rules.")]) from None
        self.content = (root and self._value(root, ())) or {"rules": []}

    def faulted(self, mistakes: Iterable[tuple[Place, str]]) -> BadRules:
        return BadRules(self._path, ((self._line(place), mistake) for place, mistake in mistakes))

    def _line(self, place: Place) -> int:
        return self._lines.get(place) or self._line(place[:-1])

    def _value(self, node: yaml.Node, place: Place) -> Any:
        self._lines.setdefault(place, node.start_mark.line + 1)
        if len(self._lines) > _MOST_VALUES or len(place) > _MOST_DEPTH:
            raise self.faulted([(place, "This is too deep or too long. A rule's values are words, numbers or lists.")])
        if isinstance(node, yaml.SequenceNode):
            return [self._value(entry, (*place, n)) for n, entry in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, place)
        if node.tag.startswith("!"):
            raise self.faulted([(place, f"YAML reads {node.tag} as a tag. Rules have no expressions; remove the !.")])
        text = "" if node.tag.endswith(":null") else node.value.replace(_NO_BREAK_SPACE, " ")
        return _keyword(text) if set(place) & set(_KEYWORDS) else text

    def _mapping(self, node: yaml.MappingNode, place: Place) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key_node, value in node.value:
            key = _keyword(key_node.value) if isinstance(key_node, yaml.ScalarNode) else "?"
            self._lines[*place, key] = key_node.start_mark.line + 1
            if key in mapping:
                fix = "Keep one, or start a new rule with `- ` in front."
                raise self.faulted([((*place, key), f"`{key}` is given twice. {fix}")])
            mapping[key] = self._value(value, (*place, key))
        return mapping


def _keyword(text: str) -> str:
    return re.sub(r"[\s_]+", "-", text.strip().lower())


def _syntax(error: yaml.MarkedYAMLError) -> str:
    problem = " ".join(filter(None, (error.context, error.problem)))
    if "\\t" in problem:
        fix = "Use spaces, not tabs."
    elif error.problem_mark and _NO_BREAK_SPACE in (error.problem_mark.buffer or ""):
        fix = "The file holds no-break spaces; replace them with ordinary ones."
    elif "'`'" in problem:
        fix = "Remove the backticks."
    elif "single document" in problem:
        fix = "Remove this `---`, and keep all rules in one list."
    else:
        fix = 'Line up the keys of a rule, and put "quotes" around text that starts with @ or * or holds a colon.'
    return f"This is not valid YAML ({problem}). {fix}"


def _explained(problem: Mapping[str, Any]) -> tuple[Place, str]:
    place, kind, given = problem["loc"], problem["type"], problem["input"]
    model: type[BaseModel] = Rules
    owner, within = "The file", place
    if len(place) > 2:  # rules, its index, its action, and then the place within the rule
        model, owner, within = ACTIONS[place[2]], f"A {place[2]} rule", place[3:]
        place = (*place[:2], *within)
    if kind.startswith("union_tag"):
        return (*place, "do"), f"A rule needs `do:` with one of {', '.join(ACTIONS)}."
    if not place or kind == "model_attributes_type":
        return place, "Write `rules:`, and below it a list in which each rule starts with `- name:`."
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    key = within[0]
    if kind == "extra_forbidden":
        near = get_close_matches(key, fields, 1, 0.7)
        fix = f"Write `{near[0]}`." if near else f"Its keys are {', '.join(fields)}."
        return place, f"{owner} has no key `{key}`. {fix}"
    if kind == "missing":
        return place, f"{owner} needs `{key}`. {fields[key].description}"
    shown = repr(given[:60]) if given and isinstance(given, str) else "this" if given else "empty"
    return place, f"`{key}` cannot be {shown}: {_fix(kind, problem['msg'])}. {fields[key].description}"


def _fix(kind: str, message: str) -> str:
    plainer = {
        "int_parsing": "write a whole number, with no unit",
        "bool_parsing": "write true or false",
        "tuple_type": "write a list, as in [first, second]",
        "too_short": "list at least one",
        "string_type": 'write text, in "quotes" if it holds a colon or brackets',
        "string_too_short": 'write text, in "quotes" if it starts with #',
        "string_pattern_mismatch": "it has a character that cannot be part of one",
    }
    return plainer.get(kind) or re.sub(
        r"^Value error, ", "", re.sub(r"^(Input|String|Tuple) should", "it must", message)
    )

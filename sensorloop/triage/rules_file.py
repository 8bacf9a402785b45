"""Reads a rules file."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel, ValidationError

from sensorloop.checked_file import CheckedFile, bad_value, unknown_key
from sensorloop.errors import SensorloopError
from sensorloop.triage.rules import ACTIONS, PATH, Rules
from sensorloop.yaml_file import Place

_KEYWORDS = ("name", "do", "kind", "blocker", "reasons", "author")


def rules_path(paths: Iterable[str]) -> str | None:
    """The rules file among a repository's paths, in any letter case and with either ending."""
    found = [path for path in paths if re.fullmatch(r"\.github/triage\.ya?ml", path, re.IGNORECASE)]
    if len(found) > 1:
        raise SensorloopError(f"Both {found[0]} and {found[1]} exist. Keep the rules in {PATH} alone.")
    return next(iter(found), None)


def load_rules(data: bytes, path: str, author_labels: Iterable[str]) -> Rules:
    file = CheckedFile(data, path, _KEYWORDS)
    try:
        rules = Rules.model_validate(file.content or {"rules": []})
    except ValidationError as error:
        # A list with a bad entry is also reported as too short.
        problems = [p for p in error.errors() if not (p["type"] == "too_short" and p["input"])]
        raise file.faulted(map(_explained, problems)) from None
    found: list[tuple[Place, str]] = [
        (("rules", n, key), mistake)
        for n, rule in enumerate(rules.rules)
        for key, mistake in rule.mistakes(rules.rules, rules.exempt_label, author_labels)
    ]
    if found:
        raise file.faulted(found)
    return rules


def _explained(problem: Mapping[str, Any]) -> tuple[Place, str]:
    place, kind = problem["loc"], problem["type"]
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
        return place, unknown_key(owner, key, fields)
    if kind == "missing":
        return place, f"{owner} needs `{key}`. {fields[key].description}"
    return place, f"{bad_value(key, problem)} {fields[key].description}"

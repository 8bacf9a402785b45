"""The rules file's keys in a few lines, for the agent. Made from the schema, so the two cannot differ."""

from collections.abc import Iterator
from typing import Any

from sensorloop.triage.rules import ACTIONS, Rules, Selection


def reference() -> str:
    shared = list(_keys(Selection.model_json_schema()))
    lines = ["The file's keys:", *_keys(Rules.model_json_schema()), "Every rule's keys:", *shared]
    for action, model in ACTIONS.items():
        lines += [f"With `do: {action}`. {model.__doc__}"]
        lines += [line for line in _keys(model.model_json_schema()) if line not in shared]
    return "\n".join(lines)


def _keys(schema: dict[str, Any]) -> Iterator[str]:
    for key, about in schema["properties"].items():
        if key != "do":
            default = f"; default {about['default']}" if about.get("default") else ""
            need = "; required" if key in schema["required"] else default
            yield f"  {key} ({_values(about.get('anyOf', [about])[0])}{need}): {about['description']}"


def _values(about: dict[str, Any]) -> str:
    if about.get("type") == "array":
        return f"list of {_values(about['items'])}" if "type" in about["items"] else "list"
    if "minimum" in about:
        return f"{about['minimum']} to {about['maximum']}"
    return about.get("const") or " | ".join(about.get("enum", [about["type"]]))

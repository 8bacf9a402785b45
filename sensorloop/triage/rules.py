"""What the rules file may say. Its model also gives the published JSON Schema and the agent's reference."""

import json
from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any, Self, get_args

from pydantic import Field, model_validator

from sensorloop.plugins import defined_in
from sensorloop.triage import kinds
from sensorloop.triage.backlog import ItemKind, Needs
from sensorloop.triage.rule import Keys, Label, Rule

PATH = ".github/triage.yml"

# Each kind of rule, by its `do`.
ACTIONS: dict[str, type[Rule]] = {
    action: model
    for model in defined_in(kinds)
    if isinstance(model, type) and issubclass(model, Rule)
    for action in get_args(model.model_fields["do"].annotation)
}
if TYPE_CHECKING:
    _AnyRule = Rule
else:
    _AnyRule = Annotated[reduce(or_, ACTIONS.values()), Field(discriminator="do")]


class Rules(Keys):
    """sensorloop's triage rules. Each selects open items and does one thing."""

    rules: tuple[_AnyRule, ...] = Field(max_length=30, description="The list of rules, each starting with `- name:`.")
    exempt_label: Label = Field("triage-exempt", description="No rule touches an item with this label.")
    max_writes: int = Field(30, ge=2, le=100, description="Most writes in one run, shared between the rules.")

    @model_validator(mode="before")
    @classmethod
    def _with_all_rules_commented_out(cls, data: Any) -> Any:
        return data | {"rules": []} if isinstance(data, dict) and data.get("rules") == "" else data

    @classmethod
    def none(cls) -> Self:
        return cls.model_validate({"rules": []})

    @property
    def kinds(self) -> frozenset[ItemKind]:
        return frozenset(kind for rule in self.rules for kind in rule.kinds)

    @property
    def needs(self) -> Needs:
        return reduce(or_, (rule.needs for rule in self.rules), Needs())


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | Rules.model_json_schema()


def reference() -> str:
    """The file's keys in a few lines, for the agent."""
    shared = list(_keys(Rule.model_json_schema()))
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


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=2))

"""Typed functions as tools. A docstring is the description, and each result gets an id to cite."""

import inspect
import json
import logging
from collections.abc import Callable, Iterable
from typing import Any, Literal, cast

from pydantic import TypeAdapter, ValidationError
from pydantic.json_schema import GenerateJsonSchema

from sensorloop.changes.verdicts import Evidence
from sensorloop.errors import SensorloopError, mistakes_in
from sensorloop.model import ToolCall, ToolResult
from sensorloop.text import Json, Secrets, quoted, without_hidden

log = logging.getLogger(__name__)

MOST_CHARACTERS = 8000

Tool = Callable[..., object]
Purpose = Literal["read", "stage", "finish"]


class ToolError(SensorloopError):
    """A mistake that the agent can mend."""


class _Untitled(GenerateJsonSchema):
    """A field's title only repeats its name, in tokens that every investigation pays for."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


class Toolbox:
    def __init__(self, secrets: Secrets) -> None:
        self.evidence: dict[str, Evidence] = {}
        self._secrets = secrets
        self._tools: dict[str, tuple[Tool, TypeAdapter[Any], Purpose]] = {}

    def add(self, tools: Iterable[Tool], purpose: Purpose) -> None:
        """Only what is read can be cited: the rest the agent wrote itself."""
        self._tools |= {tool.__name__: (tool, TypeAdapter(cast(Any, tool)), purpose) for tool in tools}

    @property
    def definitions(self) -> list[Json]:
        return [
            {
                "name": name,
                "description": inspect.getdoc(tool),
                "input_schema": adapter.json_schema(schema_generator=_Untitled),
            }
            for name, (tool, adapter, _) in self._tools.items()
        ]

    def purpose_of(self, call: ToolCall) -> Purpose | None:
        return self._tools[call.name][2] if call.name in self._tools else None

    def call(self, call: ToolCall) -> ToolResult:
        log.info("the agent calls %.60s", call.name)
        try:
            if call.name not in self._tools or not isinstance(call.arguments, dict):
                raise ToolError(f"Call one of these tools, with an object as its input: {', '.join(self._tools)}.")
            _, adapter, purpose = self._tools[call.name]
            result = adapter.validate_python(call.arguments)
        except ValidationError as error:
            return ToolResult(call, f"Invalid input. {mistakes_in(error, 10)}", is_error=True)
        except SensorloopError as error:
            return ToolResult(call, quoted(str(error)[:MOST_CHARACTERS], "error"), is_error=True)
        text = without_hidden(result) if isinstance(result, str) else as_text(result)
        if purpose != "read":
            return ToolResult(call, quoted(self._fitted(text), call.name))
        return ToolResult(call, self.shown(self.keep(f"{call.name}({as_text(call.arguments)[:200]})", text)))

    def keep(self, source: str, text: str) -> str:
        """Returns the id by which it can be cited."""
        name = f"r{len(self.evidence) + 1}"
        self.evidence[name] = Evidence(id=name, call=source, result=self._fitted(text))
        return name

    def shown(self, name: str) -> str:
        evidence = self.evidence[name]
        return f"Result {name}\n{quoted(evidence.result, evidence.call.partition('(')[0])}"

    def cited(self, ids: Iterable[str]) -> list[Evidence]:
        wanted = set(ids)
        if unknown := sorted(wanted - self.evidence.keys()):
            raise ToolError(f"No result has the id {unknown[0]}. Cite only: {', '.join(self.evidence) or 'none'}.")
        return [evidence for name, evidence in self.evidence.items() if name in wanted]

    def _fitted(self, text: str) -> str:
        text = self._secrets.redact(text)
        return text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + "\n[cut: the result is longer]"


def as_text(data: object) -> str:
    return json.dumps(_cleaned(data), ensure_ascii=False, default=str)


def _cleaned(data: object) -> object:
    """Text by text, so that a comment opened in one title cannot swallow the rows after it."""
    if isinstance(data, dict):
        return {without_hidden(str(key)): _cleaned(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [_cleaned(value) for value in data]
    if isinstance(data, float):
        return round(data, 2)
    return without_hidden(data) if isinstance(data, str) else data

"""Edits a workflow's text in place, so that its comments, order and layout stay as they are."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import yaml

from sensorloop.errors import SensorloopError
from sensorloop.workflows import mapping, parse_workflow


class LeftAlone(Exception):
    """Why a workflow is not edited, in words that follow its name."""


class WorkflowFile:
    def __init__(self, path: str, text: str) -> None:
        self.path, self.text = path, text
        try:
            self.data = parse_workflow(path, text)
        except SensorloopError:
            self.data = {}
        if "\ufffd" in text or not self.jobs:
            raise LeftAlone("cannot be read as a workflow")
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._root = yaml.compose(text, yaml.BaseLoader)

    @property
    def jobs(self) -> dict[str, dict[str, Any]]:
        return {key: mapping(job) for key, job in mapping(self.data.get("jobs")).items()}

    @property
    def triggers(self) -> dict[str, dict[str, Any]]:
        """Each event's filters, however `on` is written."""
        on = self.data.get("on", {})
        if isinstance(on, dict):
            return {event: mapping(filters) for event, filters in on.items()}
        return {event: {} for event in as_list(on)}

    @property
    def indent(self) -> str:
        """One level, as the file has it."""
        key, jobs = self.entry("jobs")
        return " " * (max(0, jobs.value[0][0].start_mark.column - key.start_mark.column) * (not jobs.flow_style) or 2)

    def entry(self, *keys: str) -> tuple[yaml.Node, Any]:
        """The nodes of a key and its value, in mappings that have one key a line."""
        key, value = None, self._root
        for name in keys:
            if not isinstance(value, yaml.MappingNode) or value.flow_style:
                raise unsafe()
            key, value = next(pair for pair in value.value if pair[0].value == name)
        assert key
        return key, value

    def copy_of_data(self) -> dict[str, Any]:
        """In which an alias no longer shares its anchor's value."""
        return mapping(json.loads(json.dumps(self.data)))

    def above(self, key: yaml.Node, lines: Sequence[str], is_section: bool = False) -> str:
        """The text with lines added above a key and its comments, at its depth. A section is spaced as the key is."""
        before = self.text[: self.text.rfind("\n", 0, key.start_mark.index) + 1].splitlines(keepends=True)
        margin = " " * key.start_mark.column
        while before and before[-1].startswith(f"{margin}#"):
            before.pop()
        gap = self._newline if is_section and before and not before[-1].strip() else ""
        at = max(len("".join(before)), self.text.startswith("\ufeff"))
        return self.text[:at] + "".join(f"{margin}{line}{self._newline}" for line in lines) + gap + self.text[at:]

    def below(self, key: yaml.Node, lines: Sequence[str], replacing: yaml.Node | None = None) -> str:
        """The text with lines added one level under a key, in place of a value on the key's own line."""
        start = self.text.index(":", key.end_mark.index) + 1
        end = max(start, replacing.end_mark.index) if replacing else start
        rest, newline, after = self.text[end:].partition(self._newline)
        if "#" in self.text[start:end]:
            raise unsafe()
        added = "".join(f"{self._newline}{' ' * key.start_mark.column}{self.indent}{line}" for line in lines)
        return self.text[:start] + rest + added + newline + after

    def becoming(self, text: str, expected: dict[str, Any]) -> "WorkflowFile":
        """The edited file, if it reads as exactly what the edit was meant to give."""
        try:
            edited = WorkflowFile(self.path, text)
        except LeftAlone:
            raise unsafe() from None
        if edited.data != expected:
            raise unsafe()
        return edited


def unsafe() -> LeftAlone:
    return LeftAlone("is laid out in a way that cannot be edited safely")


def as_list(value: object) -> list[str]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str) and each]


def values_in(data: object) -> Iterator[object]:
    """Every value, at any depth."""
    stack = [data]
    while stack:
        yield (value := stack.pop())
        stack += value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()

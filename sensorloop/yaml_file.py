"""Reads a YAML file within limits, and adds to it in place, so that its comments, order and layout stay as they are."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, Self

import yaml

from sensorloop.errors import SensorloopError

_BOM = "\ufeff"
_DEEPEST, _MOST_VALUES = 40, 100_000
_FAST_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_EMPTY: tuple[object, ...] = (None, "", "~", "null", [], {})

Place = tuple[str | int, ...]  # keys and indexes, such as ("jobs", "test", "steps", 2)


class LeftAlone(Exception):
    """Why a file is not edited, in words that follow its name."""


class YamlFile:
    """Each edit returns a new file, and only if that reads as exactly what was meant. New lines indent by two."""

    def __init__(self, path: str, text: str) -> None:
        self.path, self.text = path, text
        try:
            self.data = parse_yaml(path, text)
        except SensorloopError:
            raise LeftAlone("cannot be read") from None
        self._newline = "\r\n" if "\r\n" in text else "\n"

    def with_keys(
        self, place: Place, lines: Sequence[str], before: str | None = None, is_section: bool = False
    ) -> Self:
        """Adds to a mapping: above one of its keys, or else last. A section is spaced as the key below it is."""
        added = parse_yaml(self.path, "\n".join(lines))
        lines = [re.sub(r"^(  )+", lambda found: self._indent * (len(found[0]) // 2), line) for line in lines]
        key, node = self._nodes(place)
        if self._is_empty(place):
            text = (
                self._below(key, node, lines, self._indent) if key else self._ended(self.text) + self._block(lines, 0)
            )
        elif not isinstance(node, yaml.MappingNode) or not added.keys().isdisjoint(_at(self.data, place)):
            raise _unsafe()
        elif node.flow_style:
            if self._root.flow_style:  # the file is JSON, and must stay so
                raise _unsafe()
            at = _end_of(node.value[-1][1], self.text)
            text = f"{self.text[:at]}, {_in_flow(lines, added)}{self.text[at:]}"
        elif before:
            text = self._above(self._nodes((*place, before))[0], lines, is_section)
        else:
            text = self._after(node, lines, node.value[0][0].start_mark.column)
        return self._becoming(text, place, mapping(_at(self.data, place)) | added)

    def with_item(self, place: Place, lines: Sequence[str]) -> Self:
        """Adds to the end of a list, with a blank line above if its items have one. The first line has the dash."""
        added, (key, node) = yaml.load("\n".join(lines), yaml.BaseLoader), self._nodes(place)
        if self._is_empty(place):
            return self._becoming(self._below(key, node, lines, "  "), place, added)
        if not isinstance(node, yaml.SequenceNode) or node.flow_style:
            raise _unsafe()
        rows = self.text.splitlines()
        is_spaced = any(not rows[item.start_mark.line - 1].strip() for item in node.value[1:])
        text = self._after(node, [*[""] * is_spaced, *lines], node.start_mark.column)
        return self._becoming(text, place, _at(self.data, place) + added)

    def as_mapping(self, place: Place) -> Self:
        """A list of words as keys with no value, under which there is room for more."""
        (key, node), text = self._nodes(place), self.text
        if not isinstance(node, yaml.SequenceNode):
            return self
        if not all(isinstance(word, yaml.ScalarNode) for word in node.value):
            raise _unsafe()
        if node.flow_style:
            text = self._below(key, node, [f"{word.value}:" for word in node.value], self._indent)
        for word in () if node.flow_style else reversed(node.value):
            dash = max(0, text.rfind("-", 0, word.start_mark.index))
            deeper = self._indent if node.start_mark.column == key.start_mark.column else ""
            text = f"{text[:dash]}{deeper}{word.value}:{text[word.end_mark.index :]}"
        return self._becoming(text, place, dict.fromkeys(_at(self.data, place), ""))

    @cached_property
    def _root(self) -> Any:
        """Only an edit needs positions, which the fast parser does not give in the text's own terms."""
        try:
            return yaml.compose(self.text, yaml.BaseLoader)
        except yaml.YAMLError:
            raise _unsafe() from None

    @cached_property
    def _indent(self) -> str:
        """One level, as the file has it."""
        pairs = self._root.value if isinstance(self._root, yaml.MappingNode) else []
        blocks = (value for _, value in pairs if isinstance(value, yaml.MappingNode) and not value.flow_style)
        return " " * next((block.value[0][0].start_mark.column - pairs[0][0].start_mark.column for block in blocks), 2)

    def _is_empty(self, place: Place) -> bool:
        return _at(self.data, place) in _EMPTY

    def _nodes(self, place: Place) -> tuple[Any, Any]:
        """Those of a key, if it has one, and of its value."""
        key, value = None, self._root
        for part in place:
            if isinstance(part, int):
                key, value = None, value.value[part]
            else:
                key, value = next(pair for pair in value.value if pair[0].value == part)
        return key, value

    def _block(self, lines: Sequence[str], column: int) -> str:
        return "".join(f"{' ' * column * bool(line)}{line}{self._newline}" for line in lines)

    def _ended(self, text: str) -> str:
        return text + self._newline * (not text.endswith("\n") and text not in ("", _BOM))

    def _above(self, key: yaml.Node, lines: Sequence[str], is_section: bool) -> str:
        """Above the key's own comments too."""
        before = self.text[: self.text.rfind("\n", 0, key.start_mark.index) + 1].splitlines(keepends=True)
        while before and before[-1].startswith(f"{' ' * key.start_mark.column}#"):
            before.pop()
        gap = [""] if is_section and before and not before[-1].strip() else []
        at = max(len("".join(before)), self.text.startswith(_BOM))
        return self.text[:at] + self._block([*lines, *gap], key.start_mark.column) + self.text[at:]

    def _below(self, key: yaml.Node | None, value: yaml.Node, lines: Sequence[str], deeper: str) -> str:
        """In place of a value on its key's own line."""
        start = self.text.find(":", key.end_mark.index) + 1 if key else 0
        end = max(start, value.end_mark.index)
        if not (key and start) or "#" in self.text[start:end]:
            raise _unsafe()
        rest, _, after = self.text[end:].partition(self._newline)
        return (
            self.text[:start] + rest + self._newline + self._block(lines, key.start_mark.column + len(deeper)) + after
        )

    def _after(self, node: yaml.Node, lines: Sequence[str], column: int) -> str:
        """Comments that are indented under its last entry stay with that."""
        text = self._ended(self.text)
        rest = re.compile(rf".*\n(?: {{{column + 1},}}#.*\n)*").match(text, _end_of(node, text))
        at = rest.end() if rest else len(text)
        return text[:at] + self._block(lines, column) + text[at:]

    def _becoming(self, text: str, place: Place, value: object) -> Self:
        expected = json.loads(json.dumps({"": self.data}))  # in which an alias no longer shares its anchor's value
        *parent, last = ("", *place)
        _at(expected, tuple(parent))[last] = value
        with suppress(LeftAlone):
            if (edited := type(self)(self.path, text)).data == expected[""]:
                return edited
        raise _unsafe()


def _unsafe() -> LeftAlone:
    return LeftAlone("is laid out in a way that cannot be edited safely")


def _in_flow(lines: Sequence[str], added: object) -> str:
    """Keys as they are written between braces."""
    return json.dumps(added)[1:-1] if any(line.startswith(" ") for line in lines) else ", ".join(lines)


def _at(data: Any, place: Place) -> Any:
    for part in place:
        data = data[part]
    return data


def _end_of(node: yaml.Node, text: str) -> int:
    """Where its last value ends. A block's own end lies beyond the comments that follow it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return len(text[: node.end_mark.index].rstrip())


def parse_yaml(path: str, text: str) -> dict[str, Any]:
    """Every scalar stays a string, so that `on` is not read as true."""
    try:
        _check_shape(path, text)
        return mapping(yaml.load(text, _FAST_PARSER))
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # the others come from escapes and version numbers
        raise SensorloopError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None


def _check_shape(path: str, text: str) -> None:
    """Before any of it is built, so that whatever walks a workflow can do so plainly."""
    started: list[tuple[str | None, int]] = []  # each open list or mapping: its anchor, and the values before it
    sizes, values = dict[str | None, int](), 0
    for event in yaml.parse(text, _FAST_PARSER):
        if isinstance(event, yaml.CollectionStartEvent):
            started.append((event.anchor, values))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = started.pop()
            sizes[anchor] = values - before
        values += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(started) > _DEEPEST:
            raise SensorloopError(f"{path} is nested too deeply. Mend or delete it.")
        if values > _MOST_VALUES:
            raise SensorloopError(f"{path} expands to more than {_MOST_VALUES:,} values. Mend or delete it.")


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[str]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str) and each]


def texts_in(data: object) -> Iterator[str]:
    """Every scalar, at any depth."""
    stack = [data]
    while stack:
        if isinstance(value := stack.pop(), str):
            yield value
        stack += value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()

"""A YAML file that people type, checked against a model. Each mistake is reported with its line and the fix."""

import re
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from typing import Any

import yaml

from sensorloop.errors import SensorloopError
from sensorloop.yaml_file import Place

MOST_BYTES = 50_000
_MOST_VALUES = 5000  # anchors can repeat without end
_MOST_DEPTH = 8
_MOST_MISTAKES = 10
_NO_BREAK_SPACE = "\xa0"  # comes along when text is pasted from a web page
_TOO_DEEP = "This is nested too deeply, or too long. Write plain words, numbers or lists."


class CheckedFile:
    """Every scalar stays text, so that a label called `no` or `1.10` is read as it was written.

    Keys may be typed in any case and with underscores, and so may the values of the `keywords`.
    """

    def __init__(self, data: bytes, path: str, keywords: Collection[str] = ()) -> None:
        self.path, self._keywords = path, set(keywords)
        self._lines: dict[Place, int] = {(): 1}
        if len(data) > MOST_BYTES:
            raise SensorloopError(f"{path} is over {MOST_BYTES:,} bytes. Shorten it.")
        try:
            root = yaml.compose(data, yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark or error.context_mark
            raise self._error([(mark.line + 1 if mark else 1, _syntax(error))]) from None
        except yaml.YAMLError:
            raise SensorloopError(f"{path} is not plain UTF-8 text. Save it as UTF-8.") from None
        except RecursionError:
            raise self._error([(1, _TOO_DEEP)]) from None
        self.content = root and self._value(root, ())

    def faulted(self, mistakes: Iterable[tuple[Place, str]]) -> SensorloopError:
        return self._error((self._line(place), mistake) for place, mistake in mistakes)

    def _error(self, mistakes: Iterable[tuple[int, str]]) -> SensorloopError:
        shown = sorted(set(mistakes))[:_MOST_MISTAKES]
        return SensorloopError("\n".join(f"{self.path}, line {line}: {mistake}" for line, mistake in shown))

    def _line(self, place: Place) -> int:
        return self._lines.get(place) or self._line(place[:-1])

    def _value(self, node: yaml.Node, place: Place) -> Any:
        self._lines.setdefault(place, node.start_mark.line + 1)
        if len(self._lines) > _MOST_VALUES or len(place) > _MOST_DEPTH:
            raise self.faulted([(place, _TOO_DEEP)])
        if isinstance(node, yaml.SequenceNode):
            return [self._value(entry, (*place, n)) for n, entry in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, place)
        if node.tag.startswith("!"):
            raise self.faulted([(place, f"YAML reads {node.tag} as a tag. There are no expressions; remove the !.")])
        text = "" if node.tag.endswith(":null") else node.value.replace(_NO_BREAK_SPACE, " ")
        return _keyword(text) if self._keywords & set(place) else text

    def _mapping(self, node: yaml.MappingNode, place: Place) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key_node, value in node.value:
            key = _keyword(key_node.value) if isinstance(key_node, yaml.ScalarNode) else "?"
            self._lines[*place, key] = key_node.start_mark.line + 1
            if key in mapping:
                fix = "Keep one, or start a new entry with `- ` in front." if place else "Keep one."
                raise self.faulted([((*place, key), f"`{key}` is given twice. {fix}")])
            mapping[key] = self._value(value, (*place, key))
        return mapping


def unquoted(value: str) -> str:
    if re.search("^[\u2018\u201c]|[\u2019\u201d]$", value):
        raise ValueError("it is in curly quotes, which YAML takes as part of the text; use straight ones")
    return value


def unknown_key(owner: str, key: str, keys: Collection[str]) -> str:
    near = get_close_matches(key, keys, 1, 0.7)
    return f"{owner} has no key `{key[:60]}`. " + (
        f"Write `{near[0]}`." if near else f"Its keys are {', '.join(keys)}."
    )


def bad_value(key: object, problem: Mapping[str, Any]) -> str:
    """One of pydantic's errors, in plainer words."""
    plainer = {
        "int_parsing": "write a whole number, with no unit",
        "bool_parsing": "write true or false",
        "tuple_type": "write a list, as in [first, second]",
        "too_short": "list at least one",
        "string_type": 'write text, in "quotes" if it holds a colon or brackets',
        "string_too_short": 'write text, in "quotes" if it starts with #',
        "string_pattern_mismatch": "it has a character that cannot be part of one",
    }
    fix = plainer.get(problem["type"]) or re.sub(r"^(Input|String|Tuple) should", "it must", problem["msg"])
    given = problem["input"]
    shown = repr(given[:60]) if given and isinstance(given, str) else "this" if given else "empty"
    return f"`{key}` cannot be {shown}: {fix.removeprefix('Value error, ')}."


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
        fix = "Remove this `---`, and keep everything in one document."
    else:
        fix = 'Line up the keys, and put "quotes" around text that starts with @ or * or holds a colon or brackets.'
    return f"This is not valid YAML ({problem}). {fix}"

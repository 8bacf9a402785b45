"""The workflow that `init` writes, and how it changes one that it wrote."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any, Literal, Self, cast, get_args

from sensorloop.checked_file import CheckedFile
from sensorloop.errors import SensorloopError
from sensorloop.setup import render
from sensorloop.setup.pin import Pin

PATH = ".github/workflows/sensorloop.yml"
Level = Literal["record", "status", "full"]
LEVELS: tuple[Level, ...] = get_args(Level)
_HEADER = re.compile(rf"^# Written by `sensorloop init --level ({'|'.join(LEVELS)})( --canary)?`.*\n", re.MULTILINE)
_USES = re.compile(r"uses: +[\"']?([\w.-]+/[\w.-]+)(?:/(\w+))?(@[\w./+-]+)[\"']?( +# *v?\d[\w.+-]*$)?", re.MULTILINE)
_FORCE = "Pass `--force` to replace it."


@dataclass(frozen=True)
class Workflow:
    level: Level
    has_canary: bool
    pin: Pin

    @classmethod
    def that_wrote(cls, text: str) -> Self | None:
        """The README's example has no header, but is otherwise the lowest level."""
        steps = [Pin(name, ref + note) for name, _, ref, note in _USES.findall(text) if not name.startswith("actions/")]
        if not (pin := min(steps, key=lambda pin: "sensorloop" not in pin.source.casefold(), default=None)):
            return None
        if header := _HEADER.search(text):
            return cls(cast(Level, header[1]), bool(header[2]), pin)
        with suppress(SensorloopError):
            if _values(text) == _values((lowest := cls("record", False, pin))._body):
                return lowest
        return None

    @property
    def text(self) -> str:
        return self._header + self._body

    def over(self, text: str) -> str:
        """In place of the text of an earlier one, with whatever people have changed there."""
        if not (earlier := self.that_wrote(text)):
            raise SensorloopError(f"{PATH} exists, and `init` did not write it. {_FORCE}")
        if LEVELS.index(self.level) < LEVELS.index(earlier.level):
            raise SensorloopError(f"{PATH} is at the level {earlier.level}, which is higher. {_FORCE}")
        if self == earlier:
            return text
        if self.pin != earlier.pin:
            source, uses = earlier.pin.source, self.pin.uses
            text = _USES.sub(lambda found: f"uses: {uses(found[2] or '')}" if found[1] == source else found[0], text)
        base, edited = replace(earlier, pin=self.pin)._body, _HEADER.sub("", text)
        merged = "\n".join(_merged(base.splitlines(), edited.splitlines(), self._body.splitlines())) + "\n"
        with suppress(SensorloopError):  # a key that both changed is now there twice
            was, theirs, ours = map(_values, (base, edited, self._body))
            if _values(merged) == theirs - (was - ours) | (ours - was):
                return self._header + merged
        raise SensorloopError(
            f"{PATH} was edited where `init` must change it too, so nothing was written. "
            f"{_FORCE} `git diff` then shows the edits to make again."
        )

    @property
    def _header(self) -> str:
        command = f"sensorloop init --level {self.level}{' --canary' * self.has_canary}"
        return f"# Written by `{command}`. You may edit it, and a later `init` keeps your edits.\n"

    @property
    def _body(self) -> str:
        return render("workflow.yml.j2", **vars(self))


def _merged(base: list[str], theirs: list[str], ours: list[str]) -> Iterator[str]:
    """Both sets of changes, even where they touch, which git would refuse. So the result must be checked."""
    (their_lines, they_kept), (our_lines, we_kept) = _changes(base, theirs), _changes(base, ours)
    for at in range(len(base) + 1):
        waiting = their_lines.get(at, [])
        for n, line in enumerate(added := our_lines.get(at, [])):
            while waiting and _depth(waiting) > _depth(added[n:]):  # these still belong to the key above
                yield waiting.pop(0)
            yield waiting.pop(0) if waiting[:1] == [line] else line
        yield from waiting
        if at in they_kept & we_kept:
            yield base[at]


def _changes(base: list[str], lines: list[str]) -> tuple[dict[int, list[str]], set[int]]:
    """What was put in before each line of the base, and which of those lines are still there."""
    steps = SequenceMatcher(None, base, lines, autojunk=False).get_opcodes()
    added = {start: lines[first:last] for kind, start, _, first, last in steps if kind != "equal"}
    return added, {at for kind, start, end, *_ in steps if kind == "equal" for at in range(start, end)}


def _depth(lines: list[str]) -> int:
    return next((len(line) - len(line.lstrip()) for line in lines if line.strip()), 0)


def _values(text: str) -> set[tuple[str, ...]]:
    """Each with the keys that lead to it. A step goes by its action, so that adding one moves no other."""

    def under(value: Any) -> Iterator[tuple[str, ...]]:
        if isinstance(value, dict):
            yield from ((key, *rest) for key, inner in value.items() for rest in under(inner))
        elif isinstance(value, list):
            for entry in value:
                name = entry.get("uses", entry) if isinstance(entry, dict) else entry
                yield from ((str(name), *rest) for rest in under(entry))
        else:
            yield (str(value),)

    return set(under(CheckedFile(text.encode(), PATH).content))

"""A reply in which GitHub withheld single fields. The rest of it is used, and each node says what it lacks."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from graphql import DocumentNode, FieldNode, Visitor, parse, visit

from sensorloop.text import Json

WITHHELD = "withheld"  # the key under which a node lists them
TEAM = "requestedReviewer"  # a workflow's token may never see which team was asked
_LASTING = ("FORBIDDEN", "INSUFFICIENT_SCOPES", "NOT_FOUND")
_IDENTITY = ("id", "number", "createdAt", "updatedAt", "closed")  # a node without one of these is of no use
_NUMBERED = re.compile(r"[a-z]+\d+")  # the alias of one of many nodes that a query asks for side by side


class Hole(NamedTuple):
    path: Sequence[Any]
    depth: int  # how much of the path leads to its outermost node
    kind: str

    @property
    def field(self) -> str:
        return next((str(step) for step in reversed(self.path[self.depth :]) if isinstance(step, str)), "")

    @property
    def is_deletion(self) -> bool:
        return self.kind == "NOT_FOUND" and not self.field


def holes_of(errors: Sequence[Json], is_last_resort: bool) -> list[Hole] | None:
    """None unless every error lies within a node, and asking again would not mend it."""
    holes = []
    for error in errors:
        path, kind = error.get("path") or (), error.get("type") or ""
        depths = _depths(path)
        hole = Hole(path, min(depths, default=0), kind)
        if not depths or not (kind in _LASTING or (is_last_resort and hole.field and "LIMIT" not in kind)):
            return None
        holes.append(hole)
    return holes


def spoilers(data: Json, holes: Sequence[Hole]) -> set[str]:
    """The fields that cannot be null, and so took their whole node with them."""
    lost = (hole for hole in holes if hole.field and not any(_nodes_on(data, hole.path[: hole.depth])))
    return {hole.path[hole.depth] for hole in lost} - set(_IDENTITY)


def without(document: DocumentNode, fields: Collection[str]) -> DocumentNode:
    """They are skipped, since to remove them could leave a fragment or a variable unused."""
    operation: Any = parse("{ field @skip(if: true) }", no_location=True).definitions[0]
    skip = operation.selection_set.selections[0].directives

    class Skipping(Visitor):
        def leave_field(self, node: FieldNode, *_: object) -> FieldNode | None:
            return replace(node, directives=(*(node.directives or ()), *skip)) if _key(node) in fields else None

    skipping: DocumentNode = visit(document, Skipping())
    return skipping


def mend(data: Json, holes: Sequence[Hole], again: Json, skipped: Collection[str]) -> None:
    """Take the lost nodes from a second reply, unless the list has moved between the two."""
    for hole in holes:
        *way, place = hole.path[: hole.depth]
        ours, theirs = _at(data, way), _at(again, way)
        if ours and ours[place] is None and (node := _at(theirs, [place])) is not None:
            others = ours.values() if isinstance(ours, dict) else ours
            if "id" not in node or all(node["id"] != other.get("id") for other in others if other):
                ours[place] = dict.fromkeys(skipped) | node | {WITHHELD: {*skipped, *node.get(WITHHELD, ())}}


def mark(data: Json, holes: Sequence[Hole]) -> None:
    for hole in holes:
        for node in _nodes_on(data, hole.path):
            node.setdefault(WITHHELD, set()).add(hole.field)


def withheld(node: Json) -> set[str]:
    return set(node.get(WITHHELD, ())) - {TEAM}


def is_lost(data: Json, hole: Hole) -> bool:
    return not (hole.is_deletion or _at(data, hole.path[: hole.depth]))


def _key(node: FieldNode) -> str:
    return (node.alias or node.name).value


def _depths(path: Sequence[Any]) -> list[int]:
    """The lengths at which a path reaches a node: one in a list, or one that stands beside others at the root."""
    is_beside = bool(path and _NUMBERED.fullmatch(path[0])) and not any(isinstance(step, int) for step in path[1:2])
    return [1] * is_beside + [n + 1 for n, step in enumerate(path) if isinstance(step, int)]


def _nodes_on(data: Json, path: Sequence[Any]) -> Iterator[Json]:
    return filter(None, (_at(data, path[:depth]) for depth in _depths(path)))


def _at(value: Any, path: Sequence[Any]) -> Any:
    for step in path:
        try:
            value = value[step]
        except (LookupError, TypeError):
            return None
    return value

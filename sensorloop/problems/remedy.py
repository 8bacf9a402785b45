"""What every remedy returns."""

from collections.abc import Mapping
from dataclasses import dataclass

from sensorloop.changes.conclusion import Side
from sensorloop.changes.ready import Reach


@dataclass(frozen=True)
class Remedy:
    name: str  # its id, such as `cancel-superseded`
    problem: str  # the name of the leading metric, on which it is read again
    blocker: Side
    title: str  # in the imperative, as a pull request's
    change: str  # one sentence
    undo: str
    files: Mapping[str, str]  # the whole new text of each
    reach: Reach


@dataclass(frozen=True)
class NotOffered:
    """A remedy that fits the cause, and why it is left out."""

    name: str
    problem: str
    why: str

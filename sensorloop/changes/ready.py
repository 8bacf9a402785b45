"""A change that is ready to be taken, and what it would have done in the last four weeks."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

Side = Literal["author", "maintainer", "system", "nobody"]
Unit = Literal[
    "late items", "stalled rounds", "open items", "open pull requests", "CI minutes", "job seconds", "install minutes"
]


class _Terms(NamedTuple):
    fewest: int
    share: Fraction
    sentence: str


_ACTED = "Over the last 28 days it would have acted on {} of {} {}, which is the most that it could have helped."
_ACTS = "Today it would act on {} of {} {}, which is the most that it could help."
_TERMS: dict[Unit, _Terms] = {
    "late items": _Terms(5, Fraction(1, 10), _ACTED),
    "stalled rounds": _Terms(5, Fraction(1, 3), _ACTED),
    "open items": _Terms(5, Fraction(1, 10), _ACTS),
    "open pull requests": _Terms(5, Fraction(1, 3), "It would fold up to {} of the {} {} into a few."),
    "CI minutes": _Terms(100, Fraction(3, 100), "Over the last 28 days it would have saved {} of {} {}."),
    # An install is judged within its job, since people wait for it. What it costs in all is only stated.
    "job seconds": _Terms(60, Fraction(1, 5), "The install takes {} of the job's {} seconds."),
    "install minutes": _Terms(
        1,
        Fraction(0),
        "Over the last 28 days installing took {} of {} CI minutes, and a cache saves only part of that.",
    ),
}


@dataclass(frozen=True)
class Reach:
    reached: int
    of: int  # the whole, in the same unit: for CI, the minutes of all workflows
    unit: Unit

    @property
    def is_enough(self) -> bool:
        """Whether a change is worth a maintainer's time."""
        terms = _TERMS[self.unit]
        return self.reached >= terms.fewest and self.reached >= terms.share * self.of

    @property
    def sentence(self) -> str:
        return _TERMS[self.unit].sentence.format(f"{self.reached:,}", f"{self.of:,}", self.unit)

    @property
    def shortfall(self) -> str:
        """Why it is not enough, to follow words such as "It would reach"."""
        terms = _TERMS[self.unit]
        least = f"at least {terms.fewest}, and {float(terms.share):.0%} of them"
        return f"{self.reached:,} of {self.of:,} {self.unit}, and a change must reach {least}"


@dataclass(frozen=True)
class ReadyChange:
    """What a remedy gives where it fits."""

    name: str  # the remedy's id, such as `cancel-superseded`
    problem: str  # the name of its leading metric
    blocker: Side
    title: str  # in the imperative, as a pull request's
    change: str  # one sentence
    undo: str
    files: Mapping[str, str]  # the whole new text of each
    reach: Reach
    why: str = ""  # the cause that it answers, with its counts
    metric: str = ""  # the one on which it is read again
    rank: int = 0  # of its problem's tier; the lowest is the most pressing


@dataclass(frozen=True)
class NotOffered:
    """A remedy that fits the cause, and why it is left out."""

    name: str
    problem: str
    why: str
    is_finding: bool = False  # nobody has room, which a maintainer should know even with no alarm

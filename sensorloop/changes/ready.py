"""A change that is ready to be taken, and what it would have done in the last four weeks."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Side = Literal["author", "maintainer", "system", "nobody"]

LEAST_STANDING_WASTE = 100
_LEAST_SHARE = 0.1
_FEWEST_ITEMS = 3  # for fewer, a person is quicker than a rule


@dataclass(frozen=True)
class Reach:
    reached: int
    of: int  # the whole problem, in the same unit
    unit: Literal["CI minutes", "late items", "open items"]

    @property
    def is_enough(self) -> bool:
        return self.reached >= max(1 if self.unit == "CI minutes" else _FEWEST_ITEMS, _LEAST_SHARE * self.of)

    @property
    def sentence(self) -> str:
        share = f"{self.reached:,} of {self.of:,} {self.unit}"
        if self.unit == "CI minutes":
            return f"Over the last 28 days it would have saved {share}."
        if self.unit == "open items":
            return f"Today it would act on {share}, which is the most that it could help."
        return f"Over the last 28 days it would have acted on {share}, which is the most that it could have helped."


def is_standing_waste(minutes: int, of: int) -> bool:
    return minutes >= LEAST_STANDING_WASTE and Reach(minutes, of, "CI minutes").is_enough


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

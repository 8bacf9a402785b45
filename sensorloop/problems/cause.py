"""What the counts say about why a problem arose."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from sensorloop.activity.days import DAY
from sensorloop.activity.history import Source

Support = Literal["supported", "ruled out", "unknown"]
LAST_YEAR = "It happened in the same weeks last year"
_SHORTEST_WEEKS, _LONGEST_WEEKS, _EARLIER_WEEKS = 4, 26, 13


def supported_if(is_shown: bool) -> Support:
    return "supported" if is_shown else "ruled out"


@dataclass(frozen=True)
class Weeks:
    """The weeks of a problem, up to yesterday, and the quarter before them."""

    length: int
    last: date
    is_steady: bool = False  # it has long been bad, so the weeks before are no better

    @classmethod
    def since(cls, began: date, last: date) -> "Weeks":
        return cls(min(_LONGEST_WEEKS, max(_SHORTEST_WEEKS, (last - began).days // 7 + 1)), last)

    @property
    def first(self) -> date:
        return self.last - (7 * self.length - 1) * DAY

    @property
    def now(self) -> tuple[date, date]:
        return self.first, self.last

    @property
    def before(self) -> tuple[date, date]:
        return self.first - 7 * _EARLIER_WEEKS * DAY, self.first - DAY


@dataclass(frozen=True)
class RivalCause:
    name: str  # its id, such as `responder-left`, which the agent cites and a remedy looks for
    claim: str  # a few words, such as "A regular responder left"
    verdict: Support
    because: str  # a sentence or two, with the counts


@dataclass(frozen=True)
class Diagnosis:
    problem: str  # the name of its leading metric
    causes: tuple[RivalCause, ...]
    items: tuple[int, ...] = ()  # those that made the change, the heaviest first
    # For a problem that is made of pull requests or issues:
    source: Source | None = None
    weeks: Weeks | None = None
    is_about_waits: bool = False

    @property
    def supported(self) -> list[RivalCause]:
        return [cause for cause in self.causes if cause.verdict == "supported"]

    def supports(self, name: str) -> bool:
        return any(cause.name == name for cause in self.supported)

    @property
    def is_over(self) -> bool:
        return self.supports("over")

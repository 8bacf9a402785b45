"""What the counts say about why a problem arose."""

from dataclasses import dataclass
from typing import Literal

Support = Literal["supported", "ruled out", "unknown"]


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

    def supports(self, name: str) -> bool:
        return any(cause.name == name and cause.verdict == "supported" for cause in self.causes)

    @property
    def is_over(self) -> bool:
        return self.supports("over")

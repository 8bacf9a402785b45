"""What a cause consists of, and what weighing it gives. Each cause is a file in causes/."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sensorloop.activity.history import Source
from sensorloop.problems.facts import Facts, Weeks

Support = Literal["supported", "ruled out", "unknown"]
FEWEST = 3  # items; fewer show nothing


def supported_if(is_shown: bool) -> Support:
    return "supported" if is_shown else "ruled out"


class Weighing(NamedTuple):
    verdict: Support
    because: str  # a sentence or two, with the counts
    claim: str = ""  # if the cause reads differently for this metric


Test = Callable[[Facts], Weighing | None]  # None if the question does not arise


@dataclass(frozen=True)
class RivalCause:
    name: str  # the cause's id
    claim: str  # a few words, such as "A regular responder left"
    verdict: Support
    because: str  # a sentence or two, with the counts


@dataclass(frozen=True)
class Cause:
    id: str  # which the agent cites, and a remedy answers
    claim: str
    tests: Mapping[tuple[str, ...], Test]  # by the metrics that it can explain
    position: float  # in a diagnosis
    otherwise: Test | None = None  # for any other metric, from its values alone
    needs_rise: bool = True  # if not, it is a steady loss, and is weighed every day

    def weigh(self, facts: Facts) -> RivalCause | None:
        named = (test for metrics, test in self.tests.items() if facts.metric.name in metrics and facts.is_whole)
        found = test(facts) if (test := next(named, self.otherwise)) else None
        if found and found.verdict == "supported" and self.needs_rise and not facts.has_risen:
            found = found._replace(verdict="ruled out", because=f"There is no rise to explain. {found.because}")
        return found and RivalCause(self.id, found.claim or self.claim, found.verdict, found.because)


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

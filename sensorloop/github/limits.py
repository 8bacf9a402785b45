"""How much a run may ask of GitHub, and how large a page to ask for."""

from collections import Counter
from collections.abc import Mapping

from sensorloop.github.errors import BudgetSpent

_SUCCESSES_BEFORE_GROWING = 3


class Budget:
    """Leaves half of what remained of the hour to the repository's other workflows."""

    def __init__(self, dearest_request: int) -> None:
        self._dearest = dearest_request
        self._window: str | None = None
        self._floor = 0.0
        self._remaining: int | None = None

    def observe(self, headers: Mapping[str, str]) -> None:
        if not (remaining := headers.get("x-ratelimit-remaining", "")).isdigit():
            return  # a server with its limits off
        self._remaining = int(remaining)
        if (window := headers.get("x-ratelimit-reset", "")) != self._window:
            self._window, self._floor = window, (self._remaining + self._dearest) / 2

    def check(self) -> None:
        if self._remaining is not None and self._remaining - self._dearest < self._floor:
            raise BudgetSpent


class PageSize:
    """Halves when GitHub fails, and grows back, but not to a size that fails every time."""

    def __init__(self, largest: int) -> None:
        self.value = self._largest = largest
        self._successes = 0
        self._failures: Counter[int] = Counter()

    def failed(self) -> None:
        self._failures[self.value] += 1
        self.value, self._successes = max(1, self.value // 2), 0

    def succeeded(self) -> None:
        self._failures[self.value] = 0
        self._successes += 1
        larger = min(self._largest, self.value * 2)
        if self._successes >= _SUCCESSES_BEFORE_GROWING and self._failures[larger] < 2:
            self.value, self._successes = larger, 0

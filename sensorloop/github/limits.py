"""How much a run may ask of GitHub, and how large a page to ask for."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from sensorloop.github.errors import BudgetSpent

_SUCCESSES_BEFORE_GROWING = 3
_QUICK_SECONDS = 4  # GitHub kills a query after ten


class Budget:
    """Leaves half of what remained of the hour to the repository's other workflows."""

    def __init__(self, dearest_request: int) -> None:
        self._dearest = dearest_request
        self._window: str | None = None
        self._remaining = self._spent = 0
        self._allowed = 0.0
        self._shares: list[tuple[int, float]] = []  # what had been spent when each began, and its part of the rest

    def observe(self, headers: Mapping[str, str]) -> None:
        if not (remaining := headers.get("x-ratelimit-remaining", "")).isdigit():
            return  # a server with its limits off
        if (window := headers.get("x-ratelimit-reset", "")) == self._window:
            self._spent += self._remaining - int(remaining)
        else:  # less the request that has just been answered, and the one that will cross the line
            self._window, self._allowed = window, self._spent + (int(remaining) - self._dearest) / 2 - self._dearest
        self._remaining = int(remaining)

    def check(self) -> None:
        allowed = self._allowed
        for spent_before, part in self._shares:
            allowed = spent_before + part * (allowed - spent_before)
        if self._window is not None and self._spent > allowed:
            raise BudgetSpent

    @contextmanager
    def share(self, part: float) -> Iterator[None]:
        """Allow only this part of what is left. Whatever is not used is left for what follows."""
        self._shares.append((self._spent, part))
        try:
            yield
        finally:
            self._shares.pop()


class PageSize:
    """Doubles while replies are quick. It halves when GitHub fails, and avoids a size that fails every time."""

    def __init__(self, largest: int, first: int | None = None) -> None:
        self._largest, self.value = largest, min(largest, first or largest)
        self._successes = 0
        self._failures: Counter[int] = Counter()

    def failed(self) -> None:
        self._failures[self.value] += 1
        self.value, self._successes = max(1, self.value // 2), 0

    def succeeded(self, seconds: float = 0) -> None:
        del self._failures[self.value]
        self._successes = self._successes + 1 if seconds < _QUICK_SECONDS else 0
        larger = min(self._largest, self.value * 2)
        if self._successes >= (_SUCCESSES_BEFORE_GROWING if self._failures else 1) and self._failures[larger] < 2:
            self.value, self._successes = larger, 0

"""What a change would have done in the last four weeks, had it been in place."""

from dataclasses import dataclass
from typing import Literal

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

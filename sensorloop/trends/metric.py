"""What has to be known about a metric to judge and to show its values."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Literal

Values = Mapping[date, float]
SHARE = "share"  # the unit of a value from 0 to 1, which is shown as a percentage
NAME_PATTERN = r"[a-z][a-z0-9_]{0,59}"


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    unit: str = ""
    worse: Literal["higher", "lower"] = "higher"
    # "daily": made of that day's events alone. "level": carried over from day to day. "weekly": covers seven days.
    shape: Literal["daily", "level", "weekly"] = "level"
    is_count: bool = False
    ceiling: float | None = None  # a value that stands for itself or anything higher
    part_of: str = ""  # the leading metric of the problem that it describes, if that is another
    matters: float = 0  # the least worsening, in its unit, that is worth an alarm
    counts: str = ""  # the kind of item that it is made of, such as "pull request"

    @property
    def problem(self) -> str:
        return self.part_of or self.name

    def worsening(self, before: float, after: float) -> float:
        """The change, signed so that worse is positive."""
        return after - before if self.worse == "higher" else before - after

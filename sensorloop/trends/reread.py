"""Did a merged change help?"""

from dataclasses import dataclass
from datetime import date
from statistics import fmean
from typing import Literal

from sensorloop.activity.days import DAY
from sensorloop.trends.alarms import Lateness
from sensorloop.trends.flags import flag, is_beyond_earlier_swings, is_clearly_better, is_much_worse
from sensorloop.trends.metric import (
    WINDOW,
    WINDOW_DAYS,
    Metric,
    Values,
    Window,
    known,
    level,
    one_a_week,
    usual_level,
    window,
)

Outcome = Literal["improved", "inconclusive", "not_improved"]
AgainstUsual = Literal["short", "returned", "beyond"]


@dataclass(frozen=True)
class Answers:
    """What came of a rule's requests, within three days of each."""

    asked: int
    answered: int
    usually: float  # how many would be, at the previous year's rate for waits of that kind and age
    chance: float  # of so many answers or more, if asking did nothing
    about: str  # "pull request", "issue" or "item"


@dataclass(frozen=True)
class Reread:
    outcome: Outcome
    before: float | None
    after: float | None
    usual: float | None = None
    # Holidays end too, so a return to the usual level proves less than going beyond it.
    against_usual: AgainstUsual | None = None
    was_flagged: bool = False  # or under an alarm, when the change merged
    late_before: Lateness | None = None  # for waits
    late_after: Lateness | None = None
    answers: Answers | None = None  # for a rule that asks people
    days: int = WINDOW_DAYS  # read after the merge

    @property
    def has_data(self) -> bool:
        return self.late_after is not None or (self.before is not None and self.after is not None)

    @property
    def is_back_to_usual(self) -> bool:
        """The problem has gone, whether or not the change did it."""
        return self.outcome != "not_improved" and self.was_flagged and self.against_usual in ("returned", "beyond")


def due_on(merged_on: date) -> date:
    """The first day on which the four weeks after a merge have finished."""
    return merged_on + WINDOW + DAY


def reread(metric: Metric, values: Values, merged_on: date) -> Reread:
    eve = merged_on - DAY
    earlier, later, usual = window(values, eve), window(values, merged_on + WINDOW), usual_level(values, eve)
    before, after = _figure(metric, earlier), _figure(metric, later)
    # A level carries over, so where it ended up is what says whether it is back.
    ended_at = level(later[-7:]) if metric.shape == "level" else None
    was_high = usual is not None and before is not None and is_much_worse(metric, usual, before)
    return Reread(
        compare(metric, values, eve, merged_on + WINDOW),
        before,
        after,
        usual,
        against_usual(metric, usual, after if ended_at is None else ended_at),
        was_flagged=was_high or flag(metric, values, eve).status == "flagged",
    )


def compare(metric: Metric, values: Values, earlier_end: date, later_end: date) -> Outcome:
    """The four weeks up to each of two days."""
    earlier, later = window(values, earlier_end), window(values, later_end)
    before, after = _figure(metric, earlier), _figure(metric, later)
    if before is None or after is None:
        return "inconclusive"
    if metric.worsening(before, after) >= 0:
        return "not_improved"
    if not is_clearly_better(metric, earlier, later):
        return "inconclusive"
    months = known([_figure(metric, window(values, earlier_end - WINDOW * back)) for back in range(1, 13)])
    return (
        "improved"
        if metric.shape == "daily" or is_beyond_earlier_swings(abs(after - before), months)
        else "inconclusive"
    )


def against_usual(metric: Metric, usual: float | None, after: float | None) -> AgainstUsual | None:
    if usual is None or after is None:
        return None
    return (
        "short"
        if is_much_worse(metric, usual, after)
        else "beyond"
        if is_much_worse(metric, after, usual)
        else "returned"
    )


def _figure(metric: Metric, stretch: Window) -> float | None:
    """Of a level or a weekly total it is the mean of the four weeks, since a median would miss a late fall."""
    middle = level(stretch)
    return middle if middle is None or metric.shape == "daily" else fmean(one_a_week(stretch))

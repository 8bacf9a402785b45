"""Did a merged change help?"""

from dataclasses import dataclass, replace
from datetime import date
from math import exp, lgamma, log
from statistics import fmean
from typing import Literal

from sensorloop.activity.days import DAY
from sensorloop.trends.flags import is_beyond_earlier_swings, is_clearly_better, is_much_worse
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
from sensorloop.trends.over import Lateness

Outcome = Literal["improved", "inconclusive", "not_improved"]
AgainstUsual = Literal["short", "returned", "beyond"]
_CHANCE, _SECOND_CHANCE = 0.025, 0.005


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
    late_before: Lateness | None = None  # for waits
    late_after: Lateness | None = None
    answers: Answers | None = None  # for a rule that asks people
    days: int = WINDOW_DAYS  # read after the merge

    @property
    def has_data(self) -> bool:
        return self.late_after is not None or (self.before is not None and self.after is not None)


def due_on(merged_on: date, days: int = WINDOW_DAYS) -> date:
    """The first day on which so many days after a merge have finished."""
    return merged_on + DAY * (days + 1)


def reread(metric: Metric, values: Values, merged_on: date, days: int = WINDOW_DAYS) -> Reread:
    eve, last = merged_on - DAY, merged_on + DAY * days
    later, usual = window(values, last, days), usual_level(values, eve)
    before, after = _figure(metric, window(values, eve)), _figure(metric, later)
    # A level carries over, so where it ended up is what says whether it is back.
    ended_at = level(later[-7:]) if metric.shape == "level" else None
    standing = against_usual(metric, usual, after if ended_at is None else ended_at)
    return Reread(compare(metric, values, eve, last, days), before, after, usual, standing, days=days)


def with_answers(result: Reread, answers: Answers | None) -> Reread:
    """A rule that asks earns credit by its answers, if its metric is better too. It needs more than usual."""
    if answers is None or result.outcome == "not_improved" or not result.has_data:
        return replace(result, answers=answers)
    # The second reading is a second chance to be lucky.
    is_beyond_chance = answers.chance <= (_CHANCE if result.days == WINDOW_DAYS else _SECOND_CHANCE)
    is_credited = is_beyond_chance or (result.outcome == "improved" and answers.answered > answers.usually)
    return replace(result, outcome="improved" if is_credited else "inconclusive", answers=answers)


def chance_of(answered: int, asked: int, rate: float, earlier: float) -> float:
    """Of so many answers or more, at a rate known only from `earlier` waits: a beta-binomial tail."""
    yes, no = rate * earlier + 0.5, (1 - rate) * earlier + 0.5
    logs = (
        _log_beta(n + yes, asked - n + no) - _log_beta(yes, no) - _log_beta(n + 1, asked - n + 1) - log(asked + 1)
        for n in range(answered, asked + 1)
    )
    return sum(map(exp, logs))


def _log_beta(one: float, other: float) -> float:
    return lgamma(one) + lgamma(other) - lgamma(one + other)


def compare(metric: Metric, values: Values, earlier_end: date, later_end: date, days: int = WINDOW_DAYS) -> Outcome:
    """The four weeks up to one day, and so many days up to a later one."""
    earlier, later = window(values, earlier_end), window(values, later_end, days)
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
    """Of a level or a weekly total it is the mean of the weeks, since a median would miss a late fall."""
    middle = level(stretch)
    return middle if middle is None or metric.shape == "daily" else fmean(one_a_week(stretch))

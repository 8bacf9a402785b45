"""Whether a rise in a CI figure has already ended."""

from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from sensorloop.activity.ci_usage import Usage, failure_share_of, feedback_of, minutes_of
from sensorloop.problems.cause import RivalCause, supported_if
from sensorloop.problems.ci_periods import FAILURES, Figure, Periods, is_much_more

OVER = "It is over"
_BACK_WITHIN = 1.1


class _Reading(NamedTuple):
    has_risen: bool
    is_back: bool
    words: str


def over(problem: str, periods: Periods) -> RivalCause:
    """Minutes and feedback are one problem, which is over when every figure that rose is back."""
    if problem == FAILURES:
        readings = [*_read(periods, failure_share_of, "{:.0%} of first attempts failed", "{:.0%}")]
    else:
        readings = [
            *_read(periods, minutes_of, "CI took {:,.0f} minutes a week", "{:,.0f}"),
            *_read(periods, feedback_of, "a pull request waited {:,.1f} minutes for CI", "{:,.1f}"),
        ]
    if not readings:
        return RivalCause("over", OVER, "unknown", "Too few runs ended in the last two weeks, or before them, to tell.")
    risen = [reading for reading in readings if reading.has_risen]
    because = f"In the last two weeks {', and '.join(reading.words for reading in risen or readings)}."
    if not risen:
        return RivalCause("over", OVER, "unknown", f"There was no recent rise to end. {because}")
    return RivalCause("over", OVER, supported_if(all(reading.is_back for reading in risen)), because)


def _read(periods: Periods, figure: Figure, sentence: str, number: str) -> Iterator[_Reading]:
    ci, known = periods.activity.ci, periods.known
    weeks: list[list[Usage]] = [ci.during(known[n : n + 7]) for n in range(0, len(known), 7)]
    # A rise that began earlier than the recent weeks must not count as usual.
    last_usual = known.index(periods.before.days[-1]) // 7
    earlier = [value for week in weeks[: last_usual + 1] if (value := figure(week)) is not None]
    lately, last_week = figure(weeks[-2] + weeks[-1]), figure(weeks[-1])
    if not earlier or lately is None:
        return
    usual, weeks_a_period = median(earlier), len(periods.now.days) // 7
    now, before = figure(periods.now.usages), figure(periods.before.usages)
    is_total = figure is minutes_of
    lately /= 2 if is_total else 1
    has_risen = is_much_more(now, before) or is_much_more(now, usual * (weeks_a_period if is_total else 1))
    is_back = lately <= _BACK_WITHIN * usual and not is_much_more(last_week, usual)
    words = f"{sentence.format(lately)}, against a usual {number.format(usual)}"
    if lately <= _BACK_WITHIN * usual and not is_back:
        words += f", but {number.format(last_week)} in the last week"
    yield _Reading(has_risen or is_much_more(lately, usual), is_back, words)

"""The problem rose, and has since gone back."""

from collections.abc import Iterator
from math import sqrt
from statistics import median
from typing import NamedTuple

from sensorloop.activity.ci_usage import Usage, failure_share_of, feedback_of, minutes_of
from sensorloop.activity.days import DAY
from sensorloop.activity.waits import LATE
from sensorloop.problems.cause import FEWEST, Cause, Weighing, supported_if
from sensorloop.problems.ci_periods import FAILURES, FEWEST_WEEKS, Figure, Periods, is_much_more
from sensorloop.problems.facts import CI_COST, FIRST_RESPONSE, Facts
from sensorloop.trends.figures import cell
from sensorloop.trends.metric import known, window

_RECENT_DAYS = 14
_BACK_WITHIN = 1.1


def _of_values(facts: Facts) -> Weighing:
    """For a metric that is known by its daily values."""
    lead, metric, values, weeks = facts.lead, facts.metric, facts.values, facts.weeks
    if lead.source == "runs":
        return Weighing(
            "unknown", f"Fewer than {FEWEST_WEEKS} weeks of CI runs are known, which is too few to compare."
        )
    recent, whole = (known(window(values, weeks.last, days)) for days in (_RECENT_DAYS, 7 * weeks.length))
    usual = lead.trend.year_ago if lead.trend.is_drifting and not lead.is_alarm else lead.figures.usual
    if usual is None or len(recent) < FEWEST:
        return Weighing("unknown", "Too few of the last 14 days have a value.")
    # A level is carried over from day to day, so only its latest value says where it stands.
    now = recent[-1] if metric.shape == "level" else median(recent)
    worst = max(metric.worsening(usual, value) for value in (median(whole), lead.figures.now or median(whole)))
    when = "It is now" if metric.shape == "level" else "Over the last two weeks it was"
    because = f"{when} {cell(now, metric)}, against a usual {cell(usual, metric)}."
    return Weighing(supported_if(metric.worsening(usual, now) <= max(0, worst) / 4), because)


def _of_waits(facts: Facts) -> Weighing:
    period, usual, last = facts.waits_now, facts.usual_share, facts.weeks.last
    recent = facts.waits_between(last - 13 * DAY - LATE, last)
    waiting = sum(wait.ending == "running" for _, wait in period.late)
    left = f"{waiting} of the {len(period.late)} late ones still {'has' if waiting == 1 else 'have'} no response"
    left = left if waiting else "no late one still waits"
    if len(recent) < FEWEST or (len(recent) < 2 * FEWEST and len(recent.late) == 1):
        arrived = f"Only {len(recent)}" if recent else "None"
        late = f", {len(recent.late)} of them late" if recent.late else ""
        return Weighing("unknown", f"{arrived} arrived in the last two weeks{late}, and {left}.")
    expected = usual * len(recent)
    # Nearer to the usual share than to the period's, and within chance of it.
    limit = min(len(recent) * (usual + period.share) / 2, expected + sqrt(expected))
    is_back = len(recent.late) <= max(round(expected), limit)
    because = (
        f"In the last two weeks {recent} were late, where {round(expected) or 'none'} usually would be, and {left}."
    )
    return Weighing(supported_if(is_back and waiting <= len(period.late) / 2), because)


class _Reading(NamedTuple):
    has_risen: bool
    is_back: bool
    words: str


def _of_ci(facts: Facts) -> Weighing:
    """Minutes and feedback are one problem, which is over when every figure that rose is back."""
    periods = facts.periods
    if facts.metric.name == FAILURES:
        readings = [*_read(periods, failure_share_of, "{:.0%} of first attempts failed", "{:.0%}")]
    else:
        readings = [
            *_read(periods, minutes_of, "CI took {:,.0f} minutes a week", "{:,.0f}"),
            *_read(periods, feedback_of, "a pull request waited {:,.1f} minutes for CI", "{:,.1f}"),
        ]
    if not readings:
        return Weighing("unknown", "Too few runs ended in the last two weeks, or before them, to tell.")
    risen = [reading for reading in readings if reading.has_risen]
    because = f"In the last two weeks {', and '.join(reading.words for reading in risen or readings)}."
    if not risen:
        return Weighing("unknown", f"There was no recent rise to end. {because}")
    return Weighing(supported_if(all(reading.is_back for reading in risen)), because)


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


CAUSE = Cause("over", "It is over", {FIRST_RESPONSE: _of_waits, (*CI_COST, FAILURES): _of_ci}, 1, otherwise=_of_values)

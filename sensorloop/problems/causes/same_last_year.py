"""A season, such as a holiday or a conference."""

from datetime import date
from math import sqrt

from sensorloop.problems.cause import FEWEST, Cause, Weighing, supported_if
from sensorloop.problems.facts import FIRST_RESPONSE, YEAR_OF_WEEKS, Facts
from sensorloop.trends.figures import cell
from sensorloop.trends.flags import is_much_worse
from sensorloop.trends.metric import WINDOW_DAYS


def _of_values(facts: Facts) -> Weighing | None:
    """A level carries its past with it, and a quiet month's median is chance: neither can show a season."""
    lead = facts.lead
    metric, then, now, usual = lead.metric, lead.trend.year_ago, lead.trend.now, lead.trend.usual
    is_telling = metric.shape != "level" and lead.figures.days <= WINDOW_DAYS and lead.source != "runs"
    if is_telling and then is not None and now is not None and usual is not None:
        is_alike = metric.worsening(usual, then) >= metric.worsening(usual, now) / 2 > 0
        because = f"A year ago it was about {cell(then, metric)}, against a usual {cell(lead.figures.usual, metric)}."
        return Weighing(supported_if(is_alike and is_much_worse(metric, usual, then)), because)
    return None


def _of_waits(facts: Facts) -> Weighing | None:
    weeks, share, usual = facts.weeks, facts.waits_now.share, facts.usual_share
    if weeks.is_steady:
        return None
    coverage = facts.activity.coverage.get(facts.source)
    first = max(weeks.first - YEAR_OF_WEEKS, coverage.first if coverage and coverage.first else date.min)
    then = facts.waits_between(first, weeks.last - YEAR_OF_WEEKS)
    if len(then) < 2 * FEWEST:
        return Weighing("unknown", "Too few items from those weeks can be seen.")
    expected = usual * len(then)
    is_like_now = (
        len(then.late) >= max(FEWEST, expected + 1.5 * sqrt(expected)) and then.share >= (usual + share) / 2 > usual
    )
    because = f"A year ago {then} were late ({then.share:.0%}), against {usual:.0%} usually and {share:.0%} now."
    return Weighing(supported_if(is_like_now), because)


CAUSE = Cause(
    "same-last-year", "It happened in the same weeks last year", {FIRST_RESPONSE: _of_waits}, 2, otherwise=_of_values
)

"""The whole team responded less, as over a holiday."""

from math import sqrt

from sensorloop.problems.cause import Cause, Weighing
from sensorloop.problems.causes.responder_left import REGULAR_RESPONSES, gone, rate
from sensorloop.problems.facts import OF_ITEMS, REVIEWERS, Facts

_PAUSED = 0.7


def _test(facts: Facts) -> Weighing:
    """Without those who left, whose absence is another cause."""
    responders, weeks = facts.items.responders, facts.weeks
    away = gone(responders, weeks)
    rest = [one for one in responders if one not in away]
    before, now = (sum(one.a_week(*days) for one in rest) for days in (weeks.before, weeks.now))
    who = "The other members" if away else "Members"
    if sum(one.items(*weeks.before) for one in rest) < 2 * REGULAR_RESPONSES:
        return Weighing("unknown", f"{who} responded too seldom before to tell.")
    lately = sum(one.lately(weeks.last) for one in rest)
    because = f"{who} responded to {rate(now)} items a week, against {rate(before)} before"
    if now > _PAUSED * before or (before - now) * weeks.length < 2 * sqrt(before * weeks.length):
        return Weighing("ruled out", f"{because}.")
    return Weighing("supported", f"{because}, and to {rate(lately)} a week in the last two.")


CAUSE = Cause("everyone-paused", "Everyone responded less", {(*OF_ITEMS, REVIEWERS): _test}, position=4)

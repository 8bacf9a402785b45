"""Newcomers' items are late more often than everyone else's."""

from math import sqrt

from sensorloop.problems.cause import FEWEST, Cause, Weighing, supported_if
from sensorloop.problems.facts import FIRST_RESPONSE, Facts

_CLEAR_GAP = 0.15


def _test(facts: Facts) -> Weighing:
    now, activity = facts.waits_now, facts.activity
    new = now.where(lambda item, _: activity.author_type(item) == "newcomer")
    others = now.where(lambda item, _: activity.author_type(item) != "newcomer")
    if min(len(new), len(others)) < FEWEST:
        return Weighing("unknown", f"Newcomers opened {len(new)} of {len(now)}: too few to compare.")
    chance = sqrt(now.share * (1 - now.share) * (1 / len(new) + 1 / len(others)))
    is_clear = len(new.late) >= FEWEST and new.share - others.share >= max(_CLEAR_GAP, 2 * chance)
    return Weighing(supported_if(is_clear), f"{new} of newcomers' were late, and {others} of the rest.")


CAUSE = Cause("newcomers", "Newcomers are passed over", {FIRST_RESPONSE: _test}, position=7, needs_rise=False)

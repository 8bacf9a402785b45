"""More items came in than before, or fewer. More arrivals make a backlog younger, so they are no rival for its age."""

from functools import partial
from math import sqrt

from sensorloop.activity.days import span
from sensorloop.activity.waits import LATE
from sensorloop.problems.cause import Cause, Weighing, supported_if
from sensorloop.problems.facts import FIRST_RESPONSE, MERGE_TIME, OPEN_COUNTS, THROUGHPUT, Facts


def _more_waits(facts: Facts) -> Weighing:
    now, before, weeks = facts.waits_now, facts.waits_between(*facts.weeks.before), facts.weeks
    scale = (weeks.length * 7 - LATE.days + 1) / ((weeks.before[1] - weeks.before[0]).days + 1)
    expected, in_time = len(before) * scale, (len(before) - len(before.late)) * scale
    because = (
        f"{len(now)} arrived where {expected:.0f} would have at the earlier rate, and {len(now) - len(now.late)} "
        f"were answered in time, against {in_time:.0f}."
    )
    is_more = len(now) >= 1.25 * expected and len(now) - expected >= 2 * sqrt(expected + 1)
    return Weighing(supported_if(is_more), because)


def _arrivals(facts: Facts, is_fall: bool = False) -> Weighing:
    items, opened, weeks = facts.items, facts.opened, facts.weeks
    first, last = weeks.before
    scale = 7 * weeks.length / ((last - first).days + 1)
    expected = scale * sum(first <= item.created_at.date() <= last for item in items.all)
    finished, usually = (
        len(items.finished.during(span(*weeks.now))),
        scale * len(items.finished.during(span(first, last))),
    )
    because = (
        f"{len(opened)} were opened and {finished} closed or merged. At the earlier rate that would have been "
        f"{expected:.0f} and {usually:.0f}."
    )
    chance = 2 * sqrt(expected + 1)
    is_clear = (expected - len(opened) if is_fall else len(opened) - expected) >= max(chance, expected / 4)
    return Weighing(supported_if(is_clear), because)


MORE = Cause("more-arrived", "More arrived", {FIRST_RESPONSE: _more_waits, (*OPEN_COUNTS, MERGE_TIME): _arrivals}, 5)
FEWER = Cause("fewer-arrived", "Fewer arrived", {THROUGHPUT: partial(_arrivals, is_fall=True)}, 5)

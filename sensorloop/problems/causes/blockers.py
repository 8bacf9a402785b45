"""One side's part of the queue has grown."""

from functools import partial
from math import sqrt

from sensorloop.activity.days import DAY
from sensorloop.activity.queue import Blocker
from sensorloop.problems.cause import FEWEST, Cause, Weighing, supported_if
from sensorloop.problems.facts import BACKLOG, Facts

STALLED = 14 * DAY


def _test(blocker: Blocker, who: str, facts: Facts) -> Weighing | None:
    then, now = (counts[blocker] for counts in facts.blockers_then_and_now)
    if not (then or now):
        return None
    waiting = (entry for entry in facts.queue if f"{entry.kind}s" == facts.source and entry.blocker is blocker)
    stalled = sum(facts.activity.now - entry.since >= STALLED for entry in waiting)
    because = (
        f"Going by comments, reviews and labels, those that wait on {who} went from {then} to {now}. "
        f"In today's queue, {stalled} have waited two weeks or more."
    )
    return Weighing(supported_if(now - then >= max(FEWEST, sqrt(then)) and stalled >= FEWEST), because)


AUTHORS = Cause("authors", "Authors do not come back", {BACKLOG: partial(_test, Blocker.AUTHOR, "their author")}, 11)
MAINTAINERS = Cause(
    "maintainers", "More waits on maintainers", {BACKLOG: partial(_test, Blocker.MAINTAINER, "a maintainer")}, 12
)

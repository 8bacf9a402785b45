"""One side's part of the queue has grown."""

from functools import partial
from math import sqrt

from sensorloop.activity.days import DAY
from sensorloop.activity.queue import Blocker, Reason
from sensorloop.problems.cause import FEWEST, Cause, Weighing, supported_if
from sensorloop.problems.facts import BACKLOG, Facts

STALLED = 14 * DAY
GIVEN_UP = 180 * DAY  # a reminder would come too late
REMINDABLE = (Reason.CHANGES_REQUESTED, Reason.CONFLICTS, Reason.LABEL)  # a draft is its author's own business
_FEWEST_STALLED, _LEAST_SHARE = 5, 0.1


def _authors(facts: Facts) -> Weighing | None:
    queue = [entry for entry in facts.queue if f"{entry.kind}s" == facts.source]
    stalled = sum(
        entry.reason in REMINDABLE and STALLED <= facts.activity.now - entry.since < GIVEN_UP for entry in queue
    )
    things = "pull requests" if facts.source == "pulls" else "issues"
    because = (
        f"{stalled} of the {len(queue):,} open {things} have waited between two weeks and six months for their author."
    )
    if stalled >= max(_FEWEST_STALLED, _LEAST_SHARE * len(queue)):
        return Weighing("supported", because)
    return _grown(Blocker.AUTHOR, "their author", facts) if facts.has_risen else Weighing("ruled out", because)


def _grown(blocker: Blocker, who: str, facts: Facts) -> Weighing | None:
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


AUTHORS = Cause("authors", "Authors do not come back", {BACKLOG: _authors}, position=11, needs_rise=False)
MAINTAINERS = Cause(
    "maintainers", "More waits on maintainers", {BACKLOG: partial(_grown, Blocker.MAINTAINER, "a maintainer")}, 12
)

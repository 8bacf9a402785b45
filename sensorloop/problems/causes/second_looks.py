"""The author made the change, and the reviewer who asked for it went on to other items."""

from bisect import bisect_left
from collections.abc import Iterable
from datetime import datetime

from sensorloop.activity.items import Item
from sensorloop.activity.rounds import STALLED, Round
from sensorloop.problems.cause import Cause, Weighing, supported_if
from sensorloop.problems.facts import STALLED_ROUNDS, Facts
from sensorloop.text import count

_FEWEST_DROPPED = 5


def _test(facts: Facts) -> Weighing:
    if not (rounds := facts.rounds_now):
        return Weighing("unknown", "No round of these weeks is known.")
    stalled = [(item, each) for item, each in rounds if each.is_stalled]
    responses = _responses(facts.items.all, {each.reviewer for _, each in stalled})

    def was_at_work(item: Item, each: Round) -> bool:
        own = responses[each.reviewer]
        meanwhile = own[bisect_left(own, (each.start,)) : bisect_left(own, (each.start + STALLED,))]
        return any(number != item.number for _, number in meanwhile)

    dropped = sum(was_at_work(*pair) for pair in stalled)
    because = (
        f"In the last {facts.weeks.length} weeks, {len(stalled):,} of {count(len(rounds), 'update')} by authors had "
        f"no second look within a week. For {dropped:,} of them, the reviewer answered other pull requests meanwhile."
    )
    return Weighing(supported_if(dropped >= max(_FEWEST_DROPPED, len(stalled) / 3)), because)


def _responses(items: Iterable[Item], logins: set[str]) -> dict[str, list[tuple[datetime, int]]]:
    """When each of them reviewed or commented on someone else's item, and its number. Not only members review."""
    found: dict[str, list[tuple[datetime, int]]] = {login: [] for login in logins}
    for item in items if logins else ():
        for event in (*item.events, *item.replies):
            if event.actor in found and event.actor != item.author:
                found[event.actor].append((event.at, item.number))
    return {login: sorted(times) for login, times in found.items()}


CAUSE = Cause("second-looks", "Second looks are dropped", {(STALLED_ROUNDS,): _test}, position=4.5, needs_rise=False)

"""Why open items pile up, age or finish slowly."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime
from math import sqrt
from statistics import median

from sensorloop.activity.days import DAY, end_of, span, spoken
from sensorloop.activity.history import Activity, Items
from sensorloop.activity.items import Item, PullStatus
from sensorloop.activity.queue import Blocker, Exchange, QueueEntry
from sensorloop.problems.cause import RivalCause, Weeks, supported_if
from sensorloop.problems.responders import everyone_paused, responder_left, responders_of
from sensorloop.trends.metric import Metric

STALLED = 14 * DAY
_FEWEST = 3


def causes_of_backlog(
    metric: Metric, items: Items, activity: Activity, queue: Sequence[QueueEntry], weeks: Weeks
) -> Iterable[RivalCause]:
    responders, earlier = responders_of(items, activity), items.open_on(weeks.before[1])
    opened = [item for item in items.all if weeks.first <= item.created_at.date() <= weeks.last]
    yield responder_left(responders, weeks)
    yield everyone_paused(responders, weeks)
    # Only what could move this metric is a rival: more arrivals, for one, make a backlog younger.
    if metric.worse == "lower":
        yield _arrivals(items, opened, weeks, is_fall=True)
    elif metric.is_count:
        yield _arrivals(items, opened, weeks)
        yield _one_source(opened, len(items.open_on(weeks.last)) - len(earlier), activity, weeks)
    elif metric.shape == "daily":
        yield _arrivals(items, opened, weeks)
        yield _clean_up(items, weeks)
    else:
        stayed = sum(item.is_open for item in earlier)
        because = f"{stayed} of the {len(earlier)} that were open on {spoken(weeks.before[1], weeks.last)} still are."
        yield RivalCause(
            "old-stay", "Old ones stay open", supported_if(stayed >= max(_FEWEST, 2 / 3 * len(earlier))), because
        )

    numbers = {item.number for item in items.all}
    then = _blockers(earlier, end_of(weeks.before[1]), activity)
    now = _blockers(items.open_on(weeks.last), end_of(weeks.last), activity)
    stalled = Counter(e.blocker for e in queue if e.number in numbers and activity.now - e.since >= STALLED)
    for blocker, name, claim, who in (
        (Blocker.AUTHOR, "authors", "Authors do not come back", "their author"),
        (Blocker.MAINTAINER, "maintainers", "More waits on maintainers", "a maintainer"),
    ):
        if not (growth := now[blocker] - then[blocker]) and not now[blocker]:
            continue
        because = (
            f"Going by comments, reviews and labels, those that wait on {who} went from {then[blocker]} to "
            f"{now[blocker]}. In today's queue, {stalled[blocker]} have waited two weeks or more."
        )
        has_grown = growth >= max(_FEWEST, sqrt(then[blocker])) and stalled[blocker] >= _FEWEST
        yield RivalCause(name, claim, supported_if(has_grown), because)


def items_behind(metric: Metric, items: Items, weeks: Weeks) -> list[int]:
    """A backlog grows by what arrived and stayed, not by its oldest items."""
    if metric.shape == "daily":
        slowest = sorted(items.merge_hours.during(span(*weeks.now)), key=lambda sample: -sample.value)
        usual = median([sample.value for sample in items.merge_hours.during(span(*weeks.before))] or [0])
        return [sample.item.number for sample in slowest if sample.value > usual]
    stayed = (item for item in items.open_on(weeks.last) if item.is_open and item.created_at.date() >= weeks.first)
    return sorted(item.number for item in stayed) if metric.is_count and metric.worse == "higher" else []


def _blockers(open_then: list[Item], at: datetime, activity: Activity) -> Counter[Blocker]:
    """Past pushes and conflicts cannot be known, so both ends of a comparison go without them."""
    statuses = {item.number: PullStatus(item.created_at, item.created_at) for item in open_then if item.is_pr}
    plain = replace(activity, statuses=statuses)
    return Counter(Exchange(item.as_at(at), plain).block(at).reason.blocker for item in open_then)


def _arrivals(items: Items, opened: list[Item], weeks: Weeks, is_fall: bool = False) -> RivalCause:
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
    name, claim = ("fewer-arrived", "Fewer arrived") if is_fall else ("more-arrived", "More arrived")
    return RivalCause(name, claim, supported_if(is_clear), because)


def _one_source(opened: list[Item], growth: int, activity: Activity, weeks: Weeks) -> RivalCause:
    name, claim, stayed = "one-source", "One author or one day did it", [item for item in opened if item.is_open]
    if growth < _FEWEST or not stayed:
        return RivalCause(name, claim, "ruled out", "The number that are open has hardly grown.")
    ((author, by_author),) = Counter(item.author for item in stayed).most_common(1)
    ((day, on_day),) = Counter[date](item.created_at.date() for item in stayed).most_common(1)
    who = "One author" if author in activity.people else author
    source = f"{who} opened {by_author}" if by_author >= on_day else f"{spoken(day, weeks.last)} brought {on_day}"
    because = f"{growth} more are open. {source} of the {len(stayed)} that arrived and stayed."
    return RivalCause(name, claim, supported_if(max(by_author, on_day) >= max(_FEWEST, growth / 2)), because)


def _clean_up(items: Items, weeks: Weeks) -> RivalCause:
    """Finishing old work raises the time to merge, and is no problem."""

    def old_share(first: date, last: date) -> tuple[int, int]:
        finished = items.finished.during(span(first, last))
        return sum((item.closed_at or item.created_at) - item.created_at > 28 * DAY for item in finished), len(finished)

    (old, finished), (was_old, was_finished) = old_share(*weeks.now), old_share(*weeks.before)
    then, now = len(items.open_on(weeks.before[1])), len(items.open_on(weeks.last))
    because = (
        f"{old} of the {finished} that finished were over four weeks old, against {was_old} of {was_finished} before, "
        f"and the number that are open went from {then} to {now}."
    )
    is_clean_up = old >= _FEWEST and now < then and old * was_finished >= 1.5 * was_old * finished
    return RivalCause("clean-up", "Old work was being finished", supported_if(is_clean_up), because)

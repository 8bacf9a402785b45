"""A burst from one author, or on one day."""

from collections import Counter
from datetime import date

from sensorloop.activity.days import spoken
from sensorloop.problems.cause import FEWEST, Cause, Weighing, supported_if
from sensorloop.problems.facts import FIRST_RESPONSE, OPEN_COUNTS, Facts


def _of_waits(facts: Facts) -> Weighing:
    now, usual, weeks = facts.waits_now, facts.usual_share, facts.weeks
    if len(now.late) < FEWEST:
        return Weighing("unknown", "Too few were late to tell.")
    ((author, by_author),) = Counter(item.author for item, _ in now.late).most_common(1)
    ((day, on_day),) = Counter(wait.start.date() for _, wait in now.late).most_common(1)
    if by_author >= on_day:
        rest, source = now.where(lambda item, _: item.author != author), f"One author opened {by_author}"
    else:
        rest = now.where(lambda _, wait: wait.start.date() != day)
        source = f"{spoken(day, weeks.last)} brought {on_day}"
    excess, left = (len(some.late) - usual * len(some) for some in (now, rest))
    because = (
        f"{source} of the {len(now.late)} late ones. Without those, {rest} were late, where "
        f"{usual * len(rest):.0f} usually would be."
    )
    # Where one person opens nearly everything, taking theirs away shows nothing.
    is_shown = max(by_author, on_day) >= FEWEST and excess >= FEWEST and left <= excess / 2 and len(rest) >= FEWEST
    return Weighing(supported_if(is_shown), because)


def _of_open(facts: Facts) -> Weighing:
    weeks = facts.weeks
    growth = len(facts.items.open_on(weeks.last)) - len(facts.open_before)
    stayed = [item for item in facts.opened if item.is_open]
    if growth < FEWEST or not stayed:
        return Weighing("ruled out", "The number that are open has hardly grown.")
    ((author, by_author),) = Counter(item.author for item in stayed).most_common(1)
    ((day, on_day),) = Counter[date](item.created_at.date() for item in stayed).most_common(1)
    who = "One author" if author in facts.activity.people else author
    source = f"{who} opened {by_author}" if by_author >= on_day else f"{spoken(day, weeks.last)} brought {on_day}"
    because = f"{growth} more are open. {source} of the {len(stayed)} that arrived and stayed."
    return Weighing(supported_if(max(by_author, on_day) >= max(FEWEST, growth / 2)), because)


CAUSE = Cause("one-source", "One author or one day did it", {FIRST_RESPONSE: _of_waits, OPEN_COUNTS: _of_open}, 6)

"""Why items waited over three days for their first response."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from math import sqrt

from sensorloop.activity.days import DAY, spoken
from sensorloop.activity.history import Activity, Items
from sensorloop.activity.items import Item
from sensorloop.activity.waits import LATE, Wait
from sensorloop.problems.cause import LAST_YEAR, RivalCause, Weeks, supported_if
from sensorloop.problems.responders import everyone_paused, responder_left, responders_of
from sensorloop.trends.assessment import BAD_SHARE

_FEWEST = 3
_YEAR = 364 * DAY
_CLEAR_GAP = 0.15


@dataclass(frozen=True)
class Arrivals:
    """Waits that began in some stretch of days, and are old enough to be late."""

    waits: list[tuple[Item, Wait]]

    @classmethod
    def between(cls, first: date, last: date, items: Items, activity: Activity) -> "Arrivals":
        judged = (pair for pair in items.judged_waits if pair[1].start + LATE <= activity.now)
        return cls([(item, wait) for item, wait in judged if first <= wait.start.date() <= last])

    @property
    def late(self) -> list[tuple[Item, Wait]]:
        return [(item, wait) for item, wait in self.waits if wait.is_late]

    @property
    def share(self) -> float:
        return len(self.late) / len(self.waits) if self.waits else 0

    def where(self, keeps: Callable[[Item, Wait], bool]) -> "Arrivals":
        return Arrivals([pair for pair in self.waits if keeps(*pair)])

    def __len__(self) -> int:
        return len(self.waits)

    def __str__(self) -> str:
        return f"{len(self.late)} of {len(self.waits)}"


def causes_of_waits(items: Items, activity: Activity, weeks: Weeks) -> Iterable[RivalCause]:
    now, before = (Arrivals.between(*days, items, activity) for days in (weeks.now, weeks.before))
    year = Arrivals.between(weeks.last - _YEAR, weeks.before[1], items, activity)
    # A wait that has long been bad is over only once it is good.
    usual = min(year.share, BAD_SHARE / 2) if weeks.is_steady else year.share
    responders = responders_of(items, activity)

    yield _over(now, Arrivals.between(weeks.last - 13 * DAY - LATE, weeks.last, items, activity), usual)
    if not weeks.is_steady:
        yield _last_year(items, activity, weeks, now.share, usual)
    yield responder_left(responders, weeks)
    yield everyone_paused(responders, weeks)
    yield _more_arrived(now, before, weeks)
    yield _one_source(now, usual, weeks)
    yield _newcomers(now, activity)
    if weeks.is_steady:
        yield _passed_over(now)


def late_items(items: Items, activity: Activity, weeks: Weeks) -> list[int]:
    """Those that still wait come first, then the longest waits."""
    late = Arrivals.between(*weeks.now, items, activity).late
    late.sort(key=lambda pair: (pair[1].ending != "running", pair[1].start - min(pair[1].end, activity.now)))
    return [item.number for item, _ in late]


def _over(period: Arrivals, recent: Arrivals, usual: float) -> RivalCause:
    name, claim = "over", "It is over"
    waiting = sum(wait.ending == "running" for _, wait in period.late)
    left = f"{waiting} of the {len(period.late)} late ones still {'has' if waiting == 1 else 'have'} no response"
    left = left if waiting else "no late one still waits"
    if len(recent) < _FEWEST or (len(recent) < 2 * _FEWEST and len(recent.late) == 1):
        arrived = f"Only {len(recent)}" if recent else "None"
        late = f", {len(recent.late)} of them late" if recent.late else ""
        return RivalCause(name, claim, "unknown", f"{arrived} arrived in the last two weeks{late}, and {left}.")
    expected = usual * len(recent)
    # Nearer to the usual share than to the period's, and within chance of it.
    limit = min(len(recent) * (usual + period.share) / 2, expected + sqrt(expected))
    is_back = len(recent.late) <= max(round(expected), limit)
    because = (
        f"In the last two weeks {recent} were late, where {round(expected) or 'none'} usually would be, and {left}."
    )
    return RivalCause(name, claim, supported_if(is_back and waiting <= len(period.late) / 2), because)


def _last_year(items: Items, activity: Activity, weeks: Weeks, share: float, usual: float) -> RivalCause:
    name, claim = "same-last-year", LAST_YEAR
    coverage = activity.coverage.get("pulls" if items is activity.pulls else "issues")
    first = max(weeks.first - _YEAR, coverage.first if coverage and coverage.first else date.min)
    then = Arrivals.between(first, weeks.last - _YEAR, items, activity)
    if len(then) < 2 * _FEWEST:
        return RivalCause(name, claim, "unknown", "Too few items from those weeks can be seen.")
    expected = usual * len(then)
    is_like_now = (
        len(then.late) >= max(_FEWEST, expected + 1.5 * sqrt(expected)) and then.share >= (usual + share) / 2 > usual
    )
    because = f"A year ago {then} were late ({then.share:.0%}), against {usual:.0%} usually and {share:.0%} now."
    return RivalCause(name, claim, supported_if(is_like_now), because)


def _more_arrived(now: Arrivals, before: Arrivals, weeks: Weeks) -> RivalCause:
    name, claim = "more-arrived", "More arrived"
    scale = (weeks.length * 7 - LATE.days + 1) / ((weeks.before[1] - weeks.before[0]).days + 1)
    expected, in_time = len(before) * scale, (len(before) - len(before.late)) * scale
    because = (
        f"{len(now)} arrived where {expected:.0f} would have at the earlier rate, and {len(now) - len(now.late)} "
        f"were answered in time, against {in_time:.0f}."
    )
    is_more = len(now) >= 1.25 * expected and len(now) - expected >= 2 * sqrt(expected + 1)
    return RivalCause(name, claim, supported_if(is_more), because)


def _one_source(now: Arrivals, usual: float, weeks: Weeks) -> RivalCause:
    name, claim = "one-source", "One author or one day did it"
    if len(now.late) < _FEWEST:
        return RivalCause(name, claim, "unknown", "Too few were late to tell.")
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
    is_shown = max(by_author, on_day) >= _FEWEST and left <= excess / 2 and len(rest) >= _FEWEST
    return RivalCause(name, claim, supported_if(is_shown), because)


def _newcomers(now: Arrivals, activity: Activity) -> RivalCause:
    name, claim = "newcomers", "Newcomers are passed over"
    new = now.where(lambda item, _: activity.author_type(item) == "newcomer")
    others = now.where(lambda item, _: activity.author_type(item) != "newcomer")
    if min(len(new), len(others)) < _FEWEST:
        return RivalCause(name, claim, "unknown", f"Newcomers opened {len(new)} of {len(now)}: too few to compare.")
    chance = sqrt(now.share * (1 - now.share) * (1 / len(new) + 1 / len(others)))
    is_clear = len(new.late) >= _FEWEST and new.share - others.share >= max(_CLEAR_GAP, 2 * chance)
    return RivalCause(name, claim, supported_if(is_clear), f"{new} of newcomers' were late, and {others} of the rest.")


def _passed_over(now: Arrivals) -> RivalCause:
    """Tells items that nobody took up from weeks in which nobody was there."""
    answers = [wait for _, wait in now.waits if wait.ending == "answered"]
    skipped = sum(
        any(late.start < wait.start and wait.end <= late.start + LATE for wait in answers) for _, late in now.late
    )
    because = (
        f"While {skipped} of the {len(now.late)} late ones waited their first three days, newer ones were answered."
    )
    is_most = skipped >= max(_FEWEST, len(now.late) / 2)
    return RivalCause("passed-over", "Some items are nobody's job", supported_if(is_most), because)

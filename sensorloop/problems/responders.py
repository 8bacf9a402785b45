"""Who responds to other people's items, week by week. It is for routing, never for ranking."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from math import sqrt

from sensorloop.activity.days import DAY, spoken, week_ends
from sensorloop.activity.history import Activity, Items
from sensorloop.problems.cause import RivalCause, Weeks
from sensorloop.text import count, listed

ACTIVE_DAYS = 14
_REGULAR_SHARE, _REGULAR_RESPONSES = 0.15, 6
_QUIET, _BACK = 1 / 3, 1 / 4  # of their usual rate
_GONE_DAYS, _MISSED_RESPONSES = 21, 5
_MATTERS = 0.2  # of all responses
_PAUSED = 0.7


@dataclass(frozen=True)
class Responder:
    login: str
    thing: str  # what they respond to, such as "an issue"
    responses: list[tuple[date, int]]  # each day on which they reviewed or commented on an item and its number, sorted

    @property
    def last_seen(self) -> date:
        return self.responses[-1][0]

    def items(self, first: date, last: date) -> int:
        """Each item counts once a week, so that a long discussion is not a lot of work."""
        start, end = bisect_left(self.responses, (first,)), bisect_left(self.responses, (last + DAY,))
        return len({((day - first).days // 7, number) for day, number in self.responses[start:end]})

    def a_week(self, first: date, last: date) -> float:
        return 7 * self.items(first, last) / ((last - first).days + 1)

    def by_week(self, last: date, weeks: int) -> list[int]:
        return [self.items(end - 6 * DAY, end) for end in week_ends(last, weeks)]

    def lately(self, last: date) -> float:
        return self.a_week(last - (ACTIVE_DAYS - 1) * DAY, last)


def responders_of(items: Items, activity: Activity) -> list[Responder]:
    """The members who have responded to any of these, by login."""
    responses, thing = defaultdict(set), "a pull request" if items is activity.pulls else "an issue"
    for item in items.work:
        for event in item.events:
            if event.actor != item.author and event.actor in activity.people.members:
                responses[event.actor].add((event.at.date(), item.number))
    return [Responder(login, thing, sorted(responses[login])) for login in sorted(responses)]


def gone(responders: list[Responder], weeks: Weeks) -> list[Responder]:
    """The regulars who went quiet and are not back, unless everyone else stopped with them."""
    away = [one for one in _quiet_regulars(responders, weeks) if not _is_back(one, weeks)]
    rest = [one for one in responders if one not in away]
    is_holiday = len(away) > 1 and not any(one.lately(weeks.last) for one in rest)
    return [] if is_holiday else away


def back(responders: list[Responder], weeks: Weeks) -> list[Responder]:
    """The regulars who went quiet and have returned."""
    return [one for one in _quiet_regulars(responders, weeks) if _is_back(one, weeks)]


def responder_left(responders: list[Responder], weeks: Weeks) -> RivalCause:
    name, claim = "responder-left", "A regular responder left or is away"
    total, quiet = sum(one.items(*weeks.before) for one in responders), _quiet_regulars(responders, weeks)
    if not (regulars := _regulars(responders, weeks)):
        return RivalCause(
            name, claim, "unknown", f"Nobody responded regularly before: {count(total, 'response')} in all."
        )
    away = gone(responders, weeks)
    share = sum(one.items(*weeks.before) for one in away) / total
    if share >= _MATTERS:
        each = (
            f"{one.login} gave {one.items(*weeks.before) / total:.0%} of responses before, and last responded to "
            f"{one.thing} on {spoken(one.last_seen, weeks.last)} ({_rate(one.a_week(*weeks.before))} a week then, "
            f"{_rate(one.lately(weeks.last))} in the last two)"
            for one in away
        )
        return RivalCause(name, claim, "supported", "; ".join(each) + ".")
    if quiet and not any(one.lately(weeks.last) for one in responders):
        return RivalCause(name, claim, "ruled out", "No member at all has responded in the last two weeks.")
    if returned := [one.login for one in back(responders, weeks)]:
        return RivalCause(name, claim, "ruled out", f"{listed(returned)} went quiet, but {_is(len(returned))} back.")
    because = f"{len(regulars) - len(away)} of the {count(len(regulars), 'regular responder')} still respond"
    return RivalCause(
        name, claim, "ruled out", because + (f", and the rest gave {share:.0%} of responses." if away else ".")
    )


def everyone_paused(responders: list[Responder], weeks: Weeks) -> RivalCause:
    """Without those who left, whose absence is another cause."""
    name, claim = "everyone-paused", "Everyone responded less"
    away = gone(responders, weeks)
    rest = [one for one in responders if one not in away]
    before, now = (sum(one.a_week(*days) for one in rest) for days in (weeks.before, weeks.now))
    who = "The other members" if away else "Members"
    if sum(one.items(*weeks.before) for one in rest) < 2 * _REGULAR_RESPONSES:
        return RivalCause(name, claim, "unknown", f"{who} responded too seldom before to tell.")
    lately = sum(one.lately(weeks.last) for one in rest)
    because = f"{who} responded to {_rate(now)} items a week, against {_rate(before)} before"
    if now > _PAUSED * before or (before - now) * weeks.length < 2 * sqrt(before * weeks.length):
        return RivalCause(name, claim, "ruled out", f"{because}.")
    return RivalCause(name, claim, "supported", f"{because}, and to {_rate(lately)} a week in the last two.")


def _regulars(responders: list[Responder], weeks: Weeks) -> list[Responder]:
    """In a large team nobody does 15%, and no one person's absence explains a trend."""
    least = max(_REGULAR_RESPONSES, _REGULAR_SHARE * sum(one.items(*weeks.before) for one in responders))
    busiest = sorted(responders, key=lambda one: -one.items(*weeks.before))
    return [
        one for n, one in enumerate(busiest) if one.items(*weeks.before) >= (least if n > 2 else _REGULAR_RESPONSES)
    ]


def _quiet_regulars(responders: list[Responder], weeks: Weeks) -> list[Responder]:
    def went_quiet(one: Responder) -> bool:
        usual, silent_days = one.a_week(*weeks.before), (weeks.last - one.last_seen).days
        is_silent = silent_days >= _GONE_DAYS and usual * silent_days / 7 >= _MISSED_RESPONSES
        # Someone who would have responded only once or twice anyway cannot be seen to have stopped.
        is_missed = usual * weeks.length >= _MISSED_RESPONSES
        return is_silent or (is_missed and one.a_week(*weeks.now) <= _QUIET * usual)

    return [one for one in _regulars(responders, weeks) if went_quiet(one)]


def _is_back(one: Responder, weeks: Weeks) -> bool:
    return one.lately(weeks.last) >= _BACK * one.a_week(*weeks.before)


def _rate(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{value:.1f}".removesuffix(".0")


def _is(people: int) -> str:
    return "is" if people == 1 else "are"

"""Who responds to other people's items, week by week. It is for routing, never for ranking."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from sensorloop.activity.days import DAY, week_ends
from sensorloop.activity.items import Item
from sensorloop.activity.people import People

ACTIVE_DAYS = 14


@dataclass(frozen=True)
class Responder:
    login: str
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


def responders_of(work: Iterable[Item], people: People) -> list[Responder]:
    """The members who have responded to any of these, by login."""
    responses = defaultdict(set)
    for item in work:
        for event in item.events:
            if event.actor != item.author and event.actor in people.members:
                responses[event.actor].add((event.at.date(), item.number))
    return [Responder(login, sorted(responses[login])) for login in sorted(responses)]

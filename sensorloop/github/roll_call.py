"""Finds out which items make the cache's count differ from GitHub's, without listing them all."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import pairwise, takewhile
from typing import NamedTuple

from sensorloop.activity.items import Item
from sensorloop.github.client import GitHub, present
from sensorloop.github.limits import PageSize
from sensorloop.github.parsing import moment
from sensorloop.text import Json

SECOND = timedelta(seconds=1)
_PAGE = 100
_PARTS = 16  # IssueCounts has a field for the start of each, and one for the end


@dataclass(frozen=True)
class Group:
    """Items that GitHub can count."""

    is_pr: bool
    is_open: bool
    since: datetime = datetime(1971, 1, 1, tzinfo=UTC)  # of their last update

    def includes(self, item: Item) -> bool:
        return item.updated_at >= self.since and item.is_open == self.is_open


class Difference(NamedTuple):
    gone: list[int]  # the numbers of those that are held but not listed
    unread: list[str]  # the ids of those that are listed but not held


def roll_call(github: GitHub, group: Group, items: Mapping[int, Item], surplus: int) -> Iterator[Difference]:
    """`surplus` is how many more of the group are among `items` than GitHub has."""
    held = sorted(filter(group.includes, items.values()), key=_updated)
    if group.is_pr:
        return _among_pulls(github, held, surplus)
    return _among_issues(github, group, held, group.since, github.now + timedelta(days=1))


def _among_issues(
    github: GitHub, group: Group, held: Sequence[Item], start: datetime, end: datetime
) -> Iterator[Difference]:
    """Splits them by their last update, and goes on only into the parts whose count is off."""
    wanted = {"states": ["OPEN" if group.is_open else "CLOSED"]}
    cuts = {held[len(held) * part // _PARTS].updated_at for part in range(1, _PARTS)} if len(held) >= _PAGE else set()
    if len(cuts) < 2:
        since = (start - SECOND).isoformat()
        listed = github.each("IssueRoll", "repository.issues", PageSize(_PAGE), filter=wanted | {"since": since})
        yield _difference(held, [n for n in takewhile(lambda n: _listed_at(n) < end, listed) if _listed_at(n) >= start])
        return
    edges = sorted({start, *cuts, end})
    filters = {f"f{n}": wanted | {"since": edges[min(n, len(edges) - 1)].isoformat()} for n in range(_PARTS + 1)}
    answer = github.query("IssueCounts", **filters)["repository"]
    for n, (first, last) in reversed(list(enumerate(pairwise(edges)))):
        part = held[bisect_left(held, first, key=_updated) : bisect_left(held, last, key=_updated)]
        if len(part) != answer[f"f{n}"]["totalCount"] - answer[f"f{n + 1}"]["totalCount"]:
            yield from _among_issues(github, group, part, first, last)


def _among_pulls(github: GitHub, held: Sequence[Item], surplus: int) -> Iterator[Difference]:
    """GitHub cannot count them by date. What vanishes is mostly fresh spam, so the newest are listed first."""
    unseen, size, after = {item.number: item for item in held}, PageSize(_PAGE), None
    while surplus:
        page = github.query("PullRoll", size, after=after)["repository"]["pullRequests"]
        listed, after, is_last = present(page), page["pageInfo"]["endCursor"], not page["pageInfo"]["hasNextPage"]
        unread = [node["id"] for node in listed if unseen.pop(node["number"], None) is None]
        reached = min(map(_listed_at, listed), default=None)
        gone = [n for n, item in unseen.items() if is_last or (reached and item.updated_at > reached)]
        yield Difference(gone, unread)
        for number in gone:
            del unseen[number]
        surplus = 0 if is_last else surplus - len(gone) + len(unread)


def _difference(held: Sequence[Item], listed: Sequence[Json]) -> Difference:
    numbers = {item.number for item in held}
    gone = numbers - {node["number"] for node in listed}
    return Difference(sorted(gone), [node["id"] for node in listed if node["number"] not in numbers])


def _updated(item: Item) -> datetime:
    return item.updated_at


def _listed_at(node: Json) -> datetime:
    return moment(node["updatedAt"])

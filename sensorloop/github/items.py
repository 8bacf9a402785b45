"""Keeps the cached issues or pull requests up to date, reading as little as it can."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date, datetime, timedelta

from sensorloop.activity.cache import ItemCache, Revision, Stretch
from sensorloop.activity.items import OWN_MARKER, Item, is_account
from sensorloop.github.client import GitHub, has_more, present
from sensorloop.github.limits import PageSize
from sensorloop.github.parsing import items_of, moment
from sensorloop.github.partial import withheld
from sensorloop.github.roll_call import SECOND, Group, roll_call
from sensorloop.text import Json

log = logging.getLogger(__name__)

# An update can reach GitHub's ordering after a later one has.
_OVERLAP = timedelta(minutes=15)
# A closed item older than this no longer affects a day that is still to be recorded.
_RECENT = timedelta(days=21)
# An item that vanishes after longer than this was no spam: it was transferred, and had counted rightly until then.
_SPAM_IS_DELETED_WITHIN = timedelta(days=90)
_BY_ID = 100
_REVISED_FOR = timedelta(days=3)  # in case the run that noticed records nothing


class ItemReader:
    """Walks one kind of item from the latest update backwards, and the open ones from the earliest forwards."""

    def __init__(
        self, github: GitHub, cache: ItemCache, is_pr: bool, horizon: datetime, reached: Callable[[datetime], None]
    ) -> None:
        self._github, self.cache, self._horizon, self._reached = github, cache, horizon, reached
        self._query = "Pulls" if is_pr else "Issues"
        largest = 48 if is_pr else 100  # the most that cost two points
        self._size = PageSize(largest, first=max(largest // 2, cache.page_size))
        self._is_first_reading = cache.newest is None
        self._groups = {"open": Group(is_pr, is_open=True)}
        if not is_pr and (oldest := cache.complete_from):
            since = max(github.now.replace(microsecond=0) - _RECENT, oldest + SECOND)
            self._groups["closed"] = Group(is_pr, is_open=False, since=since)
        self.totals: dict[str, int] = {}  # GitHub's count of each group
        self.is_current = False  # every change since the last run has been read
        self.has_all_open = False
        self.withheld_open = 0  # how many of them GitHub refuses to show at all
        self._seen: set[int] = set()  # in this run
        self._total: int | None = None
        # An item that is updated during a walk jumps to the front, where a later page will not find it.
        self._may_have_moved = False

    def read_changes(self) -> None:
        """Everything updated since the last run or, on the first, one page. Called again, it continues."""
        if not self.totals:
            self._read_newest()
        while self.cache.earlier:
            self._read_older()
        self.is_current = True

    def catch_up(self) -> None:
        """Read what has changed during this run, if that could have hidden an item."""
        if self._may_have_moved:
            self._read_newest()
        self.read_changes()

    def read_back_to(self, goal: datetime) -> None:
        while self.cache.cursor and self.cache.oldest and self.cache.oldest > goal:
            self._read_older()

    def read_open(self) -> None:
        """Hold every open item, and none that has been deleted or transferred."""
        if not self.has_all_open:
            self._read_quiet_open()
            if any(map(self._surplus, self._groups)):
                self._put_counts_right()
            self._drop_deleted_pulls()
            self._read_by_id(
                [item.id for item in self.cache.items.values() if item.is_partial and item.number not in self._seen]
            )
            self.has_all_open = True

    def look_up_own_issues(self) -> None:
        """Other workflows open issues under the same account, so only the marker in its body gives one away."""
        unknown = {item.id: item for item in self.cache.items.values() if item.is_own is None}
        for name, node in self._github.nodes("IssueBodies", list(unknown), PageSize(100)):
            if not (node and withheld(node)):
                is_own = bool(node and OWN_MARKER in node["body"])
                self.cache.items[unknown[name].number] = replace(unknown[name], is_own=is_own)

    @property
    def revised_from(self) -> date | None:
        revision = self.cache.revision
        return revision.since.date() if revision and self._github.now - revision.noticed_at <= _REVISED_FOR else None

    def forget_old(self) -> None:
        cache = self.cache
        cache.items = {n: item for n, item in cache.items.items() if item.updated_at >= self._horizon or item.is_open}
        cache.oldest = cache.oldest and max(cache.oldest, self._horizon)

    def _read_newest(self) -> None:
        cache, closed = self.cache, self._groups.get("closed")
        answer = self._read_page(counts=True, since=closed and closed.since.isoformat())
        self.totals, self._may_have_moved = {name: answer[name]["totalCount"] for name in self._groups}, False
        self._total = answer["all"]["totalCount"] if "all" in answer else None
        if cache.newest and cache.oldest:
            cache.earlier.append(Stretch(cache.newest, cache.oldest, cache.cursor))
        cache.newest = cache.oldest = max([self._github.now, *_updates(answer["items"])])
        self._extend(answer["items"])

    def _read_older(self) -> None:
        self._extend(self._read_page(after=self.cache.cursor)["items"])
        self._may_have_moved = True

    def _extend(self, page: Json) -> None:
        """Lengthen the stretch that is held by a page, and by any earlier stretch that this meets."""
        cache, cursor = self.cache, _next_cursor(page)
        oldest = min(_updates(page), default=cache.oldest or self._github.now) if cursor else self._horizon
        while cache.earlier and (not cursor or oldest < cache.earlier[-1].newest - _OVERLAP):
            met = cache.earlier.pop()
            if cursor and (met.oldest < oldest or not met.cursor):
                oldest, cursor = met.oldest, met.cursor
        cache.oldest, cache.cursor = oldest, cursor
        self._reached(oldest)

    def _read_quiet_open(self) -> None:
        """The open items from before the stretch. One that is updated meanwhile moves into it, so none is missed."""
        cache = self.cache
        # On a later reading, a deleted item could make up the count for one that is missing.
        cache.has_quiet_open |= not cache.cursor or (self._is_first_reading and not self._surplus("open"))
        while not cache.has_quiet_open and cache.oldest:
            page = self._read_page(after=cache.open_cursor, states=["OPEN"], direction="ASC")["items"]
            cache.open_cursor, self._may_have_moved = _next_cursor(page), True
            cache.has_quiet_open = not cache.open_cursor or any(at > cache.oldest for at in _updates(page))
            self._reached(cache.oldest)

    def _surplus(self, name: str) -> int:
        """How many more are held than GitHub has. A deleted or transferred item leaves no other trace."""
        held = sum(map(self._groups[name].includes, self.cache.items.values()))
        return held + self.cache.hidden.get(name, 0) - self.totals[name]

    def _put_counts_right(self) -> None:
        self.catch_up()
        for name, group in self._groups.items():
            if not (surplus := self._surplus(name)):
                continue
            lost = self._github.lost
            log.info("%s: %+d %s ones are held against GitHub's count", self._query, surplus, name)
            for gone, unread in roll_call(self._github, group, self.cache.items, surplus):
                self._drop(gone)  # one that has only just been updated comes back with the changes
                self._may_have_moved = True
                self._read_by_id(unread)
            self.catch_up()
            if name == "open" and self._github.lost > lost:
                self.withheld_open = max(0, -self._surplus(name))
            else:  # what GitHub counts but does not list, such as spam, must not be searched for every day
                self.cache.hidden[name] = max(0, self.cache.hidden.get(name, 0) - self._surplus(name))

    def _drop_deleted_pulls(self) -> None:
        """GitHub cannot count the lately closed ones, but its total shows whether any has gone."""
        now, items = self._github.now, self.cache.items.values()
        if self._total is None:
            return
        if self.cache.counted:
            counted_at, total = self.cache.counted
            if self._total < total + sum(item.created_at > counted_at for item in items):
                recent = (item for item in items if now - item.updated_at <= _RECENT)
                shut = {item.id: item.number for item in recent if not (item.is_open or item.merged_at)}
                lost, found = self._github.lost, list(self._github.nodes("Existing", list(shut), PageSize(100)))
                self._drop(shut[name] for name, node in found if not node and self._github.lost == lost)
        self.cache.counted = max(item.created_at for item in items) if items else now, self._total

    def _drop(self, numbers: Iterable[int]) -> None:
        for item in [self.cache.items.pop(number) for number in numbers]:
            if self._github.now - item.created_at <= _SPAM_IS_DELETED_WITHIN:
                self._revise(item)

    def _revise(self, item: Item) -> None:
        earlier = [self.cache.revision.since] if self.cache.revision and self.revised_from else []
        self.cache.revision = Revision(self._github.now, min([item.created_at, *earlier]))

    def _read_by_id(self, ids: list[str]) -> None:
        for first in range(0, len(ids), _BY_ID):
            found = self._github.nodes("ItemsById", ids[first : first + _BY_ID], self._size)
            self._keep_all([node for _, node in found if node])

    def _read_page(self, **variables: object) -> Json:
        answer: Json = self._github.query(self._query, self._size, **variables)["repository"]
        self.cache.page_size = self._size.value
        self._keep_all(present(answer["items"]))
        return answer

    def _keep_all(self, nodes: list[Json]) -> None:
        for item in items_of(self._github, [node for node in nodes if not self._is_held(node)]):
            known = self.cache.items.get(item.number)
            if known and known.is_partial != item.is_partial:
                self._revise(item)
            is_suspect = not item.is_pr and any(
                is_account(item.author, own) for own in self._github.settings.own_logins
            )
            self.cache.items[item.number] = (
                replace(item, is_own=known.is_own if known else None) if is_suspect else item
            )
            self._seen.add(item.number)

    def _is_held(self, node: Json) -> bool:
        """Unchanged, where to read it again would cost further pages or lose what is withheld today."""
        known = self.cache.items.get(node["number"])
        if not known or known.is_partial or known.updated_at < moment(node["updatedAt"]):
            return False
        return bool(withheld(node)) or any(has_more(node, key) for key in ("events", "pullEvents", "replies"))


def _updates(page: Json) -> list[datetime]:
    return [moment(node["updatedAt"]) for node in present(page)]


def _next_cursor(page: Json) -> str | None:
    return page["pageInfo"]["endCursor"] if page["pageInfo"]["hasNextPage"] else None

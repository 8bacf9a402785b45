"""Keeps the cached issues or pull requests up to date, reading as little as it can."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from sensorloop.activity.cache import ItemCache
from sensorloop.activity.items import OWN_MARKER, Item, is_account
from sensorloop.github.client import GitHub, present
from sensorloop.github.limits import PageSize
from sensorloop.github.parsing import item_of, moment
from sensorloop.text import Json

# An update can reach GitHub's ordering after a later one has.
_OVERLAP = timedelta(minutes=15)
# A closed item older than this no longer affects a day that is still to be recorded.
_RECENT = timedelta(days=21)


class ItemReader:
    """Walks one kind of item from the most recently updated backwards."""

    def __init__(
        self, github: GitHub, cache: ItemCache, is_pr: bool, horizon: datetime, reached: Callable[[datetime], None]
    ) -> None:
        self._github, self.cache, self._horizon, self._reached = github, cache, horizon, reached
        self._query = "Pulls" if is_pr else "Issues"
        self._size = PageSize(50 if is_pr else 100)
        self._total = 0
        # An item that is updated during a walk jumps to the front, where a later page will not find it.
        self.may_have_moved = False

    def read_changes(self, first_goal: datetime) -> None:
        """Everything updated since the last run or, on the first, since `first_goal`."""
        cache = self.cache
        known, before, top = cache.newest, (cache.oldest, cache.cursor), None
        for newest, oldest, cursor in self._walk(None):
            cache.newest = top = top or newest
            if known and cursor and oldest < known - _OVERLAP:
                cache.oldest, cache.cursor = before
                return
            # Until the walk meets what is known, only the stretch just walked is complete.
            cache.oldest, cache.cursor = oldest, cursor
            if oldest <= (self._horizon if known else first_goal):
                return

    def read_back_to(self, goal: datetime) -> None:
        cache = self.cache
        if cache.oldest and cache.oldest > goal and cache.cursor:
            for _, oldest, cursor in self._walk(cache.cursor):
                cache.oldest, cache.cursor = oldest, cursor
                if oldest <= goal:
                    return

    def reconcile(self, open_items: list[Json]) -> None:
        """Read the open items that the cache lacks, and drop those that are open no more.

        One that was closed a moment ago is dropped too; the next `read_changes` brings it back.
        """
        self._drop_unlisted(open_items, lambda item: item.is_open)
        unread = [node["id"] for node in open_items if not self._is_current(node)]
        for _, node in self._github.nodes("ItemsById", unread, self._size):
            if node:
                self._keep(node)

    def reconcile_issues(self) -> None:
        """A deleted or transferred issue leaves no trace but the total, so the roll is called only when that is off."""
        cache = self.cache
        arrived = sum(number > cache.highest for number in cache.items)
        if cache.total is None or cache.total + arrived != self._total:
            self.reconcile(self._roll({"states": ["OPEN"]}))
            if cache.total is not None:
                since = self._github.now - _RECENT
                self._drop_unlisted(self._roll({"since": since.isoformat()}), lambda item: item.updated_at >= since)
        cache.total, cache.highest = self._total, max([cache.highest, *cache.items])

    def look_up_own_issues(self) -> None:
        """Other workflows open issues under the same account, so only the marker in its body gives one away."""
        unknown = {item.id: item for item in self.cache.items.values() if item.is_own is None}
        for name, node in self._github.nodes("IssueBodies", list(unknown), PageSize(100)):
            is_own = bool(node and node["body"].startswith(OWN_MARKER))
            self.cache.items[unknown[name].number] = replace(unknown[name], is_own=is_own)

    def forget_old(self) -> None:
        cache = self.cache
        cache.items = {n: item for n, item in cache.items.items() if item.updated_at >= self._horizon or item.is_open}
        cache.oldest = cache.oldest and max(cache.oldest, self._horizon)

    def _drop_unlisted(self, listed: list[Json], is_expected: Callable[[Item], bool]) -> None:
        for number in self.cache.items.keys() - {node["number"] for node in listed}:
            if is_expected(self.cache.items[number]):
                del self.cache.items[number]
                self.may_have_moved = True

    def _roll(self, wanted: Json) -> list[Json]:
        return list(self._github.each("IssueRoll", "repository.issues", PageSize(100), filter=wanted))

    def _walk(self, cursor: str | None) -> Iterator[tuple[datetime, datetime, str | None]]:
        """Keep each page, and yield its newest and oldest update and the cursor that follows it."""
        while True:
            page = self._github.query(self._query, self._size, after=cursor)["repository"]["items"]
            self._total = page["totalCount"]
            self.may_have_moved |= cursor is not None
            cursor = page["pageInfo"]["endCursor"] if page["pageInfo"]["hasNextPage"] else None
            times = [moment(node["updatedAt"]) for node in present(page)]
            for node in present(page):
                self._keep(node)
            if times or not cursor:
                oldest = min(times) if cursor else self._horizon
                self._reached(oldest)
                yield max(times, default=self._horizon), oldest, cursor
            if not cursor:
                return

    def _is_current(self, node: Json) -> bool:
        known = self.cache.items.get(node["number"])
        return known is not None and known.updated_at >= moment(node["updatedAt"])

    def _keep(self, node: Json) -> None:
        key = "pullEvents" if "pullEvents" in node else "events"
        if node[key]["pageInfo"]["hasNextPage"] and self._is_current(node):
            return
        item, known = item_of(node, self._github.whole(node, key, "MoreEvents")), self.cache.items.get(node["number"])
        if not item.is_pr and any(is_account(item.author, login) for login in self._github.settings.own_logins):
            item = replace(item, is_own=known.is_own if known else None)
        self.cache.items[item.number] = item

"""Keeps the open pull requests' statuses: the changed ones every day, and the others in turns if they are many."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import timedelta

from sensorloop.activity.cache import Cache, StoredStatus
from sensorloop.activity.items import Item, PullStatus
from sensorloop.activity.queue import ONE_CLICK, Blocker, QueueEntry
from sensorloop.github.client import GitHub
from sensorloop.github.limits import PageSize
from sensorloop.github.parsing import moment
from sensorloop.github.status import Overview, read_conflicts, read_statuses, status_of

log = logging.getLogger(__name__)

MOST_UNCHANGED = 1000  # a run, so that its cost follows what changed
_NEW_FOR = timedelta(days=7)
_NEVER_READ = timedelta(days=30)  # as if it had been read this long ago
# How many times as often as the rest. The first are those whose reason rests on today's conflicts and checks.
_ONE_CLICK_AWAY, _ON_A_MAINTAINER = 100, 3


class StatusReader:
    def __init__(self, github: GitHub, overview: Overview, cache: Cache, progress: Callable[[float], None]) -> None:
        self._github, self._overview, self._cache, self._progress = github, overview, cache, progress
        self._now, self._size = github.now, PageSize(100, first=max(50, cache.status_page_size))
        self._fresh: set[int] = set()
        self._turns_left = MOST_UNCHANGED

    def read(self) -> None:
        due = sorted((pull for pull in self._open() if pull.number not in self._fresh), key=self._urgency, reverse=True)
        unchanged = [pull.number for pull in due if self._stored(pull)]
        waiting = set(unchanged[self._turns_left :])
        pulls = {pull.id: pull for pull in due if pull.number not in waiting}
        log.info("reading the status of %d pull requests; %d wait their turn", len(pulls), len(waiting))
        for done, (name, node) in enumerate(read_statuses(self._github, self._overview, list(pulls), self._size), 1):
            if node:
                self._turns_left -= self._stored(pulls[name]) is not None
                status = status_of(node, self._overview, self._now)
                self._cache.statuses[node["number"]] = StoredStatus(status, moment(node["updatedAt"]), self._now)
                self._fresh.add(node["number"])
            self._cache.status_page_size = self._size.value
            self._progress(done / len(pulls))

    def ask_again_for_conflicts(self) -> None:
        fresh = ((pull, self._cache.statuses[pull.number]) for pull in self._open() if pull.number in self._fresh)
        unknown = {pull.id: stored for pull, stored in fresh if stored.status.conflicts is None and not pull.is_draft}
        for name, conflicts in read_conflicts(self._github, list(unknown)):
            unknown[name].status = replace(unknown[name].status, conflicts=conflicts)

    def statuses(self) -> dict[int, PullStatus]:
        """One from before its pull request's last change is left out, since it could miss a push."""
        return {
            pull.number: stored.status if pull.number in self._fresh else replace(stored.status, is_stale=True)
            for pull in self._open()
            if (stored := self._stored(pull))
        }

    def remember(self, queue: Iterable[QueueEntry]) -> None:
        """Note who blocks, to order later turns, and forget the pull requests that are open no more."""
        self._cache.statuses = {pull.number: stored for pull in self._open() if (stored := self._stored(pull))}
        for entry in queue:
            if entry.number in self._fresh and (stored := self._cache.statuses.get(entry.number)):
                stored.reason = entry.reason

    def notes(self) -> Iterator[str]:
        numbers = {pull.number for pull in self._open()}
        if numbers - self._fresh:
            yield (
                f"Conflicts and checks were read for {len(numbers & self._fresh):,} of {len(numbers):,} open pull "
                "requests, changed ones first. The rest take turns, and none of them is called ready to merge today."
            )

    def _open(self) -> list[Item]:
        return [pull for pull in self._cache.pulls.items.values() if pull.is_open]

    def _stored(self, pull: Item) -> StoredStatus | None:
        stored = self._cache.statuses.get(pull.number)
        return stored if stored and stored.updated_at >= pull.updated_at else None

    def _urgency(self, pull: Item) -> tuple[timedelta, object]:
        """Every status grows more urgent with age, so that each has its turn."""
        if not (stored := self._stored(pull)):
            return timedelta.max if self._now - pull.updated_at < _NEW_FOR else _NEVER_READ, pull.updated_at
        weight = _ON_A_MAINTAINER if stored.reason.blocker is Blocker.MAINTAINER else 1
        if stored.reason in ONE_CLICK:
            weight = _ONE_CLICK_AWAY
        return (self._now - stored.read_at) * weight, pull.updated_at

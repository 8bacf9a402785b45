"""Whom `route` rules would have asked in the past, with one run a day. Every wait still ends when it really did."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from sensorloop.activity.ask import LATELY, Team
from sensorloop.activity.days import DAY, WEEK, YEAR
from sensorloop.activity.history import Activity
from sensorloop.activity.items import APP_SUFFIX, Item, Request, plain
from sensorloop.activity.queue import Blocker, Exchange, Reason
from sensorloop.activity.rounds import Round
from sensorloop.activity.waits import Wait
from sensorloop.triage.backlog import OpenItem, Record, kind_of
from sensorloop.triage.kinds.route import Route, Unasked, Workload
from sensorloop.triage.rules import Rules

_RUNNER = f"replay{APP_SUFFIX}"
_LEFT_ALONE = (Blocker.PARKED, Blocker.DORMANT)


class _PastWait(NamedTuple):
    entry: OpenItem
    end: datetime


class Ask(NamedTuple):
    item: Item
    person: str
    at: datetime
    start: datetime  # of the wait
    end: datetime  # of the wait; FOREVER while it runs


class RouteReplay(NamedTuple):
    asks: list[Ask]
    no_room: set[int]  # the items that fell due and were never asked about, because nobody had room


def replay_route(rules: Rules, activity: Activity, waits: Iterable[tuple[Item, Wait | Round]]) -> RouteReplay:
    """Over the last 28 days. Give it all the first waits or rounds, late or not: each uses up someone's room."""
    first = activity.now - LATELY + DAY
    recent = [_past(item, wait) for item, wait in waits if wait.end > first]
    recent.sort(key=lambda wait: (activity.now - wait.entry.since, wait.entry.item.number))
    replay = _Replay(activity, first)

    def may_select(rule: Route, entry: OpenItem) -> bool:
        return not rule.is_too_old(entry, first) and rule.fits(entry, activity.people, rules.exempt_label)

    routes = (rule for rule in rules.rules if isinstance(rule, Route))
    fitting = [(rule, [wait for wait in recent if may_select(rule, wait.entry)]) for rule in routes]
    for days_ago in range((activity.now - first).days, -1, -1):
        for rule, its_waits in fitting:
            replay.run(rule, its_waits, activity.now - days_ago * DAY)
    return RouteReplay(replay.asks, replay.no_room - {ask.item.number for ask in replay.asks})


def _past(item: Item, wait: Wait | Round) -> _PastWait:
    reason = Reason.SECOND_LOOK if isinstance(wait, Round) else Reason.FIRST_REVIEW
    return _PastWait(OpenItem(item, Record(), reason, wait.start, wait.start, wait.start), wait.end)


class _Replay:
    def __init__(self, activity: Activity, first: datetime) -> None:
        self.asks: list[Ask] = []
        self.no_room: set[int] = set()
        self._activity, self._team = activity, Team(activity)
        self._asked_about: dict[int, Item] = {}  # each with the replay's requests among its own
        self._acts: dict[str, dict[str, list[datetime]]] = {}  # by rule
        pulls, issues = activity.pulls, activity.issues
        rounds = (pair for pair in pulls.rounds if first - pair[1].start < YEAR)  # an older one is dormant, and no load
        waits: list[tuple[Item, Wait | Round]] = [*pulls.judged_waits, *rounds, *issues.judged_waits]
        self._spans = [(item, wait.start, wait.end) for item, wait in waits if wait.end > first and item.requests]

    def run(self, rule: Route, waits: Iterable[_PastWait], now: datetime) -> None:
        workload, activity = self._workload(rule, now), self._activity
        for real, end in (wait for wait in waits if wait.entry.since < now < wait.end):
            number = real.item.number
            entry = replace(real, item=self._asked_about[number]) if number in self._asked_about else real
            if not rule.is_in_time(entry, now, _RUNNER) or (rule.pool and number in self._asked_about):
                continue
            if rule.pool:
                entry = replace(entry, record=Record(asked=frozenset(map(plain, self._team.pending(entry.item, now)))))
            login = rule.pick(entry, self._team, workload)
            if isinstance(login, Unasked):
                if login is Unasked.NO_ROOM:
                    self.no_room.add(number)
            elif Exchange(real.item.as_at(now), activity).block(now).reason.blocker not in _LEFT_ALONE:
                workload.add(login)
                self.asks.append(Ask(real.item, login, now, real.since, end))
                # A moment early, so that a later rule of the same run sees it.
                requests = sorted((*entry.item.requests, Request(now - DAY.resolution, _RUNNER, login)))
                self._asked_about[number] = replace(entry.item, requests=tuple(requests))

    def _workload(self, rule: Route, now: datetime) -> Workload:
        if rule.name not in self._acts:
            self._acts[rule.name] = rule.pool_acts(self._activity.items.values(), self._activity.people)
        spans = (*self._spans, *((ask.item, ask.start, ask.end) for ask in self.asks))
        running = {item.number: item for item, start, end in spans if start < now < end}
        waiting = Counter(
            plain(login)
            for number, item in running.items()
            if kind_of(item.is_pr) in rule.kinds
            for login in self._team.pending(self._asked_about.get(number, item), now).keys() - {item.author}
        )
        asked = Counter(plain(ask.person) for ask in self.asks if ask.at > now - WEEK)
        present = rule.active_pool(self._acts[rule.name], now) if rule.pool else self._team.available_at(now)
        return Workload(now, rule.max_load, waiting, asked, present, is_past=True)

"""Asks one person to take a waiting item."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from sensorloop.activity.ask import ACTIVE_FOR, Escalation, Team, own_requests
from sensorloop.activity.days import WEEK
from sensorloop.activity.items import Item, plain
from sensorloop.activity.people import People
from sensorloop.activity.queue import Blocker
from sensorloop.text import count
from sensorloop.triage.backlog import Backlog, ItemKind, Needs, OpenItem, kind_of
from sensorloop.triage.rule import Rule, as_list
from sensorloop.triage.steps import Step, Write

WEEKLY_CAP = 5

_Login = Annotated[str, StringConstraints(pattern=r"^@?[A-Za-z0-9][A-Za-z0-9_-]{0,38}$"), AfterValidator(plain)]


class Unasked(Enum):
    ROUTED = "already routed once"
    HELD = "someone of the pool already has it"
    WAITING = "someone is asked, and has a week to answer"
    UNTAKEN = "two people were asked in turn, and nobody has taken it"
    NOBODY = "none of those active in the last 14 days can be asked about it"
    NO_ROOM = f"nobody has room, under `max-load` and the cap of {WEEKLY_CAP} requests a week"


@dataclass
class Workload:
    """What a rule knows of people at one run. The counts are by plain login."""

    now: datetime
    max_load: int
    waiting: Counter[str]  # the items that wait for each
    asked: Counter[str]  # the requests that any rule made of each in the last seven days
    present: Collection[str]  # those who can be asked: of the pool, or else of the team
    is_past: bool = False

    def __post_init__(self) -> None:
        self.full = set(filter(self._is_full, self.present))

    def add(self, login: str) -> None:
        self.waiting[plain(login)] += 1
        self.asked[plain(login)] += 1
        if self._is_full(login):
            self.full.add(login)

    def _is_full(self, login: str) -> bool:
        return self.waiting[plain(login)] >= self.max_load or self.asked[plain(login)] >= WEEKLY_CAP


class Route(Rule):
    """Ask whoever should take the item, then one other after a week of silence. Nobody is asked over 5 times a week."""

    do: Literal["route"]
    blocker: Literal["maintainer"] = Field(description="Only what waits for a maintainer is routed.")
    after_days: int = Field(1, ge=1, le=3650, description="How many whole days the item must have waited.")
    pool: Annotated[tuple[_Login, ...], BeforeValidator(as_list)] = Field(
        (),
        min_length=1,
        max_length=30,
        description="Ask only the least loaded of these logins, once, unless one has spoken on the item; no teams.",
    )
    assign: bool = Field(False, description="Assign a pull request instead of requesting a review. Issues always are.")
    max_load: int = Field(5, ge=1, le=100, description="Nobody is given more once so many items wait for them.")

    @property
    def writes_to(self) -> frozenset[ItemKind]:
        return self.kinds

    @property
    def needs(self) -> Needs:
        return Needs(pool=frozenset(self.pool), routed_kinds=self.kinds, team=not self.pool)

    def steps(self, backlog: Backlog, rules: Sequence[Rule], earlier: Sequence[Step]) -> Iterator[Step]:
        routed = {step.number for step in earlier if step.does("request", "assign")}
        workload = self._workload(backlog, _given(earlier))
        for entry in self.selected(backlog):
            if entry.item.number in routed or (self.pool and own_requests(entry.item, backlog.settings.bot_login)):
                yield Step(self.name, entry, Unasked.ROUTED.value)
            elif isinstance(login := self.pick(entry, backlog.team, workload), Unasked):
                yield Step(self.name, entry, login.value)
            else:
                workload.add(login)
                if self._assigns(entry.item):
                    yield Step(self.name, entry, f"assign {login}", (Write("assign", login),))
                else:
                    yield Step(self.name, entry, f"request a review from {login}", (Write("request", login),))

    def selects(self, entry: OpenItem, backlog: Backlog) -> bool:
        return self.is_in_time(entry, backlog.now, backlog.settings.bot_login) and self.fits(
            entry, backlog.activity.people, backlog.exempt_label
        )

    def is_in_time(self, entry: OpenItem, now: datetime, bot_login: str) -> bool:
        """`before-days` stops the asking from starting, but not from reaching its end."""
        if self.pool or not self.is_too_old(entry, now):
            return self.is_due(entry, now)
        return any(request.at >= entry.since for request in own_requests(entry.item, bot_login))

    def pick(self, entry: OpenItem, team: Team, workload: Workload) -> str | Unasked:
        if self.pool:
            return self._from_pool(entry, workload)
        item, then = entry.item, workload.now if workload.is_past else None
        so_far, held = team.escalation(item, entry.since, then), entry.record.asked - {plain(item.author)}
        had_it = set(so_far.asked)
        if held and self._assigns(item):  # assigning them again would do nothing
            so_far = so_far if so_far.steps else Escalation(1, entry.since)
            had_it |= {login for login in workload.present if plain(login) in held}
        if so_far.is_waiting(workload.now):
            return Unasked.WAITING
        if so_far.is_spent:
            return Unasked.UNTAKEN
        if len(workload.full) < len(workload.present) and (login := team.taker(item, had_it | workload.full, then)):
            return login
        return Unasked.NO_ROOM if workload.full - had_it - {item.author} else Unasked.NOBODY

    def warnings(self, backlog: Backlog) -> Iterator[str]:
        away = self._unavailable(backlog)
        if self.pool and away.keys() == set(self.pool):
            whys = "; ".join(f"{login}: {why}" for login, why in away.items())
            yield f"The rule `{self.name}` has nobody to route to ({whys}). Change its `pool`."
        if unread := sum(map(self._unread_loads(backlog).__getitem__, self.pool)):
            yield f"The rule `{self.name}` counts {count(unread, 'unread item')} in its pool's load, as each may wait."

    def preview_lines(self, backlog: Backlog, steps: Sequence[Step]) -> Iterator[str]:
        load, given, away = self._workload(backlog, Counter()).waiting, _given(steps), self._unavailable(backlog)
        if logins := self.pool or sorted(given):
            yield f"Across the {'pool' if self.pool else 'team'}, at most {self.max_load} waiting for each:"
        for login in logins:
            share = f"gets none ({away[login]})" if login in away else f"has {load[login]}, gets {given[login]}"
            yield f"  {login}: {share}"

    def pool_acts(self, items: Iterable[Item], people: People) -> dict[str, list[datetime]]:
        """When each of the pool answered, merged or closed someone else's item."""
        acts = defaultdict(list)
        for item in items if self.pool else ():
            for event in item.events:
                if plain(event.actor) in self.pool and event.actor != item.author and event.actor in people:
                    acts[plain(event.actor)].append(event.at)
        return acts

    def active_pool(self, acts: dict[str, list[datetime]], now: datetime) -> list[str]:
        return [login for login in self.pool if any(now - ACTIVE_FOR <= at <= now for at in acts[login])]

    def _from_pool(self, entry: OpenItem, workload: Workload) -> str | Unasked:
        item = entry.item.as_at(workload.now) if workload.is_past else entry.item
        others = [login for login in workload.present if login != plain(item.author)]
        involved = entry.record.asked | {plain(event.actor) for event in item.events if event.is_remark}
        declined = {plain(request.actor) for request in item.requests if request.is_removal}
        if involved.intersection(others):
            return Unasked.HELD
        if not (free := [login for login in others if login not in workload.full and login not in declined]):
            return Unasked.NO_ROOM if set(others) - declined else Unasked.NOBODY
        # Turning the pool by the item's number keeps a tie from always falling to the first name.
        start = item.number % len(free)
        return min(free[start:] + free[:start], key=workload.waiting.__getitem__)

    def _assigns(self, item: Item) -> bool:
        return self.assign or not item.is_pr

    def _workload(self, backlog: Backlog, given: Counter[str]) -> Workload:
        """An item that waits for its author is no load."""
        waiting = Counter(
            login
            for entry in backlog.items
            if entry.reason.blocker is Blocker.MAINTAINER and kind_of(entry.item.is_pr) in self.kinds
            for login in entry.record.asked - {plain(entry.item.author)}
        )
        asked = Counter(
            plain(request.person)
            for item in backlog.activity.items.values()
            for request in own_requests(item, backlog.settings.bot_login)
            if request.at > backlog.now - WEEK
        )
        away = self._unavailable(backlog)
        present = [login for login in self.pool if login not in away] if self.pool else backlog.team.available
        waiting += self._unread_loads(backlog) + given
        return Workload(backlog.now, self.max_load, waiting, asked + given, present)

    def _unread_loads(self, backlog: Backlog) -> Counter[str]:
        unread = (listing for listing in backlog.records.unread if kind_of(listing.is_pr) in self.kinds)
        return Counter(login for listing in unread for login in listing.asked)

    def _unavailable(self, backlog: Backlog) -> dict[str, str]:
        active = self.active_pool(self.pool_acts(backlog.history, backlog.activity.people), backlog.now)
        return {
            login: "has no triage or write access" if login in active else "not active lately"
            for login in self.pool
            if not (login in active and backlog.can_triage(login))
        }


def _given(steps: Iterable[Step]) -> Counter[str]:
    return Counter(plain(write.text) for step in steps for write in step.writes if write.kind in ("request", "assign"))

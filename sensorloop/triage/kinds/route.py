"""Gives a waiting item to one person of a pool."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from sensorloop.activity.history import Activity
from sensorloop.activity.items import Item, plain
from sensorloop.activity.people import People
from sensorloop.activity.queue import Blocker
from sensorloop.text import count
from sensorloop.triage.backlog import Backlog, ItemKind, Needs, OpenItem, kind_of
from sensorloop.triage.rule import PastWait, Rule, as_list
from sensorloop.triage.steps import Step, Write

_ACTIVE_FOR = timedelta(days=14)
# Other workflows assign reviewers under the same login, but as an item arrives. A rule waits at least a day.
_ON_ARRIVAL = timedelta(hours=1)

_Login = Annotated[str, StringConstraints(pattern=r"^@?[A-Za-z0-9][A-Za-z0-9_-]{0,38}$"), AfterValidator(plain)]


class Route(Rule):
    """Ask the least loaded person of a pool who was active in the last 14 days, unless one of them has the item."""

    do: Literal["route"]
    blocker: Literal["maintainer"] = Field(description="Only what waits for a maintainer is routed.")
    after_days: int = Field(1, ge=1, le=3650, description="How many whole days the item must have waited.")
    pool: Annotated[tuple[_Login, ...], BeforeValidator(as_list)] = Field(
        min_length=1, max_length=30, description="The logins of people with triage or write access; no teams."
    )
    assign: bool = Field(False, description="Assign a pull request instead of requesting a review. Issues always are.")
    max_load: int = Field(5, ge=1, le=100, description="Nobody is given more once so many items wait for them.")

    @property
    def writes_to(self) -> frozenset[ItemKind]:
        return self.kinds

    @property
    def needs(self) -> Needs:
        return Needs(pool=frozenset(self.pool), pool_kinds=self.kinds)

    def steps(self, backlog: Backlog, rules: Sequence[Rule], earlier: Sequence[Step]) -> Iterator[Step]:
        routed = {step.number for step in earlier if step.does("request", "assign")}
        load, away = self._loads(backlog) + _given(earlier), self._unavailable(backlog)
        for entry in self.selected(backlog):
            item = entry.item
            others = [login for login in self.pool if login not in away and login != plain(item.author)]
            involved = entry.record.asked | {plain(event.actor) for event in item.events if event.is_remark}
            declined = {plain(change.actor) for change in entry.record.changes if change.kind == "unasked"}
            free = [login for login in others if load[login] < self.max_load and login not in declined]
            if item.number in routed or _was_routed(entry, backlog):
                yield Step(self.name, entry, "already routed once")
            elif involved.intersection(others):
                yield Step(self.name, entry, "someone of the pool already has it")
            elif not free:
                yield Step(self.name, entry, "nobody of the pool is free")
            else:
                # Turning the pool by the item's number keeps a tie from always falling to the first name.
                start = item.number % len(free)
                login = min(free[start:] + free[:start], key=load.__getitem__)
                load[login] += 1
                if item.is_pr and not self.assign:
                    yield Step(self.name, entry, f"request a review from {login}", (Write("request", login),))
                else:
                    yield Step(self.name, entry, f"assign {login}", (Write("assign", login),))

    def warnings(self, backlog: Backlog) -> Iterator[str]:
        away = self._unavailable(backlog)
        if away.keys() == set(self.pool):
            whys = "; ".join(f"{login}: {why}" for login, why in away.items())
            yield f"The rule `{self.name}` has nobody to route to ({whys}). Change its `pool`."
        if unread := sum(self._unread_loads(backlog)[login] for login in self.pool):
            yield f"The rule `{self.name}` counts {count(unread, 'unread item')} in its pool's load, as each may wait."

    def preview_lines(self, backlog: Backlog, steps: Sequence[Step]) -> Iterator[str]:
        load, given, away = self._loads(backlog), _given(steps), self._unavailable(backlog)
        yield f"Across the pool, at most {self.max_load} waiting for each:"
        for login in self.pool:
            share = f"gets none ({away[login]})" if login in away else f"has {load[login]}, gets {given[login]}"
            yield f"  {login}: {share}"

    def replayed(self, waits: Sequence[PastWait], activity: Activity) -> Iterator[Item]:
        acts = self._acts(activity.items.values(), activity.people)
        held: dict[str, list[datetime]] = {login: [] for login in self.pool}  # until when each has an item
        for item, due, end in waits:
            load = {
                login: sum(until > due for until in held[login])
                for login in self.pool
                if login != plain(item.author) and _is_active(acts[login], due)
            }
            if free := [login for login in load if load[login] < self.max_load]:
                held[min(free, key=load.__getitem__)].append(end)
                yield item

    def _loads(self, backlog: Backlog) -> Counter[str]:
        """How many items wait for each person. One that waits for its author is no load."""
        return self._unread_loads(backlog) + Counter(
            login
            for entry in backlog.items
            if entry.reason.blocker is Blocker.MAINTAINER and kind_of(entry.item.is_pr) in self.kinds
            for login in entry.record.asked - {plain(entry.item.author)}
        )

    def _unread_loads(self, backlog: Backlog) -> Counter[str]:
        unread = (listing for listing in backlog.records.unread if kind_of(listing.is_pr) in self.kinds)
        return Counter(login for listing in unread for login in listing.asked)

    def _unavailable(self, backlog: Backlog) -> dict[str, str]:
        acts, away = self._acts(backlog.history, backlog.activity.people), {}
        for login in self.pool:
            if not _is_active(acts[login], backlog.now):
                away[login] = "not active lately"
            elif not backlog.can_triage(login):
                away[login] = "has no triage or write access"
        return away

    def _acts(self, items: Iterable[Item], people: People) -> dict[str, list[datetime]]:
        """When each of the pool answered, merged or closed someone else's item."""
        acts: dict[str, list[datetime]] = {login: [] for login in self.pool}
        for item in items:
            for event in item.events:
                if plain(event.actor) in acts and event.actor != item.author and event.actor in people:
                    acts[plain(event.actor)].append(event.at)
        return acts


def _is_active(acts: Iterable[datetime], on: datetime) -> bool:
    return any(on - _ACTIVE_FOR <= at <= on for at in acts)


def _given(steps: Iterable[Step]) -> Counter[str]:
    return Counter(write.text for step in steps for write in step.writes if write.kind in ("request", "assign"))


def _was_routed(entry: OpenItem, backlog: Backlog) -> bool:
    arrivals = [entry.item.created_at, *(event.at for event in entry.item.events if event.kind == "ready")]
    asks = (change.at for change in entry.record.changes if change.kind == "asked" and backlog.is_us(change.actor))
    return any(not any(arrival <= at <= arrival + _ON_ARRIVAL for arrival in arrivals) for at in asks)

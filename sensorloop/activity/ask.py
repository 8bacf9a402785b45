"""Who should take an item, and who has been asked. The list, the inbox, `route` and the agent all ask here."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from sensorloop.activity.days import DAY, WEEK
from sensorloop.activity.history import Activity
from sensorloop.activity.items import Item, Request, is_account, plain
from sensorloop.activity.responders import ACTIVE_DAYS

ACTIVE_FOR = ACTIVE_DAYS * DAY
LATELY = 28 * DAY  # no more than the triage runner reads, so that it names the same person as the daily run
_ON_ARRIVAL = DAY / 24
_MANY_PULLS = 10
_EARLIEST = 60 * DAY  # the furthest back that a replay asks


class Escalation(NamedTuple):
    """How far the asking has got in one wait."""

    steps: int = 0  # requests less than a week apart are one step
    last: datetime | None = None
    asked: frozenset[str] = frozenset()

    def is_waiting(self, now: datetime) -> bool:
        """Whoever was asked last has a week to answer."""
        return self.last is not None and now < self.last + WEEK

    @property
    def is_spent(self) -> bool:
        return self.steps >= 2


class _Response(NamedTuple):
    at: datetime
    login: str
    number: int
    is_pr: bool
    author: str
    is_review: bool  # or a merge


class _Rota(NamedTuple):
    """Those who could be named at one moment. Each list has the best first."""

    ranks: dict[bool, dict[str, int]]  # by whether the item is a pull request
    regulars: dict[tuple[bool, str], list[str]]  # by that, and by its author


class Team:
    def __init__(self, activity: Activity) -> None:
        self._activity = activity
        self._rotas: dict[datetime, _Rota] = {}

    @property
    def available(self) -> list[str]:
        """The members who have responded in the last 14 days and are not busy."""
        return list(self.available_at(None))

    def available_at(self, at: datetime | None) -> Collection[str]:
        return self._rota(at or self._activity.now).ranks[False].keys()

    def taker(self, item: Item, but: Collection[str] = (), at: datetime | None = None) -> str | None:
        """With `at`, whom it would have named then, up to 60 days ago. Each new moment costs a pass over a month."""
        item = item.as_at(at) if at else item
        rota, pending = self._rota(at or self._activity.now), self.pending(item, at)
        rank = rota.ranks[item.is_pr]
        # The latest to speak comes first, and so wins a tie.
        remarks = Counter(event.actor for event in reversed(item.events) if event.is_remark and event.actor in rank)
        unwanted = {item.author, *but, *_declined(item), *self._needless_approvers(item, pending, at)}
        asked = sorted(
            pending.keys() & rank, key=lambda login: (-pending[login].timestamp(), -remarks[login], rank[login])
        )
        involved = (login for login, _ in remarks.most_common())
        order = chain(asked, involved, rota.regulars.get((item.is_pr, item.author), ()), rank)
        return next((login for login in order if login not in unwanted), None)

    def escalation(self, item: Item, since: datetime, at: datetime | None = None) -> Escalation:
        """The requests are the record: those that are pending, and those that a bot made during this wait."""
        item, people = item.as_at(at) if at else item, self._activity.people
        asks = [(max(made, since), login) for login, made in self.pending(item, at).items()]
        asks += [
            (request.at, request.person)
            for request in item.requests
            if request.at >= since and request.actor not in people and not request.is_removal
        ]
        if not (asks := sorted(ask for ask in asks if ask[1] != item.author and ask[1] in people)):
            return Escalation()
        first, last = asks[0][0], asks[-1][0]
        asked = frozenset(login for _, login in asks)
        return Escalation(2 if last >= first + WEEK and len(asked) > 1 else 1, last, asked)

    def is_untaken(self, item: Item, since: datetime) -> bool:
        """Two people were asked in turn in the wait that began then, and each has had a week."""
        so_far = self.escalation(item, since)
        return so_far.is_spent and not so_far.is_waiting(self._activity.now)

    def pending(self, item: Item, at: datetime | None = None) -> dict[str, datetime]:
        """Since when each person has been asked. A pull request's assignee who has spoken since must be asked anew."""
        item = item.as_at(at) if at else item
        pending = {
            request.person: request.at
            for request in sorted(item.pending_requests())
            if not (item.is_pr and request.is_assignment and _has_answered(item, request))
        }
        status = None if at else self._activity.statuses.get(item.number)
        return dict.fromkeys(status.reviewers if status else (), item.created_at) | pending

    def _needless_approvers(self, item: Item, pending: Mapping[str, datetime], at: datetime | None) -> Iterator[str]:
        """Those whose approval stands while the branch's rules, or a later request, want another."""
        opinions = {event.actor: event for event in item.events if event.review_state not in ("", "COMMENTED")}
        status = None if at else self._activity.statuses.get(item.number)
        for login, review in opinions.items():
            if review.review_state == "APPROVED" and pending.get(login, review.at) <= review.at:
                is_current = not item.pushes or item.pushes[-1] <= review.at
                if (status and status.needs_approval) or (is_current and any(t > review.at for t in pending.values())):
                    yield login

    def _rota(self, at: datetime) -> _Rota:
        if at not in self._rotas:
            self._rotas[at] = self._rota_at(at)
        return self._rotas[at]

    def _rota_at(self, at: datetime) -> _Rota:
        """An item counts once for each person, so that a long discussion is not a lot of work."""
        start, end = (bisect_left(self._responses, (moment,)) for moment in (at - LATELY, at + DAY.resolution))
        latest = {(response.login, response.number): response for response in self._responses[start:end]}.values()
        recent = Counter((response.is_pr, response.login) for response in latest if response.at >= at - ACTIVE_FOR)
        logins = sorted({login for _, login in recent} - self._activity.busy)
        reviewers = sorted(set(logins) - self._commenters(self._responses[start:end], at)) or logins
        ranks = {}
        for is_pr in (True, False):
            best = sorted(reviewers if is_pr else logins, key=lambda login: -recent[is_pr, login])
            ranks[is_pr] = {login: place for place, login in enumerate(best)}
        regulars = defaultdict(list)
        served = Counter((r.is_pr, r.author, r.login) for r in latest if r.login in ranks[r.is_pr])
        for is_pr, author, login in sorted(served, key=lambda key: (-served[key], ranks[key[0]][key[2]])):
            regulars[is_pr, author].append(login)
        return _Rota(ranks, regulars)

    def _commenters(self, responses: Sequence[_Response], at: datetime) -> set[str]:
        """Those who lately commented on many pull requests, but reviewed, merged and opened nothing, as machines do."""
        pulls = Counter(login for login, _ in {(r.login, r.number) for r in responses if r.is_pr})
        often = {login for login, count in pulls.items() if count >= _MANY_PULLS}
        often -= {response.login for response in responses if response.is_review}
        items = self._activity.items.values() if often else ()
        often -= {item.author for item in items if item.author in often and at - LATELY <= item.created_at <= at}
        return {login for login in often if plain(login) not in self._activity.people.vouched}

    @cached_property
    def _responses(self) -> list[_Response]:
        since, members = self._activity.now - _EARLIEST - LATELY, self._activity.people.members
        return sorted(
            _Response(event.at, event.actor, item.number, item.is_pr, item.author, event.kind in ("review", "merged"))
            for item in self._activity.items.values()
            if item.events and item.events[-1].at >= since and not item.is_own
            for event in item.events
            if event.actor in members and event.actor != item.author and event.at >= since and event.is_response
        )


def own_requests(item: Item, bot_login: str) -> list[Request]:
    """What `route` asked. Other workflows ask under the same login, but as an item arrives; a rule waits a day."""
    made = [request for request in item.requests if not request.is_removal and is_account(request.actor, bot_login)]
    arrivals = [item.created_at, *(event.at for event in item.events if event.kind == "ready")] if made else []
    return [request for request in made if not any(at <= request.at <= at + _ON_ARRIVAL for at in arrivals)]


def _has_answered(item: Item, request: Request) -> bool:
    return any(event.actor == request.person and event.at >= request.at and event.is_remark for event in item.events)


def _declined(item: Item) -> set[str]:
    """Those who took themselves off it, and have not been asked since."""
    latest = {request.person: request for request in item.requests}
    return {login for login, request in latest.items() if request.is_removal and request.actor == login}

"""Which accounts are people, and which of those are maintainers or members."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sensorloop.activity.days import YEAR
from sensorloop.activity.items import APP_SUFFIX, DELETED, Event, Item, plain

CODING_AGENTS = frozenset(
    ("copilot", "copilot-swe-agent", "devin-ai-integration", "claude", "cursor", "chatgpt-codex-connector")
) | {"google-labs-jules"}
_INSTANT, _PROMPT = timedelta(seconds=30), timedelta(hours=1)
_COMMENTS_OF_A_BOT = 10
_GREETED_SHARE = 0.4


@dataclass(frozen=True)
class People:
    ignored: frozenset[str] = frozenset()
    guessed: frozenset[str] = frozenset()
    vouched: frozenset[str] = frozenset()  # `not-bots`
    maintainers: frozenset[str] = frozenset()  # they can push, as their reviews and merges show
    members: frozenset[str] = frozenset()  # the maintainers, and those whom GitHub calls members

    @classmethod
    def of(cls, items: Collection[Item], now: datetime, ignore: Iterable[str], not_bots: Iterable[str]) -> "People":
        named = cls(frozenset(map(plain, ignore)), vouched=frozenset(map(plain, not_bots)))
        suspects = (_instant_commenters(items, now - YEAR) | _greeters(items, now - YEAR)) - {DELETED}
        guessed = {plain(login) for login in suspects if login in named} - named.vouched
        people = replace(named, guessed=frozenset(guessed))

        pushers, members = set(), {item.author for item in items if item.association == "member"}
        for event in (event for item in items for event in item.events):
            if event.can_push:
                pushers.add(event.actor)
            elif event.association == "member":
                members.add(event.actor)
        # Every deleted account has one name, so what one of them could do says nothing of the next.
        known = {login for login in pushers | members if login in people and login != DELETED}
        return replace(people, maintainers=frozenset(known & pushers), members=frozenset(known))

    def __contains__(self, login: str) -> bool:
        if self.vouched and plain(login) in self.vouched:
            return True
        name = login.casefold()
        return not (name.endswith(APP_SUFFIX) or name in self.ignored or name in self.guessed)

    def does_work(self, login: str) -> bool:
        """Whether its pull requests are the team's work."""
        return login in self or plain(login) in CODING_AGENTS

    def is_passer_by(self, event: Event, item: Item) -> bool:
        return event.association == "stranger" and event.actor != item.author and event.actor not in self.members


def _early_commenters(item: Item, within: timedelta) -> set[str]:
    by = item.created_at + within
    return {event.actor for event in item.events if event.at <= by and event.kind == "comment"} - {item.author}


def _instant_commenters(items: Iterable[Item], since: datetime) -> set[str]:
    counts = Counter(login for item in items if item.created_at >= since for login in _early_commenters(item, _INSTANT))
    return {login for login, count in counts.items() if count >= _COMMENTS_OF_A_BOT}


def _greeters(items: Collection[Item], since: datetime) -> set[str]:
    """Those who comment promptly on a large share of the pull requests, and do nothing else."""
    pulls = [item for item in items if item.is_pr and item.created_at >= since]
    greeted = defaultdict(list)
    for pull in pulls:
        for login in _early_commenters(pull, _PROMPT):
            greeted[login].append(pull.created_at)
    working = {item.author for item in items if item.created_at >= since}
    working |= {e.actor for item in items for e in item.events if e.kind in ("review", "merged") and e.at >= since}
    often = {login: min(times) for login, times in greeted.items() if len(times) >= _COMMENTS_OF_A_BOT}
    return {
        login
        for login, first in often.items()
        if login not in working and len(greeted[login]) >= _GREETED_SHARE * sum(p.created_at >= first for p in pulls)
    }

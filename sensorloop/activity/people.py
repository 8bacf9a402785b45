"""Which accounts are people."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from sensorloop.activity.days import YEAR
from sensorloop.activity.items import APP_SUFFIX, DELETED, Item, plain

_INSTANT = timedelta(seconds=30)
_INSTANT_COMMENTS_OF_A_BOT = 10


@dataclass(frozen=True)
class People:
    ignored: frozenset[str] = frozenset()
    guessed: frozenset[str] = frozenset()

    @classmethod
    def of(cls, items: Iterable[Item], now: datetime, ignore: Iterable[str], not_bots: Iterable[str]) -> "People":
        instant = Counter(
            login
            for item in items
            if item.created_at >= now - YEAR
            for login in {
                event.actor
                for event in item.events
                if event.kind == "comment" and event.at - item.created_at <= _INSTANT and event.actor != item.author
            }
            if login != DELETED and not login.endswith(APP_SUFFIX)
        )
        ignored = frozenset(map(plain, ignore))
        fast = {plain(login) for login, count in instant.items() if count >= _INSTANT_COMMENTS_OF_A_BOT}
        return cls(ignored, frozenset(fast - ignored - set(map(plain, not_bots))))

    def __contains__(self, login: str) -> bool:
        name = login.casefold()
        return not (name.endswith(APP_SUFFIX) or name in self.ignored or name in self.guessed)

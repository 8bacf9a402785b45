"""The threads that review bots start, without their text."""

from collections.abc import Iterable
from typing import NamedTuple

from sensorloop.activity.items import APP_SUFFIX
from sensorloop.activity.people import plain

# GitHub shows this one as Copilot everywhere but in GraphQL.
_ALIASES = {"copilot-pull-request-reviewer": "copilot"}


class Finding(NamedTuple):
    id: str
    bot: str
    severity: str = ""
    rule: str = ""
    is_resolved: bool = False
    is_outdated: bool = False


class ReviewBots:
    """The accounts that were named or, if none was, every app."""

    def __init__(self, named: Iterable[str] = ()) -> None:
        self.named = sorted(set(map(_name, named)))

    def __contains__(self, login: str) -> bool:
        return _name(login) in self.named if self.named else login.endswith(APP_SUFFIX)

    def absent_from(self, logins: Iterable[str]) -> list[str]:
        return sorted(set(self.named) - set(map(_name, logins)))


def _name(login: str) -> str:
    return _ALIASES.get(plain(login), plain(login))

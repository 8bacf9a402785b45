"""What a merged rule did, and whether the people whom it asked answered."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta
from statistics import fmean
from typing import NamedTuple

from sensorloop.activity.ask import own_requests
from sensorloop.activity.days import YEAR
from sensorloop.activity.history import Activity, Items
from sensorloop.activity.items import Item, is_account
from sensorloop.activity.rounds import Round
from sensorloop.activity.waits import LATE, Wait
from sensorloop.trends.reread import Answers, chance_of
from sensorloop.triage.rule import Rule

_Waits = Sequence[tuple[Item, Wait | Round]]


class _Ask(NamedTuple):
    at: datetime
    item: Item
    wait: Wait | Round
    like: _Waits  # every wait of its kind


def is_idle(rules: Sequence[Rule], activity: Activity, logins: Collection[str], since: datetime) -> bool:
    """Whether they have surely done nothing. What a rule labels or lists leaves no trace here."""
    for rule in rules:
        if rule.do not in ("route", "nudge", "close") or any(map(activity.lacks_open, rule.kinds)):
            return False
        for item in (item for kind in rule.kinds for item in activity.items_of(kind).all):
            if any(at >= since for login in logins for at in _acts(rule, item, login)):
                return False
    return bool(rules)


def _acts(rule: Rule, item: Item, login: str) -> list[datetime]:
    if rule.do == "route":
        return [request.at for request in own_requests(item, login)]
    return [event.at for event in item.events if event.kind == "comment" and is_account(event.actor, login)]


def answers_to(
    rules: Sequence[Rule], activity: Activity, logins: Collection[str], start: datetime, end: datetime
) -> Answers | None:
    """To the first request about each item, against the year before `start`. None if there is nothing to compare."""
    asks: dict[int, _Ask] = {}
    for ask in sorted(_asks(rules, activity, logins), key=lambda ask: ask.at):
        if start <= ask.at <= end - LATE:
            asks.setdefault(ask.item.number, ask)
    judged = [(ask, earlier) for ask in asks.values() if (earlier := _earlier(ask, start))]
    if not judged:
        return None
    answered = sum(_is_answered(ask.wait, ask.at - ask.wait.start) for ask, _ in judged)
    usually = sum(fmean(earlier) for _, earlier in judged)
    chance = chance_of(answered, len(judged), usually / len(judged), fmean(len(earlier) for _, earlier in judged))
    kinds = {"pull request" if ask.item.is_pr else "issue" for ask, _ in judged}
    return Answers(len(judged), answered, usually, chance, kinds.pop() if len(kinds) == 1 else "item")


def _asks(rules: Sequence[Rule], activity: Activity, logins: Collection[str]) -> Iterator[_Ask]:
    for rule in (rule for rule in rules if rule.do == "route"):
        for like in (like for kind in rule.kinds for like in _waits_for(rule, activity.items_of(kind))):
            for item, wait in like:
                acts = (at for login in logins for at in _acts(rule, item, login))
                yield from (_Ask(at, item, wait, like) for at in acts if wait.start <= at < wait.end)


def _waits_for(rule: Rule, items: Items) -> list[_Waits]:
    kinds: dict[str, _Waits] = {"first-review": items.judged_waits, "second-look": items.rounds}
    return [waits for reason, waits in kinds.items() if reason in rule.reasons or not rule.reasons]


def _earlier(ask: _Ask, merged: datetime) -> list[bool]:
    """Of the waits that got as old as this one was, whether each was answered in the next three days."""
    age = ask.at - ask.wait.start
    as_old = (wait for _, wait in ask.like if wait.end - wait.start > age)
    return [_is_answered(wait, age) for wait in as_old if merged - YEAR <= wait.start <= merged - age - LATE]


def _is_answered(wait: Wait | Round, age: timedelta) -> bool:
    return wait.ending == "answered" and wait.end - wait.start <= age + LATE

from collections import Counter
from datetime import timedelta

import pytest

from sensorloop.triage.plan import open_items_reached
from sensorloop.triage.replay import replay_route
from sensorloop.triage.rules import Rules
from tests.builders import activity, event, item, labelled

ROUTE = {"do": "route", "kind": "pulls", "blocker": "maintainer", "after-days": 2, "pool": ["maintainer-2"]}
NUDGE = {"do": "nudge", "kind": "both", "blocker": "author", "after-days": 14, "label": "nudged"}


def rules(*listed):
    return Rules.model_validate({"rules": [{"name": f"rule-{n}"} | rule for n, rule in enumerate(listed)]})


def asked_about(*listed):
    history = activity(
        item(event("comment", 1, "maintainer-2"), number=1),
        item(event("comment", 100), number=2, labels=("bug",)),
        item(event("comment", 300), number=3, opened=30),
        item(number=4, opened=60),
        item(number=5, opened=24 * 20),  # the pool has been quiet for over two weeks
        item(number=6, author="maintainer-2"),
        item(number=7, labels=("triage-exempt",)),
        item(number=8, is_pr=False),
        now=24 * 25,
    )
    waits = (*history.pulls.judged_waits, *history.issues.judged_waits)
    return {ask.item.number for ask in replay_route(rules(*listed), history, waits).asks}


@pytest.mark.parametrize(
    ("keys", "numbers"),
    [
        ({}, {2, 3, 4}),
        ({"max-load": 1}, {2, 4}),
        ({"after-days": 5}, {3, 4}),
        ({"kind": "issues"}, {8}),
        ({"labels": ["BUG"]}, {2}),
        ({"reasons": ["merge"]}, set()),
        ({"author": "member"}, set()),
        ({"paths": ["docs/"]}, {2, 3, 4}),
    ],
)
def test_a_pool_is_asked_about_what_still_waited_while_one_of_it_had_room(keys, numbers):
    assert asked_about(ROUTE | keys) == numbers


def test_an_author_rule_reaches_the_open_items_that_it_would_nudge():
    def waiting(number, days, **details):
        return item(number=number, is_pr=False, **labelled("waiting on author", 24 * (60 - days)), **details)

    items = [waiting(1, 14), waiting(2, 13), waiting(3, 40), waiting(4, 20, author="app[bot]"), item(number=5)]

    assert open_items_reached(rules(NUDGE | {"before-days": 40}), activity(*items), items) == {1}


def test_a_replay_of_second_looks_escalates_once_and_keeps_the_cap():
    def dropped(number):
        events = event("review", 24 * 40, "maintainer-1"), event("comment", 24 * 41 + number, "author")
        return item(*events, number=number, opened=24 * 39)

    at_work = [event("review", 24 * day, login) for day in (35, 48) for login in ("maintainer-1", "maintainer-2")]
    history = activity(item(*at_work, number=1, opened=24 * 34), *map(dropped, range(2, 14)), now=24 * 60 - 1)
    rule = {key: value for key, value in ROUTE.items() if key != "pool"} | {"reasons": ["second-look"], "max-load": 99}

    asks = replay_route(rules(rule), history, history.pulls.rounds).asks

    assert [ask.person for ask in asks[:10]] == ["maintainer-1"] * 5 + ["maintainer-2"] * 5
    assert max(Counter(ask.item.number for ask in asks).values()) == 2
    for ask in asks:
        assert sum(o.person == ask.person and timedelta() <= ask.at - o.at < timedelta(7) for o in asks) <= 5
    assert len(replay_route(rules(rule | {"max-load": 1}), history, history.pulls.rounds).no_room) == 10

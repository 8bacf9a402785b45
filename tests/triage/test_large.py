"""More open items than a run can read. The command's tests shrink the budget rather than grow the repository."""

import random
from datetime import timedelta

import pytest

from sensorloop.github import triage as reading
from sensorloop.github import triage_records
from sensorloop.github.client import GitHub
from sensorloop.settings import Settings
from sensorloop.triage.backlog import ListedItem
from sensorloop.triage.rules import Rules
from sensorloop.triage.shortlist import shortlist
from tests.builders import activity, item
from tests.fakes.world import BOT, NOW

ROUTE = {"do": "route", "kind": "pulls", "blocker": "maintainer", "after-days": 3, "pool": ["maintainer-2"]}
CLOSE = {"do": "close", "kind": "pulls", "blocker": "author", "after-days": 14, "label": "soon", "grace-days": 7}
RULES = Rules.model_validate({"rules": [ROUTE | {"name": "a"}, CLOSE | {"name": "b"}]})


@pytest.fixture
def crowded(triage, monkeypatch):
    """Ninety old drafts, and the budget to read thirty pull requests."""
    monkeypatch.setattr(reading, "MOST_POINTS", 4)
    return [triage.unanswered(400 + n, opened_as_draft=True) for n in range(90)]


@pytest.mark.parametrize("seed", range(3))
def test_every_item_is_reached_even_while_pressing_ones_would_fill_each_run(seed):
    draw, reached = random.Random(seed), set()
    old = [ListedItem("", n, True, NOW - timedelta(900), NOW - timedelta(800)) for n in draw.sample(range(9000), 600)]
    for day in range(64):
        now = NOW + timedelta(day)
        due = [ListedItem("", 10_000 + n, True, *[now - timedelta(3.5)] * 2) for n in range(draw.randint(100, 200))]
        reached |= {listing.number for listing in shortlist(old + due, RULES, (), (), now, 100)[:100]}

    assert reached >= {listing.number for listing in old}


def test_a_newly_overdue_item_and_a_pending_nudge_never_wait_for_the_rotation(triage, hub, crowded):
    triage.rules(ROUTE, CLOSE)
    triage.active("maintainer-2")
    overdue, silent, answering = triage.unanswered(3), triage.changes_requested(14), triage.changes_requested(14)

    assert len(triage()) == 5
    assert hub.reviewers[overdue.number] == ["maintainer-2"]
    assert "of 93 open items" in triage.output
    answering.add("comment", triage.world.now, answering.author)
    assert triage(days=1) == [f"DELETE issues/{answering.number}/labels/soon"]
    assert triage(days=6)[-1] == f"PATCH pulls/{silent.number}"


def test_a_digest_keeps_what_it_has_found_and_says_what_it_leaves_out(triage, world, crowded):
    triage.rules({"do": "digest", "kind": "pulls", "blocker": "maintainer", "after-days": 3})
    waiting = triage.unanswered(3)
    triage()
    (digest,) = (thing for thing in world.visible(False) if thing.author == BOT)

    for _ in range(3):
        triage(days=9)
        assert f"PR&nbsp;{waiting.number}]" in digest.body
    assert "At least 1 item" in digest.body
    assert "leaves out 61 open items" in digest.body


def test_unread_items_count_in_a_pools_load(triage, hub, crowded):
    triage.rules(ROUTE)
    triage.active("maintainer-2")
    triage.unanswered(3)
    for pull in crowded:
        hub.request(pull, "maintainer-2", at=pull.created_at)

    assert triage() == []
    assert "unread items in its pool's load" in triage.output


def test_when_the_hours_budget_ends_early_it_acts_on_what_it_read_in_full(triage, github):
    triage.rules({"do": "label", "kind": "issues", "label": "seen"}, **{"max-writes": 2})
    for _ in range(500):
        triage.unanswered(is_pr=False)
    github.budget = 44

    assert len(triage()) == 2
    assert "of 500 open items" in triage.output


def test_a_preview_reads_only_what_the_rules_would_take_first(hub, world, monkeypatch):
    monkeypatch.setattr(triage_records, "MOST_PREVIEWED", 2)
    issues = [world.open(False) for _ in range(5)]
    opened = {issue.number: 24 * day for issue, day in zip(issues, (1, 59, 50, 2, 55), strict=True)}
    history = activity(*(item(number=n, is_pr=False, opened=at, id=f"{world.name} {n}") for n, at in opened.items()))
    rules = Rules.model_validate({"rules": [ROUTE | {"name": "a", "kind": "issues"}]})

    records = triage_records.read_preview_records(GitHub(Settings()), rules, history, BOT)

    assert (set(records.of_items), len(records.unread)) == ({3, 5}, 3)


def test_what_is_pressing_comes_before_a_crowd_of_recently_changed_items():
    def listing(number, opened, changed):
        return ListedItem("", number, True, NOW - timedelta(opened), NOW - timedelta(changed))

    crowd = [listing(number, 500, 0.1) for number in range(100, 1000)]
    overdue, quiet, answered, to_close = listing(1, 4, 1), listing(2, 90, 14), listing(3, 90, 2), listing(4, 90, 8)

    first = shortlist([*crowd, overdue, quiet, answered, to_close], RULES, {3, 4}, (), NOW, 50)[:4]

    assert set(first) == {overdue, quiet, answered, to_close}

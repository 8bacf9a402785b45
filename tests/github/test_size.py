"""More open items than one run can read, on a budget that is charged in points."""

import random
from datetime import timedelta

import pytest

from sensorloop.activity.cache import Cache
from sensorloop.github import roll_call
from sensorloop.github import status as status_rotation
from sensorloop.state.state import State
from tests.fakes.http import Response
from tests.fakes.points import Meter
from tests.fakes.world import BOT, NOW
from tests.github.test_collection import DAY, HOUR, YESTERDAY, ci_run, collect, series_of

COUNTS = {"open_issues", "backlog_age_days", "open_prs", "prs_awaiting_review"}


def metered(github, limit):
    github.faults.append(meter := Meter(github.world, limit))
    return meter


def backlog(world, is_pr, count, days=900):
    return [world.open(is_pr, NOW - DAY * days * (n + 1) / count - DAY) for n in range(count)]


def asked(github, name):
    return [each.json["variables"] for each in github.requests if each.method == "POST" and name in each.json.values()]


def reasons(collected):
    return {entry.number: entry.reason for entry in collected.queue}


def test_a_backlog_is_read_over_several_runs_and_counted_only_when_it_is_whole(github, world):
    backlog(world, False, 400, days=2000), backlog(world, True, 200, days=2000)
    world.open(True, NOW - 30 * HOUR).add("merged", NOW - 20 * HOUR)
    meter, state, held = metered(github, 46), State(), []

    first = collect(state)

    assert state.series["pr_wait_hours"][YESTERDAY] == 10
    assert not COUNTS & state.series.keys()
    assert "The queue is partial" in first.activity.coverage["issues"].gap
    assert " of 200 open pull requests" in first.activity.coverage["pulls"].gap
    assert 0 < len(first.queue) < 600
    while any(each.gap for each in collect(state).activity.coverage.values() if not each.is_unused):
        held.append(len(state.cache.issues.items) + len(state.cache.pulls.items))
        assert state.series.get("open_issues", {}).get(YESTERDAY) in (None, 400)
        assert state.series.get("open_prs", {}).get(YESTERDAY) in (None, 200)
        assert len(held) < 15
        world.now += HOUR
    assert held[1:] == sorted(held[1:])
    github.faults.remove(meter)
    assert state.series == series_of()


def test_a_draft_that_is_not_read_yet_is_not_taken_for_deleted(sensorloop, github, world):
    backlog(world, True, 150, days=300)
    draft = world.open(True, NOW - 100 * DAY, BOT, head="bot/sensorloop/open_prs/system/tidy-0123abcd")
    sensorloop.run()
    (before,) = (task for task in sensorloop.state.ledger.tasks if task.pull == draft.number)
    (sensorloop.state_folder / "activity.json.gz").unlink()
    metered(github, 32)

    sensorloop.run()

    assert draft.number not in sensorloop.state.cache.pulls.items
    assert "The queue is partial" in sensorloop.summary
    assert " ".join(sensorloop.report["delays"]).count("API budget") == 1
    assert before in sensorloop.state.ledger.tasks


def test_collecting_again_changes_no_stored_value_meanwhile(github, world):
    """Only an old review shows that the issues' author is a maintainer, whose issues start no wait."""
    world.open(True, NOW - 300 * DAY).add("merged", NOW - 300 * DAY + HOUR, "quiet-owner")
    world.open(False, NOW - 3 * DAY, "quiet-owner").add("comment", NOW - 3 * DAY + 9 * HOUR)
    world.open(False, NOW - 3 * DAY).add("comment", NOW - 3 * DAY + HOUR)
    for pull in backlog(world, True, 300, days=200):
        pull.add("closed", pull.created_at + HOUR)
    collect(state := State())
    before, state, runs = state.comparable, State(state.manifest, state.series, cache=Cache()), 0
    for definition in state.manifest.built_in.values():
        definition.digest = "of an earlier version"
    metered(github, 40)

    while collect(state).activity.coverage["pulls"].gap:
        assert state.comparable == before
        world.now, runs = world.now + HOUR, runs + 1

    assert runs
    assert state.comparable == before


def test_a_ci_backfill_leaves_the_other_sources_their_share_and_a_reserve(github, world):
    backlog(world, False, 300, days=380)
    world.runs = [ci_run(n, NOW - n * timedelta(minutes=10)) for n in range(1, 5000)]
    meter = metered(github, 100)

    collected = collect(state := State())

    assert len(state.series["open_issues"]) == 393
    assert collected.activity.coverage["runs"].gap
    assert state.cache.runs.days
    assert 25 < meter.points <= 36  # of 50, less the reserves and the dearest request
    assert meter.rest_requests <= 46


def test_what_the_other_sources_leave_goes_to_the_one_that_needs_it(github, world):
    backlog(world, False, 900)
    metered(github, 90)

    collect(state := State())

    assert state.series["open_issues"][YESTERDAY] == 900


def test_a_mass_update_is_caught_up_without_reading_the_history_again(github, world):
    issues = backlog(world, False, 700, days=380)
    collect(state := State())
    for issue in issues[:300]:
        issue.add("closed", NOW + issue.number * timedelta(seconds=1), "stale[bot]")
    world.now += DAY
    metered(github, 40)
    untouched = state.cache.issues.items[600]

    while collect(state).activity.coverage["issues"].gap:
        assert NOW.date() not in state.series["open_issues"]
        assert world.now < NOW + DAY + 10 * HOUR
        world.now += HOUR

    assert world.now > NOW + DAY
    assert state.series["open_issues"][NOW.date()] == 400
    assert state.cache.issues.items[600] is untouched


@pytest.mark.parametrize("seed", range(4))
def test_deleted_items_are_found_wherever_they_were(github, world, monkeypatch, seed):
    monkeypatch.setattr(roll_call, "_PAGE", 4)
    rng = random.Random(seed)
    for n in range(150):  # many share the second of their last update
        thing = world.open(n % 4 == 0, NOW - DAY * rng.choice((2, 5, 500, rng.randrange(2, 900))))
        if n % 5 == 0:
            thing.add("closed", NOW - DAY * rng.randrange(1, 3))
    collect(state := State())
    for number in rng.sample([n for n, thing in world.things.items() if not (thing.is_pr and thing.events)], 6):
        del world.things[number]
    world.now += DAY

    assert collect(state).activity.items.keys() == world.things.keys()


def test_one_old_deletion_costs_a_few_requests_and_a_quiet_day_none(github, world):
    issues, pulls = backlog(world, False, 700), backlog(world, True, 120)
    collect(state := State())
    del world.things[issues[400].number], world.things[pulls[3].number]
    counts = []
    for _ in range(2):
        world.now += DAY
        github.requests.clear()
        collect(state)
        counts.append([len(asked(github, name)) for name in ("IssueCounts", "IssueRoll", "PullRoll")])

    assert counts == [[1, 1, 1], [0, 0, 0]]
    assert (state.series["open_issues"][NOW.date()], state.series["open_prs"][NOW.date()]) == (699, 119)


def test_an_item_that_comes_back_unchanged_is_read_and_one_that_is_only_counted_is_sought_once(github, world):
    issues = backlog(world, False, 120)
    hidden = world.things.pop(issues[100].number)

    def count_one_more(request, apply):
        response = apply()
        if request.method == "POST" and request.json["variables"].get("counts"):
            response.body["data"]["repository"]["open"]["totalCount"] += 1
        return response

    github.faults.append(count_one_more)
    collect(state := State())
    github.requests.clear()
    collect(state)
    assert not asked(github, "IssueCounts") + asked(github, "PullRoll")

    world.things[hidden.number] = hidden
    assert hidden.number in collect(state).activity.items


@pytest.fixture
def few_turns(monkeypatch):
    monkeypatch.setattr(status_rotation, "MOST_UNCHANGED", 2)


def test_an_old_status_advises_no_merge_and_blames_no_conflict(world, monkeypatch):
    approved = world.open(True, NOW - 3 * DAY).add("review", NOW - 2 * DAY, state="APPROVED")
    conflicting = world.open(True, NOW - 3 * DAY, fields={"mergeable": "CONFLICTING"})
    sent_back = world.open(True, NOW - 3 * DAY).add("review", NOW - 2 * DAY, state="CHANGES_REQUESTED")
    state = State()
    assert list(reasons(collect(state)).values()) == ["merge", "conflicts", "changes-requested"]
    monkeypatch.setattr(status_rotation, "MOST_UNCHANGED", 0)
    world.now += DAY

    collected = collect(state)

    expected = {approved.number: "unclear", conflicting.number: "unclear", sent_back.number: "changes-requested"}
    assert reasons(collected) == expected
    assert "read for 0 of 3 open pull requests" in collected.notes[0]


def test_a_status_from_before_a_push_is_not_used(github, world):
    pull = world.open(True, NOW - 3 * DAY).add("review", NOW - 2 * DAY, state="CHANGES_REQUESTED")
    collect(state := State())
    pull.touched_at = world.now = NOW + DAY
    github.faults.append(lambda request, _: Response(504, b"") if b"PullStatuses" in request.body else None)

    collected = collect(state)

    assert reasons(collected) == {pull.number: "unclear"}
    assert "Conflicts and checks are incomplete" in " ".join(collected.notes)
    assert state.series["open_prs"][NOW.date()] == 1


def test_changed_and_mergeable_pull_requests_are_read_daily_and_the_rest_in_turns(world, few_turns):
    drafts = [world.open(True, NOW - 5 * DAY, opened_as_draft=True).number for _ in range(3)]
    unanswered, changing = world.open(True, NOW - 9 * DAY).number, world.open(True, NOW - 9 * DAY)
    approved = world.open(True, NOW - 9 * DAY).add("review", NOW - 8 * DAY, state="APPROVED").number
    collect(state := State())
    turns = []
    for _ in range(9):
        changing.touched_at = world.now = world.now + DAY
        fresh = {number for number, status in collect(state).activity.statuses.items() if not status.is_stale}
        assert fresh >= {approved, changing.number}
        turns += fresh - {approved, changing.number}

    assert len(turns) == 9
    assert turns[0] == unanswered
    assert all(0 < turns.count(draft) < turns.count(unanswered) for draft in drafts)


def test_heavy_pages_start_small_and_grow(github, world):
    backlog(world, True, 160, days=20)

    collect(state := State())

    assert [variables["size"] for variables in asked(github, "Pulls")][:3] == [24, 48, 48]
    assert [len(variables["ids"]) for variables in asked(github, "PullStatuses")] == [50, 100, 10]
    github.requests.clear()
    collect(state)
    assert [len(variables["ids"]) for variables in asked(github, "PullStatuses")] == [100, 60]


def test_a_wait_is_not_recorded_while_an_item_that_counts_in_it_may_be_unread(github, world):
    """An unanswered issue counts on its fourteenth day, with no update to show for it."""
    backlog(world, False, 500, days=2000)
    for issue in backlog(world, False, 120, days=60):
        if issue.number % 3 == 0:
            issue.add("closed", issue.created_at + HOUR)
    expected = series_of()["issue_response_hours"]
    metered(github, 44)

    activity = collect(state := State()).activity

    assert activity.lacks_open("issues")
    assert state.series["issue_response_hours"].items() <= expected.items()


def test_a_backlog_leaves_ci_its_share(github, world):
    backlog(world, False, 1500)
    world.runs = [ci_run(n, NOW - n * DAY) for n in range(1, 12)]
    metered(github, 70)

    assert collect(state := State()).activity.lacks_open("issues")
    assert state.series["ci_minutes_7d"][YESTERDAY] == 70


def test_an_issue_that_is_updated_during_a_roll_call_is_not_taken_for_deleted(github, world):
    gone, moving, *_ = backlog(world, False, 5)
    collect(state := State())
    del world.things[gone.number]
    world.now += DAY

    def close(request, _):
        if b"IssueRoll" in request.body and not moving.events:
            moving.add("closed", world.now)

    github.faults.append(close)
    collect(state)

    assert state.series["open_issues"][NOW.date()] == 4
    assert not any(state.cache.issues.hidden.values())


def test_a_deleted_issue_does_not_make_up_the_count_for_an_unread_one(world):
    *_, unread, deleted = backlog(world, False, 250, days=4000)
    collect(state := State())
    cache = state.cache.issues
    cache.has_quiet_open, cache.open_cursor = False, None  # as if the budget had ended there
    del cache.items[unread.number], world.things[deleted.number]

    assert collect(state).activity.items.keys() == world.things.keys()

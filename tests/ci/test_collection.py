"""Reading runs from the fake GitHub: what counts, what is unknown, and what a busy repository costs."""

from dataclasses import replace
from datetime import timedelta

import pytest

from sensorloop.activity import run_cache
from sensorloop.state.state import State
from sensorloop.state.store import Store
from tests.ci.builders import CI, DAY, NIGHTLY, ago, daily, duplicated, hanging, job, run, superseded, with_runs
from tests.fakes.http import Response
from tests.fakes.world import NOW
from tests.github.test_collection import collect, series_of

METRICS = ("ci_minutes_7d", "ci_failure_share_7d", "ci_feedback_minutes")


def plain(back):
    return [run(back, 0, job(0, 10))]


def listings(github):
    return sum(request.path.endswith("/actions/runs") for request in github.requests)


def asked_by_run(github):
    return sum(request.path.endswith("/jobs") for request in github.requests)


@pytest.mark.parametrize("forbidden", [set(), {"checkRuns"}])
def test_time_in_the_queue_is_not_counted(github, world, forbidden):
    stopped = run(1, 0, job(0, 90, "cancelled"), job(80, 83, "cancelled", name="lint"))
    world.runs, world.never_ran, github.forbidden = [*daily(plain, 9), stopped], {stopped.jobs[0]}, forbidden

    collected = collect(state := State())

    assert state.series["ci_minutes_7d"][ago(1)] == 73
    assert bool(collected.notes) == bool(forbidden)


def test_own_runs_count_in_nothing_even_after_the_file_is_gone(world):
    named, running, using = (f".github/workflows/{name}" for name in ("Sensorloop.yaml", "daily.yml", "health.yml"))
    world.commit({using: "on: push\njobs:\n  a:\n    steps:\n      - uses: acme/sensorloop@v1\n"})
    world.runs = daily(plain, 9) + [run(2, 0, job(0, 99, "failure"), path=path) for path in (named, running, using)]
    collect(state := State(), workflow_ref=f"acme/widget/{running}@refs/heads/main")
    world.commit({using: None})
    world.now += DAY
    collect(state)

    assert [state.series["ci_minutes_7d"][ago(back)] for back in (1, 0)] == [70, 60]
    assert set(state.series["ci_failure_share_7d"].values()) == {0}


def test_a_repository_that_runs_only_sensorloop_has_no_ci(world):
    world.runs = [run(back, 0, job(0, 1), path=".github/workflows/sensorloop.yml") for back in range(1, 12)]

    assert collect(State()).activity.coverage["runs"].is_unused


@pytest.mark.parametrize("jobs", [100, 150, 200, 350])
def test_a_run_with_hundreds_of_jobs_is_read_whole_from_its_checks(github, world, jobs):
    world.runs = [run(9, 0, job(0, 1)), run(2, 0, *(job(0, 1, name=f"shard {n}") for n in range(jobs))), *plain(1)]

    assert series_of()["ci_minutes_7d"][ago(1)] == jobs + 10
    assert asked_by_run(github) == 1


def test_attempts_that_the_times_cannot_tell_apart_are_asked_for(github, world):
    unclear = run(2, 0, job(0, 5, "failure"), job(6, 8, "failure", 2, "lint"), job(9, 12, attempt=3))
    clear = run(1, 0, job(0, 5, "failure"), job(6, 8, "failure", 2), job(9, 12, attempt=3))
    world.runs = [run(9, 0, job(0, 1)), unclear, clear]
    collect(state := State())

    assert [set(state.cache.runs.runs[each.id].jobs) for each in (unclear, clear)] == [
        set(unclear.jobs),
        set(clear.jobs),
    ]
    assert asked_by_run(github) == 2


def test_weeks_that_github_deleted_during_a_pause_have_no_value(world):
    world.runs, world.retention = daily(plain, 70), 14 * DAY
    world.now -= 40 * DAY
    collect(state := State())
    before = dict(state.series["ci_minutes_7d"])
    world.now = NOW
    collect(state)

    assert state.series["ci_minutes_7d"] == before | {ago(back): 70 for back in range(1, 8)}
    assert max(before) == ago(41)


def test_daily_runs_outlast_a_short_retention(world):
    world.runs, world.retention = daily(plain, 20), 3 * DAY
    world.now, state = NOW - 10 * DAY, State()
    while world.now <= NOW:
        collect(state)
        world.now += DAY

    assert state.series["ci_minutes_7d"] == {ago(back): 70 for back in range(1, 7)}


def test_runs_of_the_last_release_are_kept_and_give_no_new_metric_a_value(world, tmp_path):
    world.runs, state = daily(plain, 40), State()
    state.cache.runs.runs = {each.id: replace(each, path="", commit="", branch="") for each in world.runs}
    state.series["ci_minutes_7d"] = stored = {ago(back): 70 for back in range(2, 34)}
    Store(tmp_path).save(state)
    world.retention = 14 * DAY
    collect(state := Store(tmp_path).load())

    assert len(state.cache.runs.runs) == 40
    assert state.series["ci_minutes_7d"] == stored | {ago(1): 70}
    assert min(state.series["ci_failure_share_7d"]) == ago(7)


@pytest.fixture
def crowded(world, monkeypatch):
    """Forty runs a day, with limits so low that this is a very busy repository."""
    monkeypatch.setattr(run_cache, "MOST_RUNS_WATCHED", 50)
    monkeypatch.setattr(run_cache, "MOST_ROWS_HELD", 100)
    monkeypatch.setattr("sensorloop.github.runs._RUNS_BEFORE_READING_JOBS", 90)

    def day(back):
        overnight = [run(back, minute, job(0, 30), branch=f"late-{back}") for minute in (710, 725)]
        nightly = run(back, 0, job(0, 6), event="schedule", path=NIGHTLY, commit="old")
        flaky = run(back, 0, job(0, 3, "failure"), job(5, 8, attempt=2))
        rest = [run(back, n, job(0, 2 + (n + back) % 5, name="lint")) for n in range(31)]
        return [*superseded(back), *duplicated(back), *hanging(back), *overnight, nightly, flaky, *rest]

    world.runs = [each for back in range(32, -4, -1) for each in day(back)]
    return world


def test_a_busy_repository_is_read_over_several_runs_and_keeps_only_totals(github, crowded, tmp_path):
    github.budget, store, held = 48, Store(tmp_path), []
    state = store.load()
    while (collected := collect(state)).activity.coverage["runs"].gap:
        held.append(len(state.cache.runs.days))
        assert held == sorted(set(held))
        store.save(state)
        state, crowded.now = store.load(), crowded.now + timedelta(hours=1)

    exact = with_runs(crowded.listed_runs())
    assert held
    assert collected.activity.ci_waste == exact.ci_waste
    assert {each.kind for each in exact.ci_waste} == {"superseded", "duplicate", "flaky", "hung", "idle-schedule"}
    assert all(len(state.series[name]) >= 25 for name in METRICS)
    assert collected.activity.recent_ci[CI].jobs["lint"] == exact.recent_ci[CI].jobs["lint"]
    assert len(state.cache.runs.runs) < 7 * 40
    assert "a later re-run may be missed" in collected.notes[0]


def test_a_busy_repositorys_day_costs_only_the_last_few_days(github, crowded, monkeypatch):
    collect(state := State())
    for _ in range(3):
        crowded.now += DAY
        github.requests.clear()
        collect(state)
        assert listings(github) == 2

    monkeypatch.setattr(run_cache, "MOST_ROWS_HELD", 10**6)
    whole = series_of()
    assert all(state.series[name] == whole[name] for name in METRICS)


def test_runs_that_arrive_during_the_listing_hide_none(github, world):
    world.runs = [run(back, n, job(0, 1)) for back in range(9, 0, -1) for n in range(30)]

    def arrive(request, _):
        if request.path.endswith("/actions/runs"):
            world.runs += [run(1, 1000, job(0, 1)) for _ in range(7)]

    github.faults.append(arrive)
    assert set(series_of()["ci_minutes_7d"].values()) == {210}


def test_batches_of_jobs_start_small_and_stay_under_what_times_out(github, world):
    world.runs, sizes = [run(back, n, job(0, 1)) for back in range(9, 0, -1) for n in range(40)], []

    def too_heavy(request, _):
        if request.method == "POST" and request.json["operationName"] == "Jobs":
            sizes.append(len(request.json["variables"]["ids"]))
            return Response(502, b"") if sizes[-1] > 30 else None
        return None

    github.faults.append(too_heavy)

    assert series_of()["ci_minutes_7d"][ago(1)] == 280
    assert sizes[0] == 25
    assert sum(size > 30 for size in sizes) <= 2


def test_a_weekly_schedule_is_still_seen_to_be_idle_among_totals(crowded):
    weekly = [run(back, 0, job(0, 9), event="schedule", path="weekly.yml", commit="old") for back in (9, 1)]
    crowded.runs = [each for each in crowded.runs if each.created_at > NOW - 12 * DAY] + weekly
    crowded.now -= 3 * DAY
    collect(state := State())
    crowded.now = NOW

    assert collect(state).activity.recent_ci["weekly.yml"].waste == {"idle-schedule": 9}


def test_days_that_an_unread_run_could_have_been_re_run_in_have_no_value(github, world):
    world.runs = [run(back, n, job(0, 1)) for back in range(45, 0, -1) for n in range(5)]
    is_last_page = lambda request: request.path.endswith("/actions/runs") and request.query["page"] == "3"  # noqa: E731
    github.faults.append(lambda request, _: Response(502, b"") if is_last_page(request) else None)

    assert series_of()["ci_minutes_7d"] == {ago(back): 35 for back in (1, 2, 3)}

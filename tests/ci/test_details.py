"""The sample of steps, the edits to workflows and other tools' checks, read from the fake GitHub."""

import re

import pytest

from sensorloop.activity import run_cache
from sensorloop.activity.ci_details import Edit
from sensorloop.problems.ci_health import CiHealth, ci_health
from sensorloop.report.ci import wait_sentence
from sensorloop.state.state import State
from sensorloop.state.store import Store
from tests.ci.builders import CI, DAY, NIGHTLY, ago, daily, job, run
from tests.fakes.http import Response
from tests.fakes.world import NOW
from tests.github.test_collection import collect

WORKFLOW = "on: pull_request\njobs:\n  test:\n    steps:\n      - uses: actions/checkout@v4 # four\n      - run: make\n"


def health(state):
    return ci_health(collect(state).activity, (), CiHealth())


def extra_requests(github):
    """Beyond the one run whose jobs are compared with its checks."""
    asked = [each.json["query"] if each.method == "POST" else each.path for each in github.requests]
    github.requests.clear()
    return sum(bool(re.search(r"query (Histories|Versions|HasSteps)|/jobs$", each)) for each in asked) - 1


def test_steps_are_sampled_within_their_requests_and_kept(github, world, tmp_path):
    paths = [CI, *(f".github/workflows/{n}.yml" for n in range(7))]
    world.runs = [run(back, 0, job(0, 15), job(0, 5, name="lint"), path=p) for back in range(15, -9, -1) for p in paths]
    world.steps = {"test": [("Install", 1), ("Test", 14)], "lint": [("Install", 4), ("Lint", 1)]}
    store = Store(tmp_path / "state")
    for most in (40, 5, 5, 5):
        activity = collect(state := store.load()).activity
        store.save(state)
        assert extra_requests(github) <= most
        assert [wait.step for wait in ci_health(activity, (), CiHealth()).waits] == ["Test"] * 8
        world.now += DAY
        world.commit({CI: f"{WORKFLOW}# {world.now}\n"})

    assert [(each.name, each.minutes, each.steps) for each in activity.ci_details.jobs(CI)] == [
        ("test", 15, {"Install": 1, "Test": 14}),
        ("lint", 5, {"Install": 4, "Lint": 1}),
    ]


def test_no_ci_costs_nothing(github):
    collect(State())

    assert extra_requests(github) == -1


def test_waiting_for_a_runner_is_said_and_blames_no_job(world):
    world.runs = daily(lambda back: [run(back, 0, job(12, 18), job(0, 5, name="lint"))], 15)

    (wait,) = health(State()).waits

    assert wait_sentence(wait).endswith("18 minutes for ci.yml, and 12 of that is waiting for a runner.")
    assert not wait.is_held_up


def test_a_job_that_gathers_results_did_not_wait_for_a_runner(world):
    jobs = job(0, 18), job(0, 5, name="lint"), job(18, 18.5, name="gate")
    world.runs = daily(lambda back: [run(back, 0, *jobs)], 15)

    assert [(wait.queued_minutes, wait.is_held_up) for wait in health(State()).waits] == [(0, True)]


def test_the_rest_is_said_without_steps(github, world):
    world.runs, asked = daily(lambda back: [run(back, 0, job(0, 9))], 15), []

    def only_once(request, _):
        asked.extend([request] * request.path.endswith("/jobs"))
        return Response(502, b"") if request.path.endswith("/jobs") and len(asked) > 1 else None

    github.faults.append(only_once)
    activity = collect(State()).activity

    assert not activity.coverage["runs"].gap
    assert [(wait.minutes, wait.step) for wait in ci_health(activity, (), CiHealth()).waits] == [(9, None)]


@pytest.mark.parametrize("most_rows", [10**6, 20])
def test_a_first_run_finds_edits_and_failures_even_among_totals(world, monkeypatch, most_rows):
    monkeypatch.setattr(run_cache, "MOST_ROWS_HELD", most_rows)

    def day(back):
        nightly = run(back, 0, job(0, 3, "failure" if back <= 40 else "success"), event="schedule", path=NIGHTLY)
        return [nightly, run(back, 0, job(0, 20 if back > 35 else 12))]

    world.runs, world.steps = daily(day, 70), {"test": [("Fetch", 1), ("Scan", 2)]}
    faster = WORKFLOW.replace("make", "make -j")
    for back, text in ((200, WORKFLOW), (35, faster), (33, faster.replace("v4 # four", "v5"))):
        world.now = NOW - back * DAY
        world.commit({CI: text}, message=f"Edit {back}")
    world.now = NOW

    found = health(state := State())

    assert bool(state.cache.runs.totals.days) == (most_rows == 20)
    assert [(c.day, c.minutes_after, [e.headline for e in c.edits]) for c in found.changes] == [
        (ago(35), 12, ["Edit 35"])
    ]
    assert [(each.since, each.jobs, each.step) for each in found.failing] == [(ago(40), ("test",), "Scan")]


def test_an_old_commit_counts_from_its_arrival_and_unchanged_files_cost_nothing(github, world):
    world.runs, state = daily(lambda back: [run(back, 0, job(0, 9), event="push")], 9), State()
    world.now = NOW - 2 * DAY
    collect(state)
    world.now, github.requests[:] = NOW - DAY, []
    collect(state)
    assert extra_requests(github) == 0

    world.now = NOW - 20 * DAY
    commit = world.commit({CI: WORKFLOW})
    world.now = NOW

    assert Edit(commit, NOW - DAY, "Edit") in collect(state).activity.ci_details.histories[CI].edits


def test_another_tools_check_is_no_job_and_is_asked_about_once(github, world):
    def with_report(each):
        first = each.jobs[0]
        return [first, first._replace(name="Report", completed_at=first.completed_at + DAY / 48)]

    world.runs = [run(back, n, job(0, 10), event="push") for back in range(9, -2, -1) for n in range(3)]
    world.fields["checks_of"] = with_report
    collect(state := State())
    world.now, github.requests[:] = NOW + DAY, []
    collected = collect(state)

    assert set(state.series["ci_minutes_7d"].values()) == {210}
    assert not collected.notes
    assert extra_requests(github) == 0

"""Collection against the fake GitHub: exact, incremental, and unharmed by faults."""

import copy
from dataclasses import replace
from datetime import timedelta
from itertools import count

import pytest

from sensorloop.activity.runs import Job, Run
from sensorloop.cli.sample.history import CI_WORKFLOW, generate
from sensorloop.github.client import GitHub
from sensorloop.github.collector import Collector
from sensorloop.github.status import read_overview
from sensorloop.metrics.series import record_built_in
from sensorloop.settings import Settings
from sensorloop.state.state import State
from sensorloop.state.store import Store
from tests.fakes.http import DROP, Response
from tests.fakes.rest import refusal
from tests.fakes.world import NOW

DAY, HOUR = timedelta(days=1), timedelta(hours=1)
YESTERDAY = (NOW - DAY).date()


def collect(state, **settings):
    client = GitHub(Settings.load(**settings))
    collected = Collector(client, read_overview(client), state.cache, lambda stage, share: None).collect()
    vars(state).update(vars(record_built_in(state, collected.activity)))  # as if it were stored and loaded
    return collected


def series_of(**settings):
    collect(state := State(), **settings)
    return state.series


def ci_run(number, created, minutes=10, **details):
    job = Job("test", "success", created, created + timedelta(minutes=minutes))
    run = Run(number, f"suite-{number}", "CI", "push", "success", 1, created, job.completed_at, (job,))
    return replace(run, **{"path": CI_WORKFLOW, "commit": f"commit-{number}", "branch": "main"} | details)


@pytest.fixture
def busy(world):
    return world.load(generate(NOW + 3 * DAY, pulls_a_day=0.4, runs_a_day=1.5))


def test_daily_runs_read_little_and_agree_with_a_fresh_start(github, busy):
    collect(state := State())
    for _ in range(3):
        busy.now += DAY
        github.requests.clear()
        collect(state)
        assert len(github.requests) <= 9

    for name, values in series_of().items():
        assert values.items() <= state.series[name].items()
    assert len(state.series["open_prs"]) == 393 + 3


def test_a_long_pause_is_caught_up(busy):
    busy.now -= 70 * DAY
    collect(state := State())
    busy.now += 70 * DAY
    collect(state)

    for name, values in series_of().items():
        assert values.items() <= state.series[name].items()


@pytest.mark.parametrize("is_closed", [False, True])
def test_a_deleted_or_transferred_issue_is_noticed(world, is_closed):
    gone = world.open(False, NOW - 3 * DAY)
    if is_closed:
        gone.add("closed", NOW - 2 * DAY)
    collect(state := State())
    del world.things[gone.number]
    world.things[9] = replace(gone, number=9, events=[], created_at=NOW, author="spam[bot]")  # keeps the total level
    world.now += DAY
    collect(state)

    assert list(state.cache.issues.items) == [9]
    assert state.series["issues_closed_7d"][NOW.date()] == 0


def test_an_old_open_item_and_a_long_timeline_are_read_whole(world):
    world.open(False, NOW - 900 * DAY)
    pull = world.open(True, NOW - 30 * HOUR)
    for minute in range(230):
        pull.add("comment", pull.created_at + timedelta(minutes=minute), pull.author)
    pull.add("review", NOW - 29 * HOUR, state="PENDING").add("review", NOW - 20 * HOUR, "ghost")

    series = series_of()

    assert (series["open_issues"][YESTERDAY], series["pr_wait_hours"]) == (1, {YESTERDAY: 10})


def test_an_item_that_is_updated_during_the_walk_is_not_missed(github, busy):
    expected = series_of()
    moving = next(t for t in busy.visible(True) if t.closed_at(NOW) and (NOW - t.created_at).days < 380)

    def touch(request, _):
        if request.method == "POST" and request.json["variables"].get("after"):
            moving.touched_at = NOW

    github.faults.append(touch)
    assert series_of() == expected


def test_a_closed_item_without_its_event_is_closed(world):
    world.open(False, NOW - 5 * DAY, fields={"closed": True, "closedAt": NOW - 3 * DAY})

    assert series_of()["open_issues"][YESTERDAY] == 0


def test_a_re_run_of_an_old_run_counts_once(world):
    old = ci_run(1, NOW - 25 * DAY)
    world.runs = [old]
    collect(state := State())
    again = Job("test", "success", NOW + HOUR, NOW + 2 * HOUR, 2)
    world.runs = [replace(old, attempts=2, updated_at=again.completed_at, jobs=(*old.jobs, *old.jobs, again))]
    world.now += DAY
    collect(state)

    assert state.series["ci_minutes_7d"][NOW.date()] == 60
    assert len(state.cache.runs.runs[1].jobs) == 2


def test_many_pages_of_runs_are_all_read(github, world):
    world.runs = [ci_run(1, NOW - 20 * DAY)]
    world.runs += [ci_run(n, NOW - 3 * DAY + timedelta(seconds=n // 3), minutes=1) for n in range(2, 1103)]

    assert series_of()["ci_minutes_7d"][YESTERDAY] == 1101
    assert len(github.requests) < 40


def test_no_week_reaches_back_past_the_oldest_run(world):
    world.runs = [ci_run(1, NOW - 10 * DAY)]

    assert series_of()["ci_minutes_7d"] == {(NOW - n * DAY).date(): 0 for n in (1, 2, 3)}


@pytest.mark.parametrize("trouble", ["forbidden", "different"])
def test_jobs_come_from_rest_when_the_checks_will_not_do(github, world, trouble):
    world.runs = [ci_run(n, NOW - n * DAY) for n in range(1, 12)]
    if trouble == "forbidden":
        github.forbidden.add("checkRuns")
    else:
        world.fields["checks_of"] = lambda run: run.jobs * 2

    notes = collect(state := State()).notes

    assert state.series["ci_minutes_7d"][YESTERDAY] == 70
    assert ("checks: read" if trouble == "forbidden" else "differ from its jobs") in notes[0]


def null_node(apply):
    response = apply()
    response.body["errors"] = [{"type": "RESOURCE_LIMITS_EXCEEDED", "message": "Too much."}]
    for connection in (response.body.get("data") or {}).get("repository", {}).values():
        if isinstance(connection, dict) and connection.get("nodes"):
            connection["nodes"][0] = None
    return response if "data" in response.body else Response(504, b"")


FAULTS = {
    "502 as HTML": lambda _: Response(502, b"<html>Bad Gateway</html>"),
    "502 as JSON": lambda _: Response(502, {"data": None, "errors": [{"message": "Something went wrong"}]}),
    "an empty 200": lambda _: Response(200, b""),
    "a dropped connection": lambda _: DROP,
    "partial data": null_node,
    "the secondary limit": lambda _: Response(403, {"message": "secondary rate limit"}, {"retry-after": 7}),
}


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_fault_on_every_fifth_request_changes_nothing(github, busy, fault):
    expected, counter = series_of(), count(1)
    github.faults.append(lambda request, apply: None if next(counter) % 5 else fault(apply))

    assert series_of() == expected


@pytest.mark.parametrize(
    ("response", "pause"),
    [
        (Response(200, {"errors": [{"type": "RATE_LIMITED", "message": "No."}]}), 60),
        (Response(200, {"errors": [{"type": "RATE_LIMIT", "code": "graphql_rate_limit", "message": "No."}]}), 60),
        (Response(200, {"errors": [{"message": "You have exceeded a secondary rate limit"}]}), 60),
        (Response(429, b"", {"retry-after": 9}), 9),
    ],
)
def test_a_rate_limit_is_waited_out_in_every_spelling(github, pauses, response, pause):
    github.fail(response, "graphql")

    assert series_of()["open_prs"]
    assert pauses == [pause]


def test_a_limit_that_lasts_the_hour_ends_that_source_only(github, busy, pauses):
    headers = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": 3000, "Date": "Thu, 01 Jan 1970 00:00:00 GMT"}
    github.fail(Response(403, {"message": "API rate limit exceeded"}, headers), "/actions/", times=99)

    collected = collect(state := State())

    assert not pauses
    assert "rate limit" in collected.activity.coverage["runs"].why
    assert "ci_minutes_7d" not in state.series
    assert state.series["open_prs"]


def test_a_page_that_times_out_is_asked_for_smaller(github, busy):
    expected = series_of()
    is_large = lambda request: request.method == "POST" and request.json["variables"].get("size", 0) > 30  # noqa: E731
    github.faults.append(lambda request, _: Response(504, b"") if is_large(request) else None)

    assert series_of() == expected


def test_a_large_repository_gets_its_newest_days_first_within_half_the_budget(github, world):
    world.load(generate(NOW, pulls_a_day=1.5, runs_a_day=1))
    expected, state, github.budget = series_of(), State(), 50
    github.requests.clear()

    gap = collect(state).activity.coverage["pulls"].why

    assert "half of the hour's API budget" in gap
    assert sum(request.path == "/graphql" for request in github.requests) <= 25
    assert YESTERDAY in state.series["open_prs"]
    assert 0 < len(state.series["open_prs"]) < 300
    for _ in range(6):
        for name, values in state.series.items():
            assert values.items() <= expected[name].items()
        world.now += HOUR
        collect(state)
    assert state.series == expected


def test_a_spent_budget_is_reported_and_claims_no_calm(sensorloop, github, world):
    for days in range(300):
        world.open(False, NOW - days * DAY).add("closed", NOW - days * DAY)
    github.budget = 31
    sensorloop.run()

    first_lines = sensorloop.summary.partition("###")[0]
    assert "Nothing needs a person" not in first_lines
    assert "a later run continues from here" in first_lines


def test_a_collection_killed_at_any_request_is_continued(github, world):
    world.load(generate(NOW, pulls_a_day=0.2, runs_a_day=0.5))
    state, moments = State(), []
    github.faults.append(lambda request, _: moments.append(copy.deepcopy(state.cache)))
    collect(state)
    github.faults.clear()

    for cache in moments:
        collect(resumed := State(cache=cache))
        assert resumed.series == state.series


@pytest.mark.parametrize(
    ("field", "missing", "kept", "permission"),
    [
        ("issues", "open_issues", "open_prs", "issues: read"),
        ("pullRequests", "open_prs", "open_issues", "pull-requests"),
    ],
)
def test_a_missing_permission_is_named_and_holds_up_nothing_else(sensorloop, github, field, missing, kept, permission):
    github.forbidden.add(field)
    github.fail(refusal(403, "Resource not accessible by integration"), "/actions/")
    sensorloop.run()

    assert missing not in sensorloop.state.series
    assert sensorloop.state.series[kept]
    assert "2 things to mend" in sensorloop.summary.splitlines()[0]
    assert permission in sensorloop.summary
    assert "actions: read" in sensorloop.summary


def test_an_empty_repository_with_issues_and_actions_off(sensorloop, github, world, model):
    world.git("update-ref", "-d", "refs/heads/main")
    world.fields["hasIssuesEnabled"], world.created_at = False, NOW - 2 * DAY
    github.fail(refusal(404, "Not Found"), "/actions/")
    sensorloop.run()

    assert sensorloop.summary.startswith("## Nothing needs a person")
    assert [each.is_unused for each in sensorloop.state.last_run.coverage.values()] == [True, False, True]
    assert len(sensorloop.state.series["open_prs"]) == 2
    assert not sensorloop.state.series.get("open_issues")


@pytest.mark.parametrize(
    ("env", "message"), [({"GITHUB_TOKEN": "wrong"}, "rejected the token"), ({"GITHUB_REPOSITORY": "a/b"}, "no repo")]
)
def test_a_wrong_token_or_name_stops_the_run(sensorloop, github, env, message):
    assert message in sensorloop.run(env=env, code=1).stderr


def test_the_future_is_never_recorded(sensorloop, github):
    sensorloop.run("--now", "2030-01-01")

    assert max(sensorloop.state.series["open_prs"]) == YESTERDAY
    assert "ahead of GitHub's clock" in sensorloop.summary


def test_a_change_to_ignored_users_recomputes_the_series_and_keeps_old_ci_days(busy):
    collect(state := State())
    long_ago = (NOW - 500 * DAY).date()
    state.series["ci_minutes_7d"][long_ago] = state.series["pr_wait_hours"][long_ago] = 5
    before = dict(state.series["pr_wait_hours"])

    collect(state, ignore_users="maintainer-1")

    assert state.comparable["pr_wait_hours"] == series_of(ignore_users="maintainer-1")["pr_wait_hours"] != before
    assert state.comparable["ci_minutes_7d"][long_ago] == 5


def test_a_new_definition_recomputes_the_series(busy):
    collect(state := State())
    state.series["open_prs"] = dict.fromkeys(state.series["open_prs"], 999)
    state.manifest.built_in["open_prs"].digest = "of an earlier version"

    collect(state)

    assert state.series["open_prs"] == series_of()["open_prs"]


FAILING = {"state": "FAILURE", "contexts": [{"__typename": "CheckRun", "name": "test", "conclusion": "FAILURE"}]}


def suite(app, conclusion, at=NOW - 3 * DAY):
    return {"checkSuites": [{"createdAt": at, "conclusion": conclusion, "app": {"slug": app}}]}


@pytest.mark.parametrize(
    ("commit", "on_default", "reason"),
    [
        (suite("github-actions", "ACTION_REQUIRED"), None, "approve-checks"),
        (suite("dco", "ACTION_REQUIRED"), None, "unclear"),
        (suite("github-actions", None), None, "stuck-checks"),
        (suite("github-actions", None, NOW), None, "second-look"),
        (suite("merge-gate", None), None, "unclear"),
        ({"statusCheckRollup": FAILING}, FAILING, "broken-checks"),
        ({"statusCheckRollup": FAILING}, None, "unclear"),
    ],
)
def test_checks_decide_who_blocks(world, commit, on_default, reason):
    world.open(True, NOW - 3 * DAY, fields={"commit": commit}).add("comment", NOW - 2 * DAY)
    world.fields["head"] = {"statusCheckRollup": on_default}

    assert collect(State()).queue[0].reason == reason


def maker(name, login=None):
    return {"name": name, "user": login and {"login": login}}


@pytest.mark.parametrize(
    ("author", "committer", "reason"),
    [
        (maker("C", "contributor-1"), maker("C", "contributor-1"), "second-look"),
        (maker("C"), maker("C"), "second-look"),
        (maker("C", "contributor-1"), maker("GitHub"), "second-look"),
        (maker("C", "contributor-1"), maker("M", "maintainer-1"), "changes-requested"),
        (maker("format[bot]"), maker("format[bot]"), "changes-requested"),
    ],
)
def test_only_the_authors_own_push_hands_a_request_back(world, author, committer, reason):
    commit = {"committedDate": NOW - DAY, "author": author, "committer": committer}
    world.open(True, NOW - 3 * DAY, fields={"commit": commit}).add("review", NOW - 2 * DAY, state="CHANGES_REQUESTED")

    assert collect(State()).queue[0].reason == reason


def test_conflicts_are_asked_for_again_when_github_does_not_know_yet(world):
    answers = iter(("UNKNOWN", "CONFLICTING"))
    world.open(True, NOW - DAY, fields={"mergeable": lambda: next(answers)})

    assert collect(State()).queue[0].reason == "conflicts"


def test_sensorloops_own_issues_count_in_nothing_and_other_workflows_issues_do(world):
    for body in ("<!-- sensorloop:digest rule=a -->", "The nightly build failed."):
        world.open(False, NOW - 5 * DAY, "github-actions[bot]", body=body)
    world.open(False, NOW - 5 * DAY, body="<!-- sensorloop:digest rule=a -->")

    assert series_of()["open_issues"][YESTERDAY] == 2


def test_unreadable_checks_are_left_out_and_the_permission_is_named(github, world):
    world.open(True, NOW - DAY)
    github.forbidden.add("statusCheckRollup")

    collected = collect(State())

    assert collected.queue[0].reason == "first-review"
    assert "checks: read" in collected.notes[0]


def test_a_cache_of_another_shape_is_collected_again_and_keeps_runs_that_github_deleted(sensorloop, busy):
    sensorloop.run()
    before = sensorloop.state
    for cached in (before.cache.pulls, before.cache.issues):
        cached.items = {number: replace(item, lines_changed=-1) for number, item in cached.items.items()}
    before.cache.runs.runs = {
        n: replace(run, jobs=run.jobs[:1]) for n, run in before.cache.runs.runs.items() if run.jobs
    }
    before.cache.shapes.clear()
    Store(sensorloop.state_folder).save(before)
    deleted, busy.runs = busy.runs[:20], busy.runs[20:]

    sensorloop.run()

    after = sensorloop.state
    assert after.series == before.series
    assert all(item.lines_changed >= 0 for item in after.cache.pulls.items.values())
    assert {len(after.cache.runs.runs[run.id].jobs) for run in deleted} == {1}
    assert len(after.cache.runs.runs[busy.runs[0].id].jobs) == 3


def test_days_that_cannot_be_computed_again_are_kept_but_not_compared(busy):
    collect(state := State())
    long_ago = YESTERDAY - 500 * DAY
    state.series["open_prs"] = dict.fromkeys([long_ago, *state.series["open_prs"]], 999)
    state.manifest.built_in["open_prs"].digest = "of an earlier version"

    collect(state)

    assert state.series["open_prs"][long_ago] == 999
    assert state.comparable["open_prs"] == series_of()["open_prs"]

"""Which artifacts are restored, and at what cost."""

from datetime import timedelta

import pytest

from sensorloop.changes.ledger import Decision
from sensorloop.github.client import GitHub
from sensorloop.settings import Settings
from sensorloop.state.restore import restore
from sensorloop.state.state import State
from sensorloop.state.store import Store
from tests.fakes.artifacts import WORKFLOW, start_run, upload
from tests.fakes.http import Response
from tests.fakes.rest import refusal

OLD, OTHER = ".github/workflows/health.yml", ".github/workflows/try-it.yml"
OURS = "on: schedule\njobs:\n  run:\n    steps:\n      - uses: acme/sensorloop@v1\n"
RUNS_A_PULL = "on: issue_comment\njobs:\n  test:\n    steps:\n      - run: gh pr checkout 1 && make\n"
MANUAL, COMMENT = "workflow_dispatch", "issue_comment"
HOSTILE = b"reading this would fail the run"


class Runs:
    def __init__(self, github, folder):
        self.github, self.world, self.folder = github, github.world, folder

    def restored(self, workflow=WORKFLOW, event="schedule"):
        self.github.requests.clear()
        ref = f"acme/widget/{WORKFLOW}@refs/heads/main"
        return restore(GitHub(Settings.load(workflow_ref=ref, event_name=event, now="2100-01-01")), workflow)

    def notes(self, workflow=WORKFLOW):
        state = self.restored(workflow)
        return {decision.id for decision in state.ledger.decisions} if state else set()

    def note(self, note, state=None, **origin):
        """Uploads a state with this note added."""
        state = state or State()
        state.ledger.decisions.append(Decision(id=note, at=self.world.now, outcome="finding"))
        Store(self.folder / note).save(state)
        return upload(self.world, self.folder / note, **origin)

    def days(self, count):
        for number in range(count):
            self.note(f"day {number}", self.restored())
            self.world.now += timedelta(days=1)


@pytest.fixture
def runs(github, tmp_path):
    return Runs(github, tmp_path)


@pytest.mark.parametrize("event", ["schedule", COMMENT, MANUAL])
def test_renaming_the_default_branch_keeps_the_state(runs, world, event):
    runs.note("before", event=event, branch="master", commit=world.tip("main"))
    world.commit({"README.md": "Renamed.\n"})

    assert runs.notes() == runs.notes(workflow="") == {"before"}


@pytest.mark.parametrize("branch", ["side", "master", "main"])
def test_a_manual_run_of_a_side_branch_is_ignored_whatever_its_name(runs, world, branch):
    upload(world, HOSTILE, MANUAL, branch=branch, commit=world.commit({WORKFLOW: "anything"}, "side"))

    assert runs.restored() is None


def test_so_is_one_of_a_side_branch_with_no_commit_of_its_own(runs, world):
    world.git("branch", "side", "main")
    upload(world, HOSTILE, MANUAL, branch="side")

    assert runs.restored() is None


def test_so_is_one_whose_commit_was_undone_and_then_merged(runs, world):
    upload(world, HOSTILE, MANUAL, branch="master", commit=world.commit({WORKFLOW: "anything"}, "side"))
    world.commit({WORKFLOW: None}, "side")
    merge = world.git("commit-tree", "main^{tree}", "-p", "main", "-p", "side", "-m", "Merge")
    world.git("update-ref", "refs/heads/main", merge)

    assert runs.restored() is None


def test_a_manual_run_of_the_default_branch_counts_after_more_commits(runs, world):
    runs.note("manual", event=MANUAL)
    world.commit({"README.md": "Later.\n"})

    assert runs.notes() == {"manual"}


@pytest.mark.parametrize("event", ["push", "pull_request", "pull_request_target", "workflow_run", "issues"])
def test_no_other_event_counts(runs, world, event):
    upload(world, HOSTILE, event)

    assert runs.restored() is None


@pytest.mark.parametrize(
    ("then", "now"), [(OURS, OURS.replace("v1", "v2")), ("jobs: {run: {uses: acme/ci/x.yml@v1}}\n",) * 2]
)
def test_renaming_the_workflows_file_keeps_the_state(runs, world, then, now):
    world.commit({OLD: then})
    runs.note("before", path=OLD)
    world.commit({OLD: None, WORKFLOW: now})

    assert runs.notes() == {"before"}


def test_the_hub_follows_a_rename_too(runs, world):
    world.commit({OLD: OURS, OTHER: RUNS_A_PULL})
    runs.note("before", path=OLD)
    upload(world, HOSTILE, COMMENT, path=OTHER)
    world.commit({OLD: None, OTHER: None, ".github/workflows/new.yml": OURS})

    assert runs.notes(workflow="") == {"before"}


@pytest.mark.parametrize(
    ("then", "now"),
    [
        pytest.param({OTHER: OURS}, {WORKFLOW: OURS}, id="it still exists"),
        pytest.param({OTHER: RUNS_A_PULL}, {OTHER: None, WORKFLOW: OURS}, id="it had another purpose"),
        pytest.param({OTHER: OURS.replace("@", "/cli@")}, {OTHER: None, WORKFLOW: OURS}, id="it used another action"),
        pytest.param({OTHER: OURS, WORKFLOW: OURS}, {OTHER: None}, id="it ran beside this one"),
    ],
)
def test_another_workflow_is_not_taken_for_an_earlier_name(runs, world, then, now):
    world.commit(then)
    upload(world, HOSTILE, COMMENT, path=OTHER)
    world.commit(now)

    assert runs.restored() is None


def test_a_daily_restore_makes_three_requests_however_many_states_there_are(runs, github, world):
    for _ in range(250):
        upload(world, HOSTILE, "push")
    world.now += timedelta(days=1)
    runs.days(3)

    assert len(runs.notes()) == 3
    assert len(github.requests) == 3


def flood(world, count, **origin):
    commit = world.tip("main")
    for _ in range(count):
        upload(world, HOSTILE, commit=commit, **origin)


FLOODS = {
    "forks": lambda world: flood(world, 5000, event="pull_request", fork=True),
    "other workflows": lambda world: flood(world, 500, path=".github/workflows/ci.yml"),
    "other events": lambda world: flood(world, 500, event="pull_request_target"),
    "side branches": lambda world: [upload(world, HOSTILE, MANUAL, branch=f"side-{n}") for n in range(500)],
}


@pytest.mark.parametrize("kind", FLOODS)
def test_a_flood_neither_hides_a_state_nor_spends_the_budget(runs, github, world, kind):
    runs.days(3)
    runs.note("mention", event=COMMENT)
    FLOODS[kind](world)

    assert runs.notes() == {"day 0", "day 1", "day 2", "mention"}
    assert len(github.requests) <= 40
    assert len(runs.notes(workflow="")) == 4
    assert len(github.requests) <= 40


def test_a_flood_is_paid_for_only_until_a_state_has_passed_it(runs, github, world):
    runs.days(2)
    flood(world, 1000, event="pull_request", fork=True, path=OTHER)
    world.now += timedelta(days=1)
    runs.note("after", runs.restored())

    assert len(runs.notes()) == 3
    assert len(github.requests) == 3


def test_a_flood_of_comments_as_well_hides_no_maintainers_mention(runs, github, world):
    runs.days(2)
    runs.note("mention", event=COMMENT, actor={"login": "maintainer"})
    for number in range(1200):
        start_run(world, COMMENT, conclusion="skipped" if number % 6 else "success", actor={"login": "stranger"})
    FLOODS["forks"](world)
    world.now += timedelta(days=1)

    state = runs.restored()

    assert {decision.id for decision in state.ledger.decisions} == {"day 0", "day 1", "mention"}
    assert len(github.requests) <= 30
    assert state.manifest.includes_until < world.now - timedelta(days=2)  # a later run looks again


def test_a_flood_does_not_hide_a_renamed_workflows_state(runs, world):
    world.commit({OLD: OURS})
    runs.note("before", path=OLD)
    world.commit({OLD: None, WORKFLOW: OURS})
    FLOODS["forks"](world)

    assert runs.notes() == {"before"}


def test_a_flood_does_not_stop_a_first_run(runs, github, world):
    FLOODS["forks"](world)
    start_run(world, conclusion=None)

    assert runs.restored() is None
    assert len(github.requests) <= 15


def test_an_index_that_is_out_of_date_does_not_pass_for_a_first_run(runs, github, world):
    runs.note("ours")
    flood(world, 700, event="pull_request", fork=True)
    github.faults.append(lambda request, _: "event" in request.query and Response(200, {"workflow_runs": []}))

    assert runs.notes() == {"ours"}


def test_a_listing_in_another_order_is_read_to_its_end(runs, github, world):
    runs.days(2)
    flood(world, 120, event="pull_request", fork=True)
    runs.note("latest")
    rows = [entry["about"] for entry in world.artifacts]
    # The second page has something new, after a first that ends in what is long included.
    pages = {"1": [*rows[1:100], rows[0] | {"created_at": "2020-01-01T00:00:00Z"}], "2": rows[100:]}
    github.faults.append(lambda r, _: "name" in r.query and Response(200, {"artifacts": pages[r.query["page"]]}))

    assert "latest" in runs.notes()


def test_a_run_that_was_deleted_since_the_listing_fails_nothing(runs, github, world):
    runs.note("ours")
    gone = upload(world, HOSTILE, "pull_request_target")
    github.fail(refusal(404, "Not Found"), f"/runs/{gone['run']['id']}$")

    assert runs.notes() == {"ours"}


def test_a_forks_run_is_ignored_when_the_runs_are_searched_too(runs, world):
    runs.note("ours")
    flood(world, 400, event=MANUAL, fork=True)

    assert runs.notes() == {"ours"}


def test_a_rerun_from_before_a_rename_does_not_take_its_own_branch_for_the_default(github, world):
    commit = world.tip("main")
    world.git("branch", "master", "main")
    upload(world, HOSTILE, MANUAL, branch="master", commit=commit)
    ref = f"acme/widget/{WORKFLOW}@refs/heads/master"

    assert restore(GitHub(Settings.load(workflow_ref=ref, event_name="schedule", run_attempt=2)), WORKFLOW) is None

"""Storing, joining, trimming and restoring."""

import gzip
import json
import shutil
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensorloop.activity.queue import Reason
from sensorloop.ledger.ledger import MOST_TASKS, Decision, Ledger
from sensorloop.ledger.tasks import OPEN, Status
from sensorloop.state.state import MOST_ROWS, State
from sensorloop.state.store import ACTIVITY, FILES, Store
from sensorloop.trends.reread import Reread
from sensorloop.trends.series import from_csv, to_csv
from tests.builders import START, at, day, task
from tests.fakes.artifacts import WORKFLOW, upload
from tests.fakes.http import Response
from tests.fakes.rest import refusal

OUTCOMES = {Status.IMPROVED: "improved", Status.INCONCLUSIVE: "inconclusive", Status.NOT_IMPROVED: "not_improved"}
IN_ACTIONS = {"GITHUB_WORKFLOW_REF": f"acme/widget/{WORKFLOW}@refs/heads/main"}


def any_task(status, on, metric):
    merged = {"reread": Reread(OUTCOMES[status], 2, 1), "merged_on": day(on), "pull": on} if status in OUTCOMES else {}
    return task(status, on, metric, **merged)


TASKS = st.builds(any_task, st.sampled_from(Status), st.integers(1, 300), st.sampled_from("ab"))
LEDGERS = st.lists(TASKS, max_size=120, unique_by=lambda t: t.id).map(lambda tasks: Ledger(tasks=tasks))
LONG_LEDGERS = st.lists(TASKS, min_size=70, max_size=90, unique_by=lambda t: t.id).map(lambda t: Ledger(tasks=t))


@given(LEDGERS, LEDGERS)
def test_a_join_loses_no_task_and_repeats_none(one, other):
    joined = one.join(other)

    assert sorted(t.id for t in joined.tasks) == sorted({t.id for t in one.tasks + other.tasks})
    assert joined.join(other) == joined


def test_the_later_copy_of_a_task_wins_either_way():
    old = task(Status.PROPOSED)
    new = old.model_copy()
    new.move(Status.DECLINED, at(30))

    assert Ledger(tasks=[old]).join(Ledger(tasks=[new])).tasks == [new]
    assert Ledger(tasks=[new]).join(Ledger(tasks=[old])).tasks == [new]


@given(LONG_LEDGERS)
def test_trimming_keeps_open_tasks_and_strikes(ledger):
    def what_matters():
        return [t for t in ledger.tasks if t.status in OPEN], ledger.strikes("a"), ledger.strikes("b")

    before = what_matters()
    ledger.trim(day(400))

    assert what_matters() == before
    assert len(ledger.tasks) <= max(MOST_TASKS, sum(map(len, before)) + 2)


@pytest.mark.parametrize(("metrics", "days_kept"), [(10, MOST_ROWS // 10), (20, 401)])
def test_the_series_is_cut_oldest_first_but_never_into_a_comparison(metrics, days_kept):
    state = State(series={f"m{n}": {day(back): 1.0 for back in range(-700, 1)} for n in range(metrics)})
    state.manifest.collected_at = START
    state = state.trimmed()

    assert {len(values) for values in state.series.values()} == {days_kept}


@given(st.dictionaries(st.integers(0, 999).map(day), st.floats(-1e9, 1e9).map(lambda v: round(v, 3)), min_size=1))
def test_the_series_survives_its_file(values):
    assert from_csv(to_csv({"m": values}), "series.csv") == {"m": values}


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_stops_the_run_and_nothing_is_overwritten(sensorloop, github, name):
    sensorloop.run()
    (sensorloop.state_folder / name).write_bytes(b'{"cut": ')
    before = {path: path.read_bytes() for path in sensorloop.state_folder.iterdir()}

    assert f"{name} is damaged" in sensorloop.run(code=1).stderr
    assert {path: path.read_bytes() for path in sensorloop.state_folder.iterdir()} == before


def test_state_from_a_newer_version_or_another_repository_is_refused(sensorloop, github):
    sensorloop.run()
    github.add_world("acme/other")
    assert "belongs to acme/widget" in sensorloop.run("--repo", "acme/other", code=1).stderr

    (sensorloop.state_folder / "manifest.json").write_text(json.dumps({"format": 99}))
    assert "Go back to the newer version" in sensorloop.run(code=1).stderr


@pytest.mark.parametrize("written", range(len(FILES)))
def test_a_run_killed_between_two_files_is_continued(sensorloop, world, monkeypatch, written):
    world.open(True, world.now - timedelta(days=20))
    replace, calls = Path.replace, iter(range(written))

    def dying(path, target):
        if next(calls, None) is None:
            raise SystemExit(137)
        return replace(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", dying)
        sensorloop.run(code=137)
    sensorloop.run()

    assert list(sensorloop.state.series["pr_wait_hours"].values()) == [336]


def noted(sensorloop, world, note, *artifacts):
    """A run that restores only the given artifacts, notes something and uploads its state."""
    everything = world.artifacts
    for artifact in everything:
        artifact["about"]["expired"] = artifact not in artifacts
    restore(sensorloop)
    state = sensorloop.state
    state.ledger.decisions.append(Decision(id=note, at=world.now, outcome="finding"))
    Store(sensorloop.state_folder).save(state)
    for artifact in everything:
        artifact["about"]["expired"] = False
    world.now += timedelta(minutes=1)
    return upload(world, sensorloop.state_folder)


def restore(sensorloop, code=0):
    shutil.rmtree(sensorloop.state_folder, ignore_errors=True)
    return sensorloop.run("--restore", env=IN_ACTIONS, code=code)


def notes(sensorloop):
    return {decision.id for decision in sensorloop.state.ledger.decisions}


def test_overlapping_runs_lose_nothing_and_included_states_are_not_fetched_again(sensorloop, github, world):
    first = noted(sensorloop, world, "first")
    noted(sensorloop, world, "daily", first)
    noted(sensorloop, world, "mention", first)
    github.requests.clear()

    restore(sensorloop)

    assert notes(sensorloop) == {"first", "daily", "mention"}
    assert sum(request.path.endswith("/zip") for request in github.requests) == 2


def test_an_old_state_uploaded_late_rolls_nothing_back(sensorloop, world):
    old = noted(sensorloop, world, "old")
    world.now += timedelta(days=3)
    noted(sensorloop, world, "new", old)
    upload(world, old["zip"])

    restore(sensorloop)

    assert notes(sensorloop) == {"old", "new"}


@pytest.mark.parametrize(
    "origin", [{"fork": True}, {"branch": "feature"}, {"path": ".github/workflows/ci.yml"}, {"event": "pull_request"}]
)
def test_an_artifact_from_anywhere_else_is_ignored(sensorloop, world, origin):
    noted(sensorloop, world, "ours")
    upload(world, b"not even a zip", **origin)

    restore(sensorloop)

    assert notes(sensorloop) == {"ours"}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda github: github.fail(Response(500, b""), "/zip", times=99), "could not be downloaded"),
        (lambda github: github.fail(refusal(403, "No"), "/artifacts$"), "actions: read"),
        (lambda github: github.world.artifacts[0].update(zip=b"swapped"), "does not match its digest"),
        (lambda github: upload(github.world, b"junk"), "Delete it, and the next run uses the one before"),
    ],
)
def test_a_failed_restore_is_a_failed_run_and_not_a_fresh_start(sensorloop, github, world, spoil, message):
    noted(sensorloop, world, "ours")
    spoil(github)

    assert message in restore(sensorloop, code=1).stderr
    assert not sensorloop.state_folder.exists()


def test_short_retention_is_warned_of(sensorloop, github):
    sensorloop.run(env={"GITHUB_RETENTION_DAYS": "14"})

    assert "keeps artifacts and runs for 14 days" in sensorloop.summary


def contents(folder, name):
    data = (folder / name).read_bytes()
    return data if name.endswith(".csv") else json.loads(gzip.decompress(data) if name.endswith(".gz") else data)


def holds(new, old):
    """Whether all of `old` is still there. Fields may have been added."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) >= len(old) and all(map(holds, new, old))
    return new == old or (isinstance(old, str) and new == next((r for r in Reason if r.words == old), None))


def test_a_released_format_opens_whole(tmp_path):
    released = Path(__file__).parents[1] / "data/state-1"

    Store(tmp_path / "again").save(Store(released).load())

    for name in set(FILES) - {ACTIVITY}:
        assert holds(contents(tmp_path / "again", name), contents(released, name)), name
    # Items can be collected again. Runs cannot, once GitHub has deleted them.
    assert holds(*(contents(folder, ACTIVITY)["runs"]["runs"] for folder in (tmp_path / "again", released)))

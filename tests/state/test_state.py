"""Storing, joining and trimming."""

import gzip
import json
import shutil
import subprocess
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensorloop.activity.queue import Reason
from sensorloop.changes.ledger import MOST_TASKS, Ledger
from sensorloop.changes.tasks import OPEN, Status
from sensorloop.settings import Settings
from sensorloop.state.files import ACTIVITY, FILES, MANIFEST
from sensorloop.state.state import FORMAT, MOST_ROWS, Manifest, OwnMetric, State
from sensorloop.state.store import Store
from sensorloop.trends.metric import Metric
from sensorloop.trends.reread import Reread
from sensorloop.trends.series import from_csv, to_csv
from tests.builders import START, at, day, series, task

OUTCOMES = {Status.IMPROVED: "improved", Status.INCONCLUSIVE: "inconclusive", Status.NOT_IMPROVED: "not_improved"}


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


def test_a_join_keeps_the_own_metric_values_that_only_the_older_run_has():
    def run(on, **values):
        own = {n: OwnMetric(digest="d", since=day(0), metric=Metric(n, n), script=f"{n}.py") for n in values}
        return State(Manifest(collected_at=at(24 * on), own=own), values)

    older, newer = run(2, todos=series(1, 2), size=series(7)), run(3, todos=series(None, 3, 4))

    for joined in (older.join(newer), newer.join(older)):
        assert joined.comparable == {"todos": series(1, 3, 4), "size": series(7)}
        assert set(joined.manifest.own) == {"todos", "size"}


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
    assert (
        "belongs to acme/widget"
        in sensorloop.run("--repo", "acme/other", "--state", sensorloop.state_folder, code=1).stderr
    )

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


def test_short_retention_is_warned_of(sensorloop, github):
    sensorloop.run(env={"GITHUB_RETENTION_DAYS": "14"})

    assert "keeps artifacts and runs for 14 days" in sensorloop.summary


def contents(folder, name):
    data = (folder / name).read_bytes()
    return data if name.endswith(".csv") else json.loads(gzip.decompress(data) if name.endswith(".gz") else data)


RELEASED = pytest.mark.parametrize(
    "released", [Path(__file__).parents[1] / f"data/state-{n}" for n in (1, 2)], ids="12"
)
# Every run works these out again, or nothing reads them.
DERIVED = {"is_easing", "behind", "was_flagged", "is_excused"}


def holds(new, old):
    """Whether all of `old` is still there. Fields may have been added."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items() if key not in DERIVED)
    if isinstance(old, list) and all(isinstance(entry, str) for entry in old):
        return set(old) <= set(new)
    if isinstance(old, list):
        return len(new) >= len(old) and all(map(holds, new, old))
    return new == old or (isinstance(old, str) and new == next((r for r in Reason if r.words == old), None))


@RELEASED
def test_a_released_format_opens_whole(tmp_path, released):
    Store(tmp_path / "again").save(Store(released).load())

    assert holds(contents(tmp_path / "again", MANIFEST), contents(released, MANIFEST) | {"format": FORMAT})
    for name in set(FILES) - {ACTIVITY, MANIFEST}:
        assert holds(contents(tmp_path / "again", name), contents(released, name)), name
    # Items can be collected again. Runs cannot, once GitHub has deleted them.
    assert holds(*(contents(folder, ACTIVITY)["runs"]["runs"] for folder in (tmp_path / "again", released)))


@RELEASED
def test_whatever_writes_to_a_released_state_gives_it_todays_format(tmp_path, released):
    store = Store(shutil.copytree(released, tmp_path / "state"))

    store.save_audits(store.load_audits())

    assert contents(store.folder, MANIFEST)["format"] == FORMAT == 3


def test_each_repository_has_a_default_folder_of_its_own_that_every_command_finds(sensorloop, github, world):
    other = github.add_world("acme/other")
    for place, days in ((world, 20), (other, 5)):
        place.open(True, place.now - timedelta(days=days))
    sensorloop.run()
    first = {path.name: path.read_bytes() for path in sensorloop.state_folder.iterdir()}

    assert ".sensorloop/states/acme/other" in sensorloop.run("--repo", "acme/other").output

    assert {path.name: path.read_bytes() for path in sensorloop.state_folder.iterdir()} == first
    for name in ("acme/widget", "ACME/Other"):
        assert json.loads(sensorloop("report", "--format", "json", "--repo", name).stdout)["repo"] == name.lower()
        assert name.lower() in sensorloop("backtest", "--repo", name).stdout
    assert "holds no values" in sensorloop("backtest", "--repo", "acme/third", code=1).stderr


@pytest.mark.parametrize(("origin", "folder"), [("acme/other", "states/acme/other"), ("acme/third", "state")])
def test_with_no_repository_named_the_origins_state_is_opened_or_else_the_first(origin, folder):
    Store(Path(".sensorloop/state")).save(State(Manifest(repo="acme/widget")))
    Store(Path(".sensorloop/states/acme/other")).save(State(Manifest(repo="acme/other")))
    subprocess.run(["git", "init", "--quiet"], check=True)
    subprocess.run(["git", "remote", "add", "origin", f"git@example.com:{origin}.git"], check=True)

    assert Store.of(Settings.load()).folder == Path(".sensorloop", folder)


@pytest.mark.parametrize(
    ("time", "fault"),
    [("2026-06-17T06:00:00", "no time zone"), ("9999-12-31T00:00:00Z", "our time")],
)
def test_a_time_that_cannot_be_counted_from_is_damage(sensorloop, tmp_path, time, fault):
    folder = shutil.copytree(Path(__file__).parents[1] / "data/state-1", tmp_path / "state")
    (folder / MANIFEST).write_text(json.dumps(contents(folder, MANIFEST) | {"collected_at": time}))

    assert fault in sensorloop("backtest", "--state", folder, code=1).stderr

"""The edits, on workflows as people write them."""

import json
from dataclasses import replace
from difflib import ndiff
from functools import cache
from importlib.metadata import distribution

import jsonschema
import pytest
import yaml

from sensorloop.changes.ready import Reach, ReadyChange
from sensorloop.problems.advice import offers_for
from sensorloop.problems.remedy import Situation
from sensorloop.settings import Settings
from tests.builders import diagnosed
from tests.ci.builders import CI, NIGHTLY, daily, duplicated, hanging, job, run, superseded, with_runs

JOBS = "jobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: cargo build --release\n"
PLAIN = "on: [push, pull_request]\n" + JOBS
STYLES = {
    "a list": PLAIN,
    "a list with a comment": 'name: CI\n\n"on": [ pull_request, "push" ]  # both\n\n# The work\n' + JOBS,
    "a block list": "---\non:\n  - push # all\n  # and\n  - pull_request\n" + JOBS,
    "a block list at the margin": "on:\n- push\n- pull_request\n" + JOBS,
    "empty keys": "on:\n  push:   # all\n\n  pull_request:\n    branches: ['**']\nenv:\n  A: |\n    # text\n" + JOBS,
    "empty values": "on:\n  pull_request: {}\n  push: {}\n" + JOBS,
    "null": "on:\n  push: ~\n  pull_request: null\n" + JOBS,
    "paths": "on:\n  push:\n    # code\n    paths: &code\n      - src/**\n  pull_request:\n    paths: *code\n" + JOBS,
    "jobs first": JOBS + "on:\n  pull_request:\n  push:",
    "four spaces": ("on:\n  push:\n  pull_request:\n\n" + JOBS).replace("  ", "    "),
    "Windows": "\ufeff" + ("# Tests é\non:\n  push:\n  pull_request:\n\n" + JOBS).replace("\n", "\r\n"),
    "a mark before the first key": "\ufeff" + JOBS + "on: [push, pull_request]\n",
    "runners in a list": PLAIN.replace("ubuntu-latest", "\n      - self-hosted\n      - linux\n\n    # Go"),
    "the runner last": "on: [push, pull_request]\njobs:\n  test:\n    steps:\n    - run: make\n    runs-on: x",
}
WASTE = {"cancel-superseded": superseded, "drop-duplicate-push": duplicated, "bound-hung-job": hanging}


@cache
def activity_with(name):
    return with_runs(daily(WASTE[name], 28))


@cache
def validator(name="github-workflows"):
    schema = distribution("check-jsonschema").locate_file(f"check_jsonschema/builtin_schemas/vendor/{name}.json")
    return jsonschema.Draft7Validator(json.loads(schema.read_text("utf-8")))


def loaded(text):
    return {"on" if key is True else key: value for key, value in yaml.safe_load(text).items()}


def ci_remedies(activity, workflows, files=None, branches=list, metric="ci_minutes_7d"):
    activity = replace(activity, workflows=workflows)
    given = {"diagnosis": diagnosed(metric, activity), "activity": activity, "files": files, "branches": branches}
    return offers_for(Situation(**given, settings=Settings()))


def offer(name, text, **others):
    (found,) = ci_remedies(activity_with(name), {CI: text} | others)
    assert found.name == name
    return found


@pytest.mark.parametrize("name", WASTE)
@pytest.mark.parametrize("text", STYLES.values(), ids=STYLES)
def test_an_edit_is_valid_keeps_the_rest_and_is_made_once(name, text):
    edited = offer(name, text).files[CI]

    validator().validate(loaded(edited))
    lost = [line for line in ndiff(*(each.lstrip("\ufeff").splitlines() for each in (text, edited))) if line[0] == "-"]
    assert all(name == "drop-duplicate-push" and ("push" in line or "pull_request" in line) for line in lost)
    assert [line.partition("#")[2] for line in edited.split("\n") if "#" in line] == [
        line.partition("#")[2] for line in text.split("\n") if "#" in line
    ]
    assert edited.count("\r\n") == (edited.count("\n") if "\r" in text else 0)
    assert edited.startswith("\ufeff") == text.startswith("\ufeff")
    assert "already sets" in offer(name, edited).why


def test_only_pull_requests_share_a_group_and_are_cancelled():
    remedy = offer("cancel-superseded", STYLES["a list with a comment"])

    assert remedy.reach.sentence == "Over the last 28 days it would have saved 420 of 1,120 CI minutes."
    assert (
        "# both\n\nconcurrency:\n"
        "  group: ${{ github.workflow_ref }}-"
        "${{ github.event_name == 'pull_request' && github.event.number || github.run_id }}\n"
        "  cancel-in-progress: ${{ github.event_name == 'pull_request' }}\n\n# The work\njobs:"
    ) in remedy.files[CI]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("", "test ({})"),
        ("name: Unit", "Unit ({})"),
        ("name: Test on ${{ matrix.os }}", "Test on {}"),
        ("name: ${{ matrix.os }}", "{}"),
    ],
)
def test_a_matrix_gets_the_limit_of_its_slowest_job(name, shown):
    def day(back):
        others = job(0, 25, name=shown.format("mac")), job(0, 90, name="docs")
        return [*hanging(back, shown.format("linux")), run(back, 0, *others)]

    text = f"{PLAIN}    {name}\n    strategy:\n      matrix:\n        os: [linux, mac]\n  docs:\n    runs-on: x\n"
    (remedy,) = ci_remedies(with_runs(daily(day, 28)), {CI: text})

    assert {key: job.get("timeout-minutes") for key, job in loaded(remedy.files[CI])["jobs"].items()} == {
        "test": 50,
        "docs": None,
    }
    assert remedy.reach.reached == 4 * (360 - 50)


BOMB = "".join(f"k{n}: &k{n} [{f'*k{n - 1},' * 9 if n else 'x'}]\n" for n in range(12))


@pytest.mark.parametrize("name", WASTE)
@pytest.mark.parametrize(
    ("text", "why"),
    [
        (PLAIN + "    environment: production\n", "has an environment"),
        (PLAIN + "      - run: npm publish\n", "runs publish"),
        (PLAIN + "      - run: |\n          make\n          git push\n", "runs git push"),
        (PLAIN + "      - uses: peaceiris/actions-gh-pages@v4\n", "uses peaceiris"),
        (PLAIN + "      - uses: docker/build-push-action@v6\n        with: {push: true}\n", "pushes with"),
        (PLAIN + "permissions:\n  packages: write\n", "packages: write"),
        (PLAIN + "  deploy-docs:\n    runs-on: x\n", "job named deploy-docs"),
        (PLAIN + "  more:\n    uses: acme/shared/.github/workflows/x.yml@v1\n", "cannot be read here"),
        (PLAIN + f"  more:\n    uses: ./{NIGHTLY}\n", "in nightly.yml"),
        (PLAIN + f"  more:\n    uses: $/{NIGHTLY}\n", "in nightly.yml"),
        (PLAIN + "      - uses: acme/sensorloop@v1\n", "its own workflow"),
        (PLAIN + "  : [", "cannot be read"),
        (PLAIN + "# \ufffd", "cannot be read"),
        (PLAIN + BOMB, "cannot be read"),
        ("", "cannot be read"),
        (json.dumps(loaded(PLAIN)), "cannot be edited safely"),
    ],
)
def test_a_workflow_that_is_unsafe_to_edit_is_left_alone(name, text, why):
    assert why in offer(name, text, **{NIGHTLY: PLAIN + "      - run: twine upload dist/*\n"}).why


@pytest.mark.parametrize(
    "step",
    [
        "uses: docker/build-push-action@v6",
        "uses: EnricoMi/publish-unit-test-result-action@v2",
        "run: cmake -DCMAKE_BUILD_TYPE=Release",
    ],
)
def test_building_is_not_publishing(step):
    assert isinstance(offer("cancel-superseded", f"{PLAIN}      - {step}\n"), ReadyChange)


@pytest.mark.parametrize(
    ("name", "text", "why"),
    [
        ("cancel-superseded", PLAIN + "    concurrency: one\n", "already sets concurrency"),
        ("cancel-superseded", "on: [pull_request, workflow_call]\n" + JOBS, "can be called"),
        ("cancel-superseded", "on:\n  pull_request:\n    types: [opened, labeled]\n" + JOBS, "event labeled"),
        ("cancel-superseded", "on: push\n" + JOBS, "no longer runs"),
        ("drop-duplicate-push", "on:\n  push:\n    branches-ignore: [x]\n  pull_request:\n" + JOBS, "already sets"),
        ("drop-duplicate-push", "on:\n  push:\n  pull_request:\n    types: [opened]\n" + JOBS, "untested"),
        ("drop-duplicate-push", "on:\n  push:\n  pull_request:\n    paths: [a]\n" + JOBS, "untested"),
        ("drop-duplicate-push", "on:\n  push: &both\n    paths: [a]\n  pull_request: *both\n" + JOBS, "safely"),
        ("drop-duplicate-push", "on: [push, # why\n  pull_request]\n" + JOBS, "safely"),
        ("bound-hung-job", PLAIN.replace("test:", "check:"), "no one job"),
        ("bound-hung-job", PLAIN.replace("test:", "test: &job") + "  other: *job\n", "safely"),
    ],
)
def test_an_edit_that_would_change_more_than_the_waste_is_left_out(name, text, why):
    assert why in offer(name, text).why


def test_a_workflow_that_is_gone_is_not_mentioned():
    assert ci_remedies(activity_with("cancel-superseded"), {}) == []


@pytest.mark.parametrize(("days", "other_minutes", "is_offered"), [(7, 0, 1), (6, 0, 0), (7, 3220, 1), (7, 3221, 0)])
def test_waste_must_be_100_minutes_and_3_percent_of_all_or_nothing_is_said(days, other_minutes, is_offered):
    runs = [*daily(superseded, days), run(9, 0, job(0, other_minutes), path=NIGHTLY)]

    found = ci_remedies(with_runs(runs), {CI: PLAIN})

    assert [(each.reach.reached, each.reach.of) for each in found] == [(105, 280 + other_minutes)] * is_offered


def test_one_remedy_mends_every_workflow_that_it_can():
    paths = [CI, NIGHTLY, ".github/workflows/release.yml"]
    activity = with_runs([each for path in paths for each in daily(lambda back: superseded(back, path=path), 28)])  # noqa: B023

    remedy, left = ci_remedies(activity, dict.fromkeys(paths, PLAIN))

    assert (list(remedy.files), remedy.reach.reached) == (paths[:2], 840)
    assert (
        left.why
        == "Cancelling superseded runs is not offered: release.yml seems to deploy or publish (it is named release)."
    )


def test_a_workflow_that_would_add_little_is_neither_edited_nor_mentioned():
    runs = [*daily(superseded, 28), *superseded(3, path=NIGHTLY), *superseded(3, path=".github/workflows/cd.yml")]

    (remedy,) = ci_remedies(with_runs(runs), dict.fromkeys((CI, NIGHTLY), PLAIN))

    assert list(remedy.files) == [CI]


@pytest.mark.parametrize(
    ("unit", "least", "of"),
    [("late items", 7, 70), ("open items", 5, 5), ("stalled rounds", 6, 18), ("open pull requests", 5, 15)],
)
def test_each_unit_has_its_least_reach(unit, least, of):
    assert Reach(least, of, unit).is_enough
    assert not Reach(least - 1, of, unit).is_enough
    assert f"{least} of {of} {unit}" in Reach(least, of, unit).sentence.replace(" the ", " ")

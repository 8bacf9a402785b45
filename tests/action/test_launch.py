"""The scripts in launch/ and entrypoint.py, with a `docker` that only records how it was called."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import entrypoint
from sensorloop.settings import Settings
from sensorloop.state.store import Store
from tests.action.project import ROOT
from tests.fakes.clouds import CLOUD_KEY, FakeCloud

DOCKER = f"""#!{sys.executable}
import json, os, sys
with open(os.environ["CALLS"], "a") as calls:
    print(json.dumps(sys.argv[1:]), file=calls)
print(os.environ.get("PRINTS", ""), end="")
print(os.environ.get("COMPLAINS", ""), end="", file=sys.stderr)
sys.exit(sys.argv[1] == os.environ.get("FAILS"))
"""


class Step:
    """Runs a script as the runner would."""

    def __init__(self, folder):
        self.folder, self.job, self.workspace = folder, folder / "the job", folder / "work space"
        (self.workspace / ".github/sensorloop/metrics").mkdir(parents=True)
        self.job.mkdir()
        (folder / "docker").write_text(DOCKER)
        (folder / "docker").chmod(0o755)
        files = {"GITHUB_OUTPUT": "output", "GITHUB_STEP_SUMMARY": "summary", "GITHUB_EVENT_PATH": "event"}
        self.env = {name: folder / file for name, file in (files | {"CALLS": "calls"}).items()}
        for path in self.env.values():
            path.touch()
        self.env |= {"PATH": f"{folder}:{os.environ['PATH']}", "RUNNER_TEMP": folder, "RUNNER_OS": "Linux"}
        self.env |= {"GITHUB_WORKSPACE": self.workspace, "GITHUB_EVENT_NAME": "schedule"}
        self.env |= {"JOB": self.job, "IMAGE": "image", "SENSORLOOP_GITHUB_TOKEN": "the-token"}

    def __call__(self, script, *arguments, code=0, **env):
        command = ["bash", ROOT / "launch" / script, *arguments]
        done = subprocess.run(command, env=self.env | env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert done.returncode == code, done.stdout
        return done.stdout

    @property
    def outputs(self):
        return dict(line.split("=", 1) for line in (self.folder / "output").read_text().splitlines())

    @property
    def calls(self):
        return [json.loads(line) for line in (self.folder / "calls").read_text().splitlines()]

    def given(self, option):
        call = self.calls[-1]
        return [call[index + 1] for index, word in enumerate(call) if word == option]


@pytest.fixture
def step(tmp_path):
    return Step(tmp_path)


def test_by_default_the_image_is_built_from_the_actions_own_folder(step):
    step("prepare.sh", TASK="", RUNTIME="")

    without_sdk = ["--build-arg", "SENSORLOOP_WITH_MODEL=false"]
    assert step.calls[-1] == ["build", "--quiet", *without_sdk, "--tag", step.outputs["image"], str(ROOT)]
    assert (step.outputs["task"], step.outputs["own-metrics"]) == ("run", "true")
    assert Path(step.outputs["job"], "event.json").exists()


def test_a_run_with_a_model_has_an_image_of_its_own_with_the_sdk(step):
    step("prepare.sh")
    without = step.outputs["image"]
    step("prepare.sh", SENSORLOOP_WITH_MODEL="true")

    assert step.given("--build-arg") == ["SENSORLOOP_WITH_MODEL=true"]
    assert step.outputs["image"] != without


def test_letter_case_and_spaces_in_a_choice_do_not_matter(step):
    step("prepare.sh", TASK="Canary\n", RUNTIME=" HOST ")

    assert step.outputs.keys() == {"task", "job", "with-model"}
    assert step.outputs["task"] == "canary"
    assert not step.calls


@pytest.mark.parametrize(
    ("env", "advice"),
    [
        ({"RUNTIME": "docker"}, "`runtime` cannot be 'docker': write container or host."),
        ({"TASK": "x\n##[add-mask]y"}, "`task` cannot be 'x???add-mask?y': write run or canary."),
        ({"SENSORLOOP_USE_BEDROCK": "true", "SENSORLOOP_USE_VERTEX": "true"}, "Only one of `use-bedrock`"),
        ({"FAILS": "version"}, "set `runtime: host`"),
        ({"FAILS": "build"}, "The image could not be built"),
        ({"RUNNER_OS": "macOS"}, "set `runtime: host`"),
        ({"RUNNER_OS": "Windows", "RUNTIME": "host"}, "does not run on Windows"),
    ],
)
def test_what_cannot_start_says_what_to_change(step, env, advice):
    assert advice in step("prepare.sh", code=1, **env)
    assert "job" not in step.outputs


@pytest.mark.parametrize("event", ["issue_comment", "pull_request", "pull_request_target", "workflow_run"])
def test_own_scripts_never_run_where_the_checkout_may_be_a_pull_requests(step, event):
    step("prepare.sh", GITHUB_EVENT_NAME=event)

    assert "job" in step.outputs
    assert "own-metrics" not in step.outputs


def test_no_comment_can_start_the_canary(step):
    step("prepare.sh", GITHUB_EVENT_NAME="issue_comment", TASK="canary")

    assert not (step.outputs or step.calls)


def test_the_container_gets_two_folders_and_named_variables(step):
    step("run.sh", "run", SENSORLOOP_ANTHROPIC_API_KEY="the-key", ACTIONS_RUNTIME_TOKEN="x", ANTHROPIC_API_KEY="y")

    assert step.given("--volume") == [f"{step.workspace}:/workspace:ro", f"{step.job}:/job"]
    assert step.given("--user") == [f"{os.getuid()}:{os.getgid()}"]
    assert (step.given("--cap-drop"), step.given("--security-opt")) == (["ALL"], ["no-new-privileges"])
    assert not step.given("--network")
    names = {variable.partition("=")[0] for variable in step.given("--env")}
    aliases = {
        field.validation_alias for field in Settings.model_fields.values() if type(field.validation_alias) is str
    }
    assert aliases - names == {"GITHUB_EVENT_PATH"}  # entrypoint.py points it at the copy
    assert "SENSORLOOP_ANTHROPIC_API_KEY" in names
    assert not names & {"ACTIONS_RUNTIME_TOKEN", "ANTHROPIC_API_KEY", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"}
    assert "the-key" not in str(step.calls)


def test_a_model_on_the_runners_loopback_can_be_reached(step):
    step("run.sh", "run", SENSORLOOP_ANTHROPIC_BASE_URL="http://localhost:11434")

    assert step.given("--network") == ["host"]


def test_own_scripts_get_the_checkout_and_the_token_and_hand_back_only_their_output(step):
    model = {"SENSORLOOP_ANTHROPIC_API_KEY": "the-key", "SENSORLOOP_ANTHROPIC_BASE_URL": "http://localhost:11434"}
    log = step("own-metrics.sh", PRINTS="[]", COMPLAINS="::error::no newline", FAILS="run", **model)

    assert step.given("--volume") == [f"{step.workspace}:/workspace:ro"]
    assert [name for name in step.given("--env") if "SENSORLOOP" in name] == ["SENSORLOOP_GITHUB_TOKEN"]
    assert not step.given("--network")
    assert (step.job / "own-metrics.json").read_text() == "[]"
    stop, complaint, resume = log.splitlines()
    assert (complaint, resume) == ("::error::no newline", f"::{stop.removeprefix('::stop-commands::')}::")


@pytest.mark.parametrize(
    ("env", "added"),
    [
        ({"SENSORLOOP_USE_BEDROCK": "false", "SENSORLOOP_USE_VERTEX": "", "AWS_ACCESS_KEY_ID": "x"}, "false"),
        ({"SENSORLOOP_USE_BEDROCK": " True\n"}, "bedrock"),
        ({"SENSORLOOP_USE_BEDROCK": "true", "AWS_BEARER_TOKEN_BEDROCK": "x"}, "true"),
        ({"SENSORLOOP_USE_VERTEX": "1"}, "vertex"),
        ({"SENSORLOOP_USE_FOUNDRY": "yes"}, "true"),
    ],
)
def test_a_sign_in_package_is_installed_only_where_it_is_needed(step, env, added):
    step("prepare.sh", SENSORLOOP_WITH_MODEL="false", **env)

    assert step.given("--build-arg") == [f"SENSORLOOP_WITH_MODEL={added}"]
    assert step.outputs["with-model"] == added


@pytest.fixture
def left_by(step):
    with FakeCloud() as cloud:
        yield lambda way: cloud.way_in(way, step.workspace)


def on_the_host(step, script):
    """Stands in for the installed entrypoint."""
    path = step.folder / "sensorloop-venv/bin/entrypoint"
    path.parent.mkdir(parents=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    step.env["IMAGE"] = ""


@pytest.mark.parametrize(
    ("way", "starts"),
    [
        ("bedrock role", ("AWS_", "ANTHROPIC_BEDROCK_")),
        ("vertex file", ("GOOGLE_", "CLOUD_", "NO_GCE_", "ANTHROPIC_VERTEX_")),
        ("foundry key", ("ANTHROPIC_FOUNDRY_",)),
        ("federation", ("ACTIONS_ID_TOKEN_",)),
    ],
)
def test_the_container_gets_the_credentials_of_the_chosen_way_alone(step, left_by, way, starts):
    everything = left_by("bedrock role") | left_by("vertex file") | left_by("foundry key")
    ambient = {name: value for name, value in everything.items() if not name.startswith("SENSORLOOP_")}
    step("run.sh", "run", **ambient | left_by(way))

    names = {variable.partition("=")[0] for variable in step.given("--env")}
    assert names & set(ambient) == {name for name in ambient if name.startswith(starts)}
    assert CLOUD_KEY not in str(step.calls)
    inside = "/credentials/GOOGLE_APPLICATION_CREDENTIALS"
    mounts = [f"{step.workspace}/gha-creds-1.json:{inside}:ro"] if way == "vertex file" else []
    assert step.given("--volume")[2:] == mounts
    assert (f"GOOGLE_APPLICATION_CREDENTIALS={inside}" in step.given("--env")) == bool(mounts)


def test_on_the_host_another_tools_switch_does_not_choose_a_cloud(step):
    on_the_host(step, "env")

    assert "BEDROCK" not in step("run.sh", "run", CLAUDE_CODE_USE_BEDROCK="1", ANTHROPIC_BEDROCK_BASE_URL="x")


@pytest.mark.parametrize(("az", "has_token"), [("echo from-az", True), ("exit 1", False)])
def test_foundry_takes_a_token_from_azures_login_and_runs_without_one(step, az, has_token):
    (step.folder / "az").write_text(f"#!/bin/sh\n{az}\n")
    (step.folder / "az").chmod(0o755)
    on_the_host(step, "env")

    log = step("run.sh", "run", SENSORLOOP_USE_FOUNDRY="true", ANTHROPIC_FOUNDRY_RESOURCE="ours")

    assert "ANTHROPIC_FOUNDRY_RESOURCE=ours" in log
    assert ("ANTHROPIC_FOUNDRY_AUTH_TOKEN=from-az" in log) == log.startswith("::add-mask::from-az\n") == has_token


def test_own_scripts_find_no_credential_in_their_variables_or_the_checkout(step, left_by):
    env = left_by("bedrock role") | left_by("foundry key") | left_by("federation") | left_by("vertex file")
    (step.workspace / "a key.json").write_text(CLOUD_KEY)
    before = sorted(step.workspace.iterdir())
    on_the_host(step, 'env; ls -A "$GITHUB_WORKSPACE"; exit 1')

    step("own-metrics.sh", **env | {"GOOGLE_APPLICATION_CREDENTIALS": step.workspace / "a key.json"})

    seen = (step.job / "own-metrics.json").read_text()
    assert seen.endswith("\n.github\n")
    assert not [word for word in ("AWS_", "GOOGLE_", "ANTHROPIC_", "ACTIONS_ID_", ".json") if word in seen]
    assert sorted(step.workspace.iterdir()) == before
    assert (step.workspace / "a key.json").read_text() == CLOUD_KEY


def test_results_reach_the_runner(step):
    for name, text in {"outputs": "flagged=[]\n", "out/summary.md": "# Today\n", "state/manifest.json": "{}"}.items():
        (step.job / name).parent.mkdir(exist_ok=True)
        (step.job / name).write_text(text)

    step("collect.sh")

    assert step.outputs == {"flagged": "[]", "has-report": "true", "has-state": "true"}
    assert (step.folder / "summary").read_text() == "# Today\n"


def test_a_container_that_wrote_somewhere_else_is_a_red_run(step):
    step("run.sh", "run")

    assert "Set `runtime: host`" in step("collect.sh", code=1)


def test_a_container_that_cannot_see_the_jobs_folder_spends_nothing(github, tmp_path, monkeypatch):
    monkeypatch.setattr(entrypoint, "_IN_CONTAINER", tmp_path)
    for name in ("GITHUB_OUTPUT", "GITHUB_EVENT_PATH"):
        monkeypatch.setenv(name, os.devnull)

    with pytest.raises(SystemExit, match="runtime: host"):
        entrypoint.start("run", tmp_path)

    assert not github.requests


def test_a_mention_that_was_ignored_leaves_nothing_and_is_green(step):
    (step.job / "outputs").touch()

    assert not step("collect.sh")


def test_neither_a_link_nor_half_a_state_is_passed_on(step):
    (step.job / "out").mkdir()
    (step.job / "out/summary.md").symlink_to(step.folder / "docker")
    (step.job / "state").mkdir()
    (step.job / "state/activity.json.gz").touch()

    step("collect.sh")

    assert not step.outputs
    assert not (step.folder / "summary").read_text()
    assert not list((step.job / "out").iterdir())


@pytest.mark.parametrize("left", [None, b"", b'[{"script": "cut sho', b"\xff\xfe"])
def test_the_main_run_neither_runs_own_scripts_nor_falls_with_them(github, tmp_path, monkeypatch, left):
    script = Path(".github/sensorloop/metrics/stars")
    script.parent.mkdir(parents=True)
    script.write_text("#!/bin/sh\necho stars,42\n")
    script.chmod(0o755)
    if left is not None:
        (tmp_path / "own-metrics.json").write_bytes(left)
    for name in ("GITHUB_OUTPUT", "GITHUB_EVENT_PATH"):
        monkeypatch.setenv(name, os.devnull)  # so that what the entrypoint sets is undone afterwards

    with pytest.raises(SystemExit) as ended:
        entrypoint.start("run", tmp_path)

    assert ended.value.code == 0
    assert "stars" not in Store(tmp_path / "state").load().series
    assert ("left no readable output" in (tmp_path / "out/summary.md").read_text()) == (left is not None)
    assert "has-proposal" in (tmp_path / "outputs").read_text()

"""The image, built by buildah and run with the very arguments, mounts and variables that the Action passes."""

import os
import shutil

import pytest

from sensorloop.state.store import Store
from tests.action.project import ROOT
from tests.action.runner import STANDINS
from tests.fakes.artifacts import upload
from tests.fakes.clouds import FakeCloud
from tests.fakes.messages import turn
from tests.fakes.scripts import FILES, always, conclusion, verdict

pytestmark = pytest.mark.image

REPORTS_WHAT_IT_HAS = """#!/bin/sh
echo "uid,$(id -u)"
echo "may_write_checkout,$(touch new-file 2>/dev/null && echo 1 || echo 0)"
echo "sees_job_folder,$(test -e /job && echo 1 || echo 0)"
echo "model_variables,$(env | grep -c ANTHROPIC)"
"""


@pytest.fixture(scope="session")
def engine(tmp_path_factory):
    return tmp_path_factory.mktemp("engine")


@pytest.fixture(autouse=True)
def with_docker(runner, engine):
    del runner.inputs["runtime"]
    runner.env |= {"PATH": f"{STANDINS / 'bin'}:{os.environ['PATH']}"}
    runner.env |= {"ENGINE": engine, "BASE_TAR": ROOT / ".tools/base.tar"}


def test_the_daily_job_runs_as_an_ordinary_user_on_a_read_only_workspace(runner, engine, slowed, agent):
    script = runner.checkout / ".github/sensorloop/metrics/surroundings"
    script.parent.mkdir(parents=True)
    script.write_text(REPORTS_WHAT_IT_HAS)
    script.chmod(0o755)

    run = runner("full-loop.yml")

    assert run.jobs == {"run": "success", "publish": "success", "notify": "success", "triage": "success"}
    assert "First response to a pull request" in run.summary
    assert slowed.changed(slowed.bot_pulls()[0].head) == list(FILES)
    series = Store(run.artifacts / "sensorloop-state").load().series
    expected = {"uid": 1001, "may_write_checkout": 0, "sees_job_folder": 0, "model_variables": 0}
    assert {name: series[name].popitem()[1] for name in expected} == expected
    shutil.copy(engine / "built.json", ROOT / ".tools/image.json")  # `make test-image` prints it


def test_googles_file_in_the_checkout_signs_the_agent_in_and_is_hidden_from_own_scripts(runner, habitually_late):
    script = runner.checkout / ".github/sensorloop/metrics/files"
    script.parent.mkdir(parents=True)
    script.write_text('#!/bin/sh\necho "credentials_files,$(ls | grep -c gha-creds)"\n')
    script.chmod(0o755)
    with FakeCloud() as cloud:
        cloud.agent, cloud.critic = [turn(conclusion("pr_wait_hours", change=False))], always(verdict())
        runner.inputs |= {"use-vertex": "true", "anthropic-api-key": ""}
        runner.variables = cloud.way_in("vertex file", runner.checkout)
        del runner.variables["SENSORLOOP_USE_VERTEX"]
        run = runner("full-loop.yml")

    assert run.jobs["run"] == "success"
    assert cloud.minted and cloud.agent_requests
    assert Store(run.artifacts / "sensorloop-state").load().series["credentials_files"].popitem()[1] == 0


def test_a_failure_in_the_container_is_a_red_run_that_uploads_no_state(runner, world, agent):
    """With a model, so that the image of the test above serves again."""
    upload(world, b"not a zip")

    run = runner("record-only.yml")

    assert run.jobs == {"run": "failure"}
    assert "is damaged" in run.log
    assert not run.uploaded

import gc
import json
import os
import time
from datetime import timedelta
from functools import cache
from types import SimpleNamespace

import httpcore2
import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from sensorloop.cli import main
from sensorloop.cli.sample.history import generate
from sensorloop.state.store import Store
from tests.fakes.github import READ_TOKEN, WRITE_TOKEN, FakeGitHub
from tests.fakes.messages import ScriptedModel, qualify_unasked
from tests.fakes.scripts import always, investigating, verdict
from tests.fakes.world import NOW

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--record", action="store_true", help="record the cassettes again")


@pytest.fixture(scope="session", autouse=True)
def costs_paid_once():
    """Each new client would load the certificates again, and each search for cycles would walk every module."""
    gc.freeze()
    gc.set_threshold(100_000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(httpcore2, "default_ssl_context", cache(httpcore2.default_ssl_context))
        yield


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees this machine's keys, tokens, checkout or terminal width."""
    for name in list(os.environ):
        if name.startswith(
            (
                "ANTHROPIC",
                "GITHUB_",
                "GH_",
                "GIT_DIR",
                "GIT_INDEX",
                "SENSORLOOP_",
                "COLUMNS",
                "RUNNER_DEBUG",
                "CLAUDE_CODE_USE_",
                "ACTIONS_ID_TOKEN_",
            )
        ):
            monkeypatch.delenv(name)
    (tmp_path / "cwd").mkdir()
    monkeypatch.chdir(tmp_path / "cwd")


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The seconds that the clients would have slept."""
    slept = []
    clock = SimpleNamespace(sleep=slept.append, monotonic=time.monotonic)
    monkeypatch.setattr("sensorloop.github.client.time", clock)
    monkeypatch.setattr("sensorloop.model.time", clock)
    monkeypatch.setattr("sensorloop.git.time", clock)
    return slept


@pytest.fixture
def github(tmp_path, monkeypatch):
    with FakeGitHub(tmp_path / "github") as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def world(github):
    return github.world


@pytest.fixture
def slowed(world):
    """A small repository whose reviews have clearly slowed."""
    history = generate(NOW, pulls_a_day=2, runs_a_day=0)
    history.items[:] = [item for item in history.items if item.is_pr and (NOW - item.created_at).days < 80]
    return world.load(history)


@pytest.fixture
def habitually_late(world):
    """The smallest repository with a candidate for the agent. Nothing is open, and no alarm stands."""
    for days in (6, 9, 12, 15):
        opened = NOW - timedelta(days=days)
        world.open(True, opened).add("closed", opened + timedelta(hours=100))
    return world


@pytest.fixture
def qualification(monkeypatch):
    """A run qualifies its critic with no request. The critic's own tests override this."""
    monkeypatch.setattr("sensorloop.critic.approver.qualify", qualify_unasked)


@pytest.fixture
def model(monkeypatch, qualification):
    """Turns the agent on, with a script that proposes one file and a critic that approves it."""
    with ScriptedModel() as server:
        server.agent, server.critic = investigating(metric="pr_wait_hours"), always(verdict())
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        yield server
    assert not server.refused


class Product:
    """The command, as a user calls it, and the files that it leaves."""

    def __init__(self, folder):
        self.state_folder, self.out = folder / ".sensorloop/state", folder / ".sensorloop/out"

    def __call__(self, *arguments, code=0, env=None, stdin=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), stdin, env, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    def run(self, *arguments, **options):
        return self("run", *arguments, **options)

    def publish(self, *arguments, token=WRITE_TOKEN, env=None, **options):
        return self("publish", "--enable-prs", *arguments, env={"GITHUB_TOKEN": token} | (env or {}), **options)

    def both_jobs(self, *arguments, env=None):
        self.run("--enable-prs", *arguments, env={"GITHUB_TOKEN": READ_TOKEN} | (env or {}))
        return self.publish(env=env)

    @property
    def state(self):
        return Store(self.state_folder).load()

    @property
    def summary(self):
        return (self.out / "summary.md").read_text()

    @property
    def report(self):
        return json.loads((self.out / "report.json").read_text())


@pytest.fixture
def sensorloop(tmp_path):
    return Product(tmp_path / "cwd")

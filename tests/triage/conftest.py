from datetime import timedelta

import pytest
import yaml

from tests.fakes.github import WRITE_TOKEN
from tests.fakes.triage import TriageGitHub
from tests.fakes.world import MAINTAINER


class Triage:
    """The command, with short ways to set a scene and to let time pass."""

    def __init__(self, sensorloop, github):
        self._sensorloop, self._github, self.world = sensorloop, github, github.world

    def __call__(self, *arguments, days=0, code=0, token=WRITE_TOKEN, env=None):
        """Runs a minute later, or some days, and returns its writes."""
        self.wait(days)
        self._github.writes.clear()
        self.output = self._sensorloop(
            "triage", *arguments, code=code, env={"GITHUB_TOKEN": token} | (env or {})
        ).output
        self.wait()
        return [f"{write.method} {write.path.split('/', 4)[4]}" for write in self._github.writes]

    def rules(self, *rules, **settings):
        named = [{"name": f"rule-{n}"} | rule for n, rule in enumerate(rules, 1)]
        self.world.commit({".github/triage.yml": yaml.safe_dump({"rules": named} | settings)})

    def wait(self, days=0):
        self.world.now += timedelta(days=days, minutes=1)

    def ago(self, days):
        return self.world.now - timedelta(days=days)

    def unanswered(self, days=10, is_pr=True, **details):
        return self.world.open(is_pr, self.ago(days), **details)

    def changes_requested(self, days=20, **details):
        return self.unanswered(days + 1, **details).add("review", self.ago(days), MAINTAINER, "CHANGES_REQUESTED")

    def active(self, *logins, days=2, is_pr=True):
        done = self.unanswered(days + 1, is_pr)
        for login in logins:
            done.add("comment", self.ago(days), login)
        done.add("closed", self.ago(days), done.author)


@pytest.fixture
def hub(github):
    return TriageGitHub(github)


@pytest.fixture
def triage(sensorloop, github, hub):
    return Triage(sensorloop, github)

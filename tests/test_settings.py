import subprocess

import pytest

from sensorloop.cli import COMMANDS
from sensorloop.settings import Settings


@pytest.mark.parametrize(
    ("arguments", "env", "message"),
    [
        ([], {"SENSORLOOP_ENABLE_PRS": "maybe"}, "`enable-prs` cannot be 'maybe': write true or false"),
        (["--repo", "https://example.com/a/b"], {}, "`repo` cannot be"),
        (["--now", "yesterday"], {}, "`now` cannot be 'yesterday'"),
        (["--max-turns", "0"], {}, "`max-turns` cannot be '0'"),
        (["--ignore-users", "a;b"], {}, "list logins with commas between them"),
        (["--anthropic-base-url", "localhost:11434"], {}, "starts with http://"),
        (["--mute-metrics", "open_pr"], {}, "`mute-metrics` names open_pr, which is not one of"),
    ],
)
def test_a_value_that_is_not_understood_names_its_input(sensorloop, github, arguments, env, message):
    assert message in sensorloop.run(*arguments, env=env, code=1).stderr


def test_inputs_as_a_workflow_passes_them(monkeypatch):
    monkeypatch.setenv("SENSORLOOP_IGNORE_USERS", "a, @b\r\nc[bot]\n")
    monkeypatch.setenv("SENSORLOOP_ENABLE_PRS", "True ")
    monkeypatch.setenv("SENSORLOOP_MODEL", "")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "")
    monkeypatch.setenv("GITHUB_REPOSITORY", "from/environment")

    settings = Settings.load(repo="from/option")

    assert (settings.ignore_users, settings.enable_prs, settings.repo) == (("a", "@b", "c[bot]"), True, "from/option")
    assert settings.model.startswith("claude-")
    assert not settings.has_model


def test_in_a_terminal_the_checkouts_remote_and_the_gh_login_are_used(sensorloop, github, tmp_path, monkeypatch):
    subprocess.run("git init -q && git remote add origin git@example.com:acme/widget.git", shell=True, check=True)
    (tmp_path / "gh").write_text(f"#!/bin/sh\necho {github.environment()['GITHUB_TOKEN']}\n")
    (tmp_path / "gh").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")

    sensorloop.run(env={"GITHUB_TOKEN": None, "GITHUB_REPOSITORY": None})

    assert sensorloop.report["repo"] == "acme/widget"


def test_with_no_repository_it_says_what_to_pass(sensorloop):
    assert "--repo OWNER/NAME" in sensorloop.run(code=1).stderr


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(sensorloop, name):
    assert f"Usage: main {name}" in sensorloop(name, "--help").stdout

"""The step is taken as a person would take it: from the rendered page, in a real shell and a real checkout."""

import html
import json
import re
import subprocess
from urllib.parse import parse_qs, urlsplit

import pytest

from sensorloop.report.markdown import render
from sensorloop.report.taking import step_for
from tests.changes.test_text import rendered
from tests.fakes.github import WRITE_TOKEN
from tests.fakes.triage import TriageGitHub
from tests.fakes.world import BOT

CI, URL = ".github/workflows/ci.yml", "https://example.com/acme/widget"
AWKWARD = "\tEOF\n'; touch ran; '\n$(touch ran) `touch ran` !!\n```\n@you #1 https://a.b <!-- é\u200b \n\nno end"


def git(folder, *arguments):
    return subprocess.check_output(["git", "-C", folder, *arguments]).decode()


def patch_to(world, files):
    world.commit(files, "changed")
    return world.git("diff-tree", "-p", "main", "changed", raw=True).decode()


def command_in(markdown):
    found = re.search(r'<pre lang="sh"><code>(.*?)</code>', rendered(markdown), re.DOTALL)
    return found and html.unescape(found[1])


def pasted(markdown, world, checkout, *config):
    """Returns the tree that is then staged."""
    git(".", "clone", "-q", *config, world.folder, checkout)
    (checkout / "below").mkdir()
    subprocess.run(["sh"], input=command_in(markdown).encode(), cwd=checkout / "below", check=True)
    assert not git(checkout, "ls-files", "--others")
    return git(checkout, "write-tree").strip()


@pytest.mark.parametrize(
    ("before", "after", "config"),
    [
        ("a\n\nb\n", "a\n\nb\n'; $(touch ran) `touch ran` !! \\\n```\nspace \nno end", "apply.whitespace=fix"),
        ("a\n", "a\nEND_OF_PATCH\ntouch ran\n", "core.autocrlf=false"),
        ("a\n\nb\n", f"a\n\nb\n{AWKWARD}", "apply.whitespace=fix"),
        ("a\r\nb\r\n", "a\r\nc\r\nb\r\n", "core.autocrlf=false"),
        ("a\r\nb\r\n", "a\r\nc\r\nb\r\n", "apply.whitespace=error"),
        ("a\nb\n", "a\nc\nb\n", "core.autocrlf=true"),
        (None, "a\r\nb\r\n", "core.autocrlf=false"),
    ],
)
def test_the_command_stages_the_patch_exactly_and_runs_none_of_it(world, tmp_path, before, after, config):
    world.commit({CI: before})
    task = {"patch": patch_to(world, {CI: after}), "facts": "", "is_suggestion": False}
    values = {"report": {"default_branch": "main"}, "repo_url": URL, "is_issue": False, "terminal": False}

    page = render("summary/step.md.j2", task=task, **values)

    assert pasted(page, world, tmp_path / "c", "-c", config) == world.git("rev-parse", "changed^{tree}")


def test_one_new_file_is_a_link_to_the_editor(world):
    text = f"+{AWKWARD} (a&b=c)\n"
    step = step_for(patch_to(world, {".github/triage.yml": text}), URL, "release/1")

    assert re.fullmatch(rf"{URL}/new/release%2F1\?[\w%&=.~-]+", step.link)
    assert parse_qs(urlsplit(step.link).query) == {"filename": [".github/triage.yml"], "value": [text]}


@pytest.mark.parametrize("files", [{"a": "long line\n" * 400}, {"a": "a\n", "b": "b\n"}, {"a": "no end"}])
def test_what_a_link_cannot_carry_is_a_command(world, files):
    step = step_for(patch_to(world, files), URL, "main")

    assert step.command
    assert not step.link


@pytest.fixture
def issue_with(sensorloop, github, slowed):
    """The status issue's body, after the offer in the report has been given these values."""
    TriageGitHub(github)
    sensorloop.run()

    def body(**values):
        report = sensorloop.report | {"repo_url": "https://elsewhere.example/a/b"}
        report["followed"][-1]["task"] |= values
        (sensorloop.out / "report.json").write_text(json.dumps(report))
        sensorloop("notify", env={"GITHUB_TOKEN": WRITE_TOKEN})
        return next(thing.body for thing in slowed.visible(False) if thing.author == BOT)

    return body


def test_the_status_issue_gives_the_summarys_step(issue_with, sensorloop, world, tmp_path):
    body = issue_with()
    pasted(body, world, tmp_path / "c")

    assert command_in(body) == command_in(sensorloop.summary)
    assert "+    do: route\n" in command_in(body)
    assert "do: route" in (tmp_path / "c/.github/triage.yml").read_text()


def test_the_status_issue_links_only_to_its_own_repository(issue_with, world, github):
    body = issue_with(patch=patch_to(world, {".github/triage.yml": "# @everyone\n"}))

    assert f"({github.url}/{world.name}/new/main?" in body
    assert "@everyone" not in body


def test_the_status_issue_shows_no_patch_that_a_remedy_could_not_have_made(issue_with, world):
    fit = patch_to(world, {CI: "on: push\n"})
    smuggled = fit + "--- /dev/null\n+++ b/Makefile\n@@ -0,0 +1 @@\n+on: push\n"

    for values in ({"patch": smuggled}, {"patch": fit, "is_suggestion": False}):
        body = issue_with(**values)
        assert "The run's job summary has the patch" in body
        assert "on: push" not in body
        assert not command_in(body)

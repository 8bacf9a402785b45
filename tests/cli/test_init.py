import json
import re
import subprocess
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import jsonschema
import pytest
import yaml

from sensorloop.git import Objects
from sensorloop.settings import FileSettings
from sensorloop.settings_file import json_schema, read_local
from sensorloop.triage.rules_file import load_rules
from sensorloop.triage.runner import find_runner
from tests.action.project import EXAMPLES, ROOT
from tests.fakes.rest import refusal
from tests.fakes.triage import TriageGitHub
from tests.problems.test_routing_offers import TEAM, offers, review_twice

WORKFLOW, SETTINGS = Path(".github/workflows/sensorloop.yml"), Path(".github/sensorloop/settings.yml")
SHA, KEYS = "a" * 40, json_schema()["properties"]
OUTPUTS = {
    "record-only.yml": ["--level", "record"],
    "status-issue.yml": ["--level", "status"],
    "full-loop.yml": ["--level", "full"],
    "full-loop-with-canary.yml": ["--level", "full", "--canary"],
}


@pytest.fixture(autouse=True)
def installed_from(monkeypatch):
    """The installer's record. It is empty unless a test fills it, as after an install from an index."""
    record = {}
    package = SimpleNamespace(read_text=lambda name: json.dumps(record) if record else None)
    monkeypatch.setattr("sensorloop.setup.pin.distribution", lambda name: package)
    return record


def edit(old, new):
    assert old in WORKFLOW.read_text()
    WORKFLOW.write_text(WORKFLOW.read_text().replace(old, new, 1))


def git(*arguments):
    who = ("-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
    return subprocess.check_output(["git", *who, *arguments], text=True).strip()


@pytest.mark.parametrize("name", OUTPUTS)
def test_the_examples_are_its_output(sensorloop, request, name):
    sensorloop("init", *OUTPUTS[name])
    if request.config.getoption("--record"):
        (EXAMPLES / name).write_text(WORKFLOW.read_text())

    assert WORKFLOW.read_text() == (EXAMPLES / name).read_text(), "run: pytest tests/cli/test_init.py --record"


def test_with_no_token_it_writes_the_status_level_and_the_defaults_at_the_checkouts_root(sensorloop, monkeypatch):
    git("init", "--quiet")
    root = Path.cwd()
    Path("src").mkdir()
    monkeypatch.chdir("src")

    said = sensorloop("init").stdout

    assert (root / WORKFLOW).read_text() == (EXAMPLES / "status-issue.yml").read_text()
    assert "`--action OWNER/NAME@REF`" in said
    assert not read_local(root / SETTINGS, root).model_fields_set
    shown = [line[2:] for line in (root / SETTINGS).read_text().splitlines() if line[2:].split(":")[0] in KEYS]
    (root / SETTINGS).write_text("\n".join(shown))
    assert read_local(root / SETTINGS, root).model_dump(exclude_unset=True) == FileSettings().model_dump()


def test_each_level_is_raised_to_the_next_as_if_it_had_been_asked_for_at_first(sensorloop):
    for name, arguments in OUTPUTS.items():
        sensorloop("init", *arguments)
        assert WORKFLOW.read_text() == (EXAMPLES / name).read_text()

    assert sensorloop("init").stdout.count("Kept") == 2
    sensorloop("init", "--no-canary")
    assert WORKFLOW.read_text() == (EXAMPLES / "full-loop.yml").read_text()


def test_the_readmes_example_can_be_raised(sensorloop):
    WORKFLOW.parent.mkdir(parents=True)
    example = (ROOT / "README.md").read_text().partition("```yaml\n")[2].partition("```")[0]
    WORKFLOW.write_text(example.replace("OWNER", "acme"))

    sensorloop("init", "--level", "full")

    assert WORKFLOW.read_text() == (EXAMPLES / "full-loop.yml").read_text().replace("OWNER", "acme")


@pytest.mark.parametrize("start", ["record", "status"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("17 5 * * *", "3 9 * * 1-5"),
        ("ubuntu-latest", "self-hosted"),
        ("name: sensorloop\n", "# Ours.\nname: Health\n"),
        ("3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1", f"{SHA} # v8.0.0"),
        ("sensorloop@v1\n", "sensorloop@v1\n        with:\n          runtime: host\n"),
        ("sensorloop@v1\n", "sensorloop@v1\n      - run: echo done\n"),
        ("    steps:\n", "    steps:\n      - run: echo first\n"),
    ],
)
def test_raising_the_level_keeps_a_persons_edit(sensorloop, start, old, new):
    sensorloop("init", "--level", start)
    edit(old, new)
    SETTINGS.write_text("target-days: 5\n")

    sensorloop("init", "--level", "full")

    expected = yaml.safe_load((EXAMPLES / "full-loop.yml").read_text())
    run = yaml.safe_load(WORKFLOW.read_text())["jobs"]["run"]
    (ours,) = (step for step in run["steps"] if step.get("id") == "sensorloop")
    assert new.strip().splitlines()[-1].strip() in WORKFLOW.read_text()
    assert (ours["uses"], ours["with"]["enable-prs"]) == ("OWNER/sensorloop@v1", False)
    assert run["permissions"] == expected["jobs"]["run"]["permissions"]
    assert yaml.safe_load(WORKFLOW.read_text())["jobs"].keys() == expected["jobs"].keys()
    assert SETTINGS.read_text() == "target-days: 5\n"


@pytest.mark.parametrize(
    ("start", "old", "new", "level", "said"),
    [
        ("status", "sensorloop-daily", "ours", "full", "was edited where `init` must change it too"),
        ("record", "actions: read", "actions: write", "status", "was edited where"),
        ("status", "# Written by", "# Copied from", "full", "did not write it"),
        ("status", "# Written by", "[ no YAML", "full", "did not write it"),
        ("full", "", "", "status", "is at the level full, which is higher"),
    ],
)
def test_what_would_lose_something_needs_force_which_spares_the_settings(sensorloop, start, old, new, level, said):
    sensorloop("init", "--level", start)
    edit(old, new)
    SETTINGS.write_text("target-days: 5\n")
    before = WORKFLOW.read_text()

    assert said in sensorloop("init", "--level", level, code=1).stderr
    assert WORKFLOW.read_text() == before

    sensorloop("init", "--level", level, "--force")
    assert WORKFLOW.read_text() == (EXAMPLES / f"{'full-loop' if level == 'full' else 'status-issue'}.yml").read_text()
    assert SETTINGS.read_text() == "target-days: 5\n"


@pytest.mark.parametrize("source", ["acme/sensorloop", "acme/tool"])
def test_another_pin_reaches_every_step_and_the_schema_and_stays(sensorloop, source):
    sensorloop("init")
    WORKFLOW.write_bytes(WORKFLOW.read_bytes().replace(b"\n", b"\r\n"))

    said = sensorloop("init", "--action", f"{source}@{SHA}").stdout
    sensorloop("init", "--level", "full")

    expected = (EXAMPLES / "full-loop.yml").read_text().replace("OWNER/sensorloop", source).replace("@v1", f"@{SHA}")
    assert WORKFLOW.read_bytes() == expected.replace("\n", "\r\n").encode()
    assert f"/{source}/{SHA}/docs/settings.schema.json" in SETTINGS.read_text()
    assert ('a name that holds "sensorloop"' in said) == (source == "acme/tool")


@pytest.mark.parametrize(
    ("url", "revision", "uses"),
    [
        ("https://github.com/acme/sensorloop.git", "v1.2.0", f"acme/sensorloop@{SHA} # v1.2.0"),
        ("ssh://git@github.com/acme/sensorloop", "main", f"acme/sensorloop@{SHA}"),
        ("https://github.com/acme/sensorloop/archive/refs/tags/v1.2.0.tar.gz", None, "acme/sensorloop@v1.2.0"),
        ("https://example.com/acme/sensorloop.git", "v1", "OWNER/sensorloop@v1"),
        ("file:///dist/sensorloop-1.1.0-py3-none-any.whl", None, "OWNER/sensorloop@v1"),
    ],
)
def test_the_action_is_pinned_as_the_command_was_installed(sensorloop, installed_from, url, revision, uses):
    vcs = {"vcs": "git", "commit_id": SHA, "requested_revision": revision}
    installed_from |= {"url": url} | ({"vcs_info": vcs} if revision else {"archive_info": {}})

    said = sensorloop("init").stdout

    assert f"- uses: {uses}\n" in WORKFLOW.read_text()
    assert ("--action" in said) == uses.startswith("OWNER")


def test_an_install_from_a_clone_is_pinned_only_to_a_commit_that_was_pushed(sensorloop, installed_from):
    git("init", "--quiet", "my clone")
    git("-C", "my clone", "commit", "--quiet", "--allow-empty", "--message", "First")
    git("-C", "my clone", "remote", "add", "origin", "git@github.com:acme/sensorloop.git")
    installed_from |= {"url": Path("my clone").absolute().as_uri(), "dir_info": {}}
    assert "with OWNER/sensorloop@v1" in sensorloop("init").stdout

    git("-C", "my clone", "update-ref", "refs/remotes/origin/main", "HEAD")
    assert f"with acme/sensorloop@{git('-C', 'my clone', 'rev-parse', 'HEAD')}" in sensorloop("init").stdout


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["--canary"], 2, "goes with --level full"),
        (["--action", "acme/sensorloop"], 1, "write OWNER/NAME@REF"),
        (["--action", "acme/sensorloop@v1\nrun: x"], 1, "write OWNER/NAME@REF"),
    ],
)
def test_a_wrong_option_writes_nothing(sensorloop, arguments, code, said):
    assert said in sensorloop("init", *arguments, code=code).stderr
    assert not Path(".github").exists()


def test_it_names_a_workflow_that_would_now_run_twice(sensorloop):
    WORKFLOW.parent.mkdir(parents=True)
    WORKFLOW.with_name("rules.yaml").write_text((EXAMPLES / "triage.yml").read_text())

    assert "rules.yaml" not in sensorloop("init", "--level", "record").stdout
    assert "Delete .github/workflows/rules.yaml" in sensorloop("init", "--level", "status").stdout


def test_with_a_token_it_guesses_from_labels_and_comments_in_two_requests(sensorloop, github, world):
    meant = ["status: needs more info", "Needs-Repro", "S-postponed", "ready to merge 🚀", "[landed]", "won't fix"]
    others = ["bug", "needs review", "not approved", "cherry-pick-approved", "S-waiting-on-author", "do-not-merge/hold"]
    TriageGitHub(github).descriptions |= dict.fromkeys(meant + others)
    for days in range(1, 13):
        pull = world.open(True, at := world.now - timedelta(days=days))
        pull.add("comment", at + timedelta(seconds=5), "greeter").add("comment", at, "app[bot]")
        pull.add("comment", at + timedelta(minutes=10)).add("review", at + timedelta(hours=1))
        pull.add("comment", at + timedelta(hours=5), "ci-robot").add("comment", at + timedelta(hours=5), "talbot")

    assert "guessed" in sensorloop("init").stdout

    found, usual = read_local(SETTINGS, Path()), FileSettings()
    assert found.model_dump(exclude_unset=True) == {
        "ignore_users": ("ci-robot", "greeter"),
        "author_labels": (*usual.author_labels, "Needs-Repro", "status: needs more info"),
        "approved_labels": (*usual.approved_labels, "ready to merge 🚀"),
        "hold_labels": (*usual.hold_labels, "S-postponed", "won't fix"),
        "merged_labels": (*usual.merged_labels, "[landed]"),
    }
    assert SETTINGS.read_text().count("# guessed: ") == len(meant) + 2
    jsonschema.validate(yaml.safe_load(SETTINGS.read_text()), json_schema())
    assert len(github.requests) == 2


def test_when_github_refuses_it_says_so_and_writes_all_the_same(sensorloop, github):
    github.fail(refusal(401, "Bad credentials"))

    assert "GitHub rejected the token" in sensorloop("init").stderr
    assert WORKFLOW.exists() and SETTINGS.exists()


@pytest.mark.parametrize("name", list(OUTPUTS)[1:])
def test_its_triage_job_is_found_and_may_do_all_that_a_rule_can(world, name):
    every_kind = load_rules((ROOT / "examples/triage.yml").read_bytes(), "triage.yml", ())
    with Objects.temporary() as objects:
        objects.borrow(world.folder)
        runner = find_runner(objects.snapshot(world.commit({str(WORKFLOW): (EXAMPLES / name).read_text()})))

    assert runner.is_scheduled and runner.has_known_permissions and not runner.lacks(every_kind)


def test_a_first_suggested_rule_is_then_one_click_and_the_settings_file_can_refuse_it(sensorloop, world):
    world.commit({str(WORKFLOW): (EXAMPLES / "status-issue.yml").read_text()})
    review_twice(world, TEAM, lambda ago: ago % 4 == 0)

    assert offers(sensorloop)
    assert "/new/main?filename=.github%2Ftriage.yml" in sensorloop.summary

    (advised,) = re.findall(r"add `(\w+)` to `mute-metrics`", sensorloop.summary)
    world.commit({str(SETTINGS): f"mute-metrics: [{advised}]\n"})
    sensorloop.run()
    assert "/new/main" not in sensorloop.summary

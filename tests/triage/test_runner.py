from pathlib import Path

import pytest
import yaml

from sensorloop.cli.triage import command
from sensorloop.git import Objects
from sensorloop.settings import QUEUE_INPUTS, FileSettings, Settings, name_of_variable
from sensorloop.triage.preview import runner_facts
from sensorloop.triage.rules_file import load_rules
from sensorloop.triage.runner import find_runner, permissions_needed, workflow_for

ROOT = Path(__file__).parents[2]
RULES = load_rules((ROOT / "examples/triage.yml").read_bytes(), "triage.yml", ())
WORKFLOW = (ROOT / "examples/workflows/triage.yml").read_text()
PULLS = {"contents": "read", "checks": "read", "statuses": "read"}


@pytest.fixture
def files(world):
    with Objects.temporary() as objects:
        objects.borrow(world.folder)
        yield lambda text: objects.snapshot(world.commit({".github/workflows/a.yaml": text}))


@pytest.mark.parametrize(
    ("rule", "needed"),
    [
        ("do: route, kind: pulls, pool: [a]", PULLS | {"pull-requests": "write"}),
        ("do: digest, kind: pulls", PULLS | {"pull-requests": "read", "issues": "write"}),
        ("do: label, kind: pulls, label: a", PULLS | {"pull-requests": "write", "issues": "write"}),
        ("do: route, kind: issues, pool: [a]", {"contents": "read", "issues": "write"}),
    ],
)
def test_a_rule_needs_only_its_own_permissions(rule, needed):
    rules = load_rules(f"rules: [{{name: a, blocker: maintainer, {rule}}}]".encode(), "triage.yml", ())

    assert permissions_needed(rules) == needed


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("", "", "has the permissions"),
        ("issues: write", "issues: read", "It lacks `issues: write`."),
        ("- uses:", "# - uses:", "not installed"),
        ("jobs:", "jobs: [", "not installed"),
        ("@v1", "@v1\n        with: {dry-run: true}", "writes nothing"),
        ("@v1", "@v1\n        with: {dry-run: yes}", "writes nothing"),
        ("@v1", "@v1\n        with: {dry-run: 'On '}", "writes nothing"),
        ("@v1", "@v1\n        with: {github-token: x}", "cannot be read"),
        ("schedule:", "push:", "no schedule"),
    ],
)
def test_what_is_said_of_a_workflow(old, new, said, files):
    assert said in "\n".join(runner_facts(find_runner(files(WORKFLOW.replace(old, new))), RULES))


def test_the_example_workflow_is_the_one_that_is_handed_over(files):
    assert workflow_for(RULES, files("on: push\n"), Settings()) == WORKFLOW


def test_a_handed_over_workflow_copies_the_pin_and_the_settings(files):
    own = files(f"jobs:\n  a:\n    steps:\n      - uses: 'acme/sensorloop@{'a' * 40}' # v1.2.0\r\n")

    workflow = workflow_for(RULES, own, Settings(ignore_users="ci-account, other"))

    assert f"- uses: acme/sensorloop/triage@{'a' * 40} # v1.2.0\n" in workflow
    assert yaml.safe_load(workflow)["jobs"]["triage"]["steps"][0]["with"] == {"ignore-users": "ci-account, other"}


def test_each_input_of_the_action_reaches_an_option_of_the_command():
    action = yaml.safe_load((ROOT / "triage/action.yml").read_text())
    names = {name: name.replace("-", "_") for name in action["inputs"]}

    passed = {name_of_variable(field): f"${{{{ inputs.{name} }}}}" for name, field in names.items()}
    assert action["runs"]["steps"][-1]["env"] == passed
    assert set(QUEUE_INPUTS) <= set(names.values()) <= {option.name for option in command.params}


def test_a_handed_over_workflow_passes_on_each_setting_that_changes_the_queue(files):
    settings = Settings(not_bots="quick", author_labels="needs info", approved_labels="a: b, ok", bot_login="helper")

    (step,) = yaml.safe_load(workflow_for(RULES, files("on: push\n"), settings))["jobs"]["triage"]["steps"]

    passed = {"not-bots": "quick", "author-labels": "needs info", "approved-labels": "a: b, ok"}
    assert step["with"] == passed | {"ignore-users": "helper"}


def test_a_runner_that_is_told_other_settings_than_the_daily_run_is_pointed_out(files):
    runner = find_runner(files(WORKFLOW + "        with: {ignore-users: 'b,a', not-bots: c}\n"))

    assert runner.differs_from(Settings(ignore_users="a, b", author_labels="x")) == ["not-bots", "author-labels"]


def test_what_the_settings_file_gives_is_neither_passed_on_nor_missed(files):
    settings = Settings().with_file(FileSettings(hold_labels="icebox"))

    assert workflow_for(RULES, files("on: push\n"), settings) == WORKFLOW
    assert not find_runner(files(WORKFLOW)).differs_from(settings)
    assert find_runner(files(WORKFLOW + "        with: {hold-labels: x}\n")).differs_from(settings) == ["hold-labels"]

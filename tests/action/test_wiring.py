"""Holds the settings, the actions, the examples and the docs together."""

import re

import pytest
from pydantic import SecretStr

from sensorloop.settings import FileSettings, Settings, dashed, name_of_variable
from tests.action.project import EXAMPLES, ROOT, load

ACTION, PUBLISHER, NOTIFIER = (load(ROOT / folder / "action.yml") for folder in ("", "publish", "notify"))
FIELDS = list(Settings.model_fields)
INPUTS = {name.replace("_", "-"): Settings.model_fields[name] for name in FIELDS[: FIELDS.index("repo")]}
OF_THE_FILE = [*map(dashed, FileSettings.model_fields)]
OF_THE_LAUNCHER = ["task", "runtime"]
ACTIONS = [ROOT / "action.yml", *sorted(ROOT.glob("*/action.yml"))]
WORKFLOWS = [*sorted(EXAMPLES.rglob("*.yml")), *sorted(ROOT.glob(".github/workflows/*.yml"))]


def table_under(heading):
    section = (ROOT / "docs/action.md").read_text().partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    rows = [line.strip("| ").split(" | ") for line in section.splitlines() if line.startswith("| `")]
    return {name.strip("`"): cells for name, *cells in rows}


def as_typed(default):
    if isinstance(default, tuple):
        return ", ".join(default)
    return str(default).lower() if isinstance(default, bool) else "" if isinstance(default, SecretStr) else str(default)


def steps_of(path):
    document = load(path)
    return [step for job in document.get("jobs", {"": document.get("runs")}).values() for step in job.get("steps", ())]


def test_each_setting_has_its_row_and_each_that_only_a_workflow_may_give_has_its_input():
    of_the_workflow = [name for name in INPUTS if name not in OF_THE_FILE] + OF_THE_LAUNCHER

    assert list(table_under("Settings")) == OF_THE_FILE
    assert list(table_under("Inputs")) == [name for name in ACTION["inputs"] if name not in OF_THE_FILE]
    assert list(table_under("Inputs")) == of_the_workflow


@pytest.mark.parametrize("path", ACTIONS, ids=lambda path: path.parent.name)
def test_no_default_of_an_action_hides_the_settings_file(path):
    assert not [name for name, about in load(path)["inputs"].items() if name in OF_THE_FILE and "default" in about]


@pytest.mark.parametrize("action", [ACTION, PUBLISHER, NOTIFIER], ids=["run", "publish", "notify"])
def test_each_input_is_described_defaulted_and_passed_on_like_its_setting(action):
    (env,) = (step["env"] for step in action["runs"]["steps"] if "SENSORLOOP_BOT_LOGIN" in step.get("env", ()))
    for name in action["inputs"].keys() - OF_THE_LAUNCHER:
        declared, field = action["inputs"][name], INPUTS[name]
        assert declared["description"] == field.description
        assert declared.get("default") in (None, as_typed(field.default), "${{ github.token }}")
        assert env[name_of_variable(name.replace("-", "_"))] == f"${{{{ inputs.{name} }}}}"


def test_the_docs_give_each_inputs_default_and_description():
    for name, (default, description) in (table_under("Settings") | table_under("Inputs")).items():
        declared = ACTION["inputs"].get(name) or {"description": INPUTS[name].description}
        assert default.strip("`") == (declared.get("default") or as_typed(INPUTS[name].default))
        assert description == declared["description"]


def test_the_docs_list_every_output():
    outputs = ACTION["outputs"] | PUBLISHER["outputs"] | NOTIFIER["outputs"]
    assert {name: cells[-1] for name, cells in table_under("Outputs").items()} == {
        name: output["description"] for name, output in outputs.items()
    }


def test_the_model_key_is_in_one_step_alone():
    the_key_itself = r"inputs\.anthropic-api-key(?! != )"
    holders = [step["name"] for step in ACTION["runs"]["steps"] if re.search(the_key_itself, str(step))]
    assert holders == ["Run sensorloop"]


@pytest.mark.parametrize(
    "path", [path for path in ACTIONS[1:] if path.parent.name != "cli"], ids=lambda p: p.parent.name
)
def test_the_writers_share_one_install_with_no_model_sdk(path):
    assert steps_of(path)[:2] == PUBLISHER["runs"]["steps"][:2]
    assert "SENSORLOOP_WITH_MODEL" not in path.read_text()


def test_the_install_without_a_model_has_the_same_pins_and_no_sdk():
    full, without = ((ROOT / f"requirements/{name}.txt").read_text() for name in ("runtime", "without-model"))
    assert set(without.splitlines()) < set(full.splitlines())
    assert ("anthropic==" in full, "anthropic==" in without) == (True, False)


@pytest.mark.parametrize("path", WORKFLOWS, ids=lambda path: path.name)
def test_workflows_pass_only_inputs_that_exist(path):
    """GitHub only warns about an unknown one, and actionlint cannot look up OWNER/sensorloop."""
    for step in steps_of(path):
        if ours := re.fullmatch(r"OWNER/sensorloop/?(.*)@v1", step.get("uses", "")):
            assert step.get("with", {}).keys() <= load(ROOT / ours[1] / "action.yml").get("inputs", {}).keys()
        else:
            assert "sensorloop" not in step.get("uses", "")


@pytest.mark.parametrize("path", [*ACTIONS, *WORKFLOWS], ids=lambda path: str(path.relative_to(ROOT)))
def test_no_expression_is_pasted_into_a_script(path):
    assert not [step["run"] for step in steps_of(path) if "${{" in step.get("run", "")]


@pytest.mark.parametrize(
    "example", ["record-only.yml", "status-issue.yml", "full-loop.yml", "full-loop-with-canary.yml"]
)
def test_a_job_that_can_write_has_no_secret_no_checkout_and_no_agent(example):
    workflow = load(EXAMPLES / example)
    for job in workflow["jobs"].values():
        if "write" in job.get("permissions", workflow["permissions"]).values():
            assert not re.search(r"secrets\.|actions/checkout|OWNER/sensorloop@", str(job))


def test_record_only_is_short_and_has_no_secret():
    text = (EXAMPLES / "record-only.yml").read_text()
    assert len(text.splitlines()) <= 16
    assert "secrets." not in text

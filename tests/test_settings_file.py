import json
from datetime import timedelta
from pathlib import Path

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from sensorloop.errors import SensorloopError
from sensorloop.metrics.scripts import built_in
from sensorloop.settings import FileSettings
from sensorloop.settings_file import PATH, SCHEMA, json_schema, load_settings
from tests.action.project import ROOT
from tests.fakes.events import comment_event
from tests.fakes.github import WRITE_TOKEN
from tests.fakes.triage import TriageGitHub
from tests.fakes.world import BOT

EXAMPLE = """\
ignore-users: [ci-robot, helper]
author-labels:
  - needs info
  - "status: more, please"
target-days: 5
mute-metrics: [open_issues]
"""
RULES = {".github/triage.yml": "rules: [{name: a, kind: pulls, blocker: maintainer, do: label, label: late}]"}
WRITER = {"GITHUB_TOKEN": WRITE_TOKEN}


def load(text, has_own_metrics=False):
    return load_settings(text, "settings.yml", has_own_metrics)


@pytest.fixture
def pulls(github, world):
    """Two that have waited for ten days. The second has a label that means nothing by default."""
    hub, found = TriageGitHub(github), [world.open(True, world.now - timedelta(days=10)) for _ in range(2)]
    hub.label(found[1], "icebox", at=world.now - timedelta(days=9))
    return found


def test_a_label_that_is_set_once_changes_both_the_summary_and_a_rule(sensorloop, world, pulls):
    world.commit(RULES)
    sensorloop.run()
    assert "[#2]" in sensorloop.summary
    assert "#2 add the label late" in sensorloop("triage", "--dry-run").stdout

    world.commit({PATH: "hold-labels: [icebox]\n"})
    sensorloop.run()
    sensorloop("triage", env=WRITER)

    assert "[#1]" in sensorloop.summary and "[#2]" not in sensorloop.summary
    assert [pull.labels for pull in pulls] == [["late"], ["icebox"]]


def test_an_input_overrides_it_and_says_so_but_an_empty_one_does_not(sensorloop, world, pulls):
    world.commit({".github/sensorloop/Settings.yaml": "hold-labels: icebox\ntarget-days: 30\n"})

    said = sensorloop.run(env={"SENSORLOOP_TARGET_DAYS": "3", "SENSORLOOP_HOLD_LABELS": ""}).stderr

    assert sensorloop.report["this_week"] == [1]
    assert "overrides `target-days`" in said and "hold-labels" not in said


def test_it_costs_no_request(sensorloop, github, world, pulls):
    def requests():
        github.requests.clear()
        sensorloop.run()
        sensorloop("triage", "--dry-run")
        return len(github.requests)

    world.commit(RULES)
    requests()
    without = requests()
    world.commit({PATH: "target-days: 5\n"})

    assert requests() == without
    assert sum("query Overview" in request.body.decode() for request in github.requests) == 2


def test_a_checkouts_own_copy_is_used_only_when_it_is_asked_for(sensorloop, world, pulls):
    world.commit(RULES)
    Path(PATH).parent.mkdir(parents=True)
    Path(PATH).write_text("hold-labels: [icebox]\n")

    assert f"run --settings-file {PATH}`" in sensorloop.run().stderr
    assert len(sensorloop.report["this_week"]) == 2
    sensorloop.run("--settings-file", PATH)
    assert sensorloop.report["this_week"] == [1]
    assert "Add `--dry-run`" in sensorloop("triage", "--settings-file", PATH, env=WRITER, code=1).stderr
    assert "#2" not in sensorloop("triage", "--settings-file", PATH, "--dry-run").stdout
    assert 'hold-labels: ["icebox"]\n' in sensorloop("settings").stdout


def test_no_job_writes_on_a_day_when_it_is_wrong(sensorloop, github, slowed, model):
    TriageGitHub(github)
    sensorloop.run("--enable-prs")
    slowed.commit(RULES | {PATH: "\ntarget-day: 5\n"})
    state = {path: path.read_bytes() for path in sensorloop.state_folder.iterdir()}

    for job in (["publish", "--enable-prs"], ["notify"], ["triage"], ["run"]):
        assert f"{PATH}, line 2: The file has no key `target-day`" in sensorloop(*job, env=WRITER, code=1).stderr

    assert not github.writes
    assert {path: path.read_bytes() for path in sensorloop.state_folder.iterdir()} == state


@pytest.mark.parametrize("job", ["run", "triage"])
def test_one_that_cannot_be_read_is_not_an_absent_one(sensorloop, github, world, pulls, job):
    world.commit(RULES)
    github.forbidden.add("object")
    assert "Add `contents: read`" in sensorloop(job, env=WRITER, code=1).stderr

    github.forbidden.clear()
    world.commit({PATH: "target-days: 5\n".encode("utf-16-le").decode()})
    assert "Save it as UTF-8" in sensorloop(job, env=WRITER, code=1).stderr

    world.commit({PATH: "target-days: 5\n", PATH.replace(".yml", ".yaml"): "target-days: 6\n"})
    assert f"Keep the settings in {PATH} alone" in sensorloop(job, env=WRITER, code=1).stderr
    assert not github.writes


def test_a_link_is_not_followed(sensorloop, world):
    tree = world.tree("main", [(PATH, "120000", world.blob(b"../../other.yml"))])
    world.git("update-ref", "refs/heads/main", world.git("commit-tree", tree, "-m", "Link"))

    assert "is a link or a folder" in sensorloop.run(code=1).stderr


def test_a_notify_job_that_has_only_issues_write_still_works(sensorloop, github, pulls):
    sensorloop.run()
    github.forbidden |= {"object", "defaultBranchRef"}

    assert "Without `contents: read`" in sensorloop("notify", env=WRITER).stdout
    assert len(github.writes) == 1


def test_a_bot_that_it_names_cannot_stop_the_status_issue(sensorloop, world, pulls):
    world.commit({PATH: "ignore-users: [sweeper]\n"})
    sensorloop.run()
    sensorloop("notify", env=WRITER)
    (issue,) = (thing for thing in world.things.values() if thing.author == BOT)
    issue.add("closed", world.now, "sweeper")

    sensorloop("notify", env=WRITER)

    assert not issue.closed_at(world.now)


def test_a_bot_that_it_names_cannot_call_the_agent(sensorloop, world, model):
    world.commit({PATH: "ignore-users: [machine]\n"})
    event = comment_event(world.open(False).number, login="machine")

    assert "The comment is a bot's" in sensorloop.run(env=event).stdout
    assert not model.requests


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("hold-label: [a]", "line 7: The file has no key `hold-label`. Write `hold-labels`"),
        ("target_days: 6", "line 7: `target-days` is given twice"),
        ("not-bots: [a/b]", "line 7: .* is not a GitHub login"),
        ("not-bots: @someone", 'line 7: This is not valid YAML .* put "quotes"'),
        ("hold-labels:\n  - a\n  - status: b", 'line 9: .* in "quotes" if it holds a colon'),
        ("hold-labels:\n  - a\n  - #b", "line 9: .* if it starts with #"),
        ("hold-labels:\n  - a\n  - “b”", "line 9: .* curly quotes"),
        ("hold-labels: a; b", "line 7: .* write a plain list"),
        ("hold-labels: ${{ vars.HOLD }}", "line 7: .* write a plain list"),
        ("hold-labels:\n  -a\n  -b", "line 7: .* write a plain list"),
        ("rules: []", "line 7: `rules` belongs in .github/triage.yml"),
    ],
)
def test_a_mistake_names_its_line_and_the_fix(line, said):
    with pytest.raises(SensorloopError, match=said):
        load(EXAMPLE + line)


@pytest.mark.parametrize("key", ["anthropic-api-key", "enable-prs", "bot-login", "runtime", "model", "use-bedrock"])
def test_a_key_of_the_workflow_is_refused_by_name_and_its_value_is_not_shown(key):
    text = f"{EXAMPLE}{key}: not-for-the-log"

    with pytest.raises(SensorloopError, match=f"line 7: `{key}` belongs in the workflow") as error:
        load(text)
    assert "not-for-the-log" not in str(error.value)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(text), json_schema())


def test_only_a_metric_can_be_muted_unless_a_script_may_yet_print_it():
    assert load(f"mute-metrics: {', '.join(built_in())}").mute_metrics == tuple(built_in())
    assert load("mute-metrics: stars", has_own_metrics=True).mute_metrics == ("stars",)
    with pytest.raises(SensorloopError, match=r"line 3: .* write open_prs\."):
        load("mute-metrics:\n  - open_issues\n  - open-pr")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + EXAMPLE.replace("\n", "\r\n"),
        EXAMPLE.replace("[ci-robot, helper]", "ci-robot, helper"),
        EXAMPLE.replace("[ci-robot, helper]", "|\n  ci-robot\n  helper"),
        EXAMPLE.replace("target-days: 5", 'Target_Days: "5"'),
        EXAMPLE + "hold-labels:\n  # - later\n",
        json.dumps(yaml.safe_load(EXAMPLE)),
    ],
    ids=["crlf and bom", "as an input", "as a block", "letter case", "commented out", "json"],
)
def test_as_people_type_it_it_reads_as_the_clean_one(saved):
    assert load(saved) == load(EXAMPLE)


def test_labels_are_read_as_written_and_an_empty_list_means_none():
    assert load(EXAMPLE).author_labels == ("needs info", "status: more, please")
    assert load("hold-labels: [no, 1.10]\nmerged-labels: []") == FileSettings(hold_labels="no, 1.10", merged_labels=())


@given(st.integers(0, len(EXAMPLE)), st.integers(0, 20), st.text("\n :-[]{},#&*!'\"?|a1", max_size=5))
def test_any_slip_of_the_hand_gives_settings_or_a_message_with_a_line(start, length, typed):
    try:
        assert isinstance(load(EXAMPLE[:start] + typed + EXAMPLE[start + length :]), FileSettings)
    except SensorloopError as error:
        assert str(error).startswith("settings.yml, line ")


def test_the_published_schema_is_the_codes_and_takes_the_docs_example():
    documented = (ROOT / "docs/action.md").read_text().partition("```yaml\n")[2].partition("```")[0]

    assert json_schema() == json.loads((ROOT / SCHEMA).read_text()), (
        f"run: python -m sensorloop.settings_file >{SCHEMA}"
    )
    for text in (EXAMPLE, documented):
        jsonschema.validate(yaml.safe_load(text), json_schema())
        assert load(text).model_fields_set

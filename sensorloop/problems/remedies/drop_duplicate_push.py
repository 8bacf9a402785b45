"""Stop testing a pull request's commit a second time because it was pushed to a branch."""

import json
import re

import yaml

from sensorloop.activity.ci_usage import Usage
from sensorloop.problems.workflow_remedy import WorkflowEdit, for_waste
from sensorloop.text import count
from sensorloop.workflows import WorkflowFile
from sensorloop.yaml_file import LeftAlone, as_list, values_in

_REF_FILTERS = ("branches", "branches-ignore", "tags", "tags-ignore")
_PATH_FILTERS = ("paths", "paths-ignore")
_TELLS_EVENTS_APART = re.compile(r"github\.event_name|github\.event\.pull_request|GITHUB_EVENT_NAME|refs/heads/[\w-]")


def _edit(file: WorkflowFile, usage: Usage, default_branch: str) -> WorkflowEdit:
    _check_pull_requests_do_the_same(file, default_branch)
    if not re.fullmatch(r"\w[\w./-]*", default_branch):
        raise LeftAlone("would need a pattern for the default branch's name")
    # Once branches are filtered, tags start nothing unless they are named too.
    is_plain = yaml.safe_load(default_branch) == default_branch
    lines = [f"branches: [{default_branch if is_plain else json.dumps(default_branch)}]", 'tags: ["**"]']
    edited = file.as_mapping(("on",)).with_keys(("on", "push"), lines, before=next(iter(file.triggers["push"]), None))
    lone = f"a branch with no pull request goes untested, which is up to {count(usage.lone_pushes, 'run')} in 28 days"
    return WorkflowEdit(edited, usage.waste["duplicate"], lone if usage.lone_pushes else "")


def _check_pull_requests_do_the_same(file: WorkflowFile, default_branch: str) -> None:
    if not {"push", "pull_request"} <= file.triggers.keys():
        raise LeftAlone("no longer runs on both pushes and pull requests")
    push, pull = file.triggers["push"], file.triggers["pull_request"]
    if key := next((key for key in _REF_FILTERS if key in push), None):
        raise LeftAlone(f"already sets {key} for push")
    has_other_paths = any(key in pull and pull[key] != push.get(key) for key in _PATH_FILTERS)
    if has_other_paths or ("types" in pull and not {"opened", "synchronize"} <= {*as_list(pull["types"])}):
        raise LeftAlone("does not run for every push to a pull request, so some commits would go untested")
    texts = (value for value in values_in(file.jobs) if isinstance(value, str))
    if any(_TELLS_EVENTS_APART.search(text.replace(f"refs/heads/{default_branch}", "")) for text in texts):
        raise LeftAlone("may do different work for a push and for a pull request")


REMEDY = for_waste(
    "drop-duplicate-push",
    "duplicate",
    _edit,
    title="Stop running {files} twice for each commit of a pull request",
    change="In {files}, only a push of a tag or to the default branch starts a run, and pull requests run as before",
    undo="Delete the branches and tags lines under push in {files}.",
    position=21,
)

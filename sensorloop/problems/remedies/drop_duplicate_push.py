"""Stop testing a pull request's commit a second time because it was pushed to a branch."""

import json
import re

import yaml

from sensorloop.activity.ci_usage import Usage
from sensorloop.problems.remedies.ci_recipe import CiRecipe, WorkflowEdit
from sensorloop.problems.workflow_file import LeftAlone, WorkflowFile, as_list, unsafe, values_in
from sensorloop.text import count

_REF_FILTERS = ("branches", "branches-ignore", "tags", "tags-ignore")
_PATH_FILTERS = ("paths", "paths-ignore")
_TELLS_EVENTS_APART = re.compile(r"github\.event_name|github\.event\.pull_request|GITHUB_EVENT_NAME|refs/heads/[\w-]")


def _edit(file: WorkflowFile, usage: Usage, default_branch: str) -> WorkflowEdit:
    _check_pull_requests_do_the_same(file, default_branch)
    if not re.fullmatch(r"\w[\w./-]*", default_branch):
        raise LeftAlone("would need a pattern for the default branch's name")
    # Once branches are filtered, tags start nothing unless they are named too.
    filters = {"branches": [default_branch], "tags": ["**"]}
    is_plain = yaml.safe_load(default_branch) == default_branch
    lines = [f"branches: [{default_branch if is_plain else json.dumps(default_branch)}]", 'tags: ["**"]']
    file = _with_one_event_a_line(file)
    key, push = file.entry("on", "push")
    is_block = isinstance(push, yaml.MappingNode) and not push.flow_style
    text = file.above(push.value[0][0], lines) if is_block else file.below(key, lines, replacing=push)
    expected = file.copy_of_data()
    expected["on"]["push"] = file.triggers["push"] | filters
    lone = f"a branch with no pull request goes untested, which is up to {count(usage.lone_pushes, 'run')} in 28 days"
    return WorkflowEdit(file.becoming(text, expected), usage.waste["duplicate"], lone if usage.lone_pushes else "")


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


def _with_one_event_a_line(file: WorkflowFile) -> WorkflowFile:
    """A list of events has no place for filters."""
    key, on = file.entry("on")
    if not isinstance(on, yaml.SequenceNode):
        return file
    if on.flow_style:
        text = file.below(key, [f"{event}:" for event in file.triggers], replacing=on)
    else:
        text = file.text
        for event in reversed(on.value):
            dash = text.rfind("-", 0, event.start_mark.index)
            if dash < 0 or not isinstance(event, yaml.ScalarNode):
                raise unsafe()
            deeper = file.indent if on.start_mark.column == key.start_mark.column else ""
            text = f"{text[:dash]}{deeper}{event.value}:{text[event.end_mark.index :]}"
    return file.becoming(text, file.data | {"on": dict.fromkeys(file.triggers, "")})


RECIPE = CiRecipe(
    name="drop-duplicate-push",
    kind="duplicate",
    title="Stop running {files} twice for each commit of a pull request",
    change="In {files}, only a push of a tag or to the default branch starts a run, and pull requests run as before",
    undo="Delete the branches and tags lines under push in {files}.",
    edit=_edit,
)

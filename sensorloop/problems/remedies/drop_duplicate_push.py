"""Stop testing a pull request's commit a second time because it was pushed to a branch."""

import json
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

import yaml

from sensorloop.activity.ci_usage import Usage, by_workflow
from sensorloop.activity.days import days_ending
from sensorloop.activity.history import Activity
from sensorloop.activity.run_cache import KEPT_DAYS
from sensorloop.activity.runs import workflow_name
from sensorloop.problems.kept_branches import MERGE_QUEUE, matches, patterns_for
from sensorloop.problems.remedy import Situation
from sensorloop.problems.workflow_remedy import WorkflowEdit, WorkflowRemedy
from sensorloop.text import listed
from sensorloop.workflows import WorkflowFile, local_path
from sensorloop.yaml_file import LeftAlone, as_list, parse_yaml, texts_in

_MOST_PATTERNS = 12
_REF_FILTERS = ("branches", "branches-ignore", "tags", "tags-ignore")
_PATH_FILTERS = ("paths", "paths-ignore")
_READS_THE_TRIGGER = re.compile(
    r"(?<![\w./-])github(?:\.|\[['\"])(?:ref|head_ref|base_ref|event)\w*|tojson\(\s*github\s*\)"
    r"|\bGITHUB_(?:REF|HEAD_REF|BASE_REF|EVENT)\w*|\bcontext\.(?:ref|eventName|payload)\b"
    r"|--show-current|--abbrev-ref|symbolic-ref|\bbranch-names?\b",
    re.IGNORECASE,
)


def _edit(file: WorkflowFile, usage: Usage, situation: Situation) -> WorkflowEdit:
    activity = situation.activity
    _check_pull_requests_run_as_often(file)
    _check_nothing_waits_for(file, activity)
    for where, part in _parts_of(file, situation):
        if found := _reading_in(part, activity.default_branch):
            raise LeftAlone(f"may do different work for a push and for a pull request (it reads {found}{where})")
    kept = _kept(file, situation)
    # Once branches are filtered, tags start nothing unless they are named too.
    lines = [f"branches: [{', '.join(map(_written, kept))}]", 'tags: ["**"]']
    edited = file.as_mapping(("on",)).with_keys(("on", "push"), lines, before=next(iter(file.triggers["push"]), None))
    pulls = usage.pull_branches
    still_twice = sum(runs for name, runs in pulls.items() if any(matches(pattern, name) for pattern in kept))
    saved = round(usage.waste["duplicate"] * (1 - still_twice / max(1, sum(pulls.values()))))
    if not saved:
        raise LeftAlone("runs twice only for branches that must keep their push runs")
    return WorkflowEdit(edited, saved, f"Pushes still run for tags and for {listed([f'“{each}”' for each in kept])}.")


def _check_pull_requests_run_as_often(file: WorkflowFile) -> None:
    if not {"push", "pull_request"} <= file.triggers.keys():
        raise LeftAlone("does not run on both pushes and pull requests")
    push, pull = file.triggers["push"], file.triggers["pull_request"]
    if key := next((key for key in _REF_FILTERS if key in push), None):
        raise LeftAlone(f"already sets {key} for push")
    if "branches-ignore" in pull or as_list(pull.get("branches", "**")) != ["**"]:
        raise LeftAlone("runs only for pull requests into some branches, so the others would go untested")
    has_other_paths = any(key in pull and pull[key] != push.get(key) for key in _PATH_FILTERS)
    if has_other_paths or ("types" in pull and not {"opened", "synchronize"} <= {*as_list(pull["types"])}):
        raise LeftAlone("does not run for every push to a pull request, so some commits would go untested")


def _check_nothing_waits_for(file: WorkflowFile, activity: Activity) -> None:
    """Unless it waits only on the default branch."""
    names = (*as_list(file.data.get("name")), file.path, workflow_name(file.path))
    for path in (path for path, text in activity.workflows.items() if "workflow_run" in text):
        try:
            waits = WorkflowFile(path, activity.workflows[path]).triggers.get("workflow_run")
        except LeftAlone:
            waits = {}
        if waits is None or as_list(waits.get("branches")) == [activity.default_branch]:
            continue
        wanted = [each.casefold() for each in as_list(waits.get("workflows")) or ["*"]]
        if any(name.casefold() == each or fnmatchcase(name.casefold(), each) for name in names for each in wanted):
            raise LeftAlone(f"starts {workflow_name(path)}, which may need its push runs")


def _parts_of(file: WorkflowFile, situation: Situation) -> Iterator[tuple[str, object]]:
    """All that it runs from this repository's workflows and actions, with words for where that is."""
    actions = list[object]()
    for each in file.with_called(situation.activity.workflows):
        where = "" if each is file else f", in {workflow_name(each.path)}"
        yield where, {key: value for key, value in each.data.items() if key not in ("on", "run-name")}
        yield where, each.triggers.get("workflow_call")
        actions += (step.get("uses") for key in each.jobs for step in each.steps(key))
    waiting, seen = as_list(actions), set[str]()
    while waiting:
        if (folder := local_path(waiting.pop())) is None or folder in seen:
            continue
        seen.add(folder)
        for path in (f"{folder}/{name}".lstrip("/") for name in ("action.yml", "action.yaml")):
            action = parse_yaml(path, situation.files().text(path) or "")
            yield f", in {path}", action
            waiting += texts_in(action)


def _reading_in(part: object, default_branch: str) -> str | None:
    """A test for the default branch or for a tag gives the same answers after the edit."""
    default = re.escape(default_branch)
    harmless = re.compile(
        rf"github\.ref\s*==\s*'refs/heads/{default}'|github\.ref_name\s*==\s*'{default}'"
        r"|startsWith\(\s*github\.ref\s*,\s*'refs/tags/[^']*'\s*\)"
    )
    readings = (_READS_THE_TRIGGER.search(harmless.sub("", text)) for text in texts_in(part))
    return next((found[0] for found in readings if found), None)


def _kept(file: WorkflowFile, situation: Situation) -> list[str]:
    activity = situation.activity
    days = activity.ci.during(days_ending(activity.now.date(), KEPT_DAYS))
    known = by_workflow(usage for usage in days if usage.workflow == file.path)[file.path]
    if sum(known.lone_branches.values()) < known.lone_pushes or "" in known.lone_branches:
        raise LeftAlone("ran for pushes with no pull request, to branches whose names are not known")
    kept = patterns_for(activity.default_branch, known.lone_branches, known.pull_branches, situation.branches())
    # Without `merge_group`, only a push reports the checks that a merge queue waits for.
    has_queue = any("merge_group" in text for text in activity.workflows.values())
    if has_queue and "merge_group" not in file.triggers and MERGE_QUEUE not in kept:
        kept.append(MERGE_QUEUE)
    if len(kept) > _MOST_PATTERNS:
        raise LeftAlone(f"is needed on {len(kept)} kinds of branch, so a list would soon miss one")
    return kept


def _written(pattern: str) -> str:
    is_plain = re.fullmatch(r"[A-Za-z][\w./-]*", pattern) and yaml.safe_load(pattern) == pattern
    return pattern if is_plain else json.dumps(pattern, ensure_ascii=False)


REMEDY = WorkflowRemedy(
    "drop-duplicate-push",
    _edit,
    name="Dropping the duplicate run",
    title="Stop running {files} twice for each commit of a pull request",
    change="In {files}, a topic branch is tested by its pull request alone, and so not before that is opened.",
    undo="Delete the branches and tags lines under push in {files}.",
).for_waste("duplicate", position=21)

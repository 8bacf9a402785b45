"""Give a job that sometimes hangs a time limit of twice its longest pass."""

import re
from collections import defaultdict
from typing import Any

from sensorloop.activity.ci_usage import JobUsage, Usage
from sensorloop.problems.workflow_remedy import WorkflowEdit, for_waste
from sensorloop.text import listed
from sensorloop.workflows import WorkflowFile
from sensorloop.yaml_file import LeftAlone, as_list

_EXPRESSION = re.compile(r"\$\{\{.*?\}\}", re.DOTALL)


def _edit(file: WorkflowFile, usage: Usage, default_branch: str) -> WorkflowEdit:
    # The limit binds every job of a matrix, so it must suit the slowest.
    matrices: defaultdict[str, JobUsage] = defaultdict(JobUsage)
    hung, refusals = {}, []
    for name, job in usage.jobs.items():
        keys = _keys_of(name, file)
        for key in keys:
            matrices[key].add(job)
        if job.minutes_beyond(job.limit):
            hung[name] = keys
    for name, keys in hung.items():
        if len(keys) != 1:
            refusals.append(f"has no one job that can be told to be “{name}”")
    saved, limits = 0, []
    for key in dict.fromkeys(keys[0] for keys in hung.values() if len(keys) == 1):
        limit = matrices[key].limit
        minutes = sum(usage.jobs[name].minutes_beyond(limit) for name, keys in hung.items() if keys == [key])
        if "timeout-minutes" in file.jobs[key]:
            refusals.append(f"already sets timeout-minutes for {key}")
        elif "uses" in file.jobs[key]:
            refusals.append(f"calls another workflow as {key}, and only that one can set a limit")
        elif not minutes:
            refusals.append(f"has slower jobs in the matrix of {key}, which one limit would have to allow for")
        else:
            file, saved = _with_limit(file, key, str(limit)), saved + minutes
            limits.append(f"{key} gets {limit} minutes")
    if not limits:
        raise LeftAlone(refusals[0])
    return WorkflowEdit(file, saved, listed(limits))


def _keys_of(shown: str, file: WorkflowFile) -> list[str]:
    """The jobs that GitHub could show under this name. One whose name is all expression fits any, so it comes last."""
    keys = [key for key, job in file.jobs.items() if _could_be_shown_as(shown, key, job)]
    return [key for key in keys if _EXPRESSION.sub("", _name_of(key, file.jobs[key])).strip()] or keys


def _name_of(key: str, job: dict[str, Any]) -> str:
    return next(iter(as_list(job.get("name"))), key).strip()


def _could_be_shown_as(shown: str, key: str, job: dict[str, Any]) -> bool:
    name = _name_of(key, job)
    if "uses" in job:
        shown = shown.rpartition(" / ")[0]
    first, *later = _EXPRESSION.split(name)
    if not later:
        return shown == name or ("strategy" in job and shown.startswith(f"{name} ("))
    if not shown.startswith(first):
        return False
    rest = shown[len(first) :]
    for part in map(str.strip, later):
        if part not in rest:
            return False
        rest = rest[rest.index(part) + len(part) :]
    return True


def _with_limit(file: WorkflowFile, key: str, minutes: str) -> WorkflowFile:
    """After `runs-on`, where people look for it, or else before it."""
    names = list(file.jobs[key])
    at = min(names.index("runs-on") + 1 if "runs-on" in names else 0, len(names) - 1)
    if at < 0:
        raise LeftAlone(f"has nothing in the job {key}")
    return file.with_keys(("jobs", key), [f"timeout-minutes: {minutes}"], before=names[at])


REMEDY = for_waste(
    "bound-hung-job",
    "hung",
    _edit,
    title="Put a time limit on the jobs that hang in {files}",
    change="In {files}, a job that has hung is stopped at twice the time of its longest pass",
    undo="Delete the new timeout-minutes lines from {files}.",
    position=22,
)

"""Give a job that sometimes hangs a time limit of twice its longest pass."""

from collections import defaultdict

from sensorloop.activity.ci_usage import JobUsage, Usage
from sensorloop.problems.remedy import Situation
from sensorloop.problems.workflow_remedy import WorkflowEdit, WorkflowRemedy
from sensorloop.text import listed
from sensorloop.workflows import WorkflowFile
from sensorloop.yaml_file import LeftAlone


def _edit(file: WorkflowFile, usage: Usage, situation: Situation) -> WorkflowEdit:
    # The limit binds every job of a matrix, so it must suit the slowest.
    matrices: defaultdict[str, JobUsage] = defaultdict(JobUsage)
    hung, refusals = {}, []
    for name, job in usage.jobs.items():
        keys = file.keys_of(name)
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
            limits.append(f"{limit} minutes for {key}")
    if not limits:
        raise LeftAlone(refusals[0])
    return WorkflowEdit(file, saved, f"The limit is {listed(limits)}.")


def _with_limit(file: WorkflowFile, key: str, minutes: str) -> WorkflowFile:
    """After `runs-on`, where people look for it, or else before it."""
    names = list(file.jobs[key])
    at = min(names.index("runs-on") + 1 if "runs-on" in names else 0, len(names) - 1)
    if at < 0:
        raise LeftAlone(f"has nothing in the job {key}")
    return file.with_keys(("jobs", key), [f"timeout-minutes: {minutes}"], before=names[at])


REMEDY = WorkflowRemedy(
    "bound-hung-job",
    _edit,
    name="A time limit for jobs that hang",
    title="Put a time limit on the jobs that hang in {files}",
    change="In {files}, a job that has hung is stopped at twice the time of its longest pass.",
    undo="Delete the new timeout-minutes lines from {files}.",
).for_waste("hung", position=22)

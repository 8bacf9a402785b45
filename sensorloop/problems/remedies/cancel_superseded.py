"""Cancel a pull request's run when a newer push replaces it."""

from sensorloop.activity.ci_usage import Usage
from sensorloop.problems.remedy import Situation
from sensorloop.problems.workflow_remedy import WorkflowEdit, WorkflowRemedy
from sensorloop.workflows import WorkflowFile
from sensorloop.yaml_file import LeftAlone, as_list

_IS_PULL = "github.event_name == 'pull_request'"
# Any other run has a group of its own: in a shared one, a third run would cancel the second while that waits.
# Two workflows can have one name, so the group is named after the file.
_CONCURRENCY = {
    "group": "${{ github.workflow_ref }}-${{ " + _IS_PULL + " && github.event.number || github.run_id }}",
    "cancel-in-progress": "${{ " + _IS_PULL + " }}",
}
_TYPES_THAT_TEST = ("opened", "synchronize", "reopened", "ready_for_review")


def _edit(file: WorkflowFile, usage: Usage, situation: Situation) -> WorkflowEdit:
    if any("concurrency" in part for part in (file.data, *file.jobs.values())):
        raise LeftAlone("already sets concurrency")
    if "pull_request" not in file.triggers:
        raise LeftAlone("no longer runs on pull requests")
    if "workflow_call" in file.triggers:
        raise LeftAlone("can be called by other workflows, whose runs it would cancel too")
    types = as_list(file.triggers["pull_request"].get("types"))
    if other := next((name for name in types if name not in _TYPES_THAT_TEST), None):
        raise LeftAlone(f"also runs on the event {other}, which would cancel the tests of the same commit")
    lines = ["concurrency:", *(f"  {key}: {value}" for key, value in _CONCURRENCY.items())]
    return WorkflowEdit(file.with_keys((), lines, before="jobs", is_section=True), usage.waste["superseded"])


REMEDY = WorkflowRemedy(
    "cancel-superseded",
    _edit,
    name="Cancelling superseded runs",
    title="Cancel superseded pull request runs of {files}",
    change="In {files}, a new push to a pull request cancels that pull request's unfinished run, and no other.",
    undo="Delete the concurrency block from {files}.",
).for_waste("superseded", position=20)

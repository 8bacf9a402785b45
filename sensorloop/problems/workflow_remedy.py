"""What the remedies for CI waste share: which workflows may be edited, and the replay."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from sensorloop.activity.ci_usage import Usage, WasteKind
from sensorloop.activity.runs import workflow_name
from sensorloop.changes.ready import NotOffered, ReadyChange
from sensorloop.problems.causes.waste import reach_of_saving
from sensorloop.problems.ci_periods import MINUTES
from sensorloop.problems.deploys import check_does_not_publish
from sensorloop.problems.remedy import Offer, Remedy, Situation
from sensorloop.text import count, listed
from sensorloop.workflows import WorkflowFile, is_own_workflow
from sensorloop.yaml_file import LeftAlone


@dataclass(frozen=True)
class WorkflowEdit:
    edited: WorkflowFile
    saved: int  # minutes, in the last four weeks
    detail: str = ""  # what else a maintainer should know before applying it


def for_waste(
    name: str,
    kind: WasteKind,
    edit: Callable[[WorkflowFile, Usage, str], WorkflowEdit],
    *,
    title: str,
    change: str,
    undo: str,
    position: float,
) -> Remedy:
    """`edit` is given a file, its last four weeks and the default branch. In the words, {files} names the files."""

    def offers(situation: Situation) -> Iterator[Offer]:
        activity, edits = situation.activity, dict[str, WorkflowEdit]()
        for waste in (waste for waste in activity.ci_waste or () if waste.kind == kind):
            usage = activity.recent_ci[waste.workflow]
            try:
                edits[waste.workflow] = edit(
                    _editable(waste.workflow, activity.workflows), usage, activity.default_branch
                )
            except LeftAlone as reason:
                if reach_of_saving(waste.minutes, activity).is_enough:
                    yield NotOffered(name, MINUTES, f"{workflow_name(waste.workflow)} {reason}.")
        if not (reach := reach_of_saving(sum(made.saved for made in edits.values()), activity)).is_enough:
            return
        files = listed([*map(workflow_name, edits)])
        details = [
            f"{workflow_name(path)}: " * (len(edits) > 1) + made.detail for path, made in edits.items() if made.detail
        ]
        yield ReadyChange(
            name=name,
            problem=MINUTES,
            blocker="system",
            title=title.format(files=files if len(edits) == 1 else count(len(edits), "workflow")),
            change=change.format(files=files) + (f" ({'; '.join(details)})." if details else "."),
            undo=undo.format(files=files),
            files={path: made.edited.text for path, made in edits.items()},
            reach=reach,
        )

    return Remedy(name, (kind,), offers, position)


def _editable(path: str, workflows: Mapping[str, str]) -> WorkflowFile:
    if path not in workflows:
        raise LeftAlone("is not a file on the default branch")
    file = WorkflowFile(path, workflows[path])
    if is_own_workflow(path, file.text):
        raise LeftAlone("runs sensorloop, which never edits its own workflow")
    check_does_not_publish(file, workflows)
    return file

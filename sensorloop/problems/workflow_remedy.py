"""What the remedies that edit workflows share: which files may be edited, the replay and the wording."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from sensorloop.activity.ci_usage import Usage, WasteKind
from sensorloop.activity.runs import workflow_name
from sensorloop.changes.ready import NotOffered, ReadyChange, Unit
from sensorloop.errors import SensorloopError
from sensorloop.problems.causes.waste import reach_of_saving
from sensorloop.problems.ci_periods import MINUTES
from sensorloop.problems.deploys import check_does_not_publish
from sensorloop.problems.remedy import Offer, Remedy, Situation
from sensorloop.text import count, listed
from sensorloop.workflows import WorkflowFile, is_own_workflow
from sensorloop.yaml_file import LeftAlone

_LEAST_PART = 0.1  # of the largest saving; a file that adds less is not worth reading


@dataclass(frozen=True)
class WorkflowEdit:
    edited: WorkflowFile
    saved: int  # minutes, in the last four weeks
    detail: str = ""  # what else a maintainer should know before applying it


@dataclass(frozen=True)
class WorkflowRemedy:
    """In its words, {files} names the files."""

    id: str
    edit: Callable[[WorkflowFile, Usage, Situation], WorkflowEdit]  # given the last four weeks; raises `LeftAlone`
    name: str  # to begin a sentence that says why it is not offered
    title: str
    change: str
    undo: str
    unit: Unit = "CI minutes"
    metric: str = MINUTES

    def for_waste(self, kind: WasteKind, position: float) -> Remedy:
        def offers(situation: Situation) -> Iterator[Offer]:
            found = (waste for waste in situation.activity.ci_waste or () if waste.kind == kind)
            return self.offers(situation, {waste.workflow: waste.minutes for waste in found})

        return Remedy(self.id, (kind,), offers, position)

    def offers(self, situation: Situation, lost: Mapping[str, int]) -> Iterator[Offer]:
        """`lost` holds the most minutes that it could save, by workflow."""
        activity, edits = situation.activity, dict[str, WorkflowEdit]()
        for path in sorted(lost.keys() & activity.workflows.keys(), key=lambda path: (-lost[path], path)):
            if lost[path] < _LEAST_PART * max((made.saved for made in edits.values()), default=0):
                break
            try:
                edits[path] = self.edit(_editable(path, activity.workflows), activity.recent_ci[path], situation)
            except (LeftAlone, SensorloopError) as reason:
                why = reason if isinstance(reason, LeftAlone) else f"could not be checked. {str(reason).rstrip('.')}"
                if reach_of_saving(lost[path], activity, self.unit).is_enough:
                    yield NotOffered(self.id, MINUTES, f"{self.name} is not offered: {workflow_name(path)} {why}.")
        reach = reach_of_saving(sum(made.saved for made in edits.values()), activity, self.unit)
        if not reach.is_enough:
            return
        files = listed([*map(workflow_name, edits)])
        details = [
            f"In {workflow_name(path)}: " * (len(edits) > 1) + made.detail
            for path, made in edits.items()
            if made.detail
        ]
        yield ReadyChange(
            name=self.id,
            problem=MINUTES,
            blocker="system",
            title=self.title.format(files=files if len(edits) == 1 else count(len(edits), "workflow")),
            change=" ".join([self.change.format(files=files), *details]),
            undo=self.undo.format(files=files),
            files={path: made.edited.text for path, made in edits.items()},
            reach=reach,
            metric=self.metric,
        )


def _editable(path: str, workflows: Mapping[str, str]) -> WorkflowFile:
    file = WorkflowFile(path, workflows[path])
    if is_own_workflow(path, file.text):
        raise LeftAlone("runs sensorloop, which never edits its own workflow")
    check_does_not_publish(file, workflows)
    return file

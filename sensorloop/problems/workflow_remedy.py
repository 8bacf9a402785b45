"""What the remedies for CI waste share: which workflows may be edited, and the replay."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from sensorloop.activity.ci_usage import Usage, WasteKind
from sensorloop.activity.runs import workflow_name
from sensorloop.changes.ready import LEAST_STANDING_WASTE, NotOffered, Reach, ReadyChange, is_standing_waste
from sensorloop.problems.ci_periods import MINUTES, Periods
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
        periods = Periods.of(activity) if situation.has_risen else None
        rise = max(0, periods.rise_in_four_weeks) if periods else 0
        for waste in (waste for waste in activity.ci_waste or () if waste.kind == kind):
            usage = activity.recent_ci[waste.workflow]
            try:
                _check_reach(waste.minutes, usage, rise)
                made = edit(_editable(waste.workflow, activity.workflows), usage, activity.default_branch)
                _check_reach(made.saved, usage, rise)
                edits[waste.workflow] = made
            except LeftAlone as reason:
                yield NotOffered(name, MINUTES, f"{workflow_name(waste.workflow)} {reason}.")
        if not edits:
            return
        saved, files = sum(made.saved for made in edits.values()), listed([*map(workflow_name, edits)])
        whole = max(rise, saved) if rise else sum(activity.recent_ci[path].minutes for path in edits)
        if not (reach := Reach(saved, whole, "CI minutes")).is_enough:
            why = f"{files} would have saved {count(saved, 'minute')}, under a tenth of the rise of {rise:,}."
            yield NotOffered(name, MINUTES, why)
            return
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


def _check_reach(saved: int, usage: Usage, rise: int) -> None:
    """Several workflows may share a rise, so each need only be worth an edit."""
    is_sizeable = saved >= LEAST_STANDING_WASTE
    if rise and not (is_sizeable or Reach(saved, rise, "CI minutes").is_enough):
        raise LeftAlone(f"would have saved only {count(saved, 'minute')}, under a tenth of the rise of {rise:,}")
    if not rise and not is_standing_waste(saved, usage.minutes):
        least = "a tenth" if is_sizeable else LEAST_STANDING_WASTE
        raise LeftAlone(f"would have saved only {saved:,} of its {usage.minutes:,} minutes, which is under {least}")


def _editable(path: str, workflows: Mapping[str, str]) -> WorkflowFile:
    if path not in workflows:
        raise LeftAlone("is not a file on the default branch")
    file = WorkflowFile(path, workflows[path])
    if is_own_workflow(path, file.text):
        raise LeftAlone("runs sensorloop, which never edits its own workflow")
    check_does_not_publish(file, workflows)
    return file

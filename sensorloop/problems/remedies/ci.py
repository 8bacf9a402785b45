"""The edits that would end the last four weeks' CI waste, and why any is left out."""

import logging
from collections.abc import Iterator, Mapping

from sensorloop.activity.ci_usage import Usage
from sensorloop.activity.history import Activity
from sensorloop.activity.runs import workflow_name
from sensorloop.changes.ready import NotOffered, Reach, ReadyChange
from sensorloop.problems.causes.ci_cost import LEAST_STANDING_WASTE, is_standing_waste
from sensorloop.problems.ci_periods import MINUTES, Periods
from sensorloop.problems.deploys import check_does_not_publish
from sensorloop.problems.remedies import bound_hung_job, cancel_superseded, drop_duplicate_push
from sensorloop.problems.remedies.ci_recipe import CiRecipe, WorkflowEdit
from sensorloop.problems.workflow_file import LeftAlone, WorkflowFile
from sensorloop.text import count, listed
from sensorloop.workflows import is_own_workflow

log = logging.getLogger(__name__)

_RECIPES = (cancel_superseded.RECIPE, drop_duplicate_push.RECIPE, bound_hung_job.RECIPE)


def ci_remedies(
    activity: Activity, workflows: Mapping[str, str], has_risen: bool = False
) -> list[ReadyChange | NotOffered]:
    """At most one remedy for each kind of waste, the largest first, and then what was left out.

    With `has_risen`, the problem is the rise in minutes. Otherwise it is each workflow's standing waste.
    """
    periods = Periods.of(activity) if has_risen else None
    rise = periods.rise_in_four_weeks if periods else 0
    found = [each for recipe in _RECIPES for each in _apply(recipe, activity, workflows, max(0, rise))]
    for each in found:
        log.info("%s: %s", each.name, each.reach.sentence if isinstance(each, ReadyChange) else each.why)
    return sorted(found, key=lambda each: -each.reach.reached if isinstance(each, ReadyChange) else 0)


def _apply(
    recipe: CiRecipe, activity: Activity, workflows: Mapping[str, str], rise: int
) -> Iterator[ReadyChange | NotOffered]:
    edits: dict[str, WorkflowEdit] = {}
    for waste in (waste for waste in activity.ci_waste or () if waste.kind == recipe.kind):
        usage = activity.recent_ci[waste.workflow]
        try:
            _check_reach(waste.minutes, usage, rise)
            edit = recipe.edit(_editable(waste.workflow, workflows), usage, activity.default_branch)
            _check_reach(edit.saved, usage, rise)
            edits[waste.workflow] = edit
        except LeftAlone as reason:
            yield NotOffered(recipe.name, MINUTES, f"{workflow_name(waste.workflow)} {reason}.")
    if not edits:
        return
    saved, files = sum(edit.saved for edit in edits.values()), listed([*map(workflow_name, edits)])
    whole = max(rise, saved) if rise else sum(activity.recent_ci[path].minutes for path in edits)
    if not (reach := Reach(saved, whole, "CI minutes")).is_enough:
        why = f"{files} would have saved {count(saved, 'minute')}, under a tenth of the rise of {rise:,}."
        yield NotOffered(recipe.name, MINUTES, why)
        return
    details = [
        f"{workflow_name(path)}: " * (len(edits) > 1) + edit.detail for path, edit in edits.items() if edit.detail
    ]
    yield ReadyChange(
        name=recipe.name,
        problem=MINUTES,
        blocker="system",
        title=recipe.title.format(files=files if len(edits) == 1 else count(len(edits), "workflow")),
        change=recipe.change.format(files=files) + (f" ({'; '.join(details)})." if details else "."),
        undo=recipe.undo.format(files=files),
        files={path: edit.edited.text for path, edit in edits.items()},
        reach=reach,
    )


def _check_reach(saved: int, usage: Usage, rise: int) -> None:
    """Several workflows may share a rise, so each need only be worth an edit."""
    is_sizeable = saved >= LEAST_STANDING_WASTE
    if rise and not (is_sizeable or Reach(saved, rise, "CI minutes").is_enough):
        raise LeftAlone(f"would have saved only {count(saved, 'minute')}, under a tenth of the rise of {rise:,}")
    if not rise and not is_standing_waste(saved, usage):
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

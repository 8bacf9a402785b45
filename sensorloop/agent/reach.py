"""The reach of what the agent staged. A change that reaches too little is refused, as a remedy would be."""

from collections.abc import Collection

from sensorloop.activity.ci_usage import WasteKind
from sensorloop.agent.dossier import Dossier
from sensorloop.agent.stage import Stage
from sensorloop.agent.toolbox import ToolError
from sensorloop.changes.patches import Applied
from sensorloop.changes.ready import Reach
from sensorloop.problems.candidates import Candidate
from sensorloop.problems.causes.waste import reach_of_saving
from sensorloop.problems.ci_periods import MINUTES
from sensorloop.problems.rule_remedy import reach_of
from sensorloop.yaml_file import parse_yaml

_WASTE_ENDED_BY: dict[str, WasteKind] = {"concurrency": "superseded", "timeout-minutes": "hung"}


def checked_reach(stage: Stage, candidate: Candidate, dossier: Dossier) -> Reach | None:
    """None if code cannot replay the change."""
    diagnosis, rules = dossier.diagnosis(candidate.problem), stage.new_rules
    for remedy in dossier.advice.remedies:
        if remedy.problem == candidate.problem and stage.holds(remedy):
            return remedy.reach
    if rules.rules and not diagnosis.source:
        raise ToolError(f"A triage rule acts on open items, and none is known to be behind {candidate.metric}.")
    if rules.rules:
        reach = reach_of(rules, diagnosis, dossier.activity)
        if not reach.is_enough:
            hint = " Only what a rule does in an item's first three days counts." * diagnosis.is_about_waits
            raise ToolError(
                f"The new rules would reach {reach.shortfall}.{hint} Mend them, or discard them and change nothing."
            )
        return reach
    if candidate.problem == MINUTES and stage.applied:
        _check_waste(stage.applied, dossier)
    return None


def _check_waste(applied: Applied, dossier: Dossier) -> None:
    """An edit that only cancels or bounds runs saves at most that waste. Code cannot say that it saves all of it."""
    usages, most = dossier.activity.recent_ci, 0
    for path in (file.path for file in applied.files):
        if path not in usages:
            return
        before, after = (parse_yaml(path, files.text(path) or "") for files in (applied.before, applied.after))
        if _differ(before, after, _WASTE_ENDED_BY):
            return
        # The edit touches a key if the two files differ once the other key is left out.
        touched = [key for key in _WASTE_ENDED_BY if _differ(before, after, _WASTE_ENDED_BY.keys() - {key})]
        most += sum(usages[path].waste.get(_WASTE_ENDED_BY[key], 0) for key in touched)
    if not (reach := reach_of_saving(most, dossier.activity)).is_enough:
        raise ToolError(f"It would have saved at most {reach.shortfall}.")


def _differ(before: object, after: object, ignored: Collection[str]) -> bool:
    def without(part: object) -> object:
        if isinstance(part, dict):
            return {key: without(value) for key, value in part.items() if key not in ignored}
        return [*map(without, part)] if isinstance(part, list) else part

    return without(before) != without(after)

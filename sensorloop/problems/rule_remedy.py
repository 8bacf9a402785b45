"""What the remedies for people share: each adds one triage rule, and is replayed in the same way."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from sensorloop.activity.days import days_ending
from sensorloop.activity.history import Activity
from sensorloop.changes.ready import NotOffered, Reach, ReadyChange, Side
from sensorloop.errors import SensorloopError
from sensorloop.problems.cause import Diagnosis
from sensorloop.triage.editing import with_rule
from sensorloop.triage.plan import late_items_reached, open_items_reached
from sensorloop.triage.rules import Rules
from sensorloop.triage.rules_file import load_rules


@dataclass(frozen=True)
class RulesFile:
    path: str
    text: str | None  # None if there is none yet
    runner_for: Callable[[Rules], Mapping[str, str]]  # the workflow that must come with the rules, if any


def by_adding(
    rule: Mapping[str, object], title: str, change: str, diagnosis: Diagnosis, activity: Activity, file: RulesFile
) -> ReadyChange | NotOffered:
    name, labels = str(rule["name"]), activity.labels.author
    try:
        text = with_rule(file.text, rule, labels)
        rules = load_rules(text.encode(), file.path, labels)
        files = {file.path: text, **file.runner_for(rules)}
    except SensorloopError as error:
        return NotOffered(name, diagnosis.problem, str(error))
    reach = reach_of(rules.model_copy(update={"rules": rules.rules[-1:]}), diagnosis, activity)
    if not reach.of:
        return NotOffered(name, diagnosis.problem, "Nothing was late in the last 28 days.")
    if not reach.is_enough:
        return NotOffered(
            name,
            diagnosis.problem,
            f"A triage rule would reach only {reach.reached} of {reach.of} {reach.unit}, too few to be worth one.",
        )
    blocker: Side = "author" if rule["blocker"] == "author" else "maintainer"
    return ReadyChange(
        name, diagnosis.problem, blocker, title, change, f"Delete the rule `{name}` from {file.path}.", files, reach
    )


def reach_of(rules: Rules, diagnosis: Diagnosis, activity: Activity) -> Reach:
    items = activity.items_of(diagnosis.source)
    if not diagnosis.is_about_waits:
        still_open = [item for item in items.all if item.is_open]
        return Reach(len(open_items_reached(rules, activity, still_open)), len(still_open), "open items")
    recent = {item.number for item, is_late in items.lateness.during(days_ending(activity.yesterday, 28)) if is_late}
    late = [(item, wait) for item, wait in items.judged_waits if item.number in recent]
    return Reach(len(late_items_reached(rules, activity, late)), len(late), "late items")

"""What the remedies for people share: each adds one triage rule, and is replayed in the same way."""

from collections.abc import Mapping, Sequence

import yaml

from sensorloop.activity.days import days_ending
from sensorloop.activity.history import Activity
from sensorloop.changes.ready import NotOffered, Reach, ReadyChange, Side
from sensorloop.errors import SensorloopError
from sensorloop.git import Snapshot
from sensorloop.problems.cause import Diagnosis
from sensorloop.problems.remedy import Offer, Situation
from sensorloop.settings import Settings
from sensorloop.triage.plan import late_items_reached, open_items_reached
from sensorloop.triage.rules import PATH, Rules
from sensorloop.triage.rules_file import load_rules, rules_path
from sensorloop.triage.runner import WORKFLOW, find_runner, spelled, workflow_for
from sensorloop.yaml_file import LeftAlone, YamlFile

_PASSING = ("same-last-year", "clean-up", "fewer-arrived")


def by_adding(rule: Mapping[str, object], title: str, change: str, situation: Situation) -> Offer:
    diagnosis, activity = situation.diagnosis, situation.activity
    name, labels = str(rule["name"]), activity.labels.author
    if why := _why_no_rule(diagnosis):
        return NotOffered(name, diagnosis.problem, why)
    try:
        files = situation.files()
        path = rules_path(files.entries) or PATH
        text = with_rule(files.text(path), rule, labels)
        rules = load_rules(text.encode(), path, labels)
        written = {path: text, **_runner_for(rules, files, situation.settings)}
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
        name, diagnosis.problem, blocker, title, change, f"Delete the rule `{name}` from {path}.", written, reach
    )


def _why_no_rule(diagnosis: Diagnosis) -> str:
    """Empty unless the problem should pass by itself."""
    is_passing = any(map(diagnosis.supports, _PASSING)) and not diagnosis.supports("responder-left")
    what = "This" if is_passing else "A burst from one author or one day" if diagnosis.supports("one-source") else ""
    return what and f"{what} should pass by itself, and a rule would take the credit."


def with_rule(text: str | None, rule: Mapping[str, object], author_labels: Sequence[str]) -> str:
    """The rules file with this rule last, or a new file. Raises with the reason if the result would not be valid."""
    load_rules((text or "").encode(), PATH, author_labels)
    style = None if any(isinstance(value, list) for value in rule.values()) else False
    entry = yaml.safe_dump([dict(rule)], sort_keys=False, default_flow_style=style, allow_unicode=True, width=10**6)
    load_rules(f"rules:\n{entry}".encode(), "The new rule", author_labels)
    try:
        file = YamlFile(PATH, text or "")
        file = file if file.data else file.with_keys((), ["rules:"])
        key = next(key for key in file.data if key.strip().lower() == "rules")
        edited = file.with_item((key,), entry.splitlines()).text
    except LeftAlone:
        raise SensorloopError(
            f"The layout of {PATH} cannot be kept with one more rule. Write each rule as a `- name:` block."
        ) from None
    load_rules(edited.encode(), f"{PATH} with the new rule", author_labels)
    return edited


def _runner_for(rules: Rules, files: Snapshot, settings: Settings) -> dict[str, str]:
    """The workflow that must come with the rules, if any."""
    if runner := find_runner(files):
        if lacking := runner.lacks(rules) if runner.has_known_permissions else {}:
            raise SensorloopError(f"It needs {spelled(lacking)}, which the runner in {runner.path} lacks.")
        return {}
    if WORKFLOW in files.entries:
        raise SensorloopError(f"{WORKFLOW} exists, but does not run the rules.")
    return {WORKFLOW: workflow_for(rules, files, settings)}


def reach_of(rules: Rules, diagnosis: Diagnosis, activity: Activity) -> Reach:
    items = activity.items_of(diagnosis.source)
    if not diagnosis.is_about_waits:
        still_open = [item for item in items.all if item.is_open]
        return Reach(len(open_items_reached(rules, activity, still_open)), len(still_open), "open items")
    recent = {item.number for item, is_late in items.lateness.during(days_ending(activity.yesterday, 28)) if is_late}
    late = [(item, wait) for item, wait in items.judged_waits if item.number in recent]
    return Reach(len(late_items_reached(rules, activity, late)), len(late), "late items")

"""Authors do not come back: remind each of them once. Nothing is closed."""

from collections.abc import Callable

from sensorloop.activity.history import Activity
from sensorloop.changes.ready import NotOffered, ReadyChange
from sensorloop.problems.cause import Diagnosis
from sensorloop.problems.causes.backlog import STALLED
from sensorloop.problems.rule_remedy import RulesFile, by_adding


def remedy(diagnosis: Diagnosis, activity: Activity, file: Callable[[], RulesFile]) -> ReadyChange | NotOffered | None:
    if not diagnosis.supports("authors"):
        return None
    is_pull = diagnosis.source == "pulls"
    rule = {
        "name": f"remind-authors-of-{diagnosis.source}",
        "kind": diagnosis.source,
        "blocker": "author",
        # A draft is its author's own business.
        "reasons": ["changes-requested", "conflicts", "label"] if is_pull else ["label"],
        "after-days": STALLED.days,
        "before-days": 180,
        "do": "nudge",
        "label": "reminded",
    }
    thing = "a pull request" if is_pull else "an issue"
    change = f"When {thing} has waited two weeks for its author, remind them once; nothing is closed."
    return by_adding(rule, "Remind an author once after two weeks", change, diagnosis, activity, file())

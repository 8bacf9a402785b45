"""Authors do not come back: remind each of them once. Nothing is closed."""

from sensorloop.problems.causes.blockers import STALLED
from sensorloop.problems.remedy import Offer, Remedy, Situation
from sensorloop.problems.rule_remedy import by_adding


def _offers(situation: Situation) -> list[Offer]:
    diagnosis = situation.diagnosis
    if not diagnosis.supports("authors"):
        return []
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
    return [by_adding(rule, "Remind an author once after two weeks", change, situation)]


REMEDY = Remedy("remind-authors", ("authors",), _offers, position=2)

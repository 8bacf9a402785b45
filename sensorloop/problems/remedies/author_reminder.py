"""Authors do not come back: remind each of them once. Nothing is closed."""

from sensorloop.problems.causes.blockers import GIVEN_UP, REMINDABLE, STALLED
from sensorloop.problems.remedy import Offer, Remedy, Situation
from sensorloop.problems.rule_remedy import by_adding


def _offers(situation: Situation) -> list[Offer]:
    diagnosis = situation.diagnosis
    is_pull = diagnosis.source == "pulls"
    rule = {
        "name": f"remind-authors-of-{diagnosis.source}",
        "kind": diagnosis.source,
        "blocker": "author",
        "reasons": [reason.value for reason in REMINDABLE] if is_pull else ["label"],
        "after-days": STALLED.days,
        "before-days": GIVEN_UP.days,
        "do": "nudge",
        "label": "reminded",
    }
    thing = "a pull request" if is_pull else "an issue"
    change = f"When {thing} has waited two weeks for its author, remind them once; nothing is closed."
    return [by_adding(rule, "Remind an author once after two weeks", change, situation)]


REMEDY = Remedy("remind-authors", ("authors",), _offers, position=2)

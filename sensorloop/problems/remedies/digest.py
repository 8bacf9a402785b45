"""Nobody has room: keep one list of what waits, so that whoever finds an hour knows where to spend it."""

from sensorloop.problems.remedies.backup_responders import UNOWNED, pool_for
from sensorloop.problems.remedy import Offer, Remedy, Situation
from sensorloop.problems.rule_remedy import by_adding


def _offers(situation: Situation) -> list[Offer]:
    diagnosis, activity = situation.diagnosis, situation.activity
    things = "pull requests" if diagnosis.source == "pulls" else "issues"
    rule: dict[str, object] = {"name": f"waiting-{diagnosis.source}", "kind": diagnosis.source, "blocker": "maintainer"}
    if diagnosis.is_about_waits:
        is_unowned = any(map(diagnosis.supports, UNOWNED))
        is_overloaded = any(map(diagnosis.supports, ("more-arrived", "everyone-paused")))
        if not (not pool_for(diagnosis, activity) if is_unowned else is_overloaded):
            return []
        rule |= {"reasons": ["first-review"], "after-days": 1, "before-days": 60}
        waiting = f"{things} of the last two months that have had no response for a day"
    elif diagnosis.supports("maintainers"):
        rule |= {"after-days": 7}
        waiting = f"{things} that have waited a week for a maintainer"
    else:
        return []
    rule |= {"do": "digest", "title": f"{things.capitalize()} that wait for a maintainer"}
    change = f"Keep one issue up to date with the {waiting}; it notifies nobody."
    return [by_adding(rule, f"List the {things} that wait for a maintainer", change, situation)]


REMEDY = Remedy("digest", (*UNOWNED, "more-arrived", "everyone-paused", "maintainers"), _offers, position=3)

"""Someone left, or items are nobody's job, and others have room: ask one of those who are active now."""

from collections import Counter

from sensorloop.activity.days import DAY
from sensorloop.activity.history import Activity
from sensorloop.activity.responders import ACTIVE_DAYS
from sensorloop.changes.ready import NotOffered
from sensorloop.problems.cause import Diagnosis
from sensorloop.problems.causes.responder_left import gone
from sensorloop.problems.remedy import Offer, Remedy, Situation
from sensorloop.problems.rule_remedy import by_adding
from sensorloop.text import listed

UNOWNED = ("responder-left", "newcomers", "passed-over")  # the causes that routing can mend
_LARGEST_POOL, _FULL_LOAD = 5, 5
_FEWEST_RESPONSES = 2  # in four weeks: one stray comment is no offer to help


def _offers(situation: Situation) -> list[Offer]:
    diagnosis, activity = situation.diagnosis, situation.activity
    if not (diagnosis.is_about_waits and any(map(diagnosis.supports, UNOWNED))):
        return []
    is_pull = diagnosis.source == "pulls"
    name = "backup-reviewers" if is_pull else "backup-responders"
    if not (pool := pool_for(diagnosis, activity)):
        return [NotOffered(name, diagnosis.problem, "Nobody else who is active has room.")]
    # Older items are left alone, so that the pool is not spent on years of backlog.
    rule = {"name": name, "kind": diagnosis.source, "blocker": "maintainer", "reasons": ["first-review"]}
    asked = pool[0] if len(pool) == 1 else f"the least loaded of {listed(pool)}"
    if is_pull:
        title = "Ask a backup reviewer after a day with no response"
        change = f"When a pull request has had no response for a day, request a review from {asked}."
    else:
        title = "Assign an issue after a day with no response"
        change = f"When an issue has had no response for a day, assign {asked}."
    routing = {"after-days": 1, "before-days": 30, "do": "route", "pool": pool}
    return [by_adding(rule | routing, title, change, situation)]


def pool_for(diagnosis: Diagnosis, activity: Activity) -> list[str]:
    """Empty if routing cannot help: asking the only maintainer for what they already see is just another ping."""
    responders = activity.items_of(diagnosis.source).responders
    last, away = activity.yesterday, gone(responders, diagnosis.weeks) if diagnosis.weeks else []
    loads = Counter(login for status in activity.statuses.values() for login in status.reviewers)
    recent = {
        one.login: one.items(last - 27 * DAY, last)
        for one in responders
        if one not in away and (last - one.last_seen).days < ACTIVE_DAYS
    }
    free = [
        login for login, items in recent.items() if items >= _FEWEST_RESPONSES and loads[login] < max(_FULL_LOAD, items)
    ]
    # A member who has never shown push access may not be able to take a review.
    free = [login for login in free if login in activity.people.maintainers] or free
    pool = sorted(sorted(free, key=lambda login: -recent[login])[:_LARGEST_POOL])
    return pool if len(pool) > 1 or diagnosis.supports("responder-left") else []


REMEDY = Remedy("route-first-reviews", UNOWNED, _offers, position=1)

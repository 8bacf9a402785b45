"""Someone is away, newcomers are passed over, or items are nobody's job: ask one person who is at work now."""

from collections.abc import Iterator

from sensorloop.activity.queue import Reason
from sensorloop.problems.remedy import Offer, Remedy, Situation
from sensorloop.problems.rule_remedy import by_routing


def _offers(situation: Situation) -> Iterator[Offer]:
    if not situation.diagnosis.is_about_waits:
        return
    if situation.diagnosis.source == "pulls":
        name, title = "route-first-reviews", "Ask a reviewer after a day with no response"
        change = "When a pull request has had no response for a day, request a review from one member who is at work."
    else:
        name, title = "route-first-responses", "Assign an issue after a day with no response"
        change = "When an issue has had no response for a day, assign one member who is at work."
    yield by_routing(name, Reason.FIRST_REVIEW, 1, title, change, situation)


REMEDY = Remedy("route-first-reviews", ("responder-left", "newcomers", "passed-over"), _offers, position=2)

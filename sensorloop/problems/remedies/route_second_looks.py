"""The author has made the change and nobody looked again: request the review again."""

from collections.abc import Iterator

from sensorloop.activity.queue import Reason
from sensorloop.activity.rounds import STALLED
from sensorloop.problems.facts import STALLED_ROUNDS
from sensorloop.problems.remedy import Offer, Remedy, Situation
from sensorloop.problems.rule_remedy import by_routing
from sensorloop.text import count


def _offers(situation: Situation) -> Iterator[Offer]:
    if situation.diagnosis.problem != STALLED_ROUNDS:
        return
    # After a week the round has stalled already, and the rule runs only once a day.
    days = min(situation.settings.target_days, STALLED.days - 2)
    title = f"Ask for a second look after {count(days, 'day')}"
    change = (
        f"When an author has answered a review and nobody has looked for {count(days, 'day')}, request a review "
        "again, from the member who knows that pull request best."
    )
    yield by_routing("route-second-looks", Reason.SECOND_LOOK, days, title, change, situation)


REMEDY = Remedy("route-second-looks", ("second-looks", "responder-left"), _offers, position=1)

"""Finishing old work raises the time to merge, and is no problem."""

from datetime import date

from sensorloop.activity.days import DAY, span
from sensorloop.problems.cause import FEWEST, Cause, Weighing, supported_if
from sensorloop.problems.facts import MERGE_TIME, Facts


def _test(facts: Facts) -> Weighing:
    items, weeks = facts.items, facts.weeks

    def old_share(first: date, last: date) -> tuple[int, int]:
        finished = items.finished.during(span(first, last))
        return sum((item.closed_at or item.created_at) - item.created_at > 28 * DAY for item in finished), len(finished)

    (old, finished), (was_old, was_finished) = old_share(*weeks.now), old_share(*weeks.before)
    then, now = len(items.open_on(weeks.before[1])), len(items.open_on(weeks.last))
    because = (
        f"{old} of the {finished} that finished were over four weeks old, against {was_old} of {was_finished} before, "
        f"and the number that are open went from {then} to {now}."
    )
    is_clean_up = old >= FEWEST and now < then and old * was_finished >= 1.5 * was_old * finished
    return Weighing(supported_if(is_clean_up), because)


CAUSE = Cause("clean-up", "Old work was being finished", {(MERGE_TIME,): _test}, position=9)

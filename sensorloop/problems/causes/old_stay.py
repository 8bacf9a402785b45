"""A backlog ages because nothing old is closed."""

from sensorloop.activity.days import spoken
from sensorloop.problems.cause import FEWEST, Cause, Weighing, supported_if
from sensorloop.problems.facts import BACKLOG_AGE, Facts


def _test(facts: Facts) -> Weighing:
    earlier, weeks = facts.open_before, facts.weeks
    stayed = sum(item.is_open for item in earlier)
    because = f"{stayed} of the {len(earlier)} that were open on {spoken(weeks.before[1], weeks.last)} still are."
    return Weighing(supported_if(stayed >= max(FEWEST, 2 / 3 * len(earlier))), because)


CAUSE = Cause("old-stay", "Old ones stay open", {(BACKLOG_AGE,): _test}, position=10)

"""Some items wait while newer ones are answered."""

from sensorloop.activity.waits import LATE
from sensorloop.problems.cause import FEWEST, Cause, Weighing, supported_if
from sensorloop.problems.causes.responder_left import gone
from sensorloop.problems.facts import FIRST_RESPONSE, Facts

_LEAST_LATE_SHARE = 0.1  # where much arrives, a few are always late


def _test(facts: Facts) -> Weighing | None:
    """Tells items that nobody took up from weeks in which nobody was there."""
    if facts.has_risen and gone(facts.items.responders, facts.weeks):
        return None  # they were someone's
    now = facts.waits_now
    if len(now.late) < FEWEST:
        return Weighing("unknown", "Too few were late to tell.")
    answers = [wait for _, wait in now.waits if wait.ending == "answered"]
    skipped = sum(
        any(late.start < wait.start and wait.end <= late.start + LATE for wait in answers) for _, late in now.late
    )
    because = (
        f"While {skipped} of the {len(now.late)} late ones waited their first three days, newer ones were answered."
    )
    is_most = skipped >= max(FEWEST, len(now.late) / 2) and now.share >= _LEAST_LATE_SHARE
    return Weighing(supported_if(is_most), because)


CAUSE = Cause("passed-over", "Some items are nobody's job", {FIRST_RESPONSE: _test}, position=8, needs_rise=False)

"""Minutes that bought nothing: a cause for each kind of waste. Flaky jobs also fail, and have a file of their own."""

from functools import partial

from sensorloop.activity.ci_usage import WASTE_DAYS, WasteKind, minutes_of
from sensorloop.activity.history import Activity
from sensorloop.activity.runs import workflow_name
from sensorloop.changes.ready import Reach, Unit
from sensorloop.problems.cause import Cause, Weighing, supported_if
from sensorloop.problems.ci_periods import is_much_more
from sensorloop.problems.facts import CI_COST, Facts


def reach_of_saving(minutes: int, activity: Activity, unit: Unit = "CI minutes") -> Reach:
    """Against all the minutes of the last four weeks."""
    return Reach(minutes, minutes_of(list(activity.recent_ci.values())), unit)


def weigh_waste(kind: WasteKind, what: str, facts: Facts) -> Weighing:
    """It is a loss whether or not it grew, so beside a rise the sentence says which."""
    found = [waste for waste in facts.activity.ci_waste or () if waste.kind == kind]
    if not found:
        return Weighing("ruled out", f"{what} took no minutes in the last {WASTE_DAYS} days.")
    reach, periods = reach_of_saving(sum(waste.minutes for waste in found), facts.activity), facts.periods
    where = f"{'all' if len(found) == 1 else f'{found[0].minutes:,} of them'} in {workflow_name(found[0].workflow)}"
    because = f"{what} took {reach.reached:,} of {reach.of:,} minutes in the last {WASTE_DAYS} days, {where}."
    if facts.has_risen and is_much_more(periods.now.minutes, periods.before.minutes):
        before, now = (sum(usage.waste.get(kind, 0) for usage in each.usages) for each in (periods.before, periods.now))
        because += " That grew with the rise." if periods.explains(now - before) else " That is little of the rise."
    return Weighing(supported_if(reach.is_enough), because)


def _cause(kind: WasteKind, claim: str, what: str, position: int) -> Cause:
    return Cause(kind, claim, {CI_COST: partial(weigh_waste, kind, what)}, position, needs_rise=False)


SUPERSEDED = _cause("superseded", "Superseded runs kept going", "Runs that a newer push had replaced", 23)
DUPLICATE = _cause("duplicate", "Commits were tested twice", "Push runs of commits that a pull request also tested", 24)
HUNG = _cause("hung", "Jobs hung", "Jobs that ran past twice their longest pass", 25)
IDLE = _cause(
    "idle-schedule", "Scheduled runs had nothing new to test", "Scheduled runs of a commit that had already passed", 27
)

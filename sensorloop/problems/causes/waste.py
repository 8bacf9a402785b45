"""Minutes that bought nothing: a cause for each kind of waste. Flaky jobs also fail, and have a file of their own."""

from collections import Counter
from functools import partial

from sensorloop.activity.ci_usage import WasteKind, waste_in
from sensorloop.activity.history import Activity
from sensorloop.activity.runs import workflow_name
from sensorloop.changes.ready import Reach
from sensorloop.problems.cause import Cause, Weighing, supported_if
from sensorloop.problems.ci_periods import Period, is_much_more
from sensorloop.problems.facts import CI_COST, Facts


def reach_of_saving(minutes: int, activity: Activity) -> Reach:
    """Against all the minutes of the last four weeks."""
    return Reach(minutes, sum(usage.minutes for usage in activity.recent_ci.values()), "CI minutes")


def weigh_waste(kind: WasteKind, what: str, facts: Facts) -> Weighing:
    """It is the cause if it grew with the rise or, where nothing rose, if it is worth a change."""

    def by_workflow(period: Period) -> Counter[str]:
        return Counter({waste.workflow: waste.minutes for waste in waste_in(period.usages) if waste.kind == kind})

    periods = facts.periods
    before, now = by_workflow(periods.before), by_workflow(periods.now)
    if kind == "hung":  # a period of under four weeks may have missed a job's longest pass
        now.clear()
        for (path, name), job in periods.now.jobs.items():
            now += Counter({path: job.minutes_beyond(periods.activity.recent_ci[path].jobs[name].limit)})
    if not now:
        return Weighing("ruled out", f"{what} took no minutes {periods.lately}.")
    if is_much_more(periods.now.minutes, periods.before.minutes):
        is_shown = periods.explains(now.total() - before.total())
    else:
        is_shown = Reach(now.total(), periods.now.minutes, "CI minutes").is_enough
    ((path, most),) = now.most_common(1)
    where = f"{'all' if len(now) == 1 else f'{most:,} of them'} in {workflow_name(path)}"
    because = (
        f"{what} took {now.total():,} of {periods.now.minutes:,} minutes {periods.lately}, {where}, "
        f"and {before.total():,} {periods.earlier}."
    )
    return Weighing(supported_if(is_shown), because)


def _cause(kind: WasteKind, claim: str, what: str, position: int) -> Cause:
    return Cause(kind, claim, {CI_COST: partial(weigh_waste, kind, what)}, position)


SUPERSEDED = _cause("superseded", "Superseded runs kept going", "Runs that a newer push had replaced", 23)
DUPLICATE = _cause("duplicate", "Commits were tested twice", "Push runs of commits that a pull request also tested", 24)
HUNG = _cause("hung", "Jobs hung", "Jobs that ran past twice their longest pass", 25)
IDLE = _cause(
    "idle-schedule", "Scheduled runs had nothing new to test", "Scheduled runs of a commit that had already passed", 27
)

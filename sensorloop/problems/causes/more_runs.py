"""CI costs more because it ran more often."""

from sensorloop.activity.ci_usage import Usage
from sensorloop.activity.runs import workflow_name
from sensorloop.problems.cause import Cause, Weighing, supported_if
from sensorloop.problems.facts import CI_COST, Facts


def _test(facts: Facts) -> Weighing:
    """Each workflow's extra runs, at what one of its runs used to cost."""
    periods = facts.periods
    before, now = periods.before.workflows, periods.now.workflows

    def added_by(path: str) -> float:
        was, usage = before.get(path, Usage(path)), now.get(path, Usage(path))
        return (usage.runs - was.runs) * was.minutes / was.runs if was.runs else usage.minutes

    added = {path: added_by(path) for path in sorted({*before, *now})}
    runs, earlier = (sum(usage.runs for usage in period.values()) for period in (now, before))
    because = f"There were {runs:,} runs {periods.lately} and {earlier:,} {periods.earlier}."
    is_shown = periods.explains(sum(added.values()))
    if is_shown:
        path = max(added, key=lambda path: added[path])
        was, usage = before.get(path, Usage(path)), now[path]
        event = max(usage.events, key=lambda event: usage.events[event] - was.events.get(event, 0), default="")
        because += (
            f" {periods.part_of_rise(sum(added.values()))} {workflow_name(path)} added most: "
            f"its {event} runs went from {was.events.get(event, 0):,} to {usage.events.get(event, 0):,}."
        )
    return Weighing(supported_if(is_shown), because)


CAUSE = Cause("more-runs", "CI ran more often", {CI_COST: _test}, position=20)

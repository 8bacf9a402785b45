"""The problem rose, and has since gone back. trends/over.py decides that, for the alarm too."""

from sensorloop.problems.cause import Cause, Weighing, supported_if
from sensorloop.problems.facts import Facts
from sensorloop.text import count
from sensorloop.trends.figures import cell
from sensorloop.trends.metric import Metric
from sensorloop.trends.over import LATELY_DAYS, Lately, Lateness


def _weigh(facts: Facts) -> Weighing:
    if (lately := facts.lead.lately) is None:
        return Weighing("ruled out", "It has not clearly risen above its usual level, so there is no rise to end.")
    because = _of_waits(lately, lately.lateness) if lately.lateness else _of_values(lately, facts.metric)
    return Weighing("unknown" if lately.is_over is None else supported_if(lately.is_over), because)


def _of_values(lately: Lately, metric: Metric) -> str:
    weeks = "two weeks" if lately.days == LATELY_DAYS else count(lately.days // 7, "week")
    if lately.figure is None:
        return "Too few recent days have a value."
    when = "It is now" if lately.days == 1 else f"In the last {weeks} it was"
    return f"{when} {cell(lately.figure, metric)}, against a usual {cell(lately.usual, metric)}."


def _of_waits(lately: Lately, new: Lateness) -> str:
    left = f"{lately.waiting:,} of the {lately.late:,} late ones still {'waits' if lately.waiting == 1 else 'wait'}"
    left = left if lately.waiting else "no late one still waits"
    if not new.of:
        return f"None arrived in the last two weeks, and {left}."
    usually = f"where {round(new.usually) or 'none'} usually would be"
    left = "answers still take longer than usual" if lately.is_slow else left
    return f"In the last two weeks {new.late:,} of {new.of:,} were late, {usually}, and {left}."


CAUSE = Cause("over", "It is over", {}, 1, otherwise=_weigh)

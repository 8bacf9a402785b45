"""The Markdown templates."""

from collections.abc import Callable

from sensorloop.activity.days import hours, spoken
from sensorloop.activity.waits import LONGEST
from sensorloop.markdown import markdown_templates, published
from sensorloop.report import sentences
from sensorloop.report.results import reread_sentence
from sensorloop.report.taking import is_fit_for_issue, step_for
from sensorloop.text import listed, shortened
from sensorloop.trends import figures
from sensorloop.trends.metric import Metric

_MOST_ROWS = (20, 5, 2)
_CUT = "\n\nThe rest is in report.json.\n"

_templates = markdown_templates("sensorloop.report")
_templates.globals |= {"spoken": spoken, "listed": listed, "WAIT": Metric("", "", "hours", ceiling=hours(LONGEST))}
_templates.filters["shortened"] = shortened
_templates.filters["mid_sentence"] = figures.mid_sentence
_templates.globals |= {
    name: getattr(figures, name) for name in ("number", "figure", "cell", "change", "sparkline", "bars", "waited")
}
_templates.globals |= {
    name: getattr(sentences, name)
    for name in (
        "alarm_sentence",
        "recovery_sentence",
        "problem_sentence",
        "quiet_sentence",
    )
}
_templates.globals |= {f.__name__: f for f in (reread_sentence, step_for, is_fit_for_issue)}


def render(name: str, /, **values: object) -> str:
    return _templates.get_template(name).render(values).strip() + "\n"


def render_to_publish(name: str, /, **values: object) -> str:
    return _templates.overlay(finalize=published).get_template(name).render(values).strip()


def fitted(render_with: Callable[[int], str], room: int) -> str:
    """With as many rows of each list as fit into so many bytes."""
    for most in _MOST_ROWS:
        if len((text := render_with(most)).encode()) <= room:
            return text
    whole_lines = text.encode()[: room - len(_CUT)].decode(errors="ignore").rpartition("\n")[0]
    return whole_lines + _CUT

"""The Markdown templates."""

from sensorloop.activity.days import hours, spoken
from sensorloop.activity.waits import LONGEST
from sensorloop.markdown import markdown_templates
from sensorloop.report import sentences
from sensorloop.text import listed, shortened
from sensorloop.trends import figures
from sensorloop.trends.metric import Metric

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
        "reread_sentence",
    )
}


def render(name: str, /, **values: object) -> str:
    return _templates.get_template(name).render(values).strip() + "\n"

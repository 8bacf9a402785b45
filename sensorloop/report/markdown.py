"""The Markdown templates."""

from collections.abc import Callable

from sensorloop.activity.days import spoken
from sensorloop.markdown import markdown_templates, published
from sensorloop.report import ci
from sensorloop.report.results import reread_sentence, result_sentence
from sensorloop.report.sentences import problem_sentence, quiet_sentence, recovery_sentence
from sensorloop.report.taking import is_fit_for_issue, step_for
from sensorloop.text import listed, shortened
from sensorloop.trends.figures import bars, cell, figure, mid_sentence, number, sparkline, waited

_MOST_ROWS = (20, 5, 2)
_CUT = "\n\nThe rest is in report.json.\n"
_WORDINGS = (
    *(spoken, listed, number, figure, cell, sparkline, bars, waited),
    *(problem_sentence, quiet_sentence, recovery_sentence, reread_sentence, result_sentence),
    *(step_for, is_fit_for_issue),
)
_templates = markdown_templates("sensorloop.report")
_templates.globals |= {function.__name__: function for function in _WORDINGS}
_templates.globals["ci"] = ci
_templates.filters |= {
    "shortened": shortened,
    "mid_sentence": mid_sentence,
    "sentence_start": lambda words: words[:1].upper() + words[1:],
}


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

"""The Markdown templates, and the text of a pull request."""

from datetime import date

from sensorloop.activity.days import spoken
from sensorloop.activity.queue import QueueEntry
from sensorloop.ledger.drafted import Drafted
from sensorloop.markdown import markdown_templates
from sensorloop.proposal.conclusion import Answer
from sensorloop.report import figures, sentences
from sensorloop.report.report import Row
from sensorloop.repository import Discussion
from sensorloop.resources import prompt
from sensorloop.trends.reread import due_on

_templates = markdown_templates("sensorloop.report")
_templates.globals["spoken"] = spoken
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


def pull_request_body(drafted: Drafted, row: Row, waiting: list[QueueEntry] | None, today: date) -> str:
    """The critic reads it before its own notes are added."""
    return render("pull_request.md.j2", drafted=drafted, row=row, waiting=waiting, earliest=due_on(today))


def revision_description(pull: Discussion, request: str, answer: Answer) -> str:
    return prompt("revision.md", title=pull.title, body=pull.remarks[0].text, request=request, answer=answer)

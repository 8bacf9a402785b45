"""The text of a pull request."""

from sensorloop.ledger.drafted import Drafted
from sensorloop.proposal.conclusion import Answer
from sensorloop.report.building import row_of
from sensorloop.repository import Discussion
from sensorloop.resources import prompt
from sensorloop.situation import Situation
from sensorloop.trends.reread import due_on


def pull_request_body(drafted: Drafted, situation: Situation) -> str:
    """The critic reads it before its own notes are added."""
    row = row_of(drafted.conclusion.metric, situation) if drafted.conclusion else None
    waiting, earliest = situation.collected.waiting, due_on(situation.now.date())
    return render("pull_request.md.j2", drafted=drafted, row=row, waiting=waiting, earliest=earliest)


def revision_description(pull: Discussion, request: str, answer: Answer) -> str:
    return prompt("revision.md", title=pull.title, body=pull.remarks[0].text, request=request, answer=answer)

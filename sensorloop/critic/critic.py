"""One judgement: ask, validate, retry once."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import ValidationError

from sensorloop.ledger.audits import AuditLog, AuditRow, Verdict
from sensorloop.ledger.ledger import entry_id
from sensorloop.model import Model, ModelError
from sensorloop.proposal.submission import Submission
from sensorloop.resources import prompt


@dataclass(frozen=True)
class Judgement:
    row: AuditRow | None = None
    failure: str = ""  # why there is no verdict, which means no


class Critic:
    def __init__(self, model: Model) -> None:
        self.model = model

    def judge(self, submission: Submission, log: AuditLog, now: datetime, additions: str = "") -> Judgement:
        """`additions` are the repository's own instructions to the critic."""
        system = prompt("critic/system.md", kind=submission.kind, additions=additions)
        conversation = self.model.converse(system, schema=Verdict.model_json_schema())
        message, problem = prompt("critic/submission.md", submission=submission), ""
        for is_retry in (False, True):
            try:
                reply = conversation.say(message)
                verdict = Verdict.model_validate_json(reply.text[reply.text.find("{") : reply.text.rfind("}") + 1])
            except ModelError as error:
                return Judgement(failure=str(error))
            except ValidationError as error:
                problem = reply.fault or error.errors()[0]["msg"]
                message = f"That reply is invalid: {problem}. Reply again, with the JSON object alone."
                continue
            name = entry_id(now, submission.digest, len(log.rows))
            row = AuditRow(
                id=name, at=now, model=self.model.name, was_retried=is_retry, verdict=verdict, submission=submission
            )
            log.rows.append(row)
            return Judgement(row)
        return Judgement(failure=f"The critic's reply was invalid twice: {problem}")

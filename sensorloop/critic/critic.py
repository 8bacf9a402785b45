"""One judgement: ask in a fresh context, validate, retry once."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from pydantic import ValidationError

from sensorloop.changes.audits import AuditLog, AuditRow, AuditSource, Failure
from sensorloop.changes.ledger import entry_id
from sensorloop.changes.verdicts import ByCritic, Finding, Submission, Suite, Verdict
from sensorloop.critic.contract import contract, message_for, system_prompt
from sensorloop.critic.listing import listing
from sensorloop.errors import SensorloopError, mistakes_in
from sensorloop.model import Declined, Model, ModelError, Reply
from sensorloop.resources import prompt
from sensorloop.settings import Settings
from sensorloop.state.job_logs import without_logs


class InvalidReply(Exception):
    """Its message is shown to the model, for its one retry."""


def verdict_in(reply: Reply, last_lines: Mapping[str, int | None]) -> Verdict:
    """`last_lines` holds the files that were shown."""
    start, end = reply.text.find("{"), reply.text.rfind("}")  # local models wrap it in a fence or a sentence
    if reply.fault or not 0 <= start < end:
        raise InvalidReply(reply.fault or "It holds no JSON object.")
    try:
        verdict = Verdict.model_validate_json(reply.text[start : end + 1])
    except ValidationError as error:
        raise InvalidReply(f"{mistakes_in(error, 5)}.") from None
    if verdict.verdict == "FIX" and not verdict.blocking:
        raise InvalidReply("The verdict is FIX, but no finding is BLOCKER or HIGH.")
    if verdict.verdict != "FIX" and verdict.blocking:
        raise InvalidReply(f"The verdict is {verdict.verdict}, but a finding is {verdict.blocking[0].severity}.")
    for finding in verdict.findings:
        finding.check = finding.check.strip().lower()
        finding.file = _shown_path(finding.file, last_lines) if finding.file else None
        _check_lines(finding, last_lines)
        if not finding.problem.strip():
            raise InvalidReply("A finding does not say what the problem is.")
    return verdict


def _shown_path(file: str, last_lines: Mapping[str, int | None]) -> str:
    for path in (file.removeprefix(prefix) for prefix in ("", "./", "a/", "b/")):
        if path in last_lines:
            return path
    raise InvalidReply(f"The file {file[:100]} was not shown. Use {', '.join([*list(last_lines)[:20], 'null'])}.")


def _check_lines(finding: Finding, last_lines: Mapping[str, int | None]) -> None:
    lines = [line for line in (finding.start_line, finding.end_line) if line is not None]
    if not finding.file:
        finding.start_line = finding.end_line = None
    elif lines and not 1 <= lines[0] <= min(lines[-1], last_lines[finding.file] or lines[-1]):
        raise InvalidReply(f"{finding.file} was shown with no lines {lines[0]} to {lines[-1]}.")


_LONGEST_REASON = 400
_SCHEMA = Verdict.model_json_schema()


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict | None = None
    was_retried: bool = False
    failure: str = ""  # why there is no verdict, which means no
    is_error: bool = False  # no reply came, which says nothing about the critic
    is_declined: bool = False  # the error is that the provider will not have this text read

    @property
    def approves(self) -> bool:
        return self.verdict is not None and self.verdict.approves


@dataclass(frozen=True)
class Critic:
    model: Model
    own_instructions: str = ""  # the repository's
    suite: Suite = "proposals"

    @classmethod
    def of(cls, settings: Settings, own_instructions: str = "", suite: Suite = "proposals") -> "Critic":
        if not settings.has_model:
            raise SensorloopError(
                "There is no model. Set ANTHROPIC_API_KEY, point `--anthropic-base-url` at a local server, or pass "
                "`--use-bedrock`, `--use-vertex` or `--use-foundry`."
            )
        return cls(Model(settings.critic_model or settings.model, settings, "critic"), own_instructions, suite)

    @cached_property
    def identity(self) -> ByCritic:
        server = self.model.platform.server
        return ByCritic(model=self.model.name, server=server, contract=contract(self.own_instructions, self.suite))

    def judge(self, submission: Submission) -> Judgement:
        system, files = system_prompt(submission.kind, self.own_instructions), listing(submission).last_lines
        conversation = self.model.converse(system, schema=_SCHEMA)
        message = message_for(submission)
        for is_retry in (False, True):
            try:
                return Judgement(verdict_in(conversation.say(message), files), is_retry)
            except ModelError as error:
                return Judgement(None, is_retry, str(error), is_error=True, is_declined=isinstance(error, Declined))
            except InvalidReply as error:
                problem = str(error)[:_LONGEST_REASON]
                message = prompt("critic/retry.md", problem=problem)
        return Judgement(None, True, f"The critic's reply was invalid twice: {problem}")

    def audit(self, submission: Submission, log: AuditLog, now: datetime, source: AuditSource) -> AuditRow | Failure:
        """Judge, and put the result on record."""
        # The model is sent no secret and the state keeps none, so the hash is of what both hold.
        submission = Submission.model_validate_json(self.model.settings.secrets.redact(submission.model_dump_json()))
        judgement = self.judge(submission)
        name = entry_id(now, self.identity, submission.digest, judgement, len(log.rows), len(log.failures))
        shared = dict(self.identity, id=name, at=now, digest=submission.digest, was_retried=judgement.was_retried)
        entry: AuditRow | Failure
        if judgement.verdict is None:
            entry = Failure(**shared, kind="error" if judgement.is_error else "invalid", reason=judgement.failure)
        else:
            entry = AuditRow(
                **shared,
                source=source,
                subject=_subject(submission),
                verdict=judgement.verdict,
                submission=submission.model_copy(update={"evidence": without_logs(submission.evidence)}),
                own_instructions=self.own_instructions,
            )
        log.add(entry)
        return entry


def _subject(submission: Submission) -> str:
    files = listing(submission.model_copy(update={"context": {}})).last_lines
    return (submission.description.strip().partition("\n")[0] or ", ".join(files))[:100]

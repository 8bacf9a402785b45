"""Turns a reply into a verdict, if it has the right form and makes sense."""

from collections.abc import Mapping

from pydantic import ValidationError

from sensorloop.errors import mistakes_in
from sensorloop.model import Reply
from sensorloop.proposal.verdicts import Finding, Verdict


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

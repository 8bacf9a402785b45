"""The end of a failed job's log, as the agent reads it. Nothing stores it: a result keeps only the job's id."""

import re
from collections.abc import Callable, Iterable

from sensorloop.changes.verdicts import Evidence
from sensorloop.repository import Repository
from sensorloop.text import without_hidden

MOST_LINES, _LONGEST_LINE, _MOST_CHARACTERS = 60, 300, 6000
_LAST_BYTES = 2**20
_HEADING = re.compile(r"The end of the log of job (\d+):$", re.MULTILINE)
_TIME_OR_ESCAPE = re.compile(
    r"^\ufeff?\d{4}-\S+Z |\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?)", re.MULTILINE
)


def end_of_log(job: int, repository: Repository) -> str:
    """Up to its last error, since only clean-up follows that. Line by line, so that none can hide the next."""
    lines = _TIME_OR_ESCAPE.sub("", repository.job_log(job)[-_LAST_BYTES:].decode(errors="replace")).splitlines()
    end = max((number for number, line in enumerate(lines, 1) if line.startswith("##[error]")), default=len(lines))
    shown = "\n".join(without_hidden(line[:_LONGEST_LINE], is_file=True) for line in lines[:end][-MOST_LINES:])
    return f"The end of the log of job {job}:\n{shown[-_MOST_CHARACTERS:]}"


def without_logs(evidence: Iterable[Evidence]) -> list[Evidence]:
    return [_rewritten(each, lambda heading: heading[0]) for each in evidence]


def with_logs(evidence: Iterable[Evidence], repository: Repository) -> list[Evidence]:
    """For a replay, while GitHub still has them."""
    return [_rewritten(each, lambda heading: end_of_log(int(heading[1]), repository)) for each in evidence]


def _rewritten(evidence: Evidence, result: Callable[[re.Match[str]], str]) -> Evidence:
    heading = evidence.call.startswith("read_failed_log(") and _HEADING.match(evidence.result)
    return evidence.model_copy(update={"result": result(heading)}) if heading else evidence

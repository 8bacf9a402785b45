"""The out folder: the summary, the report, and any proposal or handed-over patch."""

import json
from pathlib import Path

from sensorloop.errors import SensorloopError
from sensorloop.ledger.tasks import Status
from sensorloop.proposal import bundle
from sensorloop.report.report import Report
from sensorloop.report.texts import render
from sensorloop.settings import TRANSCRIPTS
from sensorloop.text import Secrets, defused

SUMMARY, REPORT, PROPOSAL, HAND_OVER = "summary.md", "report.json", "proposal", "handover"


def clear(out: Path) -> None:
    """Before the run, so that a failed one cannot leave an earlier proposal to be published."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        earlier = (*(out / HAND_OVER).glob("*.patch"), *(out / TRANSCRIPTS).glob("*.json"))
        for path in (out / SUMMARY, out / REPORT, out / PROPOSAL / bundle.FILE, *earlier):
            path.unlink(missing_ok=True)
        for folder in (out / PROPOSAL, out / HAND_OVER, out / TRANSCRIPTS):
            if folder.is_dir() and not any(folder.iterdir()):
                folder.rmdir()
    except OSError as error:
        raise SensorloopError(f"{out} cannot be written ({error}). Pass an `--out` folder that can.") from None


def write(report: Report, out: Path, secrets: Secrets) -> None:
    (out / REPORT).write_text(secrets.redact(report.model_dump_json(indent=1)), "utf-8")
    (out / SUMMARY).write_text(summary(report, secrets), "utf-8")
    for entry in report.having(Status.HANDED_OVER):
        (out / HAND_OVER).mkdir(exist_ok=True)
        (out / HAND_OVER / f"{entry.task.id}.patch").write_bytes(entry.task.patch.encode())
    if report.drafted.proposal:
        report.drafted.proposal.write(out / PROPOSAL)


def summary(report: Report, secrets: Secrets, terminal: bool = False) -> str:
    return render("summary.md.j2", report=_redacted(report, secrets), terminal=terminal)


def outputs(report: Report, secrets: Secrets) -> dict[str, str]:
    """What a workflow can branch on."""
    escalations = [
        {
            "metric": escalation.metric.name,
            "title": escalation.title,
            "body": defused(
                render("escalation.md.j2", escalation=escalation, repo_url=""),
                own_pulls=[attempt.task.pull for attempt in escalation.attempts if attempt.task.pull],
            ),
        }
        for escalation in _redacted(report, secrets).escalations
    ]
    flagged = [
        row.assessment for row in report.rows if row.assessment.is_current and row.assessment.trend.status == "flagged"
    ]
    return {
        "flagged": json.dumps([assessment.metric.name for assessment in flagged]),
        "clear-flags": json.dumps([row.assessment.metric.name for row in report.alarms]),
        "has-proposal": json.dumps(report.drafted.proposal is not None),
        "escalations": json.dumps(escalations),
    }


def _redacted(report: Report, secrets: Secrets) -> Report:
    """Before rendering, since an escape inside a secret would hide it from a later search."""
    copy = Report.model_validate_json(secrets.redact(report.model_dump_json()))
    return copy.model_copy(update={"drafted": copy.drafted.model_copy(update={"proposal": report.drafted.proposal})})

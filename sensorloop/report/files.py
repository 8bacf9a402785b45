"""The out folder: the summary, the report, and any proposal or handed-over patch."""

import json
import shlex
from collections.abc import Container
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from sensorloop import disk
from sensorloop.changes import proposal as bundle
from sensorloop.changes.tasks import Status
from sensorloop.errors import SensorloopError, mistakes_in
from sensorloop.report.markdown import fitted, render
from sensorloop.report.report import Report
from sensorloop.settings import TRANSCRIPTS
from sensorloop.text import Json, Secrets, for_publishing

SUMMARY, REPORT, PROPOSAL, HAND_OVER = "summary.md", "report.json", "proposal", "handover"
MOST_SUMMARY_BYTES = 16_000
FIX = "Make room, or pass an `--out` folder that you can write to."
_LARGEST_REPORT_BYTES = 50 * 2**20
_SHOWN_AND_ENCODED = 3  # times its size


def prepare(out: Path) -> None:
    """A failed run must leave no earlier proposal to be published. It does leave the last good summary."""
    disk.check_writable(out, FIX)
    with disk.refusing(out, FIX):
        _empty(out / PROPOSAL, bundle.FILE)
        _empty(out / TRANSCRIPTS, "*.json")


def write(report: Report, out: Path, secrets: Secrets) -> str:
    """Returns the summary."""
    handed_over = (entry.task for entry in report.having(Status.HANDED_OVER))
    files = {out / HAND_OVER / f"{task.id}.patch": task.patch for task in handed_over}
    whole = TypeAdapter(Json).dump_json(report.model_dump(mode="json") | _views(report), indent=1)
    files[out / REPORT] = secrets.redact(whole.decode())
    files[out / SUMMARY] = summary(report, secrets)
    if report.drafted.proposal:
        files[out / PROPOSAL / bundle.FILE] = report.drafted.proposal.model_dump_json(indent=1)
    disk.write(files, FIX)
    with disk.refusing(out, FIX):
        _empty(out / HAND_OVER, "*.patch", keep=files)
    return files[out / SUMMARY]


def read(out: Path) -> Report | None:
    """None if there is none, as after a canary."""
    path = out / REPORT
    if not path.is_file():
        return None
    if path.stat().st_size > _LARGEST_REPORT_BYTES:
        raise SensorloopError(f"{path} is over {_LARGEST_REPORT_BYTES // 2**20} MB, which no report is.")
    try:
        return Report.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise SensorloopError(
            f"{path} is not a report ({mistakes_in(error)}). Check that both jobs use the same version of sensorloop."
        ) from None


def summary(report: Report, secrets: Secrets, terminal_out: Path | None = None) -> str:
    """With as much detail as fits. A patch is always shown whole, and neither it nor its step counts.

    With `terminal_out` it is for a terminal, and names the patches in that folder.
    """
    shown = _redacted(report, secrets)
    patches = (report.drafted.diff, *(entry.task.patch for entry in report.to_apply))
    room = MOST_SUMMARY_BYTES + sum(_SHOWN_AND_ENCODED * len(patch.encode()) for patch in set(patches))
    folder = terminal_out and shlex.quote(str(terminal_out / HAND_OVER))
    return fitted(
        lambda most: render("summary.md.j2", report=shown, terminal=bool(folder), folder=folder, most=most), room
    )


def outputs(report: Report, secrets: Secrets) -> dict[str, str]:
    """What a workflow can branch on."""
    escalations = [
        {
            "metric": escalation.metric.name,
            "title": escalation.title,
            "body": for_publishing(
                render("escalation.md.j2", escalation=escalation, links=""),
                own_pulls=[attempt.task.pull for attempt in escalation.attempts if attempt.task.pull],
            ),
        }
        for escalation in report.escalations and _redacted(report, secrets).escalations
    ]
    return {
        "flagged": json.dumps([row.assessment.metric.name for row in report.rows if row.assessment.is_flagged]),
        "clear-flags": json.dumps([row.assessment.metric.name for row in report.rows if row.assessment.is_alarm]),
        "has-proposal": json.dumps(report.drafted.proposal is not None),
        "escalations": json.dumps(escalations),
    }


def _views(report: Report) -> dict[str, object]:
    """The public keys of report.json that follow from its others."""
    return {
        "this_week": [entry.number for entry in report.overdue.this_week],
        "alarms": [{"problem": p.name, "since": p.alarm.since} for p in report.problems if p.alarm],
        "ci_wait": report.ci.waits,
        "ci_changes": report.ci.changes,
    }


def _redacted(report: Report, secrets: Secrets) -> Report:
    """Before rendering, since an escape inside a secret would hide it from a later search."""
    copy = Report.model_validate_json(secrets.redact(report.model_dump_json()))
    return copy.model_copy(update={"drafted": copy.drafted.model_copy(update={"proposal": report.drafted.proposal})})


def _empty(folder: Path, pattern: str, keep: Container[Path] = ()) -> None:
    for path in folder.glob(pattern):
        if path not in keep:
            path.unlink()
    if folder.is_dir() and not any(folder.iterdir()):
        folder.rmdir()

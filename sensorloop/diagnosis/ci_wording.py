"""How the CI diagnosis names jobs and the commits near their change."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from sensorloop.activity.days import DAY
from sensorloop.activity.runs import workflow_name
from sensorloop.diagnosis.ci_jobs import JobChange
from sensorloop.diagnosis.ci_periods import Periods
from sensorloop.text import count, listed, visible

Commits = Mapping[str, Sequence[tuple[datetime, str]]]  # the time and headline of each, by workflow

MOST_NAMED = 3
NEAR = 3 * DAY  # a pull request runs its own edit of a workflow, so the commit can come after the change
_LONGEST_NAME = 70


def named(text: str) -> str:
    """Outside text, on one line and cut short."""
    line = " ".join(visible(text).split())
    return f"“{line if len(line) <= _LONGEST_NAME else line[: _LONGEST_NAME - 1] + '…'}”"


def job_named(workflow: str, name: str) -> str:
    return f"{named(name)} in {workflow_name(workflow)}"


def some_of(phrases: Sequence[str], total: int) -> str:
    return "; ".join(phrases) + (f"; and {count(total - len(phrases), 'other job')}" if total > len(phrases) else "")


def commits_near(changes: Sequence[JobChange], commits: Commits, periods: Periods) -> str:
    """A sentence on the largest change's workflow, after a space. Nothing if its commits were not looked up."""
    change = changes[0]
    if not (day := change.day) or change.workflow not in commits:
        return ""
    near = [(at.date(), headline) for at, headline in commits[change.workflow] if abs(at.date() - day) <= NEAR]
    near.sort(key=lambda commit: abs(commit[0] - day))
    if not near:
        return f" No commit changed {workflow_name(change.workflow)} within {NEAR.days} days of that."
    shown = [f"{named(headline)} ({periods.spoken(on)})" for on, headline in near[:2]]
    return f" Around then, {workflow_name(change.workflow)} was changed by {listed(shown)}."

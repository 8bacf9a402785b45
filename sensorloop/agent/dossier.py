"""What the agent is given to work from, and how it is put into words."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

from sensorloop.activity.acted_on import Reviews
from sensorloop.activity.history import Activity
from sensorloop.activity.queue import QueueEntry
from sensorloop.diagnosis.breakdowns import Table
from sensorloop.ledger.ledger import Ledger
from sensorloop.ledger.tasks import Task
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.series import Series


@dataclass(frozen=True)
class Dossier:
    activity: Activity
    queue: list[QueueEntry] | None  # None if the open items could not be read
    series: Series
    assessments: Mapping[str, Assessment]
    reviews: Reviews | None
    ledger: Ledger


def describe(assessment: Assessment) -> Table:
    metric = assessment.metric
    about: Table = {"metric": metric.name, "title": metric.title, "unit": metric.unit, "worse_when": metric.worse}
    return (
        about
        | asdict(assessment.trend)
        | ({"no_data_because": assessment.why_missing} if assessment.why_missing else {})
    )


def recall(task: Task) -> Table:
    about: Table = {"metric": task.metric, "date": task.created_at.date(), "status": task.status, "title": task.title}
    about |= {"finding": task.finding[:400], "reason": task.reason[:600], "pull_request": task.pull}
    return {key: value for key, value in about.items() if value} | (
        {"re_read": asdict(task.reread)} if task.reread else {}
    )

"""What the agent is given to work from, and how it is put into words."""

from collections.abc import Mapping
from dataclasses import dataclass

from sensorloop.activity.acted_on import Reviews
from sensorloop.activity.history import Activity
from sensorloop.activity.queue import QueueEntry
from sensorloop.advice import Advice
from sensorloop.diagnosis.breakdowns import Table
from sensorloop.ledger.ledger import Ledger
from sensorloop.ledger.tasks import Task
from sensorloop.measure.scripts import built_in
from sensorloop.report.sentences import problem_sentence, quiet_sentence, reread_sentence
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.metric import Metric
from sensorloop.trends.series import Series


@dataclass(frozen=True)
class Dossier:
    activity: Activity
    queue: list[QueueEntry] | None  # None if the open items could not be read
    series: Series
    assessments: Mapping[str, Assessment]
    reviews: Reviews | None
    ledger: Ledger
    advice: Advice


def describe(assessment: Assessment) -> Table:
    metric, trend, figures = assessment.metric, assessment.trend, assessment.figures
    about: Table = {"metric": metric.name, "title": metric.title, "unit": metric.unit, "worse_when": metric.worse}
    about |= {"now": figures.now, "before": figures.before, "usual": figures.usual, "status": trend.status}
    about |= {"evidence": trend.evidence, "is_drifting": trend.is_drifting}
    remarks: Table = {
        "part_of": metric.part_of,
        "alarm": assessment.is_alarm and problem_sentence(assessment),
        "drifting_from": trend.is_drifting and trend.year_ago,
        "few_items": quiet_sentence(assessment),
        "no_data_because": assessment.why_missing,
    }
    return about | {key: value for key, value in remarks.items() if value}


def recall(task: Task) -> Table:
    about: Table = {"metric": task.metric, "date": task.created_at.date(), "status": task.status, "title": task.title}
    about |= {"finding": task.finding[:400], "reason": task.reason[:600], "pull_request": task.pull}
    if task.reread:
        script = built_in().get(task.metric)
        about["re_read"] = reread_sentence(script.metric if script else Metric(task.metric, task.metric), task.reread)
    return {key: value for key, value in about.items() if value}

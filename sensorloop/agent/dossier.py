"""What the agent is given to work from, and how it is put into words."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from sensorloop.activity.acted_on import Reviews
from sensorloop.agent.breakdowns import Table
from sensorloop.changes.ledger import Ledger
from sensorloop.changes.tasks import REMEMBERED, Task
from sensorloop.metrics.scripts import built_in
from sensorloop.problems.advice import Advice
from sensorloop.problems.cause import Diagnosis
from sensorloop.report.results import reread_sentence
from sensorloop.report.sentences import quiet_sentence
from sensorloop.repository import Collected
from sensorloop.resources import METRICS
from sensorloop.trends.assessment import Assessment, Problem, problems_of
from sensorloop.trends.figures import cell
from sensorloop.trends.metric import Metric
from sensorloop.trends.series import Series


@dataclass(frozen=True)
class Dossier(Collected):
    series: Series
    assessments: Mapping[str, Assessment]
    reviews: Reviews | None
    ledger: Ledger
    advice: Advice

    def problem(self, name: str) -> Problem:
        return next(problem for problem in problems_of(self.assessments.values()) if problem.name == name)

    def diagnosis(self, problem: str) -> Diagnosis:
        return self.advice.diagnoses.get(problem, Diagnosis(problem, ()))

    def tasks_on(self, problem: str) -> list[Task]:
        """Under any of its metrics, and what was lately turned down under any other. The oldest first.

        A suggestion that nobody applied was never tried.
        """
        names = {assessment.metric.name for assessment in self.problem(problem).assessments}
        lately = self.activity.now.date() - REMEMBERED
        return [
            task
            for task in self.ledger.tasks
            if (task.metric in names and not task.is_offer) or (task.turned_down_on or date.min) > lately
        ]


def describe(assessment: Assessment) -> Table:
    metric, trend, figures = assessment.metric, assessment.trend, assessment.figures
    about: Table = {"metric": metric.name, "is": _definition(metric), "worse_when": metric.worse}
    about |= {name: cell(getattr(figures, name), metric) for name in ("now", "before", "usual")}
    remarks: Table = {
        "now_covers_days": figures.days > 1 and figures.days,
        "yesterday": figures.latest is not None and cell(figures.latest, metric),
        "items": figures.items,
        "is_alarm": assessment.is_alarm,
        "drifting_from": trend.is_drifting and cell(trend.year_ago, metric),
        "few_items": quiet_sentence(assessment),
        "no_data_because": assessment.why_missing,
    }
    return about | {key: value for key, value in remarks.items() if value}


def _definition(metric: Metric) -> str:
    """A built-in script's docstring. A repository's own metric has only its title."""
    source = (METRICS / f"{metric.name}.py").read_text("utf-8") if metric.name in built_in() else ""
    return " ".join((ast.get_docstring(ast.parse(source)) or metric.title).split())


def recall(task: Task) -> Table:
    about: Table = {"metric": task.metric, "date": task.created_at.date(), "status": task.status, "title": task.title}
    about |= {"finding": task.finding[:400], "reason": task.reason[:600], "pull_request": task.pull}
    about |= {"remedy": task.remedy, "expected": task.reach and task.reach.sentence}
    if task.reread:
        script = built_in().get(task.metric)
        about["re_read"] = reread_sentence(script.metric if script else Metric(task.metric, task.metric), task.reread)
    return {key: value for key, value in about.items() if value}

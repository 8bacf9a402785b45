"""One repository among many: as much of its state as the pages need, or why there is none."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal

from sensorloop.ledger.audits import CanaryResult
from sensorloop.ledger.ledger import Ledger
from sensorloop.ledger.tasks import Task
from sensorloop.measure.assessing import stored_assessments
from sensorloop.state.state import LastRun, State
from sensorloop.trends.assessment import Assessment, problems_of
from sensorloop.trends.metric import Metric
from sensorloop.trends.series import Series

STALLED_AFTER = timedelta(days=3)  # so that a weekend without runs is not a stall
CANARY_STALLED_AFTER = timedelta(days=15)

Health = Literal["unreadable", "no state", "stalled", "running", "canary only"]


@dataclass(frozen=True)
class Member:
    name: str  # empty if it is withheld
    url: str = ""
    is_private: bool | None = None  # None if that could not be found out
    problem: str = ""  # why its state cannot be read
    last_run: LastRun | None = None
    series: Series = field(default_factory=dict)
    ledger: Ledger = field(default_factory=Ledger)
    canaries: list[CanaryResult] = field(default_factory=list)

    @classmethod
    def of(cls, state: State, name: str, url: str, is_private: bool | None) -> "Member":
        return cls(name, url, is_private, "", state.last_run, state.comparable, state.ledger, state.audits.canaries)

    @property
    def last_ran(self) -> datetime | None:
        return self.last_run.ran_at if self.last_run else max((result.at for result in self.canaries), default=None)

    def health(self, now: datetime) -> Health:
        if self.problem:
            return "unreadable"
        if self.last_ran is None:
            return "no state"
        if now - self.last_ran > (STALLED_AFTER if self.last_run else CANARY_STALLED_AFTER):
            return "stalled"
        return "running" if self.last_run else "canary only"

    @cached_property
    def assessments(self) -> list[Assessment]:
        return stored_assessments(self.last_run, self.series) if self.last_run else []

    @property
    def alarms(self) -> list[Assessment]:
        return [problem.alarmed for problem in problems_of(self.assessments) if problem.alarmed]

    @property
    def unmeasured(self) -> list[Assessment]:
        """Metrics that it has had a value for, and could not measure in its last run."""
        missed = (assessment for assessment in self.assessments if not assessment.is_current)
        return [
            assessment
            for assessment in missed
            if self.series.get(assessment.metric.name) or assessment.source == "threads"
        ]

    def metric(self, name: str) -> Metric:
        return next(
            (assessment.metric for assessment in self.assessments if assessment.metric.name == name), Metric(name, name)
        )

    def merges(self, metric: str) -> list[Task]:
        return [task for task in self.ledger.of(metric) if task.merged_on]

    def link(self, number: int | None) -> str:
        return f"{self.url}/pull/{number}" if self.url and number else ""

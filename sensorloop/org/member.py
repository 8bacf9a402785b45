"""One repository among many: as much of its state as the pages need, or why there is none."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

from sensorloop.ledger.audits import CanaryResult
from sensorloop.ledger.ledger import Ledger
from sensorloop.ledger.state import Standing, State
from sensorloop.ledger.tasks import Task
from sensorloop.measure.readings import comparable
from sensorloop.trends.metric import Metric
from sensorloop.trends.reading import Reading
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
    standing: Standing | None = None
    series: Series = field(default_factory=dict)
    ledger: Ledger = field(default_factory=Ledger)
    canaries: list[CanaryResult] = field(default_factory=list)

    @classmethod
    def of(cls, state: State, name: str, url: str, is_private: bool | None) -> "Member":
        return cls(name, url, is_private, "", state.standing, comparable(state), state.ledger, state.audits.canaries)

    @property
    def last_ran(self) -> datetime | None:
        return self.standing.ran_at if self.standing else max((result.at for result in self.canaries), default=None)

    def health(self, now: datetime) -> Health:
        if self.problem:
            return "unreadable"
        if self.last_ran is None:
            return "no state"
        if now - self.last_ran > (STALLED_AFTER if self.standing else CANARY_STALLED_AFTER):
            return "stalled"
        return "running" if self.standing else "canary only"

    @property
    def readings(self) -> list[Reading]:
        return self.standing.readings if self.standing else []

    @property
    def alarms(self) -> list[Reading]:
        return [reading for reading in self.readings if reading.is_alarm]

    @property
    def unmeasured(self) -> list[Reading]:
        """Metrics that it has had a value for, and could not measure in its last run."""
        missed = (reading for reading in self.readings if not reading.is_current)
        return [reading for reading in missed if self.series.get(reading.metric.name) or reading.source == "threads"]

    def metric(self, name: str) -> Metric:
        return next((reading.metric for reading in self.readings if reading.metric.name == name), Metric(name, name))

    def merges(self, metric: str) -> list[Task]:
        return [task for task in self.ledger.of(metric) if task.merged_on]

    def link(self, number: int | None) -> str:
        return f"{self.url}/pull/{number}" if self.url and number else ""

"""One repository among many: as much of its state as the pages need, or why there is none."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Literal
from urllib.parse import quote

from sensorloop.activity.queue import QueueEntry, Reason
from sensorloop.changes.audits import CanaryResult
from sensorloop.changes.ledger import Ledger, is_to_apply
from sensorloop.changes.tasks import Status, Task
from sensorloop.metrics.assessments import stored_assessments
from sensorloop.metrics.scripts import built_in
from sensorloop.report.org.growth import Growth
from sensorloop.report.taking import Step, step_for
from sensorloop.report.waiting import Overdue
from sensorloop.state.state import LastRun, State
from sensorloop.text import count
from sensorloop.trends.assessment import Assessment, Problem, problems_of
from sensorloop.trends.figures import mid_sentence
from sensorloop.trends.metric import Metric
from sensorloop.trends.series import Series

STALLED_AFTER = timedelta(days=3)  # so that a weekend without runs is not a stall
CANARY_STALLED_AFTER = timedelta(days=15)
_WAITING = (Status.STALE, Status.NOT_RUNNING, Status.PROPOSED, Status.UNPUBLISHED)
_LATE_SHARES = {
    (Reason.FIRST_REVIEW, "pull"): "pr_late_share_28d",
    (Reason.FIRST_REVIEW, "issue"): "issue_late_share_28d",
    (Reason.SECOND_LOOK, "pull"): "pr_stalled_share_28d",
}

Health = Literal["unreadable", "no state", "stalled", "running", "canary only"]


@dataclass(frozen=True, eq=False)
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
        run = state.last_run
        if run and any(entry.since.tzinfo is None for entry in run.queue or ()):  # the store checks every other time
            return cls(name, url, is_private, "The state is damaged (an open item's time has no time zone).")
        return cls(name, url, is_private, "", run, state.comparable, state.ledger, state.audits.canaries)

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
    def overdue(self) -> Overdue | None:
        """As of its last run, so that the pages agree with that run's summary. None if it read no queue."""
        run = self.last_run
        return Overdue.of(run) if run and run.queue is not None else None

    @cached_property
    def growth(self) -> Growth | None:
        """Of its current overdue items."""
        return self._growth_of(0)

    @property
    def backlog_growth(self) -> Growth | None:
        return self._growth_of(1)

    def _growth_of(self, part: int) -> Growth | None:
        if (run := self.last_run) is None:
            return None
        return Growth.of({day: each[part] for day, each in run.overdue_counts.items()}, run.ran_at.date())

    @property
    def stand_in(self) -> Assessment | None:
        """Until its overdue items have been counted for a week, the rebuilt metric that most of them belong to."""
        people = (entry for entry in self.overdue.current if not entry.by_bot) if self.overdue else ()
        names = Counter(_LATE_SHARES.get((entry.reason, entry.kind)) for entry in people)
        name = max(names, key=names.__getitem__, default=None)
        found = (a for a in self.assessments if a.metric.name == name and a.is_current)
        return next((a for a in found if None not in (a.figures.latest, a.figures.before, a.figures.usual)), None)

    @property
    def is_from_older_release(self) -> bool:
        """Such a state lists no issues, and no requested reviewers."""
        return self.last_run is not None and not self.last_run.coverage

    @property
    def queue_gap(self) -> str:
        """What its queue lacks."""
        if self.last_run is None or self.last_run.queue is None:
            return "Its last run could not read the open items."
        if self.is_from_older_release:
            return "Its older release of sensorloop lists no issues or reviewers."
        if any(coverage.lacks_open_items for coverage in self.last_run.coverage.values()):
            return "Its queue is partial, until later runs have read every open item."
        issues = self.last_run.coverage.get("issues")
        is_unread = issues is not None and issues.first is None and not issues.is_unused
        return "Its last run could not read the issues." if is_unread else ""

    @property
    def gap(self) -> str:
        """Why it may be worse off than it looks."""
        sources = self.last_run.coverage.values() if self.last_run else ()
        unread = next((coverage.gap for coverage in sources if coverage.gap and not coverage.is_unused), "")
        if missed := self.unmeasured:
            unread = f"{count(len(missed), 'metric')} could not be measured. {missed[0].why_missing}"
        return f"{self.queue_gap} {unread}".strip()

    @cached_property
    def assessments(self) -> list[Assessment]:
        if (run := self.last_run) is None:
            return []
        # An older release's metrics do not say which problem they are part of, or what their alarms are about.
        today = {name: script.metric for name, script in built_in().items()}
        known = [replace(old, metric=today.get(old.metric.name, old.metric)) for old in run.assessments]
        return stored_assessments(run.model_copy(update={"assessments": known}), self.series)

    @cached_property
    def problems(self) -> list[Problem]:
        return problems_of(self.assessments)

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

    @property
    def waiting_changes(self) -> list[Task]:
        """Those that its summary asks a person to act on."""
        today = self.last_run.ran_at.date() if self.last_run else date.max
        return [task for task in self.ledger.tasks if task.status in _WAITING or is_to_apply(task, today)]

    def name_of(self, task: Task) -> str:
        return task.title or f"A change for {mid_sentence(self.metric(task.metric).title)}"

    def step_for(self, task: Task) -> Step | None:
        if task.status is not Status.HANDED_OVER or not (task.patch and self.last_run):
            return None
        return step_for(task.patch, self.url, self.last_run.default_branch)

    def anchor(self, task: Task) -> str:
        """Of its place on the dashboard."""
        return quote(f"change-{self.name}-{task.id}")

    def merges(self, metric: str) -> list[Task]:
        return [task for task in self.ledger.of(metric) if task.merged_on]

    def link(self, number: int | None) -> str:
        return f"{self.url}/pull/{number}" if self.url and number else ""

    def item_link(self, entry: QueueEntry) -> str:
        return self.url and f"{self.url}/{'issues' if entry.kind == 'issue' else 'pull'}/{entry.number}"

    @property
    def runs_link(self) -> str:
        return self.url and f"{self.url}/actions"

"""One run's report. `report.json` is this model, and the summary is a view of it."""

from collections.abc import Sized
from datetime import date, datetime
from statistics import median

from pydantic import BaseModel

from sensorloop.activity.acted_on import Reviews, Share
from sensorloop.activity.ci_usage import Waste
from sensorloop.activity.queue import QueueEntry, Reason
from sensorloop.ledger.drafted import Drafted, Ending
from sensorloop.ledger.fates import Proposals
from sensorloop.ledger.ledger import LONGEST_PAUSE
from sensorloop.ledger.tasks import Status, Task
from sensorloop.report.figures import share
from sensorloop.state.state import State
from sensorloop.trends.assessment import Assessment, Problem, problems_of
from sensorloop.trends.metric import Metric
from sensorloop.trends.windows import known

_MOST_BARS = 16


class ActedOn(BaseModel):
    reviews: Reviews | None = None
    proposals: Proposals | None = None

    @classmethod
    def of(cls, state: State) -> "ActedOn":
        """Each part is None unless there is something to say."""
        reviews, proposals = state.last_run.reviews if state.last_run else None, Proposals.of([state.ledger])
        return cls(
            reviews=reviews if reviews and reviews.counts else None,
            proposals=proposals if proposals.overall.total > proposals.overall.open else None,
        )

    @staticmethod
    def share(part: int, whole: int) -> str:
        return share(Share(part, whole))


class Chart(BaseModel):
    """Weekly medians, by each week's last day."""

    metric: Metric
    weeks: dict[date, float | None]

    @property
    def is_year(self) -> bool:
        return len(self.weeks) > _MOST_BARS

    @property
    def points(self) -> dict[date, float]:
        """The bars to draw: the weeks that have a value or, for a whole year, every four of them."""
        ends, step = list(self.weeks), 4 if self.is_year else 1
        groups = {
            ends[n + step - 1]: known([self.weeks[end] for end in ends[n : n + step]])
            for n in range(0, len(ends), step)
        }
        return {end: median(values) for end, values in groups.items() if values}


class Row(BaseModel):
    assessment: Assessment
    chart: Chart
    same_weeks: list[str] = []


class Followed(BaseModel):
    task: Task
    metric: Metric
    reread_on: date | None = None
    around_merge: Chart | None = None  # the four weeks on each side


class Escalation(BaseModel):
    metric: Metric
    attempts: list[Followed]

    @property
    def title(self) -> str:
        """The same on every day of one escalation, so that a workflow can open one issue for it."""
        return f"sensorloop needs a person: {self.metric.name}, after the change of {self.attempts[-1].task.merged_on}"


class Report(BaseModel):
    repo: str
    repo_url: str
    now: datetime
    is_sample: bool = False
    enable_prs: bool
    target_days: int
    rows: list[Row]
    queue: list[QueueEntry] | None
    ci_waste: list[Waste] | None = None  # of the last 28 days, the largest first; None until they are read
    drafted: Drafted
    followed: list[Followed]
    escalations: list[Escalation]
    acted_on: ActedOn = ActedOn()
    gaps: list[str]  # what will be missing until a person mends a permission or a script
    delays: list[str]  # what a later run will collect
    notes: list[str]
    guessed_bots: list[str]
    requests: int

    @property
    def alarms(self) -> list[Row]:
        return [row for row in self.rows if row.assessment.is_alarm]

    @property
    def problems(self) -> list[Problem]:
        return problems_of(row.assessment for row in self.rows)

    @property
    def alarm_groups(self) -> list[list[Row]]:
        """The rows under each problem's alarm, the worst problem first. The row that speaks for it leads."""
        groups = (
            (problem, [r for r in self.alarms if r.assessment in problem.assessments]) for problem in self.problems
        )
        return [sorted(rows, key=lambda row: row.assessment is not problem.alarmed) for problem, rows in groups if rows]

    @property
    def recoveries(self) -> list[Assessment]:
        return [problem.recovered for problem in self.problems if problem.recovered]

    def is_explained(self, rows: list[Row]) -> bool:
        """A finding that the critic did not accept stays out of the first lines."""
        conclusion, stands = (
            self.drafted.conclusion,
            not (self.drafted.has_failed or self.drafted.ending is Ending.REJECTED),
        )
        return (
            stands and conclusion is not None and any(conclusion.metric == row.assessment.metric.name for row in rows)
        )

    @staticmethod
    def behind(rows: list[Row]) -> list[int]:
        """Some of each metric's items, and more of the first's."""
        lists = (row.assessment.behind[: 2 if n else None] for n, row in enumerate(rows))
        return list(dict.fromkeys(number for numbers in lists for number in numbers))

    @property
    def chosen(self) -> Row | None:
        """The agent's choice or, without one, the likeliest."""
        names = [self.drafted.conclusion.metric] if self.drafted.conclusion else []
        names += [rows[0].assessment.metric.name for rows in self.alarm_groups] + [
            c.metric for c in self.drafted.candidates
        ]
        return next((row for name in names for row in self.rows if row.assessment.metric.name == name), None)

    @property
    def needs(self) -> int:
        """How many things the summary's first lines ask of a person."""
        drafts = self.having(Status.STALE, Status.PROPOSED)
        listed: tuple[Sized, ...] = (
            self.escalations,
            drafts,
            self.unpublished,
            self.alarm_groups,
            self.to_apply,
            self.gaps,
            self.overdue[:1],
        )
        return sum(map(len, listed)) + (self.drafted.ending is Ending.PROPOSED or self.drafted.has_failed)

    @property
    def overdue(self) -> list[QueueEntry]:
        return [entry for entry in self.queue or () if entry.is_overdue(self.now, self.target_days)]

    @property
    def is_compared(self) -> bool:
        return any(row.assessment.is_current and row.assessment.trend.status != "no_data" for row in self.rows)

    @property
    def unpublished(self) -> list[Followed]:
        """Those of earlier runs. This run's own has not reached the publisher yet."""
        is_own = self.drafted.ending is Ending.PROPOSED
        return [] if is_own or self.queue is None else self.having(Status.UNPUBLISHED)

    @property
    def to_apply(self) -> list[Followed]:
        return [e for e in self.having(Status.HANDED_OVER) if self.now.date() - e.task.since < LONGEST_PAUSE]

    @property
    def by_reason(self) -> dict[Reason, list[QueueEntry]]:
        groups = {
            reason: [entry for entry in self.queue or () if entry.reason is reason and entry.kind == "pull"]
            for reason in Reason
        }
        return {reason: entries for reason, entries in groups.items() if entries}

    @property
    def quick_wins(self) -> dict[Reason, list[QueueEntry]]:
        return {r: entries for r, entries in self.by_reason.items() if r in (Reason.FIRST_REVIEW, Reason.MERGE)}

    def having(self, *statuses: Status | str) -> list[Followed]:
        return [entry for entry in self.followed if entry.task.status in statuses]

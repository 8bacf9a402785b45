"""One run's report. `report.json` is this model, and the summary is a view of it."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from functools import cached_property

from pydantic import AwareDatetime, BaseModel

from sensorloop.activity.acted_on import Reviews, Share
from sensorloop.activity.ci_usage import Waste
from sensorloop.activity.days import DAY, week_ends
from sensorloop.activity.queue import QueueEntry
from sensorloop.changes.ledger import Proposals, is_to_apply
from sensorloop.changes.ready import NotOffered
from sensorloop.changes.tasks import OPEN, Status, Task
from sensorloop.problems.advice import Advice
from sensorloop.problems.backlog import Batch
from sensorloop.problems.cause import Diagnosis
from sensorloop.problems.ci_health import CiHealth
from sensorloop.report.waiting import Overdue
from sensorloop.repository import Collected
from sensorloop.settings import Settings
from sensorloop.state.drafted import Drafted, Ending
from sensorloop.state.state import State
from sensorloop.trends.assessment import Assessment, Problem, problems_of
from sensorloop.trends.figures import share
from sensorloop.trends.metric import WINDOW, WINDOW_DAYS, WINDOW_WEEKS, Metric, weekly_medians
from sensorloop.trends.reread import due_on
from sensorloop.trends.series import Series

_FEWEST_FINDINGS = 20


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

    @property
    def telling_reviews(self) -> Reviews | None:
        return self.reviews if self.reviews and self.reviews.tally.fired >= _FEWEST_FINDINGS else None

    @staticmethod
    def share(part: int, whole: int) -> str:
        return share(Share(part, whole))


class Chart(BaseModel):
    """Weekly medians, by each week's last day."""

    metric: Metric
    weeks: dict[date, float | None]

    @property
    def points(self) -> dict[date, float]:
        return {end: value for end, value in self.weeks.items() if value is not None}


class Row(BaseModel):
    assessment: Assessment
    chart: Chart


class Followed(BaseModel):
    task: Task
    metric: Metric
    reread_on: date | None = None
    around_merge: Chart | None = None  # the four weeks on each side


class Change(BaseModel):
    remedy: str | None
    problem: str
    status: Status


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
    now: AwareDatetime
    is_sample: bool = False
    enable_prs: bool
    default_branch: str = ""
    target_days: int
    working_days: bool = False
    rows: list[Row]
    queue: list[QueueEntry] | None
    is_queue_partial: bool = False  # not every open item has been read yet
    batch: Batch = Batch()
    unread: list[str] = []  # the sources with a gap, by name
    is_partly_read: bool = False  # some of those gave their latest days
    ci_waste: list[Waste] | None = None  # of the last 28 days, the largest first; None until they are read
    ci: CiHealth = CiHealth()
    diagnoses: list[Diagnosis] = []  # the worst problem first
    not_offered: list[NotOffered] = []
    drafted: Drafted
    followed: list[Followed]
    changes: list[Change] = []  # all that the ledger holds, newest first
    escalations: list[Escalation]
    acted_on: ActedOn = ActedOn()
    gaps: list[str]  # what will be missing until a person mends a permission or a script
    delays: list[str]  # what a later run will collect
    unused: list[str] = []  # the sources that are switched off
    notes: list[str]
    guessed_bots: list[str]
    requests: int

    @cached_property
    def overdue(self) -> Overdue:
        return Overdue(self.queue or (), self.now, self.target_days, self.working_days, self.batch)

    @cached_property
    def problems(self) -> list[Problem]:
        return problems_of(row.assessment for row in self.rows)

    @property
    def alarms(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.alarm]

    @property
    def recoveries(self) -> list[Assessment]:
        return [problem.recovered for problem in self.problems if problem.recovered]

    def diagnosis_of(self, problem: str) -> Diagnosis | None:
        return next((diagnosis for diagnosis in self.diagnoses if diagnosis.problem == problem), None)

    def problem_of(self, metric: str) -> Problem | None:
        return next((p for p in self.problems if any(a.metric.name == metric for a in p.assessments)), None)

    def why_no_change(self, problem: Problem) -> str:
        """Empty if a change is on its way, or the diagnosis says it all."""
        if any(entry.metric.problem == problem.name and entry.task.status in OPEN for entry in self.followed):
            return ""
        return next((left.why for left in self.not_offered if left.problem == problem.name), "")

    @property
    def findings(self) -> list[str]:
        """What rules out a change and is worth knowing by itself, unless an alarm says it already."""
        said = set(map(self.why_no_change, self.alarms))
        return list(dict.fromkeys(left.why for left in self.not_offered if left.is_finding and left.why not in said))

    def reason_for(self, offer: Task) -> str:
        """An alarm's cause is not given twice, least of all with the counts of two different days."""
        alarmed = filter(None, (self.diagnosis_of(problem.name) for problem in self.alarms))
        shown = (cause.claim for diagnosis in alarmed if not diagnosis.is_over for cause in diagnosis.supported)
        return next((f"{claim}, as above." for claim in shown if offer.why.startswith(claim)), offer.why)

    @property
    def measured_rows(self) -> list[Row]:
        """Without the metrics of something that the repository does not use."""
        return [row for row in self.rows if row.assessment.source not in self.unused]

    def shown_rows(self, most: int) -> list[Row]:
        """In the table's order. If not all fit, those under an alarm are among them."""
        rows = self.measured_rows
        kept = sorted(range(len(rows)), key=lambda n: not rows[n].assessment.is_alarm)[:most]
        return [rows[n] for n in sorted(kept)]

    @property
    def charted(self) -> Row | None:
        leads = (problem.lead for problem in self.alarms)
        return next((row for lead in leads for row in self.rows if row.assessment == lead), None)

    @property
    def waiting_changes(self) -> int:
        """Drafts and patches that wait for a person to decide."""
        listed = (*self.having(Status.PROPOSED), *self.unpublished, *self.to_apply)
        return len(listed) + (self.drafted.ending is Ending.PROPOSED)

    @property
    def faults(self) -> int:
        return len(self.gaps) + self.drafted.has_failed

    @property
    def is_compared(self) -> bool:
        return any(row.assessment.is_current and row.assessment.trend.status != "no_data" for row in self.rows)

    @property
    def unpublished(self) -> list[Followed]:
        """Those of earlier runs. This run's own has not reached the publisher yet."""
        is_own = self.drafted.ending is Ending.PROPOSED
        return [] if is_own or self.queue is None or self.is_queue_partial else self.having(Status.UNPUBLISHED)

    @property
    def to_apply(self) -> list[Followed]:
        return [entry for entry in self.followed if is_to_apply(entry.task, self.now.date())][-3:]

    @property
    def merged(self) -> list[Followed]:
        return [entry for entry in self.followed if entry.task.merged_on]

    def having(self, *statuses: Status | str) -> list[Followed]:
        return [entry for entry in self.followed if entry.task.status in statuses]


_CHART_WEEKS = 13
_SOURCES = {"issues": "issues", "pulls": "pull requests", "runs": "CI runs", "threads": "review threads"}
_NEWS_FOR = timedelta(days=14)
# Two windows and the week that the first value needs.
_RETENTION_NEEDED_DAYS = 2 * WINDOW_DAYS + 7


def build_report(
    state: State,
    collected: Collected,
    advice: Advice,
    drafted: Drafted,
    gaps: Sequence[str],
    requests: int,
    settings: Settings,
) -> Report:
    activity, ledger, series = collected.activity, state.ledger, state.comparable
    assessments = state.last_run.assessments if state.last_run else []
    metrics = {assessment.metric.name: assessment.metric for assessment in assessments}

    def metric_of(task: Task) -> Metric:
        return metrics.get(task.metric, Metric(task.metric, task.metric))

    def followed(task: Task) -> Followed:
        return _followed(task, metric_of(task), series)

    unread = {source: c for source, c in activity.coverage.items() if (c.gap or c.lacks_open_items) and not c.is_unused}
    delayed = [coverage for coverage in unread.values() if not coverage.is_forbidden]
    is_unsure = activity.is_queue_unsure and not unread.keys() & {"pulls", "issues"}
    notes = list(collected.notes)
    if settings.retention_days < _RETENTION_NEEDED_DAYS:
        notes.append(
            f"This repository keeps artifacts and runs for {settings.retention_days} days, so a pause that long loses "
            "the state, and eight weeks of CI cannot be rebuilt. Set 90 under Settings > Actions > General."
        )
    return Report(
        repo=settings.repo,
        repo_url=settings.repo_url,
        now=activity.now,
        enable_prs=settings.enable_prs,
        default_branch=activity.default_branch,
        target_days=settings.target_days,
        working_days=activity.working_days,
        rows=[_row(assessment, series, activity.yesterday) for assessment in assessments],
        queue=collected.queue,
        is_queue_partial=activity.lacks_open("pulls") or activity.lacks_open("issues"),
        batch=state.last_run.batch if state.last_run else Batch(),
        unread=[_SOURCES[source] for source in unread] + ["open items"] * is_unsure,
        is_partly_read=is_unsure or any(coverage.first for coverage in unread.values()),
        ci_waste=activity.ci_waste,
        ci=state.last_run.ci if state.last_run else CiHealth(),
        diagnoses=list(advice.diagnoses.values()),
        not_offered=list(advice.not_offered),
        drafted=drafted,
        followed=[followed(t) for t in ledger.tasks if t.status in OPEN or _is_news(t, activity.now.date())],
        changes=[
            Change(remedy=task.remedy or None, problem=metric_of(task).problem, status=task.status)
            for task in reversed(ledger.tasks)
        ],
        escalations=[
            Escalation(metric=metric_of(task), attempts=list(map(followed, ledger.strikes(task.metric))))
            for task in ledger.having(Status.ESCALATED)
        ],
        gaps=[*(c.gap for c in activity.coverage.values() if c.is_forbidden), *gaps],
        delays=[*(c.gap for c in delayed), *dict.fromkeys(c.cause for c in delayed if c.cause)],
        unused=[source for source, coverage in activity.coverage.items() if coverage.is_unused],
        acted_on=ActedOn.of(state),
        notes=notes,
        guessed_bots=sorted(activity.people.guessed),
        requests=requests,
    )


def _row(assessment: Assessment, series: Series, last: date) -> Row:
    return Row(assessment=assessment, chart=_chart(assessment.metric, week_ends(last, _CHART_WEEKS), series))


def _is_news(task: Task, today: date) -> bool:
    return bool(task.pull or task.merged_on) and today - task.since < _NEWS_FOR


def _followed(task: Task, metric: Metric, series: Series) -> Followed:
    if not (merged := task.merged_on):
        return Followed(task=task, metric=metric)
    ends = [*week_ends(merged - DAY, WINDOW_WEEKS), *week_ends(merged + WINDOW, WINDOW_WEEKS)]
    return Followed(task=task, metric=metric, reread_on=due_on(merged), around_merge=_chart(metric, ends, series))


def _chart(metric: Metric, ends: Iterable[date], series: Series) -> Chart:
    return Chart(metric=metric, weeks=weekly_medians(series.get(metric.name, {}), ends))

"""Gathers a run's results into its report."""

import re
import shlex
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from sensorloop.activity.days import DAY, week_ends
from sensorloop.advice import Advice
from sensorloop.ledger.drafted import Drafted
from sensorloop.ledger.tasks import OPEN, Status, Task
from sensorloop.report.report import ActedOn, Chart, Escalation, Followed, Report, Row
from sensorloop.report.waiting import newcomers_waits
from sensorloop.repository import Collected
from sensorloop.settings import Settings
from sensorloop.state.state import State
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.metric import Metric
from sensorloop.trends.reread import due_on
from sensorloop.trends.series import Series
from sensorloop.trends.windows import WINDOW, WINDOW_DAYS, WINDOW_WEEKS, weekly_medians

CHART_WEEKS = 16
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

    def followed(task: Task) -> Followed:
        return _followed(task, metrics.get(task.metric, Metric(task.metric, task.metric)), series)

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
        out="" if settings.run_id else shlex.quote(str(settings.out)),
        enable_prs=settings.enable_prs,
        target_days=settings.target_days,
        rows=[_row(assessment, series, activity.yesterday) for assessment in assessments],
        queue=collected.queue,
        is_queue_partial=activity.lacks_open("pulls") or activity.lacks_open("issues"),
        ci_waste=activity.ci_waste,
        newcomers=newcomers_waits(activity),
        diagnoses=list(advice.diagnoses.values()),
        not_offered=list(advice.not_offered),
        drafted=drafted,
        followed=[followed(t) for t in ledger.tasks if t.status in OPEN or _is_news(t, activity.now.date())],
        escalations=[
            Escalation(metric=followed(task).metric, attempts=list(map(followed, ledger.strikes(task.metric))))
            for task in ledger.having(Status.ESCALATED)
        ],
        gaps=[*(c.gap for c in activity.coverage.values() if c.is_forbidden), *gaps],
        delays=_each_sentence_once(c.gap for c in activity.coverage.values() if not (c.is_unused or c.is_forbidden)),
        unused=[source for source, coverage in activity.coverage.items() if coverage.is_unused],
        acted_on=ActedOn.of(state),
        notes=notes,
        guessed_bots=sorted(activity.people.guessed),
        requests=requests,
    )


def _each_sentence_once(gaps: Iterable[str]) -> list[str]:
    """Sources often stop for the same reason, which is given after the last of them."""
    sentences = [re.split(r"(?<=\.) ", gap) for gap in gaps if gap]
    return [
        " ".join(each for each in gap if not any(each in later for later in sentences[index:]))
        for index, gap in enumerate(sentences, 1)
    ]


def _row(assessment: Assessment, series: Series, last: date) -> Row:
    return Row(assessment=assessment, chart=_chart(assessment.metric, week_ends(last, CHART_WEEKS), series))


def _is_news(task: Task, today: date) -> bool:
    return bool(task.pull or task.merged_on) and today - task.since < _NEWS_FOR


def _followed(task: Task, metric: Metric, series: Series) -> Followed:
    if not (merged := task.merged_on):
        return Followed(task=task, metric=metric)
    ends = [*week_ends(merged - DAY, WINDOW_WEEKS), *week_ends(merged + WINDOW, WINDOW_WEEKS)]
    return Followed(task=task, metric=metric, reread_on=due_on(merged), around_merge=_chart(metric, ends, series))


def _chart(metric: Metric, ends: Iterable[date], series: Series) -> Chart:
    return Chart(metric=metric, weeks=weekly_medians(series.get(metric.name, {}), ends))

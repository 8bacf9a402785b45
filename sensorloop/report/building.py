"""Gathers a run's results into its report."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from sensorloop.activity.days import DAY, week_ends
from sensorloop.diagnosis.same_weeks import in_same_weeks
from sensorloop.ledger.drafted import Drafted
from sensorloop.ledger.tasks import OPEN, Status, Task
from sensorloop.model import Usage
from sensorloop.report.report import ActedOn, Chart, Escalation, Followed, Report, Row
from sensorloop.situation import Situation
from sensorloop.trends.metric import Metric
from sensorloop.trends.reread import due_on
from sensorloop.trends.windows import WINDOW, WINDOW_DAYS, WINDOW_WEEKS, weekly_medians

CHART_WEEKS = 16
_DRIFT_WEEKS = 56
_NEWS_FOR = timedelta(days=14)
# Two windows and the week that the first value needs.
_RETENTION_NEEDED_DAYS = 2 * WINDOW_DAYS + 7


def build_report(situation: Situation, drafted: Drafted, problems: Sequence[str], usage: Usage | None) -> Report:
    settings, activity, ledger = situation.settings, situation.activity, situation.state.ledger
    tasks = [task for task in ledger.tasks if task.status in OPEN or _is_news(task, situation.now.date())]
    notes = list(situation.collected.notes)
    if settings.retention_days < _RETENTION_NEEDED_DAYS:
        notes.append(
            f"This repository keeps artifacts and runs for {settings.retention_days} days, so a pause that long loses "
            "the state, and eight weeks of CI cannot be rebuilt. Set 90 under Settings > Actions > General."
        )
    return Report(
        repo=settings.repo,
        repo_url=settings.repo_url,
        now=situation.now,
        enable_prs=settings.enable_prs,
        rows=[row_of(name, situation) for name in situation.assessments],
        waiting=situation.collected.waiting,
        drafted=drafted,
        followed=[_followed(task, situation) for task in tasks],
        escalations=[
            Escalation(
                metric=_metric(task.metric, situation),
                attempts=[_followed(strike, situation) for strike in ledger.strikes(task.metric)],
            )
            for task in ledger.having(Status.ESCALATED)
        ],
        gaps=[*(c.gap for c in activity.coverage.values() if c.is_forbidden), *problems],
        delays=[c.gap for c in activity.coverage.values() if c.gap and not (c.is_unused or c.is_forbidden)],
        acted_on=ActedOn.of(situation.state),
        notes=notes,
        guessed_bots=sorted(activity.people.guessed),
        requests=situation.repository.requests,
        usage=usage,
    )


def row_of(name: str, situation: Situation) -> Row:
    assessment = situation.assessments[name]
    is_slow = assessment.trend.is_drifting and assessment.trend.status != "flagged"
    ends = week_ends(situation.activity.yesterday, _DRIFT_WEEKS if is_slow else CHART_WEEKS)
    found = in_same_weeks(assessment, situation.activity) if assessment.trend.status == "flagged" else []
    return Row(assessment=assessment, chart=_chart(name, ends, situation), in_same_weeks=found)


def _is_news(task: Task, today: date) -> bool:
    return bool(task.pull or task.merged_on) and today - task.since < _NEWS_FOR


def _followed(task: Task, situation: Situation) -> Followed:
    entry = Followed(task=task, metric=_metric(task.metric, situation))
    if merged := task.merged_on:
        ends = [*week_ends(merged - DAY, WINDOW_WEEKS), *week_ends(merged + WINDOW, WINDOW_WEEKS)]
        entry.reread_on, entry.around_merge = due_on(merged), _chart(task.metric, ends, situation)
    return entry


def _metric(name: str, situation: Situation) -> Metric:
    return situation.assessments[name].metric if name in situation.assessments else Metric(name, name)


def _chart(name: str, ends: Iterable[date], situation: Situation) -> Chart:
    return Chart(metric=_metric(name, situation), weeks=weekly_medians(situation.series.get(name, {}), ends))

"""What is new in a report, for people who have been told some things already."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from sensorloop.changes.ledger import entry_id
from sensorloop.changes.tasks import Status
from sensorloop.report.report import Followed, Report
from sensorloop.trends.assessment import Assessment

_OVER = "-"


@dataclass(frozen=True)
class News:
    key: str  # what is remembered of it, once told
    kind: Literal["alarm", "recovery", "re-read", "escalation", "suggestion", "change"]
    about: Assessment | Followed


def remembered(keys: Iterable[str]) -> set[str]:
    """Of all that was told, in order. A recovery cancels its alarm, so that the next alarm is news again."""
    told = set[str]()
    for key in keys:
        told = told - {key.removeprefix(_OVER)} if key.startswith(_OVER) else told | {key}
    return told


def news_in(report: Report, told: Collection[str]) -> list[News]:
    """It goes by what was told, not by what is new today, so that a day on which the job failed loses nothing."""
    return [news for news in (*_of_alarms(report, told), *_of_changes(report)) if news.key not in told]


def _of_alarms(report: Report, told: Collection[str]) -> Iterator[News]:
    for problem in report.problems:
        key = entry_id("alarm", problem.name)
        ended = [a for a in problem.assessments if a.is_heeded and a.alarm and a.alarm.recovered_on]
        is_unknown = any(a.alarm and a.alarm.stands and not a.is_current for a in problem.assessments)
        if problem.alarmed:
            yield News(key, "alarm", problem.alarmed)
        elif key in told and ended and not is_unknown:
            yield News(_OVER + key, "recovery", max(ended, key=lambda a: str(a.alarm and a.alarm.recovered_on)))


def _of_changes(report: Report) -> Iterator[News]:
    for entry in report.followed:
        task = entry.task
        if task.reread:
            yield News(entry_id("re-read", task.id), "re-read", entry)
        if task.status is Status.ESCALATED:
            yield News(entry_id("escalation", task.id), "escalation", entry)
    for entry in report.to_apply:
        if entry.task.is_suggestion:  # one that lapses and comes back is not told again that quarter
            made = entry.task.created_at
            key = entry_id("suggestion", entry.metric.problem, entry.task.remedy, made.year, (made.month - 1) // 3)
            yield News(key, "suggestion", entry)
        else:
            yield News(entry_id("change", entry.task.id), "change", entry)

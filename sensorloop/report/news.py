"""What is new in a report, for people who have been told some things already.

It goes by what was told, not by what is new today, so that a day on which the job failed loses nothing.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Literal

from sensorloop.activity.days import WEEK
from sensorloop.activity.queue import QueueEntry
from sensorloop.changes.ledger import NO_CHANGE, entry_id
from sensorloop.changes.tasks import Status
from sensorloop.problems.ci_edits import CiChange
from sensorloop.problems.ci_failures import CiFailure
from sensorloop.report.ci import news_key
from sensorloop.report.report import Followed, Report
from sensorloop.trends.assessment import Assessment, Problem
from sensorloop.trends.metric import WINDOW_DAYS

_OVER = "-"
_MOST_KEYS, _MOST_NAMED = 200, 500


@dataclass(frozen=True)
class News:
    key: str  # what is remembered of it, once told
    kind: Literal["alarm", "end", "failure", "edit", "result", "not running", "escalation", "suggestion", "patch"]
    about: Problem | Assessment | CiFailure | CiChange | Followed
    is_fresh: bool = True  # it has only just happened, so nobody can have heard of it
    can_wait: bool = False  # for a comment that is made anyway


@dataclass(frozen=True)
class Told:
    """What the status issue's readers have heard. It stays small, however old the issue is."""

    keys: tuple[str, ...]
    week: date  # when they last heard what is overdue
    named: frozenset[int] = frozenset()  # the items that were overdue then

    @classmethod
    def everything(cls, report: Report) -> "Told":
        return cls((), report.now.date()).with_keys(news.key for news in news_in(report, ())).with_list(report)

    def with_keys(self, keys: Iterable[str]) -> "Told":
        """An alarm's end cancels it, so that the next alarm is news again."""
        told = list(self.keys)
        for key in keys:
            told = [one for one in told if one != key.removeprefix(_OVER)] + [key] * (not key.startswith(_OVER))
        return replace(self, keys=tuple(told[-_MOST_KEYS:]))

    def with_list(self, report: Report, at: datetime | None = None) -> "Told":
        """Once they have heard what was overdue at that time."""
        at, days = at or report.now, (report.target_days, report.working_days)
        overdue = {entry.number for entry in _current(report) if entry.is_overdue(at, *days)}
        return replace(
            self, week=at.date(), named=frozenset(overdue) if _has_whole_queue(report) else self.named | overdue
        )

    def on_day_of(self, report: Report) -> "Told":
        """Forgets what has gone, so that it is news if it comes back. What stands is the last to be cut."""
        standing = [news.key for news in _all_in(report, self.keys) if news.key in self.keys]
        gone = [p for p in report.problems if not p.alarm and p.lead.is_current and not _end_of(p, report)]
        told = self.with_keys([*standing, *(_OVER + _alarm_key(problem) for problem in gone)])
        return told.with_list(report) if told.is_due(report) and not told.newly_overdue(report) else told

    def is_due(self, report: Report) -> bool:
        return report.now.date() - self.week >= WEEK and _has_whole_queue(report)

    def newly_overdue(self, report: Report) -> list[QueueEntry]:
        """For the weekly comment, so empty on other days. Those on the list come first."""
        entries = [e for e in _current(report) if e.number not in self.named or e.since.date() >= self.week]
        return sorted(entries, key=lambda entry: entry not in report.overdue.this_week) if self.is_due(report) else []


def news_in(report: Report, told: Collection[str]) -> list[News]:
    return [news for news in _all_in(report, told) if news.key not in told]


def _all_in(report: Report, told: Collection[str]) -> list[News]:
    """What asks for an act comes first."""
    found = (*_of_alarms(report, told), *_of_ci(report), *_of_changes(report, told))
    return sorted(found, key=lambda news: news.kind in ("end", "edit"))


def _current(report: Report) -> list[QueueEntry]:
    return report.overdue.current[:_MOST_NAMED]


def _has_whole_queue(report: Report) -> bool:
    """What is missing for good, as without a permission, holds nothing back."""
    is_delayed = bool(report.delays) and not {"pull requests", "issues", "open items"}.isdisjoint(report.unread)
    return report.queue is not None and not is_delayed


def _of_alarms(report: Report, told: Collection[str]) -> Iterator[News]:
    for problem in report.problems:
        key, ended = _alarm_key(problem), _end_of(problem, report)
        if problem.alarm:
            yield News(key, "alarm", problem, is_fresh=problem.is_new)
        elif key in told and ended and ended.alarm and problem.lead.is_current and not _is_outage(report):
            yield News(_OVER + key, "end", ended, bool(problem.recovered), can_wait=not ended.alarm.is_recovery)


def _alarm_key(problem: Problem) -> str:
    return entry_id("alarm", problem.name)


def _is_outage(report: Report) -> bool:
    return bool(report.unread and report.delays)


def _end_of(problem: Problem, report: Report) -> Assessment | None:
    """An end that has to wait is given up before the problem can alarm again."""
    if not (problem.ended and (alarm := problem.ended.alarm) and alarm.recovered_on):
        return None
    is_recent = report.now.date() - alarm.recovered_on <= 3 * WEEK
    return problem.ended if is_recent or (alarm.is_recovery and not _is_outage(report)) else None


def _of_ci(report: Report) -> Iterator[News]:
    for failure in report.ci.failing:
        is_fresh = report.now.date() - failure.since <= timedelta(days=3) and not failure.may_be_older
        yield News(entry_id(news_key(failure)), "failure", failure, is_fresh, can_wait=failure.is_easing)
    for change in report.ci.changes:
        yield News(entry_id(news_key(change)), "edit", change, is_fresh=False, can_wait="CI runs" in report.unread)


def _of_changes(report: Report, told: Collection[str]) -> Iterator[News]:
    for entry in report.followed:
        task, is_fresh = entry.task, entry.task.since == report.now.date()
        if task.reread:
            # A later look is news only if it settles what the first one left open.
            is_later = task.reread.days > WINDOW_DAYS and task.status is Status.IMPROVED
            yield News(entry_id("re-read", task.id, *["later"] * is_later), "result", entry, is_fresh)
        if task.status is Status.ESCALATED:
            yield News(entry_id("escalation", task.id), "escalation", entry, is_fresh)
        elif task.status is Status.NOT_RUNNING:
            yield News(entry_id("not running", task.id), "not running", entry, is_fresh)
    for entry in report.to_apply:
        task, is_fresh = entry.task, entry.task.since == report.now.date()
        if task.is_suggestion:
            yield News(_suggestion_key(entry, report, told), "suggestion", entry, is_fresh)
        else:
            yield News(entry_id("change", task.id), "patch", entry, is_fresh)


def _suggestion_key(offer: Followed, report: Report, told: Collection[str]) -> str:
    """One that lapses and comes back is not told again that quarter or the next, unless one like it was taken."""
    remedy, made = offer.task.remedy, offer.task.created_at
    taken = [remedy for c in report.changes if c.remedy == remedy and c.status not in (Status.HANDED_OVER, *NO_CHANGE)]
    quarter = 4 * made.year + (made.month - 1) // 3
    last, this = (
        entry_id("suggestion", offer.metric.problem, remedy, *divmod(n, 4), *taken) for n in (quarter - 1, quarter)
    )
    return last if last in told else this

"""Brings the ledger up to date: what people did with each change, and what its metric did next."""

import logging
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from sensorloop.activity.days import start_of
from sensorloop.activity.history import Activity
from sensorloop.changes.acts import answers_to, is_idle
from sensorloop.changes.ledger import Ledger, escalate
from sensorloop.changes.moves import follow_pull_requests, misspelt_labels
from sensorloop.changes.patches import changed_lines
from sensorloop.changes.sighting import Sighting, is_of_rules, marks_of, sighting_of
from sensorloop.changes.tasks import REMEMBERED, Status, Task
from sensorloop.errors import SensorloopError
from sensorloop.repository import Collected, Repository
from sensorloop.settings import Settings
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.metric import LONG_DAYS, WINDOW, WINDOW_DAYS
from sensorloop.trends.reread import Reread, due_on, with_answers
from sensorloop.triage.rules import PATH

log = logging.getLogger(__name__)

# Takes a metric, a merge day and the days to read after it. It gives None while those cannot be compared.
Reader = Callable[[str, date, int], Reread | None]
_IDLE = "Its rule has not acted on any item. Check that the triage workflow runs."
_NOT_TAKEN = (Status.HANDED_OVER, Status.WITHDRAWN)


class FollowedUp(NamedTuple):
    ledger: Ledger
    gaps: list[str]  # what could not be checked, or needs mending


def follow_changes(
    stored: Ledger,
    collected: Collected,
    assessments: Mapping[str, Assessment],
    reread: Reader,
    metrics: Collection[str],
    repository: Repository,
    settings: Settings,
) -> FollowedUp:
    if collected.is_blind:
        return FollowedUp(stored, [])
    ledger, activity, gaps = stored.model_copy(deep=True), collected.activity, list[str]()
    follow_pull_requests(ledger, activity, assessments, settings.bot_login)
    tracker = _Tracker(ledger, activity, repository, reread, settings.bot_login)
    for task in reversed(ledger.tasks):  # of two offers of one change, the later is the one that was taken
        try:
            tracker.follow(task)
        except SensorloopError as error:
            gaps = [f"Applied and reverted changes could not be looked for, so the next run does that. {error}"]
    muted = {*map(str.lower, settings.mute_metrics), *(name for name, found in assessments.items() if found.is_muted)}
    for task in (task for task in ledger.having(Status.HANDED_OVER) if task.is_offer and task.metric in muted):
        task.move(Status.WITHDRAWN, activity.now, reason="Its metric was muted.")
    escalate(ledger, activity.items, activity.now, settings.try_again, muted)
    for task in (task for task in ledger.tasks if task not in stored.tasks):
        log.info("task %s on %s is now %s", task.id, task.metric, task.status)
    return FollowedUp(ledger, [*gaps, *misspelt_labels(activity, metrics)])


@dataclass(frozen=True)
class _Tracker:
    ledger: Ledger
    activity: Activity
    repository: Repository
    reread: Reader
    bot_login: str

    @property
    def now(self) -> datetime:
        return self.activity.now

    def follow(self, task: Task) -> None:
        """A change that could not be looked for today raises, and so gets no result today."""
        seen = self._look_for(task)
        if seen:
            self._move(task, seen)
        if task.merged_on and task.status is Status.WATCHING:
            self._read(task, task.merged_on, seen or Sighting("unclear"))
        # A suggestion that can no longer be looked for may be gone.
        if task.merged_on and task.status is Status.INCONCLUSIVE and (seen or not task.is_suggestion):
            self._read_once_more(task, task.merged_on, seen or Sighting("unclear"))

    def _look_for(self, task: Task) -> Sighting | None:
        is_overdue = self.now.date() - task.since > REMEMBERED
        if is_overdue and task.status is Status.HANDED_OVER and not task.is_offer:
            task.move(Status.FINDING, self.now, task.since, "The patch was never applied.")
        if task.turned_down_on or (
            is_overdue and (task.reread or task.status in (Status.WITHDRAWN, Status.NOT_RUNNING))
        ):
            return None
        if not (task.patch or is_of_rules(task)):
            return None
        head = self.repository.files()
        if not task.marks and (marks := marks_of(task, head)):
            task.marks, task.changed_at = marks, self.now
        return sighting_of(task, head)

    def _move(self, task: Task, seen: Sighting) -> None:
        now, is_applied = self.now, seen.presence == "applied"
        if task.status in _NOT_TAKEN and is_applied and not self.ledger.taken_as(task):
            paths = changed_lines(task.patch) or [PATH]
            commits = (commit for path in paths for commit in self.repository.commits(path, task.created_at))
            task.watch(next((commit.at for commit in commits), now).date(), now)
        if not task.merged_on:
            return
        if is_applied and not task.seen_on_default:
            task.seen_on_default, task.changed_at = True, now
        # A person may have reworked the branch before merging it, so only what was once there can be missed.
        if task.seen_on_default and seen.presence == "absent":
            task.undo(now.date(), now)
        elif seen.fault and not task.reread:
            task.move(Status.NOT_RUNNING, now, reason=seen.fault)
        elif task.status is Status.NOT_RUNNING and not (task.reason == _IDLE and self._is_idle(seen, task.merged_on)):
            task.watch(now.date(), now)

    def _read(self, task: Task, merged_on: date, seen: Sighting) -> None:
        now, today = self.now, self.now.date()
        task.overlaps = self.ledger.overlapping(task, WINDOW_DAYS)
        if today < due_on(merged_on):
            return
        if self._is_idle(seen, merged_on):
            task.move(Status.NOT_RUNNING, now, reason=_IDLE)
            return
        result = self._result(task, merged_on, seen, WINDOW_DAYS)
        if result is None and task.postponed_since is None:
            task.postponed_since, task.changed_at = today, now
        if result is None and task.postponed_since and today - task.postponed_since < WINDOW:
            return
        task.reread = result or Reread("inconclusive", None, None)
        task.move(Status[task.reread.outcome.upper()], now, today if task.postponed_since else due_on(merged_on))

    def _read_once_more(self, task: Task, merged_on: date, seen: Sighting) -> None:
        due = due_on(merged_on, LONG_DAYS)
        if task.is_read_twice or task.undone_on or seen.fault or self.now.date() < due:
            return
        if result := self._result(task, merged_on, seen, LONG_DAYS):
            task.is_read_twice, task.changed_at = True, self.now
            if result.outcome == "improved":
                task.reread, task.overlaps = result, self.ledger.overlapping(task, LONG_DAYS)
                task.move(Status.IMPROVED, self.now, due)

    def _result(self, task: Task, merged_on: date, seen: Sighting, days: int) -> Reread | None:
        if not (result := self.reread(task.metric, merged_on, days)):
            return None
        period = start_of(merged_on), start_of(due_on(merged_on, days))
        return with_answers(result, answers_to(seen.rules, self.activity, self._logins(seen), *period))

    def _is_idle(self, seen: Sighting, since: date) -> bool:
        return is_idle(seen.rules, self.activity, self._logins(seen), start_of(since))

    def _logins(self, seen: Sighting) -> set[str]:
        """The runner writes with the workflow's token, unless it was given another."""
        return {Settings.model_fields["bot_login"].default, self.bot_login, seen.login} - {""}

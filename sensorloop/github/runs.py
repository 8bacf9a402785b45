"""Keeps the cached workflow runs up to date, a day at a time and the newest first."""

import logging
import sys
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import fields
from datetime import date, datetime
from operator import attrgetter

from sensorloop.activity.ci_details import CiDetails
from sensorloop.activity.days import end_of, start_of
from sensorloop.activity.run_cache import RE_RUN_DAYS, RunCache
from sensorloop.activity.runs import Run
from sensorloop.github.client import GitHub
from sensorloop.github.errors import GitHubError
from sensorloop.github.jobs import JobReader, ListedRun
from sensorloop.github.parsing import moment
from sensorloop.github.status import Overview
from sensorloop.github.steps import add_to_sample
from sensorloop.github.workflow_edits import read_edits
from sensorloop.text import Json
from sensorloop.workflows import is_named_for_sensorloop, is_own_workflow

_PAGE = 100
_DELETED_FORK = -1


class RunListing:
    """Walks one way only, into the past."""

    def __init__(self, github: GitHub) -> None:
        self._github = github
        self._number = 1
        self._pages: dict[int, list[ListedRun]] = {}
        self.oldest: datetime | None = None  # of the runs seen

    def between(self, start: datetime, end: datetime) -> Iterator[ListedRun]:
        """The runs created from `start` until just before `end`."""
        self._skip_to(end)
        while True:
            page = self._page(self._number)
            yield from (each for each in page if start <= each.run.created_at < end)
            if self._reaches(self._number, start):
                return
            self._number, self._pages = self._number + 1, {}

    def _skip_to(self, end: datetime) -> None:
        """Find the first page with a run from before `end`, in strides that double."""
        if self._reaches(self._number, end):
            return
        stride = 1
        while not self._reaches(self._number + stride, end):
            self._number, stride = self._number + stride, 2 * stride
        later = range(self._number + 1, self._number + stride)
        self._number += 1 + bisect_left(later, True, key=lambda number: self._reaches(number, end))
        self._pages = {}  # new runs push old ones onto later pages, which could hide one between two of these

    def _reaches(self, number: int, moment: datetime) -> bool:
        page = self._page(number)
        return len(page) < _PAGE or page[-1].run.created_at < moment

    def _page(self, number: int) -> list[ListedRun]:
        if number not in self._pages:
            body = self._github.get(
                "actions.list_workflow_runs_for_repo", per_page=_PAGE, page=number, exclude_pull_requests="true"
            )
            self._pages[number] = page = [_listed(row) for row in body["workflow_runs"]]
            if page and (self.oldest is None or page[-1].run.created_at < self.oldest):
                self.oldest = page[-1].run.created_at
        return self._pages[number]


def _listed(row: Json) -> ListedRun:
    head = (row.get("head_repository") or {}).get("id", _DELETED_FORK)
    run = Run(
        id=row["id"],
        suite=row.get("check_suite_node_id") or "",
        workflow=row.get("name") or row["path"],
        event=sys.intern(row["event"]),
        conclusion=sys.intern(row["conclusion"] or ""),
        attempts=row.get("run_attempt", 1),
        created_at=moment(row["created_at"]),
        updated_at=moment(row["updated_at"]),
        path=sys.intern(row["path"].partition("@")[0]),
        commit=row["head_sha"],
        branch=row["head_branch"] or "",
        fork=0 if head == row["repository"]["id"] else head,
    )
    return ListedRun(run, moment(row["run_started_at"]) if row.get("run_started_at") else None)


log = logging.getLogger(__name__)

_RUNS_BEFORE_READING_JOBS = 1000
_FIRST_DETAILS, _DAILY_DETAILS = 32, 4  # requests
_LINK_MODE = 0o120000
_as_listed = attrgetter(*(field.name for field in fields(Run) if field.name != "jobs"))


class RunReader:
    def __init__(self, github: GitHub, overview: Overview, cache: RunCache, progress: Callable[[float], None]) -> None:
        self._github, self._overview, self._cache, self._progress = github, overview, cache, progress
        self._now = github.now
        self._jobs = JobReader(github, cache.job_names)
        self._due = cache.days_to_list(self._now)
        self._unread = set(self._due)
        self._changed: dict[date, dict[int, ListedRun]] = {}  # of the days that are listed and await their jobs
        self.workflows: dict[str, str] | None = None

    def read(self) -> None:
        self._read_runs()
        if runs := self._cache.others_runs():
            self._read_details([run for run in runs if run.path])

    def _read_details(self, runs: list[Run]) -> None:
        """The rest can be said without them, so a failure only leaves them for another day."""
        github, cache = self._github, self._cache
        allowed = _DAILY_DETAILS if cache.has_details else _FIRST_DETAILS
        last_request = github.requests + allowed - self._jobs.requests_for_names
        if self.workflows is not None and self._overview.head:
            with suppress(GitHubError):
                read_edits(github, cache.histories, self.workflows, runs, batches=1 if cache.has_details else 3)
        with suppress(GitHubError):
            add_to_sample(github, cache.sample, runs, self._overview.default_branch, last_request - github.requests)
        cache.has_details = True

    def _read_runs(self) -> None:
        cache, listing = self._cache, RunListing(self._github)
        cache.forget_old(self._now.date())
        log.info("listing the runs of %d days; re-runs are watched for %d", len(self._due), cache.watched_days)
        for day in self._due:
            try:
                listed = [each for each in listing.between(start_of(day), end_of(day)) if self._has_changed(each)]
            except GitHubError:
                self._read_jobs()  # they have a budget of their own
                raise
            if listing.oldest is None:
                return
            if self.workflows is None:
                self._read_workflows()
            self._changed[day] = {each.run.id: each for each in listed}
            if listing.oldest >= start_of(day):
                self._end_at(day)
                return
            if sum(map(len, self._changed.values())) >= _RUNS_BEFORE_READING_JOBS:
                self._read_jobs()
        self._read_jobs()

    @property
    def details(self) -> CiDetails:
        return CiDetails(list(self._cache.sample.values()), self._cache.histories)

    def complete_from(self) -> date | None:
        """The first day from which every finished job is held. None if that is unknown, or there is no CI."""
        has_ci = self._cache.totals.days or self._cache.others_runs()
        return self._cache.complete_from(self._now.date(), self._unread) if has_ci else None

    def notes(self) -> Iterator[str]:
        if self._jobs.note:
            yield self._jobs.note
        if (days := self._cache.watched_days) < RE_RUN_DAYS:
            yield f"CI runs are too many to list again for more than {days} days, so a later re-run may be missed."

    def _has_changed(self, listed: ListedRun) -> bool:
        run, known = listed.run, self._cache.runs.get(listed.run.id)
        is_same = known and known.conclusion and _as_listed(known) == _as_listed(run)
        return run.created_at <= self._now and (not is_same or run.id in self._cache.outdated)

    def _end_at(self, day: date) -> None:
        """GitHub has no run from before this day."""
        self._read_jobs(partial=day)
        gone = {due for due in self._due if due <= day}
        self._cache.mark_deleted(gone, self._now)
        self._unread -= gone
        log.info("the listing of runs ends on %s", day)

    def _read_jobs(self, partial: date | None = None) -> None:
        """A stored run is replaced only once its jobs are read, and a day counts as held only after all its runs."""
        cache, changed, self._changed = self._cache, self._changed, {}
        try:
            for run in self._jobs.with_jobs([each for listed in changed.values() for each in listed.values()]):
                cache.runs[run.id] = run
                cache.outdated.discard(run.id)
                if is_named_for_sensorloop(run.path):
                    cache.own_workflows.add(run.path)
                del changed[run.created_at.date()][run.id]
                self._progress(1 - len(self._unread) / len(self._due))
        finally:
            whole = {day for day, listed in changed.items() if not listed and day != partial}
            cache.mark_listed(whole, self._now)
            self._unread -= whole
            cache.add_up_settled(self._now, self._overview.default_branch)

    def _read_workflows(self) -> None:
        """One request, where a checkout would cost a fetch of every file."""
        head, cache = self._overview.head, self._cache
        found = head and self._github.query("Workflows", folder=f"{head}:.github/workflows")["repository"]["object"]
        self.workflows = {
            entry["path"]: blob["text"]
            for entry in (found or {}).get("entries") or ()
            if entry["path"].endswith((".yml", ".yaml")) and entry["mode"] != _LINK_MODE
            if (blob := entry["object"]) and blob.get("text") and not blob["isTruncated"]
        }
        own = {path for path, text in self.workflows.items() if is_own_workflow(path, text)}
        own |= {self._github.settings.workflow_path} - {""}
        cache.own_workflows = own | (cache.own_workflows - self.workflows.keys())
        log.info("sensorloop's own workflows: %s", sorted(cache.own_workflows))

"""Keeps the cached workflow runs and their jobs up to date."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice

from sensorloop.activity.cache import RunCache
from sensorloop.activity.runs import Job, Run
from sensorloop.github.client import GitHub, present
from sensorloop.github.errors import Forbidden, NotFound, Unavailable
from sensorloop.github.limits import PageSize
from sensorloop.github.parsing import moment
from sensorloop.text import Json

KEPT = timedelta(days=125)
# GitHub allows a re-run for 30 days, and the run keeps its place in the list.
_RERUN_WINDOW = timedelta(days=31)
_MOST_RESULTS_OF_A_FILTER = 1000
# Conclusions of runs that have no settled list of jobs to compare.
_JOBLESS = ("", "skipped", "action_required", "startup_failure")


class RunReader:
    def __init__(self, github: GitHub, cache: RunCache, progress: Callable[[float], None]) -> None:
        self._github, self.cache, self._progress = github, cache, progress
        self._now = github.now
        self.is_current = False
        self.note = ""  # why jobs are not read in batches, if they are not
        self._has_compared = False

    def list_recent(self) -> None:
        """List again every run that could have been re-run since the last listing."""
        cache, retention = self.cache, timedelta(days=self._github.settings.retention_days)
        known = cache.listed_at
        if known is None or self._now - known >= min(retention, KEPT):  # what ran in between is gone
            cache.runs, cache.listed_at, cache.oldest, cache.has_older = {}, self._now, self._now, True
            self.is_current = True
            return
        before = cache.oldest, cache.has_older
        for run in self._list(self._now):
            if run.created_at < known - _RERUN_WINDOW:
                break
            # Until the listing gets that far, only the stretch just listed is complete.
            cache.listed_at, cache.oldest, cache.has_older = self._now, run.created_at, True
        cache.listed_at, (cache.oldest, cache.has_older) = self._now, before
        self.is_current = True

    def list_back_to(self, goal: datetime) -> None:
        cache = self.cache
        if cache.oldest and cache.has_older and cache.oldest > goal:
            for run in self._list(cache.oldest):
                cache.oldest = run.created_at
                if run.created_at < goal:
                    return
            cache.has_older = False

    def forget_old(self) -> None:
        cache, horizon = self.cache, self._now - KEPT
        if any(run.created_at < horizon for run in cache.runs.values()):
            cache.runs = {run.id: run for run in cache.runs.values() if run.created_at >= horizon}
            cache.oldest, cache.has_older = max(horizon, cache.oldest or horizon), True

    def read_jobs(self) -> None:
        """Newest first, so that a run which is cut short still completes the latest days."""
        unread = [run for run in self.cache.runs.values() if run.jobs is None]
        unread.sort(key=self._last_change, reverse=True)
        try:
            if not self.note:
                self._read_in_batches(unread)
        except Forbidden:
            self.note = "CI jobs cost one request a run. Add `checks: read` to the job to read them 100 at a time."
        for done, run in enumerate(unread, 1):
            if self.cache.runs[run.id].jobs is None:
                self._set_jobs(run, self._jobs_by_rest(run))
                self._progress(done / len(unread))

    def complete_since(self) -> datetime | None:
        """Every job that finished after this is held. None if no run is."""
        cache = self.cache
        if not cache.runs or not cache.oldest:
            return None
        oldest = min(run.created_at for run in cache.runs.values())
        unread = [self._last_change(run) for run in cache.runs.values() if run.jobs is None]
        return max([cache.oldest + _RERUN_WINDOW if cache.has_older else oldest, *unread])

    def _last_change(self, run: Run) -> datetime:
        return run.updated_at if run.conclusion else self._now

    def _list(self, newest: datetime) -> Iterator[Run]:
        """Keep and yield each run created up to `newest`, newest first."""
        while True:
            created = f"<={newest:%Y-%m-%dT%H:%M:%SZ}"
            rows = self._github.get_all(
                "actions.list_workflow_runs_for_repo", "workflow_runs", created=created, exclude_pull_requests="true"
            )
            count, start = 0, newest
            for row in islice(rows, _MOST_RESULTS_OF_A_FILTER):
                run = self._keep(row)
                count, newest = count + 1, run.created_at
                yield run
            if count < _MOST_RESULTS_OF_A_FILTER:
                return
            if newest == start:
                raise Unavailable("GitHub lists at most 1,000 runs for one second, and more were created in one.")

    def _keep(self, row: Json) -> Run:
        run = Run(
            id=row["id"],
            suite=row.get("check_suite_node_id") or "",
            workflow=row.get("name") or row["path"],
            event=row["event"],
            conclusion=row["conclusion"] or "",
            attempts=row.get("run_attempt", 1),
            created_at=moment(row["created_at"]),
            updated_at=moment(row["updated_at"]),
        )
        known = self.cache.runs.get(run.id)
        if run.id in self.cache.outdated or not (known and known.conclusion and replace(known, jobs=None) == run):
            self.cache.outdated.discard(run.id)
            self.cache.runs[run.id] = run
        return run

    def _read_in_batches(self, runs: list[Run]) -> None:
        """A check suite should list its run's jobs, but GitHub does not promise it, so one run is compared first."""
        suites = {run.suite: run for run in runs if run.suite}
        # The first comparable run is the one compared, and a re-run is the likeliest to differ.
        rerun = next((run for run in runs if run.attempts > 1 and run.conclusion), None)
        ids = sorted(suites, key=lambda suite: suites[suite] is not rerun)
        for done, (suite, node) in enumerate(self._github.nodes("Jobs", ids, PageSize(100)), 1):
            run, listing = suites[suite], node and node["checkRuns"]
            if not listing or listing["pageInfo"]["hasNextPage"]:
                continue
            jobs = _jobs(run, present(listing))
            if not self._has_compared and run.conclusion not in _JOBLESS:
                self._has_compared = True
                if jobs != self._jobs_by_rest(run):
                    self.note = f"The checks of run {run.id} differ from its jobs, so jobs were read one run at a time."
                    return
            self._set_jobs(run, jobs)
            self._progress(done / len(ids))

    def _jobs_by_rest(self, run: Run) -> tuple[Job, ...]:
        try:
            rows = self._github.get_all("actions.list_jobs_for_workflow_run", "jobs", run_id=run.id, filter="all")
            return _jobs(run, rows)
        except NotFound:
            return ()  # deleted since it was listed

    def _set_jobs(self, run: Run, jobs: tuple[Job, ...]) -> None:
        self.cache.runs[run.id] = replace(run, jobs=jobs)


def _jobs(run: Run, rows: Iterable[Json]) -> tuple[Job, ...]:
    jobs = [
        Job(
            sys.intern(row["name"]),
            sys.intern((row["conclusion"] or "").lower()),
            moment(row["started_at"]),
            moment(row["completed_at"]),
        )
        for row in rows
        if row["started_at"] and row["completed_at"]
    ]
    # A partial re-run lists the jobs that it left alone again, with their old times.
    return tuple(sorted(set(jobs) if run.attempts > 1 else jobs))

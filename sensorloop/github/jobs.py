"""Reads the jobs of many runs at once through their check suites, and one run at a time where that will not do."""

import logging
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from sensorloop.activity.runs import FAILED, Job, Run, family_of, with_attempts
from sensorloop.github.client import GitHub, present
from sensorloop.github.errors import Forbidden, NotFound
from sensorloop.github.limits import PageSize
from sensorloop.github.parsing import moment
from sensorloop.text import Json

log = logging.getLogger(__name__)

_PAGE, _FIRST_BATCH = 100, 25
_RUNS_AT_A_TIME = 500  # whose follow-up requests are shared, and which a spent budget leaves to be read again
_STEPS_A_REQUEST = 700  # seven points
# Conclusions of runs that have no settled list of jobs to compare.
_JOBLESS = ("", "skipped", "action_required", "startup_failure")


class ListedRun(NamedTuple):
    run: Run
    latest_start: datetime | None  # of its latest attempt


class JobReader:
    def __init__(self, github: GitHub, names: dict[str, dict[str, int]]) -> None:
        self._github, self._names = github, names
        self.requests_for_names = 0
        self.note = ""  # why jobs are not read in batches, if they are not
        self._has_compared = False
        # GitHub kills a query after ten seconds, and nothing says beforehand how many jobs a run has.
        self._size = PageSize(_PAGE, first=_FIRST_BATCH)

    def with_jobs(self, listed: Sequence[ListedRun]) -> Iterator[Run]:
        done = 0
        while done < len(listed):
            # The first group is small, so that even the last of a budget gets something done.
            group = listed[done : done + min(_RUNS_AT_A_TIME, max(done, 4 * self._size.value))]
            done += len(group)
            left = {each.run.id: each.run for each in group}
            try:
                for run in () if self.note else self._from_checks(group):
                    del left[run.id]
                    yield run
            except Forbidden:
                self.note = "CI jobs cost one request a run. Add `checks: read` to the job to read them 100 at a time."
            for run in left.values():
                yield replace(run, jobs=self._from_rest(run))

    def _from_checks(self, listed: Sequence[ListedRun]) -> Iterator[Run]:
        """A check suite should list its run's jobs, but GitHub does not promise it, so one run is compared first."""
        checks = self._checks([run.suite for run, _ in listed if run.suite])
        self._add_steps(checks)
        before = self._github.requests
        self._drop_other_tools([run for run, _ in listed if run.suite in checks], checks)
        self.requests_for_names += self._github.requests - before
        # A re-run is the likeliest to differ.
        for run, latest_start in sorted(listed, key=lambda each: each.run.attempts == 1 or not each.run.conclusion):
            if run.suite not in checks:
                continue
            jobs: Sequence[Job] | None = _jobs(run, checks[run.suite].values())
            if jobs and run.attempts > 1:
                jobs = with_attempts(jobs, run.attempts, latest_start)
            if jobs is None:
                log.debug("the checks of run %d do not tell its attempts apart", run.id)
                continue
            if not self._has_compared and run.conclusion not in _JOBLESS:
                self._has_compared = True
                if sorted(job[:4] for job in jobs) != [job[:4] for job in self._from_rest(run)]:
                    self.note = f"The checks of run {run.id} differ from its jobs, so jobs were read one run at a time."
                    del self._names[run.path]  # one of them may be wrong
                    return
            yield replace(run, jobs=tuple(sorted(jobs)))

    def _checks(self, suites: Sequence[str]) -> dict[str, dict[str, Json]]:
        """Each suite's checks by id. A cursor serves one suite alone, so long lists are first read from their ends."""
        checks, cursors = {}, {}
        for suite, page in self._pages(suites, self._size, first=_PAGE):
            checks[suite] = {row["id"]: row for row in present(page)}
            if page["pageInfo"]["hasNextPage"]:
                cursors[suite] = page["pageInfo"]["endCursor"]
        for suite, page in self._pages(list(cursors), PageSize(_FIRST_BATCH), last=_PAGE):
            tail, after = {row["id"]: row for row in present(page)}, cursors[suite]
            while after and checks[suite].keys().isdisjoint(tail):
                middle = dict(self._pages([suite], PageSize(1), first=_PAGE, after=after)).get(suite)
                checks[suite] |= {row["id"]: row for row in present(middle)}
                after = middle and middle["pageInfo"]["hasNextPage"] and middle["pageInfo"]["endCursor"]
            checks[suite] |= tail
        return checks

    def _pages(self, suites: Sequence[str], size: PageSize, **page: object) -> Iterator[tuple[str, Json]]:
        nodes = self._github.nodes("Jobs", suites, size, **page)
        return ((suite, node["checkRuns"]) for suite, node in nodes if node and node["checkRuns"])

    def _add_steps(self, checks: dict[str, dict[str, Json]]) -> None:
        """Give cancelled checks their number of steps, and drop a suite that has too many of them."""
        counts = {suite: sum(row["conclusion"] == "CANCELLED" for row in checks[suite].values()) for suite in checks}
        for suite in (suite for suite, count in counts.items() if count > _PAGE):
            del checks[suite]
        suites = sorted((suite for suite in checks if counts[suite]), key=lambda suite: -counts[suite])
        while suites:
            most = counts[suites[0]]
            size = min(_PAGE, _STEPS_A_REQUEST // most)
            for suite, node in self._github.nodes("CancelledJobs", suites[:size], PageSize(size), first=most):
                for row in present(node and node["checkRuns"]):
                    if row["steps"] and row["id"] in checks[suite]:
                        checks[suite][row["id"]]["steps"] = row["steps"]["totalCount"]
            del suites[:size]

    def _drop_other_tools(self, runs: Sequence[Run], checks: dict[str, dict[str, Json]]) -> None:
        """Another tool can attach a check to a run. It has no steps, which are asked for once for each new name."""
        asked: dict[tuple[str, str], tuple[Run, list[str]]] = {}
        for run in runs:
            for name, ids in self._unknown(run, checks[run.suite]).items():
                if len(ids) > len(asked.get((run.path, name), (run, ()))[1]):
                    asked[run.path, name] = run, ids
        wanted = [each for _, ids in asked.values() for each in ids]
        found = self._github.nodes("HasSteps", wanted, PageSize(_PAGE))
        with_steps = {each for each, node in found if node and node["steps"] and node["steps"]["totalCount"]}
        for (path, name), (run, ids) in asked.items():
            if with_steps.issuperset(ids):
                self._names[path][name] = -(-len(ids) // run.attempts)
        for run in runs:
            known = self._names[run.path]
            if unknown := self._unknown(run, checks[run.suite]):
                # A job can lack steps too, as when no runner took it. The run's own list settles it.
                rows = job_rows(self._github, run)
                jobs = Counter(row["name"] for row in rows)
                known |= {name: -(-jobs[name] // run.attempts) for name in unknown if rows}
                job_ids = {row.get("node_id") for row in rows}
                for ids in (ids for ids in unknown.values() if not job_ids.isdisjoint(ids)):
                    for namesake in set(ids) - job_ids:
                        del checks[run.suite][namesake]
            checks[run.suite] = {each: row for each, row in checks[run.suite].items() if known.get(row["name"]) != 0}

    def _unknown(self, run: Run, checks: dict[str, Json]) -> dict[str, list[str]]:
        """The ids of the checks that ran, for each name that has more of them than its workflow's jobs explain."""
        known, ids = self._names.setdefault(run.path, {}), dict[str, list[str]]()
        for each, row in checks.items():
            if row["completed_at"] and row["conclusion"] not in ("SKIPPED", "CANCELLED"):
                ids.setdefault(row["name"], []).append(each)
        return {name: of for name, of in ids.items() if name not in known or 0 < known[name] * run.attempts < len(of)}

    def _from_rest(self, run: Run) -> tuple[Job, ...]:
        return _jobs(run, job_rows(self._github, run))


def failed_job_id(github: GitHub, runs: Iterable[Run], workflow: str, name: str) -> int | None:
    """Of the latest job of that name, or of that matrix, that failed. It takes one request."""

    def is_it(job: str, conclusion: str) -> bool:
        return conclusion in FAILED and name in (job, family_of(job))

    failed = (run for run in runs if run.path == workflow and any(is_it(*job[:2]) for job in run.jobs or ()))
    run = max(failed, key=lambda run: run.created_at, default=None)
    rows = job_rows(github, run) if run else ()
    return max((row["id"] for row in rows if is_it(row["name"], row["conclusion"])), default=None)


def job_rows(github: GitHub, run: Run) -> list[Json]:
    """Of every attempt, as REST has them."""
    try:
        return list(github.get_all("actions.list_jobs_for_workflow_run", "jobs", run_id=run.id, filter="all"))
    except NotFound:
        return []  # deleted since it was listed


def _jobs(run: Run, rows: Iterable[Json]) -> tuple[Job, ...]:
    jobs = sorted(_job(row) for row in rows if row["started_at"] and row["completed_at"])
    if run.attempts == 1:
        return tuple(jobs)
    # A partial re-run lists the jobs that it left alone again, with their old times.
    return tuple(sorted({job[:4]: job for job in reversed(jobs)}.values()))


def _job(row: Json) -> Job:
    conclusion, end = sys.intern((row["conclusion"] or "").lower()), moment(row["completed_at"])
    # A job that is cancelled in the queue "starts" when it was queued.
    never_ran = conclusion == "cancelled" and row.get("steps") in (0, [])
    start = end if never_ran else moment(row["started_at"])
    return Job(sys.intern(row["name"]), conclusion, start, end, row.get("run_attempt", 1))

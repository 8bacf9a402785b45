"""One collection: the newest days of each source first, and a gap in one never holds up another."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import partial

from sensorloop.activity.cache import Cache
from sensorloop.activity.days import DAY, start_of
from sensorloop.activity.history import Activity, Coverage, Source
from sensorloop.activity.labels import Labels
from sensorloop.activity.people import People
from sensorloop.activity.queue import queue_of
from sensorloop.github.client import GitHub
from sensorloop.github.errors import Forbidden, GitHubError, NotFound
from sensorloop.github.items import ItemReader
from sensorloop.github.runs import RunReader
from sensorloop.github.status import Overview, ask_again_for_conflicts, read_open_pulls, status_of
from sensorloop.github.threads import PullReader, ThreadReader
from sensorloop.repository import Collected, Progress
from sensorloop.text import Json

log = logging.getLogger(__name__)

# A year, and the four weeks that drift compares with.
HISTORY = timedelta(days=393)
_WEEK_BEFORE = timedelta(days=6)
_FIRST_DAYS, _COMPARED_DAYS = timedelta(days=8), timedelta(days=63)
_NAMES: dict[Source, str] = {
    "issues": "Issues",
    "pulls": "Pull requests",
    "runs": "CI jobs",
    "threads": "Review threads",
}
_PERMISSIONS: dict[Source, str] = {
    "issues": "issues",
    "pulls": "pull-requests",
    "runs": "actions",
    "threads": "pull-requests",
}


class Collector:
    """`history` is how far back closed items are read. With none, only what is open now is complete."""

    def __init__(
        self, github: GitHub, overview: Overview, cache: Cache, progress: Progress, history: timedelta = HISTORY
    ) -> None:
        self._github, self._overview, self._cache, self._progress = github, overview, cache, progress
        self._now = github.now
        self._horizon = start_of(self._now.date()) - history - _WEEK_BEFORE
        self._readers: dict[Source, ItemReader] = {
            "issues": ItemReader(github, cache.issues, False, self._horizon, partial(self._reached, "issues")),
            "pulls": PullReader(github, cache, self._horizon, partial(self._reached, "pulls")),
        }
        self._runs = RunReader(github, overview, cache.runs, partial(progress, _NAMES["runs"]))
        self._threads: ThreadReader | None = None
        self._current: list[Source] = []
        self._gaps: dict[Source, str] = {}
        self._forbidden: set[Source] = set()
        self._open_pulls: list[Json] = []

    def collect(self) -> Collected:
        self.read_issues()
        self.read_pulls()
        self._for_current(lambda reader: reader.read_back_to(max(self._horizon, self._now - _COMPARED_DAYS)))
        self.read_threads()
        self.read_runs()
        self._for_current(lambda reader: reader.read_back_to(self._horizon))
        return self.finish()

    def read_issues(self) -> None:
        if not self._overview.has_issues:
            return
        with self._noting_gap("issues"):
            self._readers["issues"].read_changes(self._now - _FIRST_DAYS)
            self._readers["issues"].reconcile_issues()
            self._current.append("issues")

    def read_pulls(self) -> None:
        with self._noting_gap("pulls"):
            self._readers["pulls"].read_changes(self._now - _FIRST_DAYS)
            self._open_pulls = read_open_pulls(self._github, self._overview)
            self._readers["pulls"].reconcile(self._open_pulls)
            self._current.append("pulls")

    def read_threads(self) -> None:
        self._threads = self._threads or ThreadReader(
            self._github, self._cache, partial(self._progress, _NAMES["threads"])
        )
        if "pulls" in self._current and "threads" not in self._gaps:
            with self._noting_gap("threads"):
                self._threads.read()

    def read_runs(self) -> None:
        with self._noting_gap("runs"):
            self._runs.read()

    def finish(self) -> Collected:
        for source in self._current:
            reader = self._readers[source]
            # Only the budget's end is expected here, and then a later run measures these days again.
            with suppress(GitHubError):
                if reader.may_have_moved:
                    reader.read_changes(self._now)
                reader.look_up_own_issues()
            reader.forget_old()
            self._progress(_NAMES[source], 1)
        with suppress(GitHubError):
            ask_again_for_conflicts(self._github, self._open_pulls)
        if self._threads:
            self.read_threads()  # of the pull requests that have been read since
        settings, items = self._github.settings, self._cache.issues.items | self._cache.pulls.items
        people = People.of(items.values(), self._now, (*settings.ignore_users, *self._publisher()), settings.not_bots)
        coverage = {source: self._item_coverage(source) for source in self._readers}
        coverage["runs"] = self._run_coverage()
        findings = self._threads.findings if self._threads else {}
        if self._threads and (findings or "threads" in self._gaps):
            coverage["threads"] = self._thread_coverage(coverage["pulls"], self._threads.newest_missing())
        coverage |= {source: replace(coverage[source], is_forbidden=True) for source in self._forbidden}
        statuses = {node["number"]: status_of(node, self._overview, self._now) for node in self._open_pulls}
        labels = Labels(settings.author_labels, settings.approved_labels, settings.merged_labels)
        runs, is_private = self._cache.runs.others_runs(), self._overview.is_private
        ci = self._overview.default_branch, self._runs.workflows or {}, self._cache.runs.others_totals()
        activity = Activity(self._now, items, runs, people, coverage, findings, statuses, labels, is_private, *ci)
        queue = queue_of(activity) if "pulls" in self._current else None
        log.info("collected %d items and %d runs: %s", len(items), len(runs), coverage)
        return Collected(activity, queue, list(self._notes()))

    def _publisher(self) -> list[str]:
        """With a personal token our own comments come from a user, and must still not count as answers."""
        login = self._github.settings.bot_login
        return [login] if login in People() else []

    def _for_current(self, step: Callable[[ItemReader], None]) -> None:
        for source in self._current:
            if source not in self._gaps:
                with self._noting_gap(source):
                    step(self._readers[source])

    @contextmanager
    def _noting_gap(self, source: Source) -> Iterator[None]:
        try:
            yield
        except Forbidden:
            self._forbidden.add(source)
            self._gaps[source] = (
                f"{_NAMES[source]} cannot be read. Add `{_PERMISSIONS[source]}: read` to the job's permissions."
            )
        except GitHubError as error:
            if not (source == "runs" and isinstance(error, NotFound)):  # which means that Actions is off
                self._gaps[source] = f"{_NAMES[source]} are incomplete. {error}"

    def _item_coverage(self, source: Source) -> Coverage:
        oldest, gap = self._readers[source].cache.oldest, self._gaps.get(source, "")
        if source == "issues" and not self._overview.has_issues:
            return Coverage(None, "Issues are switched off.", is_unused=True)
        if source not in self._current or oldest is None:
            return Coverage(None, gap)
        first = (self._horizon + _WEEK_BEFORE).date() if oldest <= self._horizon else _first_whole_week(oldest)
        created = self._overview.created_at.date()
        return Coverage(max(first, created), gap, is_whole=first - _WEEK_BEFORE <= created)

    def _thread_coverage(self, pulls: Coverage, missing: datetime | None) -> Coverage:
        gap = self._gaps.get("threads", "")
        if pulls.first is None:
            return Coverage(None, "Review threads are not read without the pull requests.")
        return Coverage(max(pulls.first, _first_whole_week(missing) if missing else date.min), gap)

    def _run_coverage(self) -> Coverage:
        first, gap = self._runs.complete_from(), self._gaps.get("runs", "")
        if first is None:
            return Coverage(None, gap or "GitHub Actions is unused or switched off.", is_unused=not gap)
        return Coverage(first + _WEEK_BEFORE, gap)

    def _notes(self) -> Iterator[str]:
        if not self._overview.can_read_contents:
            yield "The default branch cannot be read. Add `contents: read` to the job's permissions."
        elif not self._overview.can_read_checks:
            yield "Checks are left out of who blocks. Add `checks: read` and `statuses: read` to the job's permissions."
        if self._threads and not self._gaps.keys() & {"pulls", "threads"}:
            seen = {finding.bot for findings in self._threads.findings.values() for finding in findings}
            for login in self._threads.bots.absent_from(seen):
                yield f"`review-bots` names {login}, which started no thread on the past year's finished pull requests."
        yield from self._runs.notes()
        if "now" in self._github.settings.model_fields_set and self._github.settings.now - self._now > DAY / 24:
            yield f"`now` is ahead of GitHub's clock, so {self._now:%Y-%m-%d %H:%M} UTC was used."

    def _reached(self, source: Source, oldest: datetime) -> None:
        self._progress(_NAMES[source], min(1, (self._now - oldest) / (self._now - self._horizon)))


def _first_whole_week(since: datetime) -> date:
    """The last day of the first seven whole days after a moment."""
    return (since + _WEEK_BEFORE + DAY).date()

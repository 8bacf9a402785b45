"""One collection. Each source has a share of the budget and reads its newest days first, so none holds up another."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import partial
from typing import Literal, NamedTuple

from sensorloop.activity.ask import Team
from sensorloop.activity.cache import Cache
from sensorloop.activity.days import DAY, start_of
from sensorloop.activity.history import Activity, Coverage, Source
from sensorloop.activity.items import Item
from sensorloop.activity.labels import Labels
from sensorloop.activity.queue import queue_of, with_takers_again
from sensorloop.activity.waits import LONGEST
from sensorloop.errors import SensorloopError
from sensorloop.github.busy import busy_among
from sensorloop.github.client import GitHub
from sensorloop.github.errors import BudgetSpent, Forbidden, GitHubError, NotFound
from sensorloop.github.items import ItemReader
from sensorloop.github.parsing import labels_of, people_of
from sensorloop.github.runs import RunReader
from sensorloop.github.status import Overview, StatusReader
from sensorloop.github.threads import PullReader, ThreadReader
from sensorloop.github.triage import read_rules_file
from sensorloop.repository import Collected, Progress
from sensorloop.triage.rules_file import load_rules

log = logging.getLogger(__name__)

# A year, and the four weeks that drift compares with.
HISTORY = timedelta(days=393)
_WEEK_BEFORE = timedelta(days=6)
# Enough for yesterday's waits and weekly counts while the open items are still being read.
_FIRST_DAYS = LONGEST + timedelta(days=8)
_KEPT_FOR_LATER = 0.1  # of the run's budget, for erasing, the diagnosis and the agent
_KEPT_FOR_FINISHING = 0.06  # of the collection's, for late changes and conflicts
_MOST_NAMED = 5

Part = Source | Literal["statuses"]


class _Terms(NamedTuple):
    name: str
    permission: str
    share: float


_PARTS: dict[Part, _Terms] = {
    "issues": _Terms("Issues", "issues", 0.25),
    "pulls": _Terms("Pull requests", "pull-requests", 0.25),
    "statuses": _Terms("Conflicts and checks", "pull-requests", 0.2),
    "threads": _Terms("Review threads", "pull-requests", 0.05),
    "runs": _Terms("CI jobs", "actions", 0.25),
}


class Collector:
    def __init__(self, github: GitHub, overview: Overview, cache: Cache, progress: Progress) -> None:
        self._github, self._overview, self._cache, self._progress = github, overview, cache, progress
        self._now = github.now
        self._horizon = start_of(self._now.date()) - HISTORY - _WEEK_BEFORE
        self._readers: dict[Source, ItemReader] = {
            "issues": ItemReader(github, cache.issues, False, self._horizon, partial(self._reached, "issues")),
            "pulls": PullReader(github, cache, self._horizon, partial(self._reached, "pulls")),
        }
        self._statuses = StatusReader(github, overview, cache, partial(progress, _PARTS["statuses"].name))
        self._threads = ThreadReader(github, cache, partial(progress, _PARTS["threads"].name))
        self._runs = RunReader(github, overview, cache.runs, partial(progress, _PARTS["runs"].name))
        self._errors: dict[Part, GitHubError] = {}

    def collect(self) -> Collected:
        with self._github.share(1 - _KEPT_FOR_LATER):
            with self._github.share(1 - _KEPT_FOR_FINISHING):
                self._read_all()
            self._finish()
        return self._collected()

    def _read_all(self) -> None:
        """CI has a single turn, since for a second it would have to list its runs again."""
        others: list[Part] = [p for p in _PARTS if p != "runs" and (p != "issues" or self._overview.has_issues)]
        with self._github.share(1 - _PARTS["runs"].share):
            self._take_turns(others)
        self._read("runs")
        self._take_turns(list(filter(self._ran_out, others)))
        self._read("statuses")  # of the pull requests that were read in a later turn

    def _take_turns(self, parts: list[Part]) -> None:
        """What one leaves of its share goes to those that follow, and then to those that ran out."""
        while parts:
            requests = self._github.requests
            for n, part in enumerate(parts):
                with self._github.share(_PARTS[part].share / sum(_PARTS[later].share for later in parts[n:])):
                    self._read(part)
            has_asked = self._github.requests > requests
            parts = [part for part in parts if has_asked and self._ran_out(part)]

    def _read(self, part: Part) -> None:
        if part in self._errors and not self._ran_out(part):
            return
        self._errors.pop(part, None)
        try:
            if part == "issues" or part == "pulls":
                self._read_items(self._readers[part])
            elif part == "runs":
                self._runs.read()
            elif self._readers["pulls"].is_current:
                (self._statuses if part == "statuses" else self._threads).read()
        except GitHubError as error:
            log.info("%s: %s", part, error)
            if not (part == "runs" and isinstance(error, NotFound)):  # which means that Actions is off
                self._errors[part] = error

    def _read_items(self, reader: ItemReader) -> None:
        reader.read_changes()
        reader.read_back_to(self._now - _FIRST_DAYS)
        reader.read_open()
        reader.read_back_to(self._horizon)

    def _ran_out(self, part: Part) -> bool:
        return isinstance(self._errors.get(part), BudgetSpent)

    def _finish(self) -> None:
        for source, reader in self._readers.items():
            if reader.is_current:
                # Only the budget's end is expected here, and then a later run measures these days again.
                with suppress(GitHubError):
                    reader.catch_up()
                    reader.look_up_own_issues()
                reader.forget_old()
                self._progress(_PARTS[source].name, 1)
        with suppress(GitHubError):
            self._statuses.ask_again_for_conflicts()
        self._read("threads")  # of the pull requests that have been read since

    def _collected(self) -> Collected:
        settings, items = self._github.settings, self._cache.issues.items | self._cache.pulls.items
        people = people_of(items.values(), self._now, settings)
        coverage = {source: self._item_coverage(source) for source in self._readers}
        coverage["runs"] = self._run_coverage()
        if (findings := self._threads.findings) or "threads" in self._errors:
            coverage["threads"] = self._thread_coverage(coverage["pulls"], self._threads.newest_missing())
        for source, found in coverage.items():
            if isinstance(error := self._errors.get(source), Forbidden):
                coverage[source] = replace(found, is_forbidden=True)
            elif error:
                coverage[source] = replace(found, cause=str(error))
        activity = Activity(
            self._now,
            items,
            self._cache.runs.others_runs(),
            people,
            coverage,
            findings,
            self._statuses.statuses(),
            self._labels(items.values()),
            self._overview.is_private,
            self._overview.default_branch,
            self._runs.workflows or {},
            self._cache.runs.others_totals(),
            self._runs.details,
            lacks_statuses="statuses" in self._errors,
        )
        team = Team(activity)
        queue = queue_of(activity, team) if self._readers["pulls"].is_current else None
        if queue and any(entry.ask for entry in queue) and (busy := busy_among(self._github, team.available)):
            activity = replace(activity, busy=busy)
            queue = with_takers_again(queue, activity)
        self._statuses.remember(queue or ())
        log.info("collected %d items and %d runs: %s", len(items), len(activity.runs), coverage)
        return Collected(activity, queue, notes=list(self._notes()))

    def _labels(self, items: Iterable[Item]) -> Labels:
        """Other workflows share our account, so only the rules can say whether a hold that it added is ours."""
        labels = labels_of(self._github.settings)
        if any(labels.is_own(put) for item in items if item.labels and item.is_open for put in labels.holding(item)):
            with suppress(SensorloopError):  # rules that cannot be read are reported where they are used
                if file := read_rules_file(self._github):
                    rules = load_rules(*file, labels.author).rules
                    return labels_of(self._github.settings, filter(None, (rule.added_label for rule in rules)))
        return labels

    def _gap(self, part: Part) -> str:
        name, permission, _ = _PARTS[part]
        if isinstance(error := self._errors.get(part), Forbidden):
            return f"{name} cannot be read. Add `{permission}: read` to the job's permissions."
        return f"{name} are incomplete." if error else ""

    def _item_coverage(self, source: Source) -> Coverage:
        reader, gap, name = self._readers[source], self._gap(source), _PARTS[source].name.lower()
        if source == "issues" and not self._overview.has_issues:
            return Coverage(None, "Issues are switched off.", is_unused=True)
        if not reader.is_current or (oldest := reader.cache.complete_from) is None:
            return Coverage(None, gap)
        if not reader.has_all_open:
            oldest += LONGEST  # a wait can be counted this long after its item's last update
            held, total = sum(item.is_open for item in reader.cache.items.values()), reader.totals["open"]
            how_far = f"{held:,} of {total:,} open {name} have been read"
            gap += f" The queue is partial: {how_far}." if held < total else " The queue may hold deleted items."
        first = (self._horizon + _WEEK_BEFORE).date() if oldest <= self._horizon else _first_whole_week(oldest)
        created = self._overview.created_at.date()
        return Coverage(
            max(first, created),
            gap,
            is_whole=first - _WEEK_BEFORE <= created,
            lacks_open_items=not reader.has_all_open or bool(reader.withheld_open),
            cause=f"GitHub withholds {reader.withheld_open:,} of the open {name}." if reader.withheld_open else "",
            revised_from=reader.revised_from,
        )

    def _thread_coverage(self, pulls: Coverage, missing: datetime | None) -> Coverage:
        gap = self._gap("threads")
        if pulls.first is None:
            return Coverage(None, "Review threads are not read without the pull requests.")
        return Coverage(max(pulls.first, _first_whole_week(missing) if missing else date.min), gap)

    def _run_coverage(self) -> Coverage:
        first, gap = self._runs.complete_from(), self._gap("runs")
        if first is None:
            return Coverage(None, gap or "GitHub Actions is unused or switched off.", is_unused=not gap)
        return Coverage(first + _WEEK_BEFORE, gap)

    def _notes(self) -> Iterator[str]:
        if not self._overview.can_read_checks:
            yield "Checks are left out of who blocks. Add `checks: read` and `statuses: read` to the job's permissions."
        if self._readers["pulls"].is_current:
            yield from self._statuses.notes()
        if "statuses" in self._errors and not self._ran_out("statuses"):
            error = self._errors["statuses"]
            yield self._gap("statuses") + ("" if isinstance(error, Forbidden) else f" {error}")
        if not self._errors.keys() & {"pulls", "threads"}:
            seen = {finding.bot for findings in self._threads.findings.values() for finding in findings}
            for login in self._threads.bots.absent_from(seen):
                yield f"`review-bots` names {login}, which started no thread on the past year's finished pull requests."
        yield from self._runs.notes()
        yield from self._withheld()
        if "now" in self._github.settings.model_fields_set and self._github.settings.now - self._now > DAY / 24:
            yield f"`now` is ahead of GitHub's clock, so {self._now:%Y-%m-%d %H:%M} UTC was used."

    def _withheld(self) -> Iterator[str]:
        fields = [f"`{field}`" for field in sorted(self._github.withheld)] + ["whole items"] * bool(self._github.lost)
        if not fields:
            return
        items = (item for reader in self._readers.values() for item in reader.cache.items.values())
        numbers = [f"#{number}" for number in sorted(item.number for item in items if item.is_partial)]
        named = ", ".join(numbers[:_MOST_NAMED]) + f" and {len(numbers) - _MOST_NAMED:,} more" * (
            len(numbers) > _MOST_NAMED
        )
        left_out = f" Left out of the waits, and unclear in the queue: {named}." if numbers else ""
        yield f"GitHub withheld {', '.join(fields)} in places, and the rest was read.{left_out}"

    def _reached(self, source: Source, oldest: datetime) -> None:
        self._progress(_PARTS[source].name, min(1, (self._now - oldest) / (self._now - self._horizon)))


def _first_whole_week(since: datetime) -> date:
    """The last day of the first seven whole days after a moment."""
    return (since + _WEEK_BEFORE + DAY).date()

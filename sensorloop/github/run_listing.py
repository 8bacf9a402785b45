"""The repository's runs, newest first. A filtered listing can be stale or short for days, so none is used."""

import sys
from bisect import bisect_left
from collections.abc import Iterator
from datetime import datetime

from sensorloop.activity.runs import Run
from sensorloop.github.client import GitHub
from sensorloop.github.jobs import ListedRun
from sensorloop.github.parsing import moment
from sensorloop.text import Json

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

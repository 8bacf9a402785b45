"""The generated history, read as the loop reads GitHub."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cached_property, reduce

from sensorloop.activity.cache import Cache
from sensorloop.activity.days import DAY
from sensorloop.activity.history import Activity, Coverage, Source
from sensorloop.activity.items import Item, PullStatus
from sensorloop.activity.people import People
from sensorloop.activity.queue import queue_of
from sensorloop.changes.patches import apply
from sensorloop.cli.sample.history import CI_DAYS, DAYS, MAINTAINERS, History, title_of
from sensorloop.errors import SensorloopError
from sensorloop.git import Objects, RepositoryBranch, Snapshot
from sensorloop.repository import Access, Collected, Commit, Discussion, Post, Progress, Remark
from sensorloop.triage.backlog import Record, Records
from sensorloop.triage.rules import Rules

_FILES = {
    "README.md": "# Sample\n\nA generated repository.\n",
    "CONTRIBUTING.md": "# Contributing\n\nOpen a pull request. A code owner will review it.\n",
    ".github/CODEOWNERS": f"* @{MAINTAINERS[0]} @{MAINTAINERS[1]}\n",
    ".github/workflows/ci.yml": (
        "name: CI\non: pull_request\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: make test\n"
    ),
    ".github/workflows/sensorloop.yml": (
        "name: sensorloop\non:\n  schedule: [{ cron: 17 5 * * * }]\njobs:\n  run:\n    runs-on: ubuntu-latest\n"
        "    steps:\n      - uses: sample/sensorloop@v1\n  triage:\n    runs-on: ubuntu-latest\n"
        "    permissions: { checks: read, contents: read, issues: write, pull-requests: write, statuses: read }\n"
        "    steps:\n      - uses: sample/sensorloop/triage@v1\n"
    ),
}
_WORKFLOWS = {path: text for path, text in _FILES.items() if path.startswith(".github/workflows/")}


class SampleRepository:
    requests = 0
    has_commit = True

    def __init__(self, history: History, objects: Objects, patches: Mapping[str, datetime] | None = None) -> None:
        """`patches` have been applied, each at its time."""
        self._history, self._objects, self._patches = history, objects, patches or {}
        self._items = {item.number: item for item in history.items}

    def collect(self, cache: Cache, progress: Progress) -> Collected:
        now = self._history.now
        year = Coverage(now.date() - DAY * (DAYS - 27))
        coverage: dict[Source, Coverage] = {"issues": year, "pulls": year}
        coverage["runs"] = (
            Coverage(now.date() - DAY * (CI_DAYS - 7)) if self._history.runs else Coverage(is_unused=True)
        )
        coverage |= {"threads": year} if self._history.findings else {}
        items = self._items
        statuses = {n: PullStatus(item.created_at, item.created_at) for n, item in items.items() if item.is_pr}
        people, findings = People.of(items.values(), now, (), ()), self._history.findings
        activity = Activity(now, items, self._history.runs, people, coverage, findings, statuses, workflows=_WORKFLOWS)
        return Collected(activity, queue_of(activity))

    def discussion(self, number: int) -> Discussion:
        if not (item := self._items.get(number)):
            raise SensorloopError(f"The sample has no number {number}.")
        remarks = [Remark(event.actor, event.at, event.review_state) for event in item.events if event.is_remark]
        return Discussion(title_of(number), [Remark(item.author, item.created_at, ""), *remarks])

    def posts(self, ids: Sequence[str]) -> dict[str, Post]:
        return {}  # nothing of the sample has an id, so nothing is asked for

    def commits(self, path: str, since: datetime) -> list[Commit]:
        return [
            Commit(at, "Take the suggestion") for patch, at in self._patches.items() if path in patch and at >= since
        ]

    def files(self) -> Snapshot:
        return self._head

    def branches(self) -> list[RepositoryBranch]:
        return [RepositoryBranch("main", is_protected=True)]

    def pull_files(self, number: int) -> tuple[Snapshot, Snapshot]:
        raise SensorloopError("The sample's pull requests have no files.")

    def changed_paths(self, pulls: Sequence[Item]) -> dict[int, tuple[int, list[str]]]:
        return {}

    def failed_job(self, activity: Activity, workflow: str, name: str) -> int | None:
        return None

    def job_log(self, job: int) -> bytes:
        raise SensorloopError("The sample's jobs have no logs.")

    def access(self, login: str) -> Access:
        return "write" if login in MAINTAINERS else "none"

    def triage_records(self, rules: Rules, activity: Activity, bot_login: str) -> Records:
        return Records(dict.fromkeys(self._items, Record()))

    @cached_property
    def _head(self) -> Snapshot:
        files = "".join(f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in _FILES.items())
        stream = f"commit refs/heads/main\ncommitter sample <> 0 +0000\ndata 0\n{files}"
        self._objects.git("fast-import", "--quiet", stdin=stream.encode())
        head = self._objects.snapshot("refs/heads/main")
        return reduce(lambda tree, patch: apply(tree, patch.encode()).after, self._patches, head)

"""The repository and its open pull requests as they stand now."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from stat import S_ISREG
from weakref import WeakKeyDictionary

from sensorloop.activity.cache import Cache, StoredStatus
from sensorloop.activity.items import Checks, Item, PullStatus
from sensorloop.activity.queue import ONE_CLICK, Blocker, QueueEntry
from sensorloop.errors import SensorloopError
from sensorloop.github.client import GitHub, present
from sensorloop.github.errors import Forbidden, NotFound
from sensorloop.github.limits import PageSize
from sensorloop.github.parsing import is_made_by, login_of, moment
from sensorloop.github.partial import TEAM, withheld
from sensorloop.settings import FileSettings
from sensorloop.settings_file import FOLDER, PATH, load_settings, settings_name
from sensorloop.text import Json

log = logging.getLogger(__name__)

_STUCK_AFTER = timedelta(days=1)
_ACTIONS = "github-actions"
_FAILURES = ("FAILURE", "ERROR", "TIMED_OUT", "STARTUP_FAILURE")
_CONFLICTS = {"CONFLICTING": True, "MERGEABLE": False}


@dataclass
class Overview:
    created_at: datetime
    is_private: bool
    has_issues: bool
    default_branch: str  # empty if there is no commit yet, or it cannot be read
    head: str
    failing_checks: frozenset[str]
    can_read_contents: bool
    can_read_checks: bool
    viewer: str  # the token's account
    own_files: list[Json]  # the entries of .github/sensorloop/

    def settings(self) -> FileSettings:
        """Those of the default branch. A file that cannot be read is never taken for an absent one."""
        if not self.can_read_contents:
            raise SensorloopError(f"{PATH} cannot be looked for. Add `contents: read` to the job's permissions.")
        files = {entry["name"]: entry for entry in self.own_files}
        if not (name := settings_name(list(files))):
            return FileSettings()
        if not S_ISREG(files[name]["mode"]):
            raise SensorloopError(f"{FOLDER}/{name} is a link or a folder. Make it a plain file.")
        return load_settings(files[name]["object"]["text"], f"{FOLDER}/{name}", has_own_metrics="metrics" in files)


_overviews: WeakKeyDictionary[GitHub, Overview] = WeakKeyDictionary()


def read_overview(github: GitHub, checks: bool = True) -> Overview:
    """Once for each client. Without `checks`, a job that may not read them is spared a refusal."""
    if github not in _overviews:
        _overviews[github] = _overview(github, contents=True, checks=checks)
    return _overviews[github]


def _overview(github: GitHub, contents: bool, checks: bool) -> Overview:
    """Asks again for less if the token may not see everything."""
    try:
        found = github.query("Overview", contents=contents, checks=checks)
    except NotFound:
        raise SensorloopError(
            f"GitHub has no repository {github.settings.repo} that this token can see. Check the name and the token."
        ) from None
    except Forbidden:
        if not contents:
            raise
        return _overview(github, contents=checks, checks=False)
    repository = found["repository"]
    branch = repository.get("defaultBranchRef") or {"name": "", "target": {"oid": ""}}
    return Overview(
        created_at=moment(repository["createdAt"]),
        is_private=repository["isPrivate"],
        has_issues=repository["hasIssuesEnabled"],
        default_branch=branch["name"],
        head=branch["target"]["oid"],
        failing_checks=_failing(branch["target"].get("statusCheckRollup")),
        can_read_contents=contents,
        can_read_checks=checks,
        viewer=found["viewer"]["login"],
        own_files=(repository.get("ownFolder") or {}).get("entries") or [],
    )


def read_conflicts(github: GitHub, ids: Sequence[str]) -> Iterator[tuple[str, bool | None]]:
    """For a second asking: the first is what makes GitHub work them out."""
    for name, node in github.nodes("Mergeable", ids, PageSize(400)):
        yield name, _CONFLICTS.get(node["mergeable"]) if node else None


def ask_again_for_conflicts(github: GitHub, nodes: list[Json]) -> None:
    unknown = {node["id"]: node for node in nodes if node["mergeable"] == "UNKNOWN" and not node["isDraft"]}
    for name, conflicts in read_conflicts(github, list(unknown)):
        if conflicts is not None:
            unknown[name]["mergeable"] = "CONFLICTING" if conflicts else "MERGEABLE"


def status_of(node: Json, overview: Overview, now: datetime) -> PullStatus:
    head: Json = next((entry["commit"] for entry in present(node["head"])), {})
    suites, rollup, opened = present(head.get("checkSuites")), head.get("statusCheckRollup"), moment(node["createdAt"])
    # A commit is dated when it was made, and its first check suite when it was pushed.
    dates = (head.get("committedDate"), min((suite["createdAt"] for suite in suites), default=None))
    last_push = min(now, max([opened, *(moment(at) for at in dates if at)]))

    # Other apps stay pending, or ask for action, for their own ends: a merge gate, a sign-off.
    actions = [suite["conclusion"] for suite in suites if (suite["app"] or {}).get("slug") == _ACTIONS]
    checks: Checks = "fine"
    if withheld(node) - {"closer", "assignee"}:
        checks = "unknown"
    elif "ACTION_REQUIRED" in actions:
        checks = "unapproved"
    elif None in actions and now - last_push > _STUCK_AFTER:
        checks = "stuck"
    elif _failing(rollup) & overview.failing_checks:
        checks = "broken"
    elif rollup and rollup["state"] in _FAILURES:
        checks = "failing"
    requested = [request[TEAM] or {"__typename": "Team"} for request in present(node.get("reviewRequests"))]
    return PullStatus(
        last_push=last_push,
        authors_push=last_push if head and is_made_by(head, login_of(node["author"])) else opened,
        conflicts=_CONFLICTS.get(node["mergeable"]),
        checks=checks,
        reviewers=tuple(reviewer["login"] for reviewer in requested if "login" in reviewer),
        asks_team=any(reviewer["__typename"].endswith("Team") for reviewer in requested),
        needs_approval=node["reviewDecision"] == "REVIEW_REQUIRED",
        merges_itself=bool(node["isInMergeQueue"] or node["autoMergeRequest"]),
        base="" if node["baseRefName"] == overview.default_branch else node["baseRefName"] or "",
    )


def _failing(rollup: Json | None) -> frozenset[str]:
    checks = present((rollup or {}).get("contexts"))
    return frozenset(check["name"] for check in checks if (check.get("conclusion") or check.get("state")) in _FAILURES)


MOST_UNCHANGED = 1000  # a run, so that its cost follows what changed
_NEW_FOR = timedelta(days=7)
_NEVER_READ = timedelta(days=30)  # as if it had been read this long ago
# How many times as often as the rest. The first are those whose reason rests on today's conflicts and checks.
_ONE_CLICK_AWAY, _ON_A_MAINTAINER = 100, 3


class StatusReader:
    def __init__(self, github: GitHub, overview: Overview, cache: Cache, progress: Callable[[float], None]) -> None:
        self._github, self._overview, self._cache, self._progress = github, overview, cache, progress
        self._now, self._size = github.now, PageSize(100, first=max(50, cache.status_page_size))
        self._fresh: set[int] = set()
        self._turns_left = MOST_UNCHANGED

    def read(self) -> None:
        due = sorted((pull for pull in self._open() if pull.number not in self._fresh), key=self._urgency, reverse=True)
        unchanged = [pull.number for pull in due if self._stored(pull)]
        waiting = set(unchanged[self._turns_left :])
        pulls = {pull.id: pull for pull in due if pull.number not in waiting}
        log.info("reading the status of %d pull requests; %d wait their turn", len(pulls), len(waiting))
        # Each check's result matters only if the default branch has a failure to compare it with.
        wanted = {"checks": self._overview.can_read_checks, "results": bool(self._overview.failing_checks)}
        found = self._github.nodes("PullStatuses", list(pulls), self._size, **wanted)
        for done, (name, node) in enumerate(found, 1):
            if node:
                self._turns_left -= self._stored(pulls[name]) is not None
                status = status_of(node, self._overview, self._now)
                self._cache.statuses[node["number"]] = StoredStatus(status, moment(node["updatedAt"]), self._now)
                self._fresh.add(node["number"])
            self._cache.status_page_size = self._size.value
            self._progress(done / len(pulls))

    def ask_again_for_conflicts(self) -> None:
        fresh = ((pull, self._cache.statuses[pull.number]) for pull in self._open() if pull.number in self._fresh)
        unknown = {pull.id: stored for pull, stored in fresh if stored.status.conflicts is None and not pull.is_draft}
        for name, conflicts in read_conflicts(self._github, list(unknown)):
            unknown[name].status = replace(unknown[name].status, conflicts=conflicts)

    def statuses(self) -> dict[int, PullStatus]:
        """One from before its pull request's last change is left out, since it could miss a push."""
        return {
            pull.number: stored.status if pull.number in self._fresh else replace(stored.status, is_stale=True)
            for pull in self._open()
            if (stored := self._stored(pull))
        }

    def remember(self, queue: Iterable[QueueEntry]) -> None:
        """Note who blocks, to order later turns, and forget the pull requests that are open no more."""
        self._cache.statuses = {pull.number: stored for pull in self._open() if (stored := self._stored(pull))}
        for entry in queue:
            if entry.number in self._fresh and (stored := self._cache.statuses.get(entry.number)):
                stored.reason = entry.reason

    def notes(self) -> Iterator[str]:
        numbers = {pull.number for pull in self._open()}
        if numbers - self._fresh:
            yield (
                f"Conflicts and checks were read for {len(numbers & self._fresh):,} of {len(numbers):,} open pull "
                "requests, changed ones first. The rest take turns, and none of them is called ready to merge today."
            )

    def _open(self) -> list[Item]:
        return [pull for pull in self._cache.pulls.items.values() if pull.is_open]

    def _stored(self, pull: Item) -> StoredStatus | None:
        stored = self._cache.statuses.get(pull.number)
        return stored if stored and stored.updated_at >= pull.updated_at else None

    def _urgency(self, pull: Item) -> tuple[timedelta, object]:
        """Every status grows more urgent with age, so that each has its turn."""
        if not (stored := self._stored(pull)):
            return timedelta.max if self._now - pull.updated_at < _NEW_FOR else _NEVER_READ, pull.updated_at
        weight = _ON_A_MAINTAINER if stored.reason.blocker is Blocker.MAINTAINER else 1
        if stored.reason in ONE_CLICK:
            weight = _ONE_CLICK_AWAY
        return (self._now - stored.read_at) * weight, pull.updated_at

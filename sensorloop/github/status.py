"""The repository and its open pull requests as they stand now. None of this can be cached."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sensorloop.activity.queue import Checks, PullStatus
from sensorloop.errors import SensorloopError
from sensorloop.github.client import GitHub, present
from sensorloop.github.errors import Forbidden, NotFound
from sensorloop.github.limits import PageSize
from sensorloop.github.parsing import events_of, moment
from sensorloop.text import Json

_STUCK_AFTER = timedelta(days=1)
_FAILURES = ("FAILURE", "ERROR", "TIMED_OUT", "STARTUP_FAILURE")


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


def read_overview(github: GitHub, contents: bool = True, checks: bool = True) -> Overview:
    """Asks again for less if the token may not see everything."""
    try:
        repository = github.query("Overview", contents=contents, checks=checks)["repository"]
    except NotFound:
        raise SensorloopError(
            f"GitHub has no repository {github.settings.repo} that this token can see. Check the name and the token."
        ) from None
    except Forbidden:
        if not contents:
            raise
        return read_overview(github, contents=checks, checks=False)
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
    )


def read_open_pulls(github: GitHub, overview: Overview) -> list[Json]:
    # Each check's result matters only if the default branch has a failure to compare it with.
    wanted = {"checks": overview.can_read_checks, "results": bool(overview.failing_checks)}
    try:
        return list(github.each("OpenPulls", "repository.pullRequests", PageSize(100), None, **wanted))
    except Forbidden:
        if not overview.can_read_checks:
            raise
        overview.can_read_checks = False
        return read_open_pulls(github, overview)


def status_of(node: Json, overview: Overview, now: datetime) -> PullStatus:
    commit: Json = next((entry["commit"] for entry in present(node["commits"])), {})
    suites = present(commit.get("checkSuites"))
    # A commit is dated when it was made. Its first check suite was created when it was pushed.
    pushes = [commit.get("committedDate"), min((suite["createdAt"] for suite in suites), default=None)]
    pushes += [node["createdAt"], *(push["createdAt"] for push in present(node["forcePushes"]))]
    last_push = min(now, max(moment(at) for at in pushes if at))
    rollup = commit.get("statusCheckRollup") or {}
    checks: Checks = "fine"
    if any(suite["conclusion"] == "ACTION_REQUIRED" for suite in suites):
        checks = "unapproved"
    elif rollup.get("state") in ("PENDING", "EXPECTED") and now - last_push > _STUCK_AFTER:
        checks = "stuck"
    elif _failing(rollup) & overview.failing_checks:
        checks = "broken"
    replies = events_of(present(node["reviews"]))
    return PullStatus(node["number"], node["title"], last_push, node["mergeable"] == "CONFLICTING", checks, replies)


def _failing(rollup: Json | None) -> frozenset[str]:
    checks = present((rollup or {}).get("contexts"))
    return frozenset(check["name"] for check in checks if (check.get("conclusion") or check.get("state")) in _FAILURES)

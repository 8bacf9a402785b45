"""The repository and its open pull requests as they stand now."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sensorloop.activity.items import APP_SUFFIX, Checks, PullStatus, plain
from sensorloop.errors import SensorloopError
from sensorloop.github.client import GitHub, present
from sensorloop.github.errors import Forbidden, NotFound
from sensorloop.github.limits import PageSize
from sensorloop.github.parsing import events_of, login_of, moment
from sensorloop.text import Json

_STUCK_AFTER = timedelta(days=1)
_ACTIONS, _WEB_COMMITTER = "github-actions", "GitHub"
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
    can_read_requests: bool = True  # a request of a team's review may be closed to a workflow's token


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


def read_statuses(
    github: GitHub, overview: Overview, ids: Sequence[str], size: PageSize
) -> Iterator[tuple[str, Json | None]]:
    """Asks again for less if the token may not see everything."""
    # Each check's result matters only if the default branch has a failure to compare it with.
    wanted = {"checks": overview.can_read_checks, "results": bool(overview.failing_checks)}
    done = 0
    try:
        for found in github.nodes("PullStatuses", ids, size, requests=overview.can_read_requests, **wanted):
            done += 1
            yield found
    except Forbidden:
        if overview.can_read_requests:
            overview.can_read_requests = False
        elif overview.can_read_checks:
            overview.can_read_checks = False
        else:
            raise
        yield from read_statuses(github, overview, ids[done:], size)


def read_conflicts(github: GitHub, ids: Sequence[str]) -> Iterator[tuple[str, bool | None]]:
    """For a second asking: the first is what makes GitHub work them out."""
    for name, node in github.nodes("Mergeable", ids, PageSize(100)):
        yield name, _CONFLICTS.get(node["mergeable"]) if node else None


def ask_again_for_conflicts(github: GitHub, nodes: list[Json]) -> None:
    unknown = {node["id"]: node for node in nodes if node["mergeable"] == "UNKNOWN" and not node["isDraft"]}
    for name, conflicts in read_conflicts(github, list(unknown)):
        if conflicts is not None:
            unknown[name]["mergeable"] = "CONFLICTING" if conflicts else "MERGEABLE"


def status_of(node: Json, overview: Overview, now: datetime) -> PullStatus:
    head: Json = next((entry["commit"] for entry in present(node.get("head"))), {})
    suites, author = present(head.get("checkSuites")), login_of(node["author"])
    pushes = [(entry["commit"]["committedDate"], _is_by(entry["commit"], author)) for entry in present(node["commits"])]
    if pushes and suites:  # a commit is dated when it was made, and its first check suite when it was pushed
        pushes.append((min(suite["createdAt"] for suite in suites), pushes[-1][1]))
    pushes += [(push["createdAt"], login_of(push["actor"]) == author) for push in present(node["forcePushes"])]
    pushes.append((node["createdAt"], True))
    last_push = min(now, max(moment(at) for at, _ in pushes))

    # Other apps stay pending, or ask for action, for their own ends: a merge gate, a sign-off.
    actions = [suite["conclusion"] for suite in suites if (suite["app"] or {}).get("slug") == _ACTIONS]
    checks: Checks = "fine"
    if "ACTION_REQUIRED" in actions:
        checks = "unapproved"
    elif None in actions and now - last_push > _STUCK_AFTER:
        checks = "stuck"
    elif _failing(head.get("statusCheckRollup")) & overview.failing_checks:
        checks = "broken"
    requested = (request["requestedReviewer"] or {} for request in present(node.get("reviewRequests")))
    return PullStatus(
        last_push=last_push,
        authors_push=min(now, max(moment(at) for at, is_authors in pushes if is_authors)),
        conflicts=_CONFLICTS.get(node["mergeable"]),
        checks=checks,
        replies=events_of(present(node["reviews"])),
        reviewers=tuple(reviewer["login"] for reviewer in requested if "login" in reviewer),
    )


def _is_by(commit: Json, login: str) -> bool:
    """Whoever rebases a commit becomes its committer. One made on GitHub's pages names the person as its author."""
    maker = commit["committer"] or {}
    maker = (commit["author"] or {}) if maker.get("name") == _WEB_COMMITTER else maker
    name = maker.get("name") or ""
    if name.endswith(APP_SUFFIX) or not maker.get("user"):
        return name == login or not name.endswith(APP_SUFFIX)
    return plain(maker["user"]["login"]) == plain(login)


def _failing(rollup: Json | None) -> frozenset[str]:
    checks = present((rollup or {}).get("contexts"))
    return frozenset(check["name"] for check in checks if (check.get("conclusion") or check.get("state")) in _FAILURES)

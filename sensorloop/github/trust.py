"""Whose state may be restored: that of this workflow's own runs of the default branch, under any of their names."""

import base64
import logging
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Self

from sensorloop.github.client import GitHub
from sensorloop.github.errors import Forbidden, GitHubError, NotFound
from sensorloop.text import Json
from sensorloop.workflows import is_named_for_sensorloop, own_steps

log = logging.getLogger(__name__)

SCHEDULE, MANUAL, COMMENT = "schedule", "workflow_dispatch", "issue_comment"
BY_MAINTAINERS = (SCHEDULE, MANUAL)
_ONLY_ON_THE_DEFAULT_BRANCH = (SCHEDULE, COMMENT)
_MOST_OTHER_BRANCHES = 5
_MOST_COMMITS_OF_A_DELETED_WORKFLOW = 3


@dataclass(frozen=True)
class Origin:
    """What GitHub says of the run that uploaded an artifact. The run itself can change none of it."""

    run: int
    event: str
    workflow: str
    branch: str
    commit: str
    is_forks: bool

    @classmethod
    def of(cls, run: Json) -> Self:
        is_forks = (run.get("head_repository") or {}).get("id") != run["repository"]["id"]
        path = run["path"].partition("@")[0]
        return cls(run["id"], run["event"], path, run["head_branch"] or "", run["head_sha"], is_forks)


class Trust:
    """`workflow` is the file whose runs count. Without it, any workflow that runs sensorloop does."""

    def __init__(self, github: GitHub, workflow: str) -> None:
        self._github, self._workflow = github, workflow
        self._get = cache(self._look_up)
        self._other_branches: set[str] = set()
        self._strange_commits: dict[str, set[str]] = {}

    def allows(self, origin: Origin) -> bool:
        is_allowed = (
            not origin.is_forks
            and origin.event in (*BY_MAINTAINERS, COMMENT)
            and self._is_our_workflow(origin)
            and self._ran_the_default_branch(origin)
        )
        log.debug("%s is %s", origin, "trusted" if is_allowed else "not trusted")
        return is_allowed

    def _is_our_workflow(self, origin: Origin) -> bool:
        path = origin.workflow
        if path == self._workflow or (not self._workflow and is_named_for_sensorloop(path)):
            return True
        if not path.startswith(".github/workflows/"):  # one of GitHub's own, such as Dependabot's
            return False
        if (today := self._text(path)) is not None:
            return not self._workflow and "run" in _actions(path, today)
        strange = self._strange_commits.setdefault(path, set())
        if len(strange) < _MOST_COMMITS_OF_A_DELETED_WORKFLOW and self._was_our_workflow(path, origin.commit):
            return True
        strange.add(origin.commit)
        return False

    def _was_our_workflow(self, path: str, commit: str) -> bool:
        """That a file is gone proves nothing: one of another purpose may have uploaded what a stranger's code made."""
        if (then := self._text(path, commit)) is None:
            return False
        if not self._workflow:
            return "run" in _actions(path, then)
        today = self._text(self._workflow) or ""
        does_the_same = then == today or bool({"run", "cli"} & _actions(path, then) & _actions(path, today))
        return does_the_same and self._text(self._workflow, commit) is None

    def _ran_the_default_branch(self, origin: Origin) -> bool:
        if origin.event in _ONLY_ON_THE_DEFAULT_BRANCH:
            # The event proves that the branch was the default. Under another name, it must be the same history.
            return self._is_called_default(origin.branch) or self._is_in_history(origin.commit)
        # A manual run can be of any branch or tag, and either can have the name that the default has or had.
        if self._is_called_default(origin.branch):
            return self._is_in_history(origin.commit)
        return self._leads_to_default(origin.branch) and self._was_the_tip(origin.commit)

    def _is_called_default(self, branch: str) -> bool:
        settings = self._github.settings
        # A first attempt on such an event knows the name without asking.
        if settings.event_name in _ONLY_ON_THE_DEFAULT_BRANCH and settings.run_attempt == 1 and self._workflow:
            own_branch = settings.workflow_ref.partition("@refs/heads/")[2]
            if branch and branch == own_branch:
                return True
        return branch == self._default_branch

    def _leads_to_default(self, branch: str) -> bool:
        """GitHub redirects a renamed branch. It also redirects a `master` that is merely gone, so this is no proof."""
        if len(self._other_branches) < _MOST_OTHER_BRANCHES:
            self._other_branches.add(branch)
        found = self._get("repos.get_branch", branch=branch) if branch and branch in self._other_branches else None
        return found is not None and found["name"] == self._default_branch

    def _is_in_history(self, commit: str) -> bool:
        if commit == self._tip:
            return True
        compared = self._get("repos.compare_commits", basehead=f"{self._tip}...{commit}")
        return compared is not None and compared["ahead_by"] == 0

    def _was_the_tip(self, commit: str) -> bool:
        """By first parents, since a merge also brings in commits that a later one on their branch undid."""
        if (reached := self._tip) != commit:
            compared = self._get("repos.compare_commits", basehead=f"{commit}...{reached}") or {"commits": []}
            parents = {one["sha"]: one["parents"][0]["sha"] for one in compared["commits"] if one["parents"]}
            while reached in parents:
                reached = parents.pop(reached)
        return reached == commit

    @cached_property
    def _default_branch(self) -> str:
        return str(self._github.get("repos.get")["default_branch"])

    @cached_property
    def _tip(self) -> str:
        if (found := self._get("git.get_ref", ref=f"heads/{self._default_branch}")) is None:
            raise GitHubError("The default branch cannot be read. Check that the token has `contents: read`.")
        return str(found["object"]["sha"])

    def _text(self, path: str, commit: str = "") -> str | None:
        found = self._get("repos.get_content", path=path, **({"ref": commit} if commit else {}))
        return base64.b64decode(found.get("content", "")).decode(errors="replace") if isinstance(found, dict) else None

    def _look_up(self, operation: str, **parameters: str) -> Any:
        try:
            return self._github.get(operation, **parameters)
        except NotFound:
            return None
        except Forbidden:
            raise GitHubError("Add `contents: read` to the job's permissions.") from None


@cache
def _actions(path: str, text: str) -> set[str]:
    return {step.action for step in own_steps(path, text)}

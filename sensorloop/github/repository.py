"""A repository on GitHub, as the loop reads it."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import cached_property

from sensorloop.activity.cache import Cache
from sensorloop.activity.history import Activity
from sensorloop.activity.items import Item
from sensorloop.git import GitError, Objects, RepositoryBranch, Snapshot
from sensorloop.github.branches import read_branches
from sensorloop.github.client import GitHub, present
from sensorloop.github.collector import Collector
from sensorloop.github.jobs import failed_job_id
from sensorloop.github.limits import PageSize
from sensorloop.github.owner import access_of
from sensorloop.github.parsing import login_of, moment
from sensorloop.github.status import Overview, read_overview
from sensorloop.github.triage_records import read_preview_records
from sensorloop.repository import Access, Collected, Commit, Discussion, Post, Progress, Remark
from sensorloop.triage.backlog import Records
from sensorloop.triage.rules import Rules


class GitHubRepository:
    def __init__(self, github: GitHub, objects: Objects) -> None:
        self._github, self._objects, self._settings = github, objects, github.settings

    @property
    def requests(self) -> int:
        return self._github.requests

    @property
    def has_commit(self) -> bool:
        return bool(self._overview.default_branch)

    def collect(self, cache: Cache, progress: Progress) -> Collected:
        return Collector(self._github, self._overview, cache, progress).collect()

    def discussion(self, number: int) -> Discussion:
        item = self._github.query("Discussion", number=number)["repository"]["issueOrPullRequest"]
        reviews = present(item.get("reviews"))
        later = [*present(item["comments"]), *reviews, *(c for review in reviews for c in present(review["comments"]))]
        posts = [item, *sorted((post for post in later if post["body"]), key=lambda post: post["createdAt"])]
        return Discussion(
            item["title"], [Remark(login_of(p["author"]), moment(p["createdAt"]), p["body"], p["id"]) for p in posts]
        )

    def posts(self, ids: Sequence[str]) -> dict[str, Post]:
        found = self._github.nodes("Posts", ids, PageSize(100))
        return {name: Post(node.get("title", ""), node["body"]) for name, node in found if node}

    def commits(self, path: str, since: datetime) -> list[Commit]:
        branch = self._github.query("Commits", path=path, since=since.isoformat())["repository"]["defaultBranchRef"]
        history = present(branch and branch["target"]["history"])
        return [Commit(moment(commit["committedDate"]), commit["messageHeadline"]) for commit in history]

    def files(self) -> Snapshot:
        return self._head

    def branches(self) -> list[RepositoryBranch]:
        return read_branches(self._github)

    def pull_files(self, number: int) -> tuple[Snapshot, Snapshot]:
        head = self._github.get("pulls.get", pull_number=number)["head"]["sha"]
        comparison = self._github.get("repos.compare_commits", basehead=f"{self._overview.head}...{head}")
        return self._fetch(comparison["merge_base_commit"]["sha"]), self._fetch(head)

    def changed_paths(self, pulls: Sequence[Item]) -> dict[int, tuple[int, list[str]]]:
        nodes = (
            node
            for _, node in self._github.nodes("ChangedPaths", [pull.id for pull in pulls], PageSize(100))
            if node and node["files"]
        )
        return {
            node["number"]: (node["files"]["totalCount"], [file["path"] for file in present(node["files"])])
            for node in nodes
        }

    def failed_job(self, activity: Activity, workflow: str, name: str) -> int | None:
        return failed_job_id(self._github, activity.runs, workflow, name)

    def job_log(self, job: int) -> bytes:
        return self._github.download("actions.download_job_logs_for_workflow_run", job_id=job)

    def access(self, login: str) -> Access:
        return access_of(self._github, login)

    def triage_records(self, rules: Rules, activity: Activity, bot_login: str) -> Records:
        return read_preview_records(self._github, rules, activity, bot_login)

    @cached_property
    def _overview(self) -> Overview:
        return read_overview(self._github)

    @cached_property
    def _head(self) -> Snapshot:
        """From the checkout if it has that very commit: it may be behind, sparse or absent."""
        with suppress(GitError):
            self._objects.borrow(self._settings.workspace)
            if self._objects.has_whole(self._overview.head):
                return self._objects.snapshot(self._overview.head)
        self._objects.stop_borrowing()
        head = self._fetch(self._overview.head)
        head.fetch_folder(".github/workflows")
        return head

    def _fetch(self, commit: str) -> Snapshot:
        token = self._settings.github_token.get_secret_value()
        return self._objects.fetch(self._settings.repo_url, token, commit, on_demand=True)

"""Opens a draft pull request on a new bot branch, or adds a commit to an open one. Never with force."""

import base64
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import PurePosixPath

from sensorloop.activity.items import BOT_BRANCHES, bot_branch_of, is_bot_pull
from sensorloop.changes.guard import Protection, guard
from sensorloop.changes.patches import ABSENT, Applied, changed_files
from sensorloop.changes.proposal import STALE_AFTER, Change
from sensorloop.errors import SensorloopError
from sensorloop.git import Objects, Snapshot
from sensorloop.github.errors import Forbidden, NotFound, Refused
from sensorloop.github.parsing import moment
from sensorloop.markdown import markdown_templates
from sensorloop.publish.writer import Writer
from sensorloop.settings import Settings
from sensorloop.text import Json, for_publishing

ALLOW_BOT_BRANCHES = "Under Settings > Rules or Settings > Branches, leave `bot/sensorloop/**` out of the rule."


class NotPublished(SensorloopError):
    pass


@contextmanager
def explained(settings: Settings, change: Change | None) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        reason = refusal.reason.lower()
        pushed = f" The change is on {settings.repo_url}/tree/{change.branch}." if change else ""
        if "not permitted to create" in reason:
            fix = (
                'Turn on "Allow GitHub Actions to create and approve pull requests" under Settings > Actions > '
                f"General, in the organisation too.{pushed}"
            )
        elif "draft" in reason:
            fix = (
                "This repository's plan has no draft pull requests, and sensorloop opens no other kind. "
                f"Change the plan, or set `enable-prs: false`.{pushed}"
            )
        elif "rule" in reason or "protected" in reason:
            fix = ALLOW_BOT_BRANCHES
        elif isinstance(refusal, Forbidden):
            fix = "The job needs `contents: write` and `pull-requests: write`, and `issues: write` to answer on issues."
        else:
            fix = "Nothing more was written."
        raise NotPublished(f"{refusal} {fix}") from None


log = logging.getLogger(__name__)
_BRANCH = re.compile(re.escape(BOT_BRANCHES) + r"(?:[a-z0-9][a-z0-9_-]{0,79}/){0,2}[a-z0-9][a-z0-9_-]{0,79}")


class Pulls:
    def __init__(self, writer: Writer, objects: Objects, default_branch: str) -> None:
        self._writer, self._objects, self._default_branch = writer, objects, default_branch
        self._settings = writer.settings

    def publish(self, change: Change, asked_in: int | None) -> str:
        """Returns the pull request's address. `asked_in` is the comment that started the run, if one did."""
        if not _BRANCH.fullmatch(change.branch) or change.branch == self._default_branch:
            raise NotPublished(f"{change.branch!r} is not a plain branch name under {BOT_BRANCHES}.")
        return self._open(change) if change.revises is None else self._revise(change, change.revises, asked_in)

    def _open(self, change: Change) -> str:
        writer = self._writer
        for pull in writer.get("pulls.list", state="all", head=f"{writer.owner}:{change.branch}"):
            if pull["head"]["ref"] == change.branch:
                return str(pull["html_url"])
        for pull in writer.get_all("pulls.list", state="open"):
            if self._is_bot_pull(pull) and writer.now - moment(pull["updated_at"]) < STALE_AFTER:
                raise NotPublished(f"{pull['html_url']} is still open, and there is one at a time. Merge or close it.")
        applied = self._checked(change, self._default_head)
        if tip := self._tip(change.branch) or self._create_branch(change, applied):
            fork = writer.get("repos.compare_commits", basehead=f"{applied.before.commit}...{tip}")
            if fork["ahead_by"] != 1 or not self._holds(change, fork["merge_base_commit"]["sha"], tip):
                raise NotPublished(f"The branch {change.branch} exists with other content. Delete it, and run again.")
        pull = writer.write(
            "pulls.create",
            head=change.branch,
            base=self._default_branch,
            title=_headline(change),
            body=self._description(change),
            draft=True,
        )
        return str(pull["html_url"])

    def _create_branch(self, change: Change, applied: Applied) -> str | None:
        """Returns its tip if someone else has just created it. GitHub answers 422 for that, and for other causes."""
        commit = self._commit(change, applied)
        try:
            self._writer.write("git.create_ref", ref=f"refs/heads/{change.branch}", sha=commit)
        except Refused as refusal:
            if refusal.status not in (409, 422):
                raise
            if tip := self._tip(change.branch):
                return tip
            folders = map(str, PurePosixPath(change.branch).parents[:-1])
            if in_the_way := next(filter(self._tip, folders), None):
                fix = f"Git cannot have it beside the branch {in_the_way}. Rename or delete that branch."
            else:
                fix = f"No branch is in its way, so a rule probably forbids it. {ALLOW_BOT_BRANCHES}"
            raise NotPublished(f"The branch {change.branch} was not created ({refusal}). {fix}") from None
        return None

    def _description(self, change: Change) -> str:
        """The run's address comes from this job's own settings, never from the proposal."""
        template = markdown_templates("sensorloop.publish").get_template("description.md.j2")
        return template.render(body=for_publishing(change.body), run_url=self._settings.run_url).strip()

    def _revise(self, change: Change, number: int, asked_in: int | None) -> str:
        pull = self._writer.get("pulls.get", pull_number=number)
        if pull["state"] != "open" or not self._is_bot_pull(pull) or pull["head"]["ref"] != change.branch:
            raise NotPublished(f"#{number} is not an open pull request of sensorloop's on {change.branch}.")
        # Re-running every job drafts the revision again, on top of itself. Its commit says which comment it served.
        tip, trailer = self._tip(change.branch), f"\n\nAsked-in-comment: {asked_in}"
        head = self._fetch(tip) if tip else None
        if head and self._objects.git("cat-file", "commit", head.commit).rstrip().endswith(trailer.encode()):
            log.info("the revision for comment %s is already pushed", asked_in)
        elif head and tip == change.base:
            commit = self._commit(change, self._checked(change, head), trailer)
            self._writer.write("git.update_ref", ref=f"heads/{change.branch}", sha=commit, force=False)
        elif not (tip and self._holds(change, change.base, tip)):
            raise NotPublished(f"Someone pushed to #{number} after the revision was made. Ask for it again.")
        return str(pull["html_url"])

    def _checked(self, change: Change, base: Snapshot) -> Applied:
        applied = guard(base, change.patch.encode(), Protection(self._default_head))
        if applied.files != change.files:
            raise NotPublished(
                "The patch does not produce the files that were approved. If they have changed on "
                f"{self._default_branch} since, a later run makes a new proposal."
            )
        return applied

    def _commit(self, change: Change, applied: Applied, trailer: str = "") -> str:
        """Through the git data API, which keeps file modes and signs the commit."""
        entries: list[Json] = []
        for file in applied.files:
            entry: Json = {"path": file.path, "type": "blob"}
            if file.mode == ABSENT:
                entries.append(entry | {"mode": applied.before.entries[file.path].mode, "sha": None})
            else:
                data = base64.b64encode(applied.after.read(file.path) or b"").decode()
                blob = self._writer.write("git.create_blob", content=data, encoding="base64")
                entries.append(entry | {"mode": file.mode, "sha": blob["sha"]})
        base_tree = self._objects.git("rev-parse", f"{applied.before.commit}^{{tree}}").decode().strip()
        tree = self._writer.write("git.create_tree", base_tree=base_tree, tree=entries)["sha"]
        if tree != applied.after.commit:
            raise NotPublished("GitHub built other files than those that were checked, so no branch was touched.")
        message, parents = _headline(change) + trailer, [applied.before.commit]
        return str(self._writer.write("git.create_commit", message=message, tree=tree, parents=parents)["sha"])

    def _holds(self, change: Change, base: str, tip: str) -> bool:
        """Whether an earlier attempt already pushed exactly this change."""
        return changed_files(self._fetch(base), self._fetch(tip)) == change.files

    def _is_bot_pull(self, pull: Json) -> bool:
        is_here = (pull["head"]["repo"] or {}).get("full_name", "").casefold() == self._settings.repo.casefold()
        branch = bot_branch_of(pull["head"]["ref"], is_here)
        return is_bot_pull((pull["user"] or {}).get("login", ""), branch, self._settings.bot_login)

    def _tip(self, branch: str) -> str | None:
        try:
            return str(self._writer.get("git.get_ref", ref=f"heads/{branch}")["object"]["sha"])
        except NotFound:
            return None

    @cached_property
    def _default_head(self) -> Snapshot:
        return self._fetch(f"refs/heads/{self._default_branch}")

    def _fetch(self, ref: str) -> Snapshot:
        return self._objects.fetch(self._settings.repo_url, self._settings.github_token.get_secret_value(), ref)


def _headline(change: Change) -> str:
    return for_publishing(" ".join(change.title.split()))[:250]

"""Reads what triage needs, and no more than its rules ask for. Job 1 uses this too, for the preview."""

import base64
from collections.abc import Collection
from datetime import timedelta

from sensorloop.activity.cache import Cache
from sensorloop.activity.history import Activity
from sensorloop.activity.items import is_account, plain
from sensorloop.errors import SensorloopError
from sensorloop.github.client import GitHub, present
from sensorloop.github.collector import Collector
from sensorloop.github.errors import NotFound
from sensorloop.github.limits import PageSize
from sensorloop.github.parsing import login_of, moment
from sensorloop.github.status import Overview
from sensorloop.text import Json
from sensorloop.triage.loading import MOST_BYTES, load_rules, rules_path
from sensorloop.triage.markers import marked
from sensorloop.triage.records import Mark, MarkKind, OwnComment, OwnIssue, Record, Records
from sensorloop.triage.rules import Digest, Kind, Route, Rules

# Enough to see who is active, and for a busy machine account to give itself away.
_HISTORY = timedelta(days=28)
_ITEMS_A_PAGE = 50
_MARKS: dict[str, MarkKind] = {
    "LabeledEvent": "labeled",
    "UnlabeledEvent": "unlabeled",
    "AssignedEvent": "asked",
    "UnassignedEvent": "unasked",
    "ReviewRequestedEvent": "asked",
    "ReviewRequestRemovedEvent": "unasked",
}


class _RecentCollector(Collector):
    def collect_only(self, kinds: Collection[Kind]) -> Activity:
        if "issues" in kinds:
            self.read_issues()
        if "pulls" in kinds:
            self.read_pulls()
        self._for_current(lambda reader: reader.read_back_to(self._now - _HISTORY))
        return self.finish().activity


def read_rules(github: GitHub, overview: Overview) -> Rules | None:
    """From the head of the default branch, whichever branch the workflow runs on."""
    if not overview.can_read_contents:
        raise SensorloopError("The rules cannot be read. Add `contents: read` to the job's permissions.")
    try:
        folder = github.get("repos.get_content", path=".github", ref=overview.head) if overview.head else []
    except NotFound:
        return None
    if not (path := rules_path(entry["path"] for entry in folder if isinstance(entry, dict))):
        return None
    file = github.get("repos.get_content", path=path, ref=overview.head)
    if not (isinstance(file, dict) and file["type"] == "file" and file["size"] <= MOST_BYTES):
        raise SensorloopError(f"{path} must be a plain file of at most {MOST_BYTES:,} bytes.")
    return load_rules(base64.b64decode(file["content"]), path, github.settings.author_labels)


def read_activity(github: GitHub, overview: Overview, rules: Rules) -> Activity:
    """The open items and the last few weeks. Part of that is no ground for a write, so a gap is an error."""
    activity = _RecentCollector(github, overview, Cache(), lambda *_: None, _HISTORY).collect_only(rules.kinds)
    for coverage in (activity.coverage[kind] for kind in sorted(rules.kinds)):
        if coverage.gap and not coverage.is_unused:
            raise SensorloopError(f"Nothing was done. {coverage.gap}")
    if "pulls" in rules.kinds and not overview.can_read_checks:
        raise SensorloopError(
            "Nothing was done: without the checks, an author could be blamed for a wait on CI. "
            "Add `checks: read` and `statuses: read` to the job's permissions."
        )
    return activity


def read_records(github: GitHub, overview: Overview, rules: Rules, activity: Activity, bot_login: str) -> Records:
    nodes, requested = list[Json](), dict[int, list[Json]]()
    if "issues" in rules.kinds and overview.has_issues:
        nodes += github.each("TriageIssues", "repository.issues", PageSize(_ITEMS_A_PAGE))
    if "pulls" in rules.kinds:
        paths = any(rule.paths for rule in rules.rules)
        nodes += github.each("TriagePulls", "repository.pullRequests", PageSize(_ITEMS_A_PAGE), paths=paths)
    if any(isinstance(rule, Route) and "pulls" in rule.kinds for rule in rules.rules):
        requested = {pull["number"]: pull["requested_reviewers"] for pull in github.get_all("pulls.list", state="open")}
    nodes = [n for n in nodes if n["number"] in activity.items and ("marks" in n or n["number"] in activity.statuses)]
    comments, records = _own_comments(github, nodes, activity, bot_login), {}
    for node in nodes:
        number = node["number"]
        asked = [*present(node["assignees"]), *requested.get(number, ())]
        records[number] = Record(
            is_locked=node["locked"],
            head=node.get("headRefOid", ""),
            paths=[file["path"] for file in github.whole(node, "files", "TriageMoreFiles")],
            asked=frozenset(plain(person["login"]) for person in asked),
            marks=_marks(github, node),
            comments=comments.get(node["id"], ()),
        )
    return Records(records, _digests(github, rules, bot_login))


def _marks(github: GitHub, node: Json) -> list[Mark]:
    return [
        Mark(_MARKS[e["__typename"]], moment(e["createdAt"]), login_of(e["actor"]), e.get("label", {}).get("name", ""))
        for e in github.whole(node, "marks" if "marks" in node else "pullMarks", "TriageMoreMarks")
    ]


def _own_comments(github: GitHub, nodes: list[Json], activity: Activity, login: str) -> dict[str, list[OwnComment]]:
    def is_ours(account: str) -> bool:
        return is_account(account, login)

    ids = [
        node["id"]
        for node in nodes
        if any(event.kind == "comment" and is_ours(event.actor) for event in activity.items[node["number"]].events)
    ]
    return {
        name: [
            OwnComment(moment(comment["createdAt"]), comment["body"])
            for comment in present(node and node["comments"])
            if is_ours(login_of(comment["author"]))
        ]
        for name, node in github.nodes("TriageComments", ids, PageSize(20))
    }


def _digests(github: GitHub, rules: Rules, login: str) -> dict[str, OwnIssue]:
    """A closed one counts: it says that a person does not want another."""
    wanted, found = {rule.name for rule in rules.rules if isinstance(rule, Digest)}, dict[str, OwnIssue]()
    for state in ("open", "closed") if wanted else ():
        for issue in github.get_all("issues.list_for_repo", creator=login, state=state):
            name = marked("digest", issue["body"] or "").get("rule", "")
            if name in wanted and "pull_request" not in issue:
                found.setdefault(name, OwnIssue(issue["number"], issue["body"], state == "open"))
            if len(found) == len(wanted):
                return found
    return found

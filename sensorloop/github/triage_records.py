"""Reads what has been done to items and labels, the runner's own work included. The preview uses this too."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from sensorloop.activity.history import Activity
from sensorloop.activity.items import Item, is_account, plain
from sensorloop.github.client import GitHub, present
from sensorloop.github.limits import PageSize
from sensorloop.github.own_issues import find_own_issue
from sensorloop.github.parsing import login_of, moment
from sensorloop.github.partial import withheld
from sensorloop.text import Json
from sensorloop.triage.backlog import (
    ChangeKind,
    ItemChange,
    ListedItem,
    Needs,
    OwnComment,
    OwnIssue,
    Record,
    Records,
)
from sensorloop.triage.kinds.digest import listed_in
from sensorloop.triage.preview import preview_order
from sensorloop.triage.rules import Rules
from sensorloop.triage.steps import marker

MOST_PREVIEWED = 400
_CHANGES: dict[str, ChangeKind] = {"LabeledEvent": "labeled", "UnlabeledEvent": "unlabeled"}


def read_preview_records(github: GitHub, rules: Rules, activity: Activity, bot_login: str) -> Records:
    """For items that the daily run has collected. Its cost does not grow with the backlog."""
    order, needs = preview_order(rules, activity), rules.needs
    asked = {number: frozenset(map(plain, status.reviewers)) for number, status in activity.statuses.items()}
    if "pulls" in needs.routed_kinds:
        asked |= islice(read_requests(github), MOST_PREVIEWED)
    items = [item for item in order if not item.is_pr or item.number in activity.statuses][:MOST_PREVIEWED]
    paths = any(rule.paths for rule in rules.rules)
    found = github.nodes("TriageRecords", [item.id for item in items], PageSize(50), paths=paths)
    records = records_of(github, [node for _, node in found if node], items, asked, bot_login)
    unread = [
        ListedItem(
            item.id, item.number, item.is_pr, item.created_at, item.updated_at, asked.get(item.number, frozenset())
        )
        for item in order
        if item.number not in records
    ]
    return Records(records, unread, read_digests(github, needs), read_labels(github))


def records_of(
    github: GitHub, nodes: Sequence[Json], items: Sequence[Item], asked: Mapping[int, frozenset[str]], bot_login: str
) -> dict[int, Record]:
    for key, query in (("changes", "Changes"), ("pullChanges", "Changes"), ("files", "Files")):
        github.complete(nodes, key, f"TriageMore{query}")
    comments = _own_comments(github, items, bot_login)
    return {
        node["number"]: Record(
            is_locked=node["locked"],
            head=node.get("headRefOid", ""),
            paths=[file["path"] for file in present(node.get("files"))],
            asked=logins(present(node["assignees"])) | asked.get(node["number"], frozenset()),
            changes=list(_changes(node)),
            comments=own,
        )
        for node in nodes
        if withheld(node) <= {"closer"} and (own := comments.get(node["id"], [])) is not None
    }


def read_requests(github: GitHub) -> Iterator[tuple[int, frozenset[str]]]:
    """Who is asked about each open pull request. Through REST, which has a budget of its own."""
    for pull in github.get_all("pulls.list", state="open"):
        yield pull["number"], logins([*pull["requested_reviewers"], *pull["assignees"]])


def read_labels(github: GitHub) -> dict[str, str]:
    """Each label's description, by its name."""
    return {row["name"]: (row["description"] or "").strip() for row in github.get_all("issues.list_labels_for_repo")}


def read_digests(github: GitHub, needs: Needs) -> dict[str, OwnIssue]:
    return {
        name: OwnIssue(issue.number, issue.ours, issue.is_stopped, listed_in(issue.body))
        for name, title in sorted(needs.digests)
        if (issue := find_own_issue(github, marker("digest", rule=name), title, f"rule `{name}` rewrites"))
    }


def logins(accounts: Iterable[Json]) -> frozenset[str]:
    return frozenset(plain(account["login"]) for account in accounts)


def _changes(node: Json) -> Iterator[ItemChange]:
    for change in present(node.get("changes") or node.get("pullChanges")):
        kind, label = _CHANGES.get(change["__typename"], "other"), change.get("label", {}).get("name", "")
        yield ItemChange(kind, moment(change["createdAt"]), login_of(change["actor"]), label)
    if node["lastEditedAt"]:
        yield ItemChange("other", moment(node["lastEditedAt"]), login_of(node["editor"]))


def _own_comments(github: GitHub, items: Iterable[Item], login: str) -> dict[str, list[OwnComment] | None]:
    """None where GitHub withheld any."""
    ids = [item.id for item in items if any(e.kind == "comment" and is_account(e.actor, login) for e in item.events)]
    return {
        name: [
            OwnComment(moment(comment["createdAt"]), comment["body"])
            for comment in present(node["comments"])
            if is_account(login_of(comment["author"]), login)
        ]
        if node and not withheld(node)
        else None
        for name, node in github.nodes("TriageComments", ids, PageSize(60))
    }

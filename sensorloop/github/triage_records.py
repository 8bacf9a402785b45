"""Reads what has been done to items and labels, the runner's own work included. The preview uses this too."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice

from sensorloop.activity.history import Activity
from sensorloop.activity.items import APP_SUFFIX, Item, is_account, plain
from sensorloop.github.client import GitHub, present
from sensorloop.github.errors import NotFound, Refused
from sensorloop.github.limits import PageSize
from sensorloop.github.parsing import login_of, moment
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
    label_key,
)
from sensorloop.triage.kinds.digest import listed_in
from sensorloop.triage.preview import preview_order
from sensorloop.triage.rules import Rules
from sensorloop.triage.steps import marked

MOST_PREVIEWED = 400
_CHANGES: dict[str, ChangeKind] = {
    "LabeledEvent": "labeled",
    "UnlabeledEvent": "unlabeled",
    "AssignedEvent": "asked",
    "UnassignedEvent": "unasked",
    "ReviewRequestedEvent": "asked",
    "ReviewRequestRemovedEvent": "unasked",
}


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
    return Records(records, unread, read_digests(github, needs, bot_login), read_labels(github, needs))


def records_of(
    github: GitHub, nodes: Iterable[Json], items: Sequence[Item], asked: Mapping[int, frozenset[str]], bot_login: str
) -> dict[int, Record]:
    comments = _own_comments(github, items, bot_login)
    return {
        node["number"]: Record(
            is_locked=node["locked"],
            head=node.get("headRefOid", ""),
            paths=[file["path"] for file in github.whole(node, "files", "TriageMoreFiles")],
            asked=logins(present(node["assignees"])) | asked.get(node["number"], frozenset()),
            changes=list(map(_change, _all_changes(github, node))),
            comments=comments.get(node["id"], ()),
        )
        for node in nodes
    }


def read_requests(github: GitHub) -> Iterator[tuple[int, frozenset[str]]]:
    """Who is asked about each open pull request. GraphQL may refuse the whole query if one of them is a team."""
    for pull in github.get_all("pulls.list", state="open"):
        yield pull["number"], logins([*pull["requested_reviewers"], *pull["assignees"]])


def read_labels(github: GitHub, needs: Needs) -> dict[str, str]:
    descriptions = {}
    for label in sorted(needs.removable_labels):
        with suppress(NotFound):
            descriptions[label_key(label)] = (github.get("issues.get_label", name=label)["description"] or "").strip()
    return descriptions


def read_digests(github: GitHub, needs: Needs, login: str) -> dict[str, OwnIssue]:
    """A closed one counts: it says that a person does not want another."""
    found: dict[str, OwnIssue] = {}
    for state in ("open", "closed") if needs.digests else ():
        for issue in opened_by(github, login, state):
            name = marked("digest", body := issue["body"] or "").get("rule", "")
            if name in needs.digests and "pull_request" not in issue:
                found.setdefault(name, OwnIssue(issue["number"], body, state == "open", listed_in(body)))
            if len(found) == len(needs.digests):
                return found
    return found


def logins(accounts: Iterable[Json]) -> frozenset[str]:
    return frozenset(plain(account["login"]) for account in accounts)


def opened_by(github: GitHub, login: str, state: str) -> Iterator[Json]:
    """REST knows an app only with its suffix, which people leave out. It may refuse a name that no account has."""
    for creator in (name for name in (plain(login) + APP_SUFFIX, plain(login)) if is_account(name, login)):
        try:
            yield from github.get_all("issues.list_for_repo", creator=creator, state=state)
        except Refused as refusal:
            if refusal.status != 422:
                raise


def _all_changes(github: GitHub, node: Json) -> Iterator[Json]:
    return github.whole(node, "changes" if "changes" in node else "pullChanges", "TriageMoreChanges")


def _change(node: Json) -> ItemChange:
    label = node.get("label", {}).get("name", "")
    return ItemChange(_CHANGES[node["__typename"]], moment(node["createdAt"]), login_of(node["actor"]), label)


def _own_comments(github: GitHub, items: Iterable[Item], login: str) -> dict[str, list[OwnComment]]:
    ids = [item.id for item in items if any(e.kind == "comment" and is_account(e.actor, login) for e in item.events)]
    return {
        name: [
            OwnComment(moment(comment["createdAt"]), comment["body"])
            for comment in present(node and node["comments"])
            if is_account(login_of(comment["author"]), login)
        ]
        for name, node in github.nodes("TriageComments", ids, PageSize(60))
    }

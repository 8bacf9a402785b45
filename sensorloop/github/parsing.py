"""GitHub's JSON as our own items and events."""

import re
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from sensorloop.activity.items import (
    APP_SUFFIX,
    DELETED,
    Association,
    Closer,
    Event,
    EventKind,
    Item,
    Labelling,
    Request,
    bot_branch_of,
    plain,
)
from sensorloop.activity.labels import Labels, says_draft
from sensorloop.activity.people import People
from sensorloop.github.client import GitHub, present
from sensorloop.github.partial import TEAM, withheld
from sensorloop.github.trigger import MEMBERS
from sensorloop.settings import Settings
from sensorloop.text import Json

_KINDS: dict[str, EventKind] = {
    "IssueComment": "comment",
    "PullRequestReview": "review",
    "ReadyForReviewEvent": "ready",
    "ConvertToDraftEvent": "draft",
    "ClosedEvent": "closed",
    "ReopenedEvent": "reopened",
    "MergedEvent": "merged",
}

_CLOSERS: dict[str, Closer] = {"Commit": "commit", "PullRequest": "pull"}
_STRANGERS = ("NONE", "FIRST_TIMER", "FIRST_TIME_CONTRIBUTOR")
_REQUESTS = ("ReviewRequestedEvent", "AssignedEvent")
_REMOVALS = ("ReviewRequestRemovedEvent", "UnassignedEvent")
_RELEASE_BRANCHES = ("release-please--", "changeset-release/")
_WEB_COMMITTER = "GitHub"
_DISPENSABLE = {"closer", "assignee", "additions", "deletions", "reviewThreads"}  # no wait depends on these

moment = datetime.fromisoformat


def login_of(account: Json | None) -> str:
    if not account:
        return DELETED
    return sys.intern(account["login"] + (APP_SUFFIX if account["__typename"] == "Bot" else ""))


def events_of(nodes: Iterable[Json]) -> tuple[Event, ...]:
    """In time order: the timeline places a review where it was begun, not where it was submitted."""
    events = (
        Event(
            _KINDS[node["__typename"]],
            moment(at),
            login_of(node.get("author") or node.get("actor")),
            sys.intern(node.get("state") or ""),
            node.get("authorCanPushToRepository", node["__typename"] == "MergedEvent"),
            _association(node),
            _closer(node) if "closer" in node else "",
        )
        for node in nodes
        if node["__typename"] in _KINDS
        if (at := node.get("createdAt") or node.get("submittedAt")) and node.get("state") != "PENDING"
    )
    return tuple(sorted(events, key=lambda event: event.at))


def items_of(github: GitHub, nodes: Sequence[Json]) -> list[Item]:
    """With all further pages of their timelines and replies."""
    github.complete(nodes, "events", "MoreEvents", pullEvents="MoreEvents", replies="MoreReplies")
    return [item_of(node, present(node.get("pullEvents") or node.get("events"))) for node in nodes]


def item_of(node: Json, timeline: Iterable[Json]) -> Item:
    author, timeline = login_of(node["author"]), list(timeline)
    labels = tuple(label["name"] for label in present(node["labels"]))
    labellings = {put["label"]["name"]: put for put in timeline if put["__typename"] == "LabeledEvent"}
    item = Item(
        number=node["number"],
        is_pr=node.get("__typename") == "PullRequest",
        author=author,
        created_at=moment(node["createdAt"]),
        updated_at=moment(node["updatedAt"]),
        events=events_of(timeline),
        association=_association(node),
        labels=labels,
        id=node["id"],
        title="" if node["closed"] else node["title"] or "",
        labellings=tuple(
            Labelling(name, moment(put["createdAt"]), login_of(put["actor"]))
            for name, put in labellings.items()
            if name in labels
        ),
        edited_at=moment(node["lastEditedAt"]) if node["lastEditedAt"] and login_of(node["editor"]) == author else None,
        requests=tuple(request for request in _requests(timeline) if request.person),
        is_partial=bool(withheld(node) - _DISPENSABLE),
    )
    return _with_missing_events(_as_pull(item, node, timeline) if item.is_pr else item, node)


def _as_pull(item: Item, node: Json, timeline: list[Json]) -> Item:
    head, is_here, is_open = node["headRefName"] or "", node["isCrossRepository"] is False, not node["closed"]
    bot_branch, reverted, listed = bot_branch_of(head, is_here), re.match(r"revert-(\d+)-", head), set(item.events)
    teams = (
        [request for request in _requests(timeline) if not (request.person or request.is_removal)] if is_open else []
    )
    pushes = {min(at, item.updated_at) for at in _pushes(timeline, item.author) if at > item.created_at}
    pull = replace(
        item,
        is_draft=bool(node["isDraft"]),
        lines_changed=(node["additions"] or 0) + (node["deletions"] or 0),
        bot_branch=bot_branch,
        reverts=int(reverted[1]) if reverted else None,
        is_own=bool(bot_branch),
        team_asked=teams[-1] if teams else None,
        replies=tuple(reply for reply in events_of(present(node["replies"])) if reply not in listed),
        pushes=tuple(sorted(pushes)),
        is_release=head.startswith(_RELEASE_BRANCHES) or any(n.lower().startswith("autorelease") for n in item.labels),
        branch=head if is_here and is_open else "",
    )
    return _drafted_by_labels(pull, timeline)


def _requests(timeline: list[Json]) -> Iterator[Request]:
    """A team's has no person."""
    for node in timeline:
        if (kind := node["__typename"]) in _REQUESTS or kind in _REMOVALS:
            asked, is_assignment = node.get(TEAM) or node.get("assignee") or {}, TEAM not in node
            if "login" in asked or not is_assignment:
                person = login_of(asked) if "login" in asked else ""
                yield Request(
                    moment(node["createdAt"]), login_of(node["actor"]), person, kind in _REMOVALS, is_assignment
                )


def _pushes(timeline: list[Json], author: str) -> Iterator[datetime]:
    for node in timeline:
        if node["__typename"] == "PullRequestCommit" and is_made_by(node["commit"], author):
            yield moment(node["commit"]["committedDate"])
        elif node["__typename"] == "HeadRefForcePushedEvent" and login_of(node["actor"]) == author:
            yield moment(node["createdAt"])


def is_made_by(commit: Json, login: str) -> bool:
    """Whoever rebases a commit becomes its committer. One made on GitHub's pages names the person as its author."""
    maker = commit["committer"] or {}
    maker = (commit["author"] or {}) if maker.get("name") == _WEB_COMMITTER else maker
    name = maker.get("name") or ""
    if name.endswith(APP_SUFFIX) or not maker.get("user"):
        return name == login or not name.endswith(APP_SUFFIX)
    return plain(maker["user"]["login"]) == plain(login)


def _drafted_by_labels(pull: Item, timeline: list[Json]) -> Item:
    """It is a draft while GitHub or any label says so. Its "draft" and "ready" events become those of the whole."""
    changes = [
        (Event("draft" if node["__typename"] == "LabeledEvent" else "ready", at, login_of(node["actor"])), name)
        for node in timeline
        if "label" in node and says_draft(name := node["label"]["name"])
        if (at := moment(node["createdAt"]))
    ]
    if not changes and not any(map(says_draft, pull.labels)):
        return pull
    # GitHub's own state is the reason with no name. A label with no event of its own was there from the opening.
    reasons = set(filter(says_draft, pull.labels)) - {name for _, name in changes}
    reasons |= {""} if pull.opened_as_draft else set()
    changes += [(event, "") for event in pull.events if event.kind in ("draft", "ready")]
    events = [event for event in pull.events if event.kind not in ("draft", "ready")]
    for event, name in sorted(changes, key=lambda change: change[0].at):
        was_draft, reasons = bool(reasons), reasons | {name} if event.kind == "draft" else reasons - {name}
        if bool(reasons) != was_draft and event.at > pull.created_at:
            events.append(event)
    is_draft = pull.is_draft or any(map(says_draft, pull.labels))
    return replace(pull, events=tuple(sorted(events, key=lambda event: event.at)), is_draft=is_draft)


def _closer(node: Json) -> Closer:
    """A workflow's token may not see a project that closed it."""
    return "hidden" if "closer" in withheld(node) else _CLOSERS.get((node["closer"] or {}).get("__typename", ""), "")


def _association(node: Json) -> Association:
    shown = node.get("authorAssociation")
    return "member" if shown in MEMBERS else "stranger" if shown in _STRANGERS else "contributor"


def _with_missing_events(item: Item, node: Json) -> Item:
    """Imported and very old items can lack the event that explains their state. Its actor is no answer."""
    missing = None
    if node.get("mergedAt") and not item.merged_at:
        missing = Event("merged", moment(node["mergedAt"]), item.author)
    elif node["closed"] and item.is_open:
        missing = Event("closed", moment(node["closedAt"] or node["updatedAt"]), item.author)
    elif not node["closed"] and item.closed_at:
        missing = Event("reopened", item.closed_at, item.author)
    return replace(item, events=tuple(sorted((*item.events, missing), key=lambda e: e.at))) if missing else item


def people_of(items: Collection[Item], now: datetime, settings: Settings) -> People:
    """With a personal token our own comments come from a user, and must still not count as answers."""
    own = [settings.bot_login] if settings.bot_login in People() else []
    return People.of(items, now, (*settings.ignore_users, *own), settings.not_bots)


def labels_of(settings: Settings, of_rules: Iterable[str] = ()) -> Labels:
    named = (settings.author_labels, settings.approved_labels, settings.merged_labels, settings.hold_labels)
    return Labels(*named, tuple(sorted(of_rules)), tuple(sorted(settings.own_logins)))

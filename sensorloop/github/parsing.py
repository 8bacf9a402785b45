"""GitHub's JSON as our own items and events."""

import re
import sys
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from sensorloop.activity.items import APP_SUFFIX, DELETED, Event, EventKind, Item, bot_branch_of
from sensorloop.github.client import present
from sensorloop.github.comments import MEMBERS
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
            sys.intern(node.get("state", "")),
            node.get("authorCanPushToRepository", False),
        )
        for node in nodes
        if (at := node.get("createdAt") or node.get("submittedAt")) and node.get("state") != "PENDING"
    )
    return tuple(sorted(events, key=lambda event: event.at))


def item_of(node: Json, timeline: Iterable[Json]) -> Item:
    head = node.get("headRefName", "")
    reverted = re.match(r"revert-(\d+)-", head)
    item = Item(
        number=node["number"],
        is_pr="isDraft" in node,
        author=login_of(node["author"]),
        created_at=moment(node["createdAt"]),
        updated_at=moment(node["updatedAt"]),
        events=events_of(timeline),
        is_draft=node.get("isDraft", False),
        by_member=node["authorAssociation"] in MEMBERS,
        labels=tuple(label["name"] for label in present(node["labels"])),
        lines_changed=node.get("additions", 0) + node.get("deletions", 0),
        bot_branch=bot_branch_of(head, not node.get("isCrossRepository", True)),
        reverts=int(reverted[1]) if reverted else None,
    )
    return _with_missing_events(item, node)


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

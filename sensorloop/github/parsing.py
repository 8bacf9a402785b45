"""GitHub's JSON as our own items and events."""

import re
import sys
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import datetime
from typing import Literal

from sensorloop.activity.items import APP_SUFFIX, DELETED, Association, Event, EventKind, Item, Labelling, bot_branch_of
from sensorloop.activity.labels import Labels
from sensorloop.activity.people import People
from sensorloop.github.client import present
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

_CLOSERS: dict[str, Literal["", "commit", "pull"]] = {"Commit": "commit", "PullRequest": "pull"}
_STRANGERS = ("NONE", "FIRST_TIMER", "FIRST_TIME_CONTRIBUTOR")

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
            node.get("authorCanPushToRepository", node["__typename"] == "MergedEvent"),
            _association(node),
            _CLOSERS.get((node.get("closer") or {}).get("__typename", ""), ""),
        )
        for node in nodes
        if node["__typename"] in _KINDS
        if (at := node.get("createdAt") or node.get("submittedAt")) and node.get("state") != "PENDING"
    )
    return tuple(sorted(events, key=lambda event: event.at))


def item_of(node: Json, timeline: Iterable[Json]) -> Item:
    head, author, timeline = node.get("headRefName", ""), login_of(node["author"]), list(timeline)
    labels = tuple(label["name"] for label in present(node["labels"]))
    labellings = {put["label"]["name"]: put for put in timeline if put["__typename"] == "LabeledEvent"}
    bot_branch = bot_branch_of(head, not node.get("isCrossRepository", True))
    reverted = re.match(r"revert-(\d+)-", head)
    item = Item(
        number=node["number"],
        is_pr="isDraft" in node,
        author=author,
        created_at=moment(node["createdAt"]),
        updated_at=moment(node["updatedAt"]),
        events=events_of(timeline),
        is_draft=node.get("isDraft", False),
        association=_association(node),
        labels=labels,
        lines_changed=node.get("additions", 0) + node.get("deletions", 0),
        bot_branch=bot_branch,
        reverts=int(reverted[1]) if reverted else None,
        id=node["id"],
        title="" if node["closed"] else node["title"],
        labellings=tuple(
            Labelling(name, moment(put["createdAt"]), login_of(put["actor"]))
            for name, put in labellings.items()
            if name in labels
        ),
        edited_at=moment(node["lastEditedAt"]) if node["lastEditedAt"] and login_of(node["editor"]) == author else None,
        is_own=bool(bot_branch),
    )
    return _with_missing_events(item, node)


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


def labels_of(settings: Settings) -> Labels:
    return Labels(settings.author_labels, settings.approved_labels, settings.merged_labels)

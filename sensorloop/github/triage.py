"""What the triage runner reads: the rules, a list of the open items, and as many of them in full as it can afford."""

import base64
import logging
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from sensorloop.activity.ask import LATELY, Team
from sensorloop.activity.days import WEEK, YEAR
from sensorloop.activity.history import Activity
from sensorloop.activity.items import Item, plain
from sensorloop.activity.people import People
from sensorloop.checked_file import MOST_BYTES
from sensorloop.errors import SensorloopError
from sensorloop.github.busy import busy_among
from sensorloop.github.client import GitHub, present
from sensorloop.github.errors import BudgetSpent, Forbidden, NotFound
from sensorloop.github.limits import PageSize
from sensorloop.github.parsing import events_of, item_of, items_of, labels_of, login_of, moment, people_of
from sensorloop.github.status import Overview, ask_again_for_conflicts, read_overview, status_of
from sensorloop.github.triage_records import logins, read_digests, read_labels, read_requests, records_of
from sensorloop.text import Json
from sensorloop.triage.backlog import OWN_LABEL, ItemKind, ListedItem, Record, Records, kind_of, label_key
from sensorloop.triage.rules import Rules
from sensorloop.triage.rules_file import rules_path
from sensorloop.triage.runner import permissions_needed, spelled
from sensorloop.triage.shortlist import shortlist

log = logging.getLogger(__name__)

# Enough recent items of each kind to see who is active, and for a busy machine account to give itself away.
_MOST_RECENT, _MOST_RECENT_FOR_ROUTING = 500, 2000
MOST_POINTS = 500  # half of what a workflow's token has in an hour; with a larger budget, it bounds the time
_READING_SHARE = 0.88  # the rest is for looking up conflicts and accounts afterwards
_PAGE: dict[ItemKind, int] = {"issues": 60, "pulls": 30}
_PAGE_POINTS: dict[ItemKind, int] = {"issues": 2, "pulls": 4}
_MOST_NUDGED, _MOST_UNCOVERED = 2000, 120


class Leftovers(NamedTuple):
    """Where the label of a rule that has been deleted may still be."""

    labels: dict[str, str]  # each description, by name
    items: list[ListedItem]


def read_rules_file(github: GitHub) -> tuple[bytes, str] | None:
    """With its path. From the default branch, wherever the workflow runs. With no file, this is the only request."""
    try:
        folder = github.get("repos.get_content", path=".github")
    except (Forbidden, NotFound):
        if not read_overview(github).can_read_contents:
            raise SensorloopError("The rules cannot be read. Add `contents: read` to the job's permissions.") from None
        return None
    if not (path := rules_path(entry["path"] for entry in folder if isinstance(entry, dict))):
        return None
    file = github.get("repos.get_content", path=path)
    if not (isinstance(file, dict) and file["type"] == "file" and file["size"] <= MOST_BYTES):
        raise SensorloopError(f"{path} must be a plain file of at most {MOST_BYTES:,} bytes.")
    return base64.b64decode(file["content"]), path


def read_leftovers(github: GitHub, rules: Rules) -> Leftovers:
    """The rules that remain may cover other items than a deleted one did, or none."""
    found = Leftovers({}, [])
    with suppress(Forbidden):  # a job that may not read them could not take a label off either
        found.labels.update(read_labels(github))
        search = f'repo:{github.settings.repo} is:open "comes from the triage rule" in:comments sort:updated-desc'
        nudged = present(github.query("TriageNudged", search=search)["search"])
        found.items.extend(
            _listed(node, node["__typename"] == "PullRequest") for node in nudged if node["labels"]["totalCount"]
        )
        for kind in _PAGE:
            in_use = {label_key(rule.added_label or "") for rule in rules.rules if kind in rule.kinds}
            unused = [
                name for name, text in found.labels.items() if text == OWN_LABEL and label_key(name) not in in_use
            ]
            found.items.extend(_labelled(github, kind, unused))
    return found


def read_backlog(github: GitHub, rules: Rules, leftovers: Leftovers) -> tuple[Activity, Records]:
    """An item that was read in part is no ground for a write, so it counts as unread."""
    overview = read_overview(github)
    if "pulls" in rules.kinds and not overview.can_read_checks:
        raise SensorloopError(
            "Nothing was done: without the checks, an author could be blamed for a wait on CI. "
            "Add `checks: read` and `statuses: read` to the job's permissions."
        )
    settings, needs, now = github.settings, rules.needs, github.now
    listings, recent, nudged = list[ListedItem](), list[Item](), {listing.number for listing in leftovers.items}
    try:
        at_first = _points_left(github)
        for kind in (kind for kind in _PAGE if kind == "pulls" or overview.has_issues):
            if kind in rules.kinds:
                listings += _list_open(github, kind, kind in needs.routed_kinds)
                recent += _read_recent(github, kind, bool(needs.routed_kinds))
                nudged |= {listing.number for listing in _labelled(github, kind, needs.pending_labels)}
            elif needs.team:
                with suppress(Forbidden):  # then someone who works only on these is not asked
                    recent += _read_recent(github, kind, is_routing=True)
        points = min(MOST_POINTS, at_first / 2) * _READING_SHARE - max(0, at_first - _points_left(github))
    except Forbidden:
        needed = spelled(permissions_needed(rules))
        raise SensorloopError(f"Nothing was done, as the open items cannot be read. The job needs {needed}.") from None
    except BudgetSpent:
        points = 0
    if points < 1:
        raise SensorloopError(
            "Nothing was done: other workflows have left too little of this hour's API budget. "
            "Schedule the runner in another hour."
        )
    digests = read_digests(github, needs)
    whole = sum(_PAGE_POINTS[kind] / _PAGE[kind] for kind in (kind_of(listing.is_pr) for listing in listings))
    listed = {number for digest in digests.values() for number in digest.listed}
    order = shortlist(listings, rules, nudged, listed, now, most=int(len(listings) * points / (whole or 1)))
    uncovered = [listing for listing in dict.fromkeys(leftovers.items) if kind_of(listing.is_pr) not in rules.kinds]
    items, records, pulls = _read_open(github, overview, rules, [*uncovered[:_MOST_UNCOVERED], *order], points)
    log.info("read %d of %d open items, and %d recent ones", len(records), len(listings), len(recent))

    by_number = {item.number: item for item in (*recent, *items)}
    activity = Activity(
        now,
        by_number,
        people=people_of(by_number.values(), now, settings),
        statuses={node["number"]: status_of(node, overview, now) for node in pulls},
        labels=labels_of(settings, filter(None, (rule.added_label for rule in rules.rules))),
        is_private=overview.is_private,
    )
    if needs.team and records:
        activity = replace(activity, busy=busy_among(github, Team(activity).available))
    unread = [listing for listing in listings if listing.number not in records]
    return activity, Records(records, unread, digests, leftovers.labels)


def is_machine(github: GitHub, login: str) -> bool:
    """Whether the daily run would take an account for a bot, by the last hundred items that it commented on."""
    search = f"repo:{github.settings.repo} commenter:{login} -author:{login} created:>={(github.now - YEAR).date()}"
    # Passed as issues: the guess about greeters needs all the pull requests, and never fits someone who reviews.
    items = [
        Item(0, False, login_of(node["author"]), at := moment(node["createdAt"]), at, events_of(present(node["first"])))
        for node in present(github.query("TriageCommented", search=f"{search} sort:created-desc")["search"])
    ]
    return plain(login) in People.of(items, github.now, (), ()).guessed


def _list_open(github: GitHub, kind: ItemKind, with_asked: bool) -> list[ListedItem]:
    """From both ends at once, since a request for two pages costs the same one point."""
    nodes, cursors, size = dict[int, Json](), dict[str, str | None](oldest=None, newest=None), PageSize(100)
    query = "TriageOpenPulls" if kind == "pulls" else "TriageAssignedIssues" if with_asked else "TriageOpenIssues"
    seen: dict[str, set[int]] = {end: set() for end in cursors}
    while True:
        pages = github.query(query, size, **cursors)["repository"]
        for end, page in pages.items():
            nodes |= {node["number"]: node for node in present(page)}
            seen[end] |= {node["number"] for node in present(page)}
            cursors[end] = page["pageInfo"]["endCursor"]
        if seen["oldest"] & seen["newest"] or not all(page["pageInfo"]["hasNextPage"] for page in pages.values()):
            break
    requests = dict(read_requests(github)) if with_asked and kind == "pulls" else {}
    return [
        _listed(node, kind == "pulls", requests.get(number) or logins(present(node.get("assignees"))))
        for number, node in nodes.items()
    ]


def _listed(node: Json, is_pr: bool, asked: frozenset[str] = frozenset()) -> ListedItem:
    return ListedItem(node["id"], node["number"], is_pr, moment(node["createdAt"]), moment(node["updatedAt"]), asked)


def _labelled(github: GitHub, kind: ItemKind, labels: Collection[str]) -> Iterator[ListedItem]:
    """The most recently changed. The rotation reaches any others."""
    if labels:
        nodes = github.each(f"TriageLabelled{kind.title()}", "repository.items", PageSize(100), labels=sorted(labels))
        yield from (_listed(node, kind == "pulls") for node in islice(nodes, _MOST_NUDGED))


def _read_recent(github: GitHub, kind: ItemKind, is_routing: bool) -> Iterator[Item]:
    """Only who did what on them. The weekly cap needs every item that changed this week, read in full or not."""
    closed = ["CLOSED", "MERGED"] if kind == "pulls" else ["CLOSED"]
    states, most = (None, _MOST_RECENT_FOR_ROUTING) if is_routing else (closed, _MOST_RECENT)
    nodes = github.each(f"TriageRecent{kind.title()}", "repository.items", PageSize(100), states=states)
    for n, node in enumerate(nodes):
        age = github.now - moment(node["updatedAt"])
        if age > LATELY or (n >= most and (age > WEEK or not is_routing)):
            return
        bare = {"labels": None, "title": "", "lastEditedAt": None} | node
        yield replace(item_of(bare, present(node["latest"])), is_pr=kind == "pulls")


def _points_left(github: GitHub) -> int:
    """A server with its limits off counts as a workflow's token in a quiet hour."""
    limit = github.query("TriageBudget")["rateLimit"]
    return int(limit["remaining"]) if limit else 2 * MOST_POINTS


def _read_open(
    github: GitHub, overview: Overview, rules: Rules, order: Iterable[ListedItem], points: float
) -> tuple[list[Item], dict[int, Record], list[Json]]:
    items, records, pulls = list[Item](), dict[int, Record](), list[Json]()
    sizes = {kind: PageSize(size) for kind, size in _PAGE.items()}
    asks = {"checks": overview.can_read_checks, "results": bool(overview.failing_checks)}
    asks["paths"] = any(rule.paths for rule in rules.rules)
    with suppress(BudgetSpent):
        for kind, batch in _batches(order):
            if points <= 0:
                break
            before = github.requests
            found = github.nodes(f"TriageWhole{kind.title()}", [listing.id for listing in batch], sizes[kind], **asks)
            nodes = [node for _, node in found if node]
            read = items_of(github, nodes)
            asked = {listing.number: listing.asked for listing in batch if listing.is_pr}
            records |= records_of(github, nodes, read, asked, github.settings.bot_login)
            items += read
            pulls += nodes if kind == "pulls" else ()
            points -= _PAGE_POINTS[kind] - 1 + github.requests - before  # each further request costs one
        ask_again_for_conflicts(github, pulls)
    return items, records, pulls


def _batches(listings: Iterable[ListedItem]) -> Iterator[tuple[ItemKind, list[ListedItem]]]:
    """Full pages of one kind, as near to the given order as that allows."""
    pages: dict[ItemKind, list[ListedItem]] = {}
    for listing in listings:
        kind = kind_of(listing.is_pr)
        pages.setdefault(kind, []).append(listing)
        if len(pages[kind]) == _PAGE[kind]:
            yield kind, pages.pop(kind)
    yield from pages.items()

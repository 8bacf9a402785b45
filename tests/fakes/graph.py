"""Answers GraphQL by executing it against GitHub's published schema, so that an invalid query fails its test."""

import gzip
import json
from bisect import bisect_right
from datetime import datetime
from functools import cache
from pathlib import Path

import graphql

TYPES = {"comment": "IssueComment", "review": "PullRequestReview", "ready": "ReadyForReviewEvent"}
TYPES |= {"draft": "ConvertToDraftEvent", "closed": "ClosedEvent", "reopened": "ReopenedEvent", "merged": "MergedEvent"}


@cache
def schema():
    source = gzip.decompress((Path(__file__).parents[1] / "data/github-schema.graphql.gz").read_bytes())
    return graphql.build_schema(source.decode(), assume_valid=True, no_location=True)


@cache
def checked(query):
    document = graphql.parse(query)
    assert not graphql.validate(schema(), document), graphql.validate(schema(), document)
    return document


class Refusal(Exception):
    def __init__(self, kind):
        super().__init__(kind.lower())
        self.kind = kind


def execute(github, body):
    def resolve(source, info, **arguments):
        if info.field_name in github.forbidden or info.field_name in source.get("forbidden", ()):
            raise Refusal("FORBIDDEN")
        value = source[info.field_name]
        value = value(**arguments) if callable(value) else value
        if isinstance(value, list) and graphql.get_named_type(info.return_type).name.endswith("Connection"):
            return page(value, **arguments)
        return stamp(value) if isinstance(value, datetime) else value

    def find_node(name):
        repo, _, key = name.partition(" ")
        world = github.worlds[repo]
        number, _, remark = key.partition("/")
        if remark and number.isdigit():
            whole = item(world, world.things[int(number)]) if int(number) in world.things else None
            remarks = whole["comments"]() + whole["reviews"]() if whole else []
            return next((node for node in remarks if node["id"] == name), Refusal("NOT_FOUND"))
        if key.isdigit() and int(key) in world.things:
            return item(world, world.things[int(key)])
        run_id, _, place = key.partition(".")
        if place:
            run = world.run_of(f"suite-{run_id}")
            return suite(world, run)["checkRuns"]({})[int(place)] if run else Refusal("NOT_FOUND")
        run = world.run_of(key)
        return suite(world, run) if run else Refusal("NOT_FOUND")

    def find_repository(owner, name, **_):
        world = github.worlds.get(f"{owner}/{name}")
        return repository(world) if world else Refusal("NOT_FOUND")

    root = {
        "repository": find_repository,
        "viewer": {"login": "github-actions[bot]"},
        "node": lambda id: find_node(id),
        "nodes": lambda ids: [*map(find_node, ids)],
        "user": lambda login: {
            "status": {"indicatesLimitedAvailability": True} if login in github.world.busy else None
        },
    }
    result = graphql.execute_sync(
        schema(),
        checked(body["query"]),
        root | github.graph_roots,
        variable_values=body.get("variables"),
        field_resolver=resolve,
        type_resolver=lambda value, *_: value["__typename"],
    )
    assert all(isinstance(error.original_error, Refusal) for error in result.errors or ()), result.errors
    errors = [{"type": error.original_error.kind, **error.formatted} for error in result.errors or ()]
    return {"data": result.data} | ({"errors": errors} if errors else {})


def stamp(moment):
    return moment and f"{moment:%Y-%m-%dT%H:%M:%SZ}"


class Keyed(list):
    """The ascending keys of a long list, whose nodes are made on demand. A key is its row's cursor."""

    def __init__(self, keys, make):
        super().__init__(keys)
        self.make = make


def page(rows, first=None, last=None, after=None, **_):
    """A row is a node, or a key and a function that makes the node."""
    assert 1 <= (first or last) <= 100
    if not isinstance(rows, Keyed):
        makers = dict(row if isinstance(row, tuple) else (n, lambda row=row: row) for n, row in enumerate(rows))
        rows = Keyed(makers, lambda key: makers[key]())
    rest = rows[bisect_right(rows, json.loads(after)) if after else 0 :]
    shown = rest[-last:] if last else rest[:first]
    info = {"hasNextPage": not last and len(rest) > first, "endCursor": json.dumps(shown[-1]) if shown else None}
    return {"totalCount": len(rows), "pageInfo": info, "nodes": [*map(rows.make, shown)]}


def repository(world):
    def listing(is_pr):
        def rows(states=None, orderBy=None, filterBy=None, **_):
            wanted = {"states": states} | (filterBy or {})
            since = datetime.fromisoformat(wanted.get("since") or "1970-01-01T00:00Z").timestamp()
            is_open = wanted["states"] and wanted["states"] == ["OPEN"]
            sign = {"ASC": 1, "DESC": -1}[orderBy["direction"]] if orderBy else 0
            found = [row for row in world.updates(is_pr) if row[0] >= since and is_open in (None, row[2])]
            return Keyed(sorted([sign * at, number] for at, number, _ in found), make)

        return rows

    def make(key):
        return item(world, world.things[key[1]])

    def history(path, since, **_):
        log = world.git("log", "--format=%H|%P|%cI|%s", f"--since={since}", "main", "--", path).splitlines()
        return [
            {
                "oid": oid,
                "parents": [{"oid": each} for each in parents.split()],
                "committedDate": at,
                "messageHeadline": words,
            }
            for oid, parents, at, words in (line.split("|", 3) for line in log)
        ]

    def default_branch():
        head = {"__typename": "Commit", "oid": world.tip("main"), "statusCheckRollup": None, "history": history}
        return head["oid"] and {"name": "main", "target": head | world.fields.get("head", {})}

    def numbered(number):
        return item(world, world.things[number]) if number in world.things else Refusal("NOT_FOUND")

    about = {"nameWithOwner": world.name, "createdAt": world.created_at, "isPrivate": False, "hasIssuesEnabled": True}
    lists = {"issues": listing(False), "pullRequests": listing(True), "defaultBranchRef": default_branch}
    return (
        about
        | lists
        | {"issueOrPullRequest": numbered, "object": lambda expression, **_: git_object(world, expression)}
        | world.fields
    )


def account(login):
    kind = "Bot" if login.endswith("[bot]") else "User"
    return None if login == "ghost" else {"__typename": kind, "login": login.removesuffix("[bot]")}


def association(login):
    return "MEMBER" if login.startswith("maintainer") else "NONE" if login.startswith("stranger") else "CONTRIBUTOR"


def item(world, thing):
    now, past = world.now, thing.past(world.now)

    def node(event):
        who, text = account(event.actor), thing.texts.get(event, "")
        return {"__typename": TYPES[event.kind], "createdAt": event.at, "actor": who, "author": who, "body": text} | {
            "id": f"{world.name} {thing.number}/{event.kind}/{event.actor}/{stamp(event.at)}",
            "submittedAt": None if event.review_state == "PENDING" else event.at,
            "state": event.review_state,
            "authorAssociation": association(event.actor),
            "closer": (event.closer and {"__typename": {"commit": "Commit", "pull": "PullRequest"}[event.closer]})
            or None,
            "authorCanPushToRepository": event.can_push,
            "comments": [],
        }

    def timeline(itemTypes, **_):
        wanted = {name.replace("_", "") for name in itemTypes}
        nodes = [*map(node, past), *(each for each in thing.happenings if each["createdAt"] <= now)]
        return [
            each for each in sorted(nodes, key=lambda each: each["createdAt"]) if each["__typename"].upper() in wanted
        ]

    def reviews(states=None, **_):
        found = (event for event in past + thing.replies if event.kind == "review" and event.at <= now)
        return [node(event) for event in found if not states or event.review_state in states]

    commit = {"committedDate": thing.created_at, "checkSuites": [], "statusCheckRollup": None}
    commit |= {role: {"name": "A name", "user": None} for role in ("author", "committer")}
    return {
        "__typename": "PullRequest" if thing.is_pr else "Issue",
        "id": f"{world.name} {thing.number}",
        "number": thing.number,
        "title": thing.title,
        "body": thing.body,
        "author": account(thing.author),
        "authorAssociation": association(thing.author),
        "lastEditedAt": None,
        "editor": None,
        "reviewRequests": [],
        "createdAt": thing.created_at,
        "updatedAt": thing.updated_at(now),
        "closed": bool(thing.closed_at(now)),
        "closedAt": thing.closed_at(now),
        "mergedAt": next((event.at for event in past if event.kind == "merged"), None),
        "labels": [{"name": name} for name in thing.labels],
        "timelineItems": timeline,
        "comments": lambda **_: [node(event) for event in past if event.kind == "comment"],
        "reviews": reviews,
        "isDraft": thing.is_draft(now),
        "additions": 10,
        "deletions": 2,
        "headRefName": thing.head,
        "isCrossRepository": thing.from_fork,
        "mergeable": "MERGEABLE",
        "reviewDecision": None,
        "isInMergeQueue": False,
        "autoMergeRequest": None,
        "baseRefName": "main",
        "reviewThreads": [],
        "commits": [{"commit": commit | thing.fields.get("commit", {})}],
    } | thing.fields


def suite(world, run):
    def check(number, job):
        return {"id": f"{world.name} {run.id}.{number}", "name": job.name, "conclusion": job.conclusion.upper()} | {
            "startedAt": job.started_at,
            "completedAt": job.completed_at if job.completed_at <= world.now else None,
            "steps": [] if job in world.never_ran or job not in run.jobs else [{}],
            "__typename": "CheckRun",
        }

    def checks(filterBy, **_):
        rows = [check(*each) for each in enumerate(world.fields.get("checks_of", lambda run: run.jobs)(run))]
        return [row for row in rows if row["conclusion"] in filterBy.get("conclusions", row.values())]

    return {"__typename": "CheckSuite", "checkRuns": checks}


def git_object(world, expression):
    commit, _, path = expression.partition(":")
    commit = world.tip("main") if commit == "HEAD" else commit

    def entry(row):
        mode, kind, oid, name = row.split(maxsplit=3)
        data = world.git("cat-file", "-p", oid, raw=True)
        text = None if b"\0" in data else data.decode(errors="replace")
        found = {"__typename": kind.title(), "oid": oid, "text": text, "isTruncated": False}
        return {"path": name, "name": name.rpartition("/")[2], "mode": int(mode, 8), "object": found}

    is_file = path.endswith((".yml", ".yaml"))
    if not (rows := commit and world.git("ls-tree", commit, path if is_file else f"{path}/").splitlines()):
        return None
    return entry(rows[0])["object"] if is_file else {"__typename": "Tree", "entries": [*map(entry, rows)]}

"""What triage reads and writes, laid over the fake GitHub: labels with their events, requests, and the rules file."""

import base64
import re
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from functools import partial

from tests.fakes import graph, rest
from tests.fakes.world import BOT, MAINTAINER


class TriageGitHub:
    """Its methods are also what people do: `hub.label(pull, "bug")`."""

    def __init__(self, github):
        self.world = world = github.world
        self.viewer = BOT
        self.marks, self.reviewers, self.assignees = defaultdict(list), defaultdict(list), defaultdict(list)
        self.roles, self.closed_as, self.descriptions = {}, {}, {}
        self.drops_requests = False  # as GitHub has been known to, once
        github.graph_roots["rateLimit"] = lambda **_: None
        github.graph_roots["search"] = self._search
        world.fields |= {"issues": partial(self._listing, False), "pullRequests": partial(self._listing, True)}
        github.graph_roots["viewer"] = lambda: {"login": self.viewer}
        github.faults.append(lambda request, apply: self._equip())
        number = r"(?P<number>\d+)"
        for method, path, handler in (
            ("GET", r"/contents/\.github", self._folder),
            ("GET", r"/contents/(?P<path>\.github/.+)", self._file),
            ("GET", "/collaborators/(?P<login>.+)/permission", self._permission),
            ("GET", "/labels", self._labels),
            ("POST", "/labels", self._create_label),
            ("GET", "/pulls", self._pulls),
            ("GET", "/issues", self._issues),
            ("POST", "/issues", self._open_issue),
            ("GET", f"/issues/{number}", lambda request, number: self._shape(world.things[int(number)])),
            ("PATCH", f"/(?:issues|pulls)/{number}", self._update),
            ("POST", f"/issues/{number}/comments", self._comment),
            ("POST", f"/issues/{number}/labels", self._add_labels),
            ("DELETE", f"/issues/{number}/labels/(?P<name>.+)", self._remove_label),
            ("POST", f"/issues/{number}/assignees", self._assign),
            ("POST", f"/pulls/{number}/requested_reviewers", self._request),
            ("GET", f"/pulls/{number}/requested_reviewers", self._requested),
        ):
            answer = lambda _, request, handler=handler, **parts: handler(request, **parts)  # noqa: E731
            github.routes.append((method, re.compile(f"/repos/{world.name}{path}"), answer))

    def label(self, thing, name, actor=MAINTAINER, at=None):
        if name not in thing.labels:
            thing.labels.append(name)
            self.descriptions.setdefault(name, None)
            self._mark(thing, "LabeledEvent", actor, at, name)

    def unlabel(self, thing, name, actor=MAINTAINER):
        thing.labels.remove(name)
        self._mark(thing, "UnlabeledEvent", actor, None, name)

    def request(self, thing, login, actor=MAINTAINER, at=None):
        self.reviewers[thing.number].append(login)
        self._mark(thing, "ReviewRequestedEvent", actor, at, requestedReviewer=graph.account(login))

    def review(self, thing, login, state="COMMENTED"):
        thing.add("review", self.world.now, login, state)
        self.reviewers[thing.number] = [asked for asked in self.reviewers[thing.number] if asked != login]

    def unrequest(self, thing, login, actor=MAINTAINER):
        self.reviewers[thing.number].remove(login)
        self._mark(thing, "ReviewRequestRemovedEvent", actor, requestedReviewer=graph.account(login))

    def push(self, thing, committed_at=None):
        commit = {"committedDate": committed_at or self.world.now}
        thing.fields |= {"commit": commit, "headRefOid": f"{int(self.world.now.timestamp()):040x}"}
        thing.touched_at = self.world.now

    def comments(self, thing):
        return [thing.texts[event] for event in thing.events if event.kind == "comment" and event.actor == self.viewer]

    def _mark(self, thing, kind, actor, at=None, label="", **fields):
        at = at or self.world.now
        node = {"__typename": kind, "createdAt": at, "actor": graph.account(actor), "label": {"name": label}}
        self.marks[thing.number].append(node | fields)
        thing.touched_at = max(at, thing.touched_at or at)

    def _equip(self):
        for thing in self.world.things.values():
            if "timelineItems" not in thing.fields:
                plain = {"locked": False, "lastEditedAt": None, "editor": None, "headRefOid": "0" * 40, "files": []}
                thing.fields = plain | self._live_fields(thing) | thing.fields

    def _live_fields(self, thing):
        def timeline(itemTypes, **_):
            wanted = {name.replace("_", "") for name in itemTypes}
            marks = [mark for mark in self.marks[thing.number] if mark["__typename"].upper() in wanted]
            return marks + graph.item(self.world, replace(thing, fields={}))["timelineItems"](itemTypes)

        return {
            "timelineItems": timeline,
            "assignees": lambda **_: self._people(self.assignees, thing),
            "reviewRequests": lambda **_: [
                {"requestedReviewer": graph.account(x)} for x in self.reviewers[thing.number]
            ],
        }

    def _listing(self, is_pr, states=None, labels=None, orderBy=None, filterBy=None, **_):
        world, wanted, order = self.world, {"states": states} | (filterBy or {}), orderBy or {}
        since = datetime.fromisoformat(wanted.get("since") or "1970-01-01T00:00Z")

        def key(thing):
            at = thing.updated_at(world.now) if order.get("field") == "UPDATED_AT" else thing.created_at
            place = int(at.timestamp()) * 10**6 + thing.number
            return f"{10**17 - place if order.get('direction') == 'DESC' else place:018}"

        things = [
            thing
            for thing in world.visible(is_pr)
            if not wanted["states"] or ("OPEN" in wanted["states"]) != bool(thing.closed_at(world.now))
            if thing.updated_at(world.now) >= since and (not labels or set(labels) & set(thing.labels))
            if wanted.get("createdBy") in (None, thing.author)
        ]
        return [(key(thing), partial(graph.item, world, thing)) for thing in sorted(things, key=key)]

    def _search(self, query, **_):
        if phrase := re.search(r'"(.+)" in:comments', query):
            things = (t for t in self.world.things.values() if any(phrase[1] in text for text in t.texts.values()))
            return [graph.item(self.world, thing) for thing in things if not thing.closed_at(self.world.now)]
        login = re.search(r"commenter:(\S+)", query)[1]
        things = (
            t for t in self.world.things.values() if any(e.actor == login and e.kind == "comment" for e in t.events)
        )
        return [graph.item(self.world, thing) for thing in things if thing.author != login][::-1]

    def _labels(self, request):
        return rest.paged(request, [{"name": name, "description": text} for name, text in self.descriptions.items()])

    def _create_label(self, request):
        if request.json["name"] in self.descriptions:
            return rest.refusal(422, "Validation Failed")
        self.descriptions[request.json["name"]] = request.json["description"]
        return {}

    def _people(self, logins, thing):
        return [{"login": login} for login in logins[thing.number]]

    def _shape(self, thing):
        return {"number": thing.number, "body": thing.body, "assignees": self._people(self.assignees, thing)} | {
            "updated_at": graph.stamp(thing.updated_at(self.world.now)),
            "state": "closed" if thing.closed_at(self.world.now) else "open",
            "node_id": f"{self.world.name} {thing.number}",
            "locked": thing.fields.get("locked", False),
            "active_lock_reason": thing.fields.get("activeLockReason"),
            "html_url": f"https://example.com/{self.world.name}/issues/{thing.number}",
        }

    def _folder(self, request):
        paths = self.world.git("ls-tree", "--name-only", "main", ".github/").splitlines()
        return [{"path": path} for path in paths] or rest.refusal(404, "Not Found")

    def _file(self, request, path):
        data = self.world.git("show", f"{request.query.get('ref', 'main')}:{path}", raw=True)
        return {"type": "file", "encoding": "base64", "size": len(data), "content": base64.encodebytes(data).decode()}

    def _permission(self, request, login):
        role = self.roles.get(login, "write" if login.startswith("maintainer") else "read")
        return {"permission": "read" if role == "triage" else role, "role_name": role}

    def _pulls(self, request):
        return [
            row
            | {"requested_reviewers": self._people(self.reviewers, self.world.things[row["number"]])}
            | {"assignees": self._people(self.assignees, self.world.things[row["number"]])}
            for row in rest.pulls(self.world, request)
        ]

    def _issues(self, request):
        own = (thing for thing in self.world.visible(False) if thing.author == request.query["creator"])
        found = [t for t in own if bool(t.closed_at(self.world.now)) == (request.query["state"] == "closed")]
        return [self._shape(thing) for thing in rest.paged(request, found[::-1])]

    def _open_issue(self, request):
        return self._shape(self.world.open(False, author=self.viewer, **request.json))

    def _update(self, request, number):
        thing, changes = self.world.things[int(number)], request.json
        thing.body = changes.get("body", thing.body)
        if changes.get("state") == "open" and thing.closed_at(self.world.now):
            thing.add("reopened", self.world.now, self.viewer)
        if changes.get("state") == "closed":
            thing.add("closed", self.world.now, self.viewer)
            self.closed_as[thing.number] = changes.get("state_reason")
        return self._shape(thing)

    def _comment(self, request, number):
        if self.world.things[int(number)].fields.get("locked"):
            return rest.refusal(403, "Unable to create comment because issue is locked")
        self.world.things[int(number)].add("comment", self.world.now, self.viewer, text=request.json["body"])
        return {"html_url": f"https://example.com/{self.world.name}/issues/{number}"}

    def _add_labels(self, request, number):
        for name in request.json["labels"]:
            self.label(self.world.things[int(number)], name, self.viewer)
        return []

    def _remove_label(self, request, number, name):
        self.unlabel(self.world.things[int(number)], name, self.viewer)
        return []

    def _assign(self, request, number):
        """As on GitHub, someone who cannot be assigned is left out with no error."""
        thing = self.world.things[int(number)]
        for login in (login for login in request.json["assignees"] if login.startswith("maintainer")):
            self.assignees[thing.number].append(login)
            self._mark(thing, "AssignedEvent", self.viewer, assignee=graph.account(login))
        return self._shape(thing)

    def _requested(self, request, number):
        return {"users": self._people(self.reviewers, self.world.things[int(number)]), "teams": []}

    def _request(self, request, number):
        thing, logins = self.world.things[int(number)], request.json["reviewers"]
        if any(self.roles.get(login) == "none" for login in logins):
            return rest.refusal(422, "Reviews may only be requested from collaborators.")
        if self.drops_requests:
            self.reviewers[thing.number], self.drops_requests = [], False
        for login in (login for login in logins if login not in self.reviewers[thing.number]):
            self.request(thing, login, self.viewer)
        return {"requested_reviewers": self._people(self.reviewers, thing), "requested_teams": []}

"""A small GitHub: tokens, budgets, faults, and git over HTTP."""

import re
from collections import Counter
from email.utils import format_datetime
from urllib.parse import urlencode

from tests.fakes import artifacts, graph, rest  # noqa: F401 (importing artifacts adds its routes)
from tests.fakes.http import Response, Server
from tests.fakes.world import World

READ_TOKEN, WRITE_TOKEN = "token-that-reads", "token-that-writes"


class FakeGitHub(Server):
    def __init__(self, folder):
        self.folder, self.worlds = folder, {}
        self.world = self.add_world("acme/widget")
        self.requests, self.writes = [], []  # to the API; git's are not counted
        self.budget = None  # requests an hour for each API; None is a server with its limits off
        self.forbidden = set()  # GraphQL fields
        self.graph_roots, self.routes = {}, list(rest.ROUTES)
        # Each is called with a request and a function that answers it, and returns a response or None.
        self.faults = []
        self._used = Counter()

    def add_world(self, name):
        self.worlds[name] = World(self.folder / name, name)
        return self.worlds[name]

    def fail(self, response, path="", times=1, after_applying=False):
        """Answer the next requests that match `METHOD /path` with this."""

        def fault(request, apply):
            nonlocal times
            if times and re.search(path, f"{request.method} {request.path}"):
                times -= 1
                if after_applying:
                    apply()
                return response
            return None

        self.faults.append(fault)

    def environment(self, token=READ_TOKEN):
        urls = {"GITHUB_API_URL": self.url, "GITHUB_GRAPHQL_URL": f"{self.url}/graphql", "GITHUB_SERVER_URL": self.url}
        return urls | {"GITHUB_REPOSITORY": self.world.name, "GITHUB_TOKEN": token}

    def answer(self, request):
        if found := re.fullmatch(r"/([^/]+/[^/]+)/(info/refs|git-upload-pack)", request.path):
            return self._git(self.worlds[found[1]], found[2], request)
        self.requests.append(request)
        faulted = (fault(request, lambda: self._api(request)) for fault in self.faults)
        return next(filter(None, faulted), None) or self._api(request)

    def _api(self, request):
        token, is_graphql = request.headers.get("authorization", "").removeprefix("Bearer "), request.path == "/graphql"
        if token not in (READ_TOKEN, WRITE_TOKEN):
            return rest.refusal(401, "Bad credentials")
        if request.method != "GET" and not is_graphql:
            self.writes.append(request)
            if token != WRITE_TOKEN:
                return rest.refusal(403, "Resource not accessible by integration")
        result = graph.execute(self, request.json) if is_graphql else self._rest(request)
        response = result if isinstance(result, Response) else Response(200, result)
        response.headers |= {"Date": format_datetime(self.world.now, usegmt=True)}
        if self.budget:
            hour = int(self.world.now.timestamp()) // 3600
            self._used[is_graphql, hour] += 1
            remaining = self.budget - self._used[is_graphql, hour]
            response.headers |= {"x-ratelimit-remaining": remaining, "x-ratelimit-reset": (hour + 1) * 3600}
        return response

    def _rest(self, request):
        for method, pattern, handler in reversed(self.routes):
            if method == request.method and (found := pattern.fullmatch(request.path)):
                parts = found.groupdict()
                world = self.worlds.get(parts.pop("repo", self.world.name))
                return handler(world, request, **parts) if world else rest.refusal(404, "Not Found")
        raise AssertionError(f"the fake has no route for {request.method} {request.path}")

    def _git(self, world, action, request):
        env = {
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": request.headers.get("git-protocol", ""),
            "PATH_TRANSLATED": f"{world.folder}/{action}",
            "QUERY_STRING": urlencode(request.query),
            "REQUEST_METHOD": request.method,
            "CONTENT_TYPE": request.headers.get("content-type", ""),
        }
        head, _, body = world.git("http-backend", stdin=request.body, env=env, raw=True).partition(b"\r\n\r\n")
        return Response(200, body, dict(line.split(": ", 1) for line in head.decode().splitlines()))

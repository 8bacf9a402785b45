"""Reads from GitHub: retried, counted and kept within the run's budget."""

import logging
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cache, cached_property, reduce
from itertools import chain
from pathlib import Path
from ssl import SSLContext
from typing import Any, TypeVar

import httpx2
from fastspec.oapi import SyncOpFunc
from fasttransport.errors import APIError
from ghapi.core import GhSyncTransport, pspec
from gql import GraphQLRequest
from gql.transport.exceptions import TransportError
from gql.transport.httpx import HTTPXTransport
from graphql import DocumentNode, OperationDefinitionNode, parse, print_ast, separate_operations
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from sensorloop.github import partial
from sensorloop.github.errors import NotFound, RateLimited, Unavailable, error_of, sent_at
from sensorloop.github.limits import Budget, PageSize
from sensorloop.settings import Settings
from sensorloop.text import Json

log = logging.getLogger(__name__)
T = TypeVar("T")

ATTEMPTS = 8  # enough to halve a page from 100 to 1
_LONGEST_WAIT_SECONDS = 300
_TIMEOUT_SECONDS = 30
_DEAREST_QUERY_POINTS = 8
_PAGE, _PAGES_A_REQUEST = 100, 20
_FAILURES_BEFORE_TAKING_PART = 3
_VARIABLE = re.compile(r"\$\w+")
# A hole in these would read as a deletion or as fewer minutes, and their callers have another way.
_WHOLE_OR_NOTHING = ("Overview", "OwnersRepositories", "Jobs", "CancelledJobs", "Posts", "OwnIssues", "OwnIssuesById")


@cache
def operations() -> dict[str, DocumentNode]:
    """Every query in `queries/` by name, each with the fragments that it uses."""
    files = sorted(Path(__file__).with_name("queries").glob("*.graphql"))
    return separate_operations(parse("\n".join(file.read_text("utf-8") for file in files), no_location=True))


@cache
def _side_by_side(*names: str) -> DocumentNode:
    """Queries of one field each as a single query. The nth is called `noden`, and its variables end in n."""
    declared, fields, fragments = [], [], {}
    for n, name in enumerate(names):
        for part in operations()[name].definitions:
            if isinstance(part, OperationDefinitionNode):
                numbered = rf"\g<0>{n}"
                declared += [_VARIABLE.sub(numbered, print_ast(each)) for each in part.variable_definitions or ()]
                fields.append(f"node{n}: " + _VARIABLE.sub(numbered, print_ast(part.selection_set.selections[0])))
            else:
                fragments[id(part)] = part
    joined = parse(f"query {names[0]}({' '.join(declared)}) {{ {' '.join(fields)} }}", no_location=True)
    return DocumentNode(definitions=(*joined.definitions, *fragments.values()))


@cache
def _certificates() -> SSLContext:
    """Loading them is most of the cost of a client, so all clients share one copy."""
    return httpx2.create_ssl_context()


def _pause(state: RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    if isinstance(error, RateLimited):
        seconds = error.seconds or 60.0 * min(state.attempt_number, 2)
    else:
        seconds = min(2.0 ** (state.attempt_number - 2), 8)
    log.info("attempt %d failed; waiting %g s. %s", state.attempt_number, seconds, error)
    return seconds


class GitHub:
    """One repository's API. Queries that declare `$owner` and `$name` are given the repository's."""

    def __init__(self, settings: Settings, sleep: Callable[[float], None] | None = None) -> None:
        self.settings = settings
        self.owner, _, self.name = settings.repo.partition("/")
        self.requests = 0
        self.withheld: set[str] = set()  # the fields that GitHub left out of a reply
        self.lost = 0  # how often it left out a whole node
        self._failures = 0  # queries in a row that came back with errors
        self.sleep = sleep or time.sleep
        self._authorization = {"Authorization": f"Bearer {settings.github_token.get_secret_value()}"}
        self._graphql_budget, self._rest_budget = Budget(_DEAREST_QUERY_POINTS), Budget(1)
        self._endpoints: dict[str, Any] = {}
        self._replies: list[httpx2.Response] = []
        self._server_time: datetime | None = None

    @property
    def now(self) -> datetime:
        """GitHub's clock at the first reply, or an earlier time that the user asked for. The future has no data."""
        if self._server_time is None:
            return self.settings.now
        asked = "now" in self.settings.model_fields_set
        return min(self.settings.now, self._server_time) if asked else self._server_time

    @contextmanager
    def share(self, part: float) -> Iterator[None]:
        """Within this, only that part of what is left of each budget may be spent."""
        with self._graphql_budget.share(part), self._rest_budget.share(part):
            yield

    def query(self, name: str, size: PageSize | None = None, /, **variables: object) -> Json:
        """Run a query, given by its name or its text, with `size` as its `$size`."""
        if size is None:
            return self.retrying(lambda: self._execute(name, variables))
        return self._shrinking(size, lambda: self._execute(name, variables | {"size": size.value}))

    def each(
        self, name: str, path: str, size: PageSize, /, after: str | None = None, **variables: object
    ) -> Iterator[Json]:
        """Every node of the connection at a dotted path."""
        while True:
            data = self.query(name, size, after=after, **variables)
            connection = reduce(lambda parent, key: parent[key], path.split("."), data)
            yield from present(connection)
            if not connection["pageInfo"]["hasNextPage"]:
                return
            after = connection["pageInfo"]["endCursor"]

    def whole(self, node: Json, key: str, name: str) -> Iterator[Json]:
        """A node's connection: the page that came with it, and any more through the query of that name."""
        self.complete([node], key, name)
        yield from present(node.get(key))

    def complete(self, nodes: Sequence[Json], key: str, name: str, /, **others: str) -> None:
        """Add all further pages to the nodes' connections, several in a request. `others` are more keys and queries."""
        queries = {key: name} | others

        def next_pages() -> list[tuple[tuple[Json, str], Json | None]]:
            batch, page = unfinished[: max(1, size.value // _PAGE)], min(_PAGE, size.value)
            asked = [
                (queries[key], {"id": node["id"], "after": node[key]["pageInfo"]["endCursor"], "size": page})
                for node, key in batch
            ]
            return list(zip(batch, self._together(asked), strict=True))

        size = PageSize(_PAGE * _PAGES_A_REQUEST)
        while unfinished := [(node, key) for key in queries for node in nodes if has_more(node, key)]:
            for (node, key), more in self._shrinking(size, next_pages):
                page = (more or {}).get(key)
                node[partial.WITHHELD] = partial.withheld(node) | (partial.withheld(more) if more and page else {key})
                info = page["pageInfo"] if page else {"hasNextPage": False}
                node[key] = {"nodes": present(node[key]) + present(page), "pageInfo": info}

    def nodes(
        self, name: str, ids: Sequence[str], size: PageSize, /, **variables: object
    ) -> Iterator[tuple[str, Json | None]]:
        """Each id with its node, read in batches. None is a node that no longer exists, or is withheld."""

        def next_batch() -> list[tuple[str, Json | None]]:
            batch = ids[done : done + size.value]
            if len(batch) <= _PAGE:
                return list(zip(batch, self._execute(name, variables | {"ids": batch})["nodes"], strict=True))
            lists = self._together([(name, {"ids": batch[n : n + _PAGE]}) for n in range(0, len(batch), _PAGE)])
            return list(zip(batch, chain(*lists), strict=True))

        done = 0
        while done < len(ids):
            found = self._shrinking(size, next_batch)
            done += len(found)
            yield from found

    def get(self, operation: str, /, **parameters: object) -> Any:
        """A REST read by ghapi's name for it, such as `actions.get_workflow_run`."""
        return self.retrying(lambda: _json(self._read(operation, parameters)))

    def get_all(self, operation: str, key: str | None = None, /, **parameters: object) -> Iterator[Json]:
        """Every row of a REST list, which may be wrapped in an object under `key`."""
        page = 1
        while True:
            body = self.get(operation, per_page=_PAGE, page=page, **parameters)
            rows = body[key] if key else body
            yield from rows
            if len(rows) < _PAGE:
                return
            page += 1

    def download(self, operation: str, /, **parameters: object) -> bytes:
        return self.retrying(lambda: self._read(operation, parameters).content)

    def retrying(self, attempt: Callable[[], T], faults: bool = True) -> T:
        """Wait out a short rate limit and, with `faults`, repeat after `Unavailable`."""

        def is_worth_it(error: BaseException) -> bool:
            if isinstance(error, RateLimited):
                return (error.seconds or 0) <= _LONGEST_WAIT_SECONDS
            return faults and isinstance(error, Unavailable)

        retry = retry_if_exception(is_worth_it)
        return Retrying(self.sleep, stop_after_attempt(ATTEMPTS), _pause, retry, reraise=True)(attempt)

    def _shrinking(self, size: PageSize, attempt: Callable[[], T]) -> T:
        def sized() -> T:
            began = time.monotonic()
            try:
                result = attempt()
            except Unavailable:
                size.failed()
                raise
            size.succeeded(time.monotonic() - began)
            return result

        return self.retrying(sized)

    def _together(self, queries: Sequence[tuple[str, Mapping[str, object]]]) -> list[Any]:
        variables = {f"{key}{n}": value for n, (_, given) in enumerate(queries) for key, value in given.items()}
        data = self._execute(queries[0][0], variables, _side_by_side(*(name for name, _ in queries)))
        return [data[f"node{n}"] for n in range(len(queries))]

    def _execute(self, name: str, variables: dict[str, object], document: DocumentNode | None = None) -> Json:
        """Errors within single nodes cost only what they touch. Any other is raised."""
        self._graphql_budget.check()
        self.requests += 1
        self._replies.clear()
        log.debug("GraphQL %.40s %.200s", name, variables)
        document = document or operations().get(name) or parse(name, no_location=True)
        request = GraphQLRequest(document, operation_name=name if name in operations() else None)
        request.variable_values = {"owner": self.owner, "name": self.name} | variables
        try:
            result = self._transport.execute(request)
        except TransportError as error:
            if not self._replies:
                raise _unreachable(error) from error
            raise error_of(self._replies[-1]) from error
        self._observe(self._graphql_budget, self._replies[-1])
        errors: Any = result.errors or ()
        holes = partial.holes_of(errors, is_last_resort=self._failures >= _FAILURES_BEFORE_TAKING_PART)
        if not result.data or holes is None or (name in _WHOLE_OR_NOTHING and not all(h.is_deletion for h in holes)):
            self._failures += 1
            raise error_of(self._replies[-1])
        data, self._failures = dict(result.data), 0
        partial.mark(data, holes)
        if fields := partial.spoilers(data, holes):
            partial.mend(data, holes, self._execute(name, variables, partial.without(document, fields)), fields)
        if name in operations():
            self.withheld |= {hole.field for hole in holes} - {partial.TEAM, ""}
            self.lost += sum(partial.is_lost(data, hole) for hole in holes)
        return data

    def _read(self, operation: str, parameters: dict[str, object]) -> httpx2.Response:
        self._rest_budget.check()
        return self._send("GET", operation, parameters)

    def _send(self, verbs: str, operation: str, parameters: dict[str, object]) -> httpx2.Response:
        endpoint = self._endpoint(operation)
        if endpoint.verb.upper() not in verbs.split():
            raise TypeError(f"{operation} is a {endpoint.verb}, not one of {verbs}")
        # ghapi resolves dots in a route, which would let a branch or label name reach another endpoint.
        for key in set(endpoint.route_params) & set(parameters):
            if {".", ".."} & set(str(parameters[key]).split("/")):
                raise NotFound(404, f"{parameters[key]!r} cannot be part of an address")
        self.requests += 1
        log.debug("%s %s %.200s", endpoint.verb.upper(), operation, parameters)
        headers = self._authorization | {"X-GitHub-Api-Version": "2022-11-28"}
        try:
            response: httpx2.Response = endpoint(**parameters, headers_=headers, raw_=True)
        except (APIError, httpx2.HTTPError) as error:
            failed = getattr(error, "response", None)
            raise (_unreachable(error) if failed is None else error_of(failed)) from error
        self._observe(self._rest_budget, response)
        return response

    def _observe(self, budget: Budget, response: httpx2.Response) -> None:
        budget.observe(response.headers)
        self._server_time = self._server_time or sent_at(response)

    @cached_property
    def _transport(self) -> HTTPXTransport:
        def keep(response: httpx2.Response) -> None:
            """gql drops the status and the body of a failed reply."""
            response.read()
            self._replies.append(response)

        transport = HTTPXTransport(
            self.settings.graphql_url,
            headers=self._authorization,
            timeout=_TIMEOUT_SECONDS,
            verify=_certificates(),
            event_hooks={"response": [keep]},
        )
        transport.connect()
        return transport

    def _endpoint(self, operation: str) -> Any:
        """Built singly, because `GhApi` builds all of GitHub's thousand endpoints for the few that a run calls."""
        if operation not in self._endpoints:
            (spec,) = (spec for spec in pspec.ops if f"{spec.group}.{spec.name}" == operation)
            defaults = {"owner": self.owner, "repo": self.name} if self.name else {}
            self._endpoints[operation] = SyncOpFunc(spec, self._rest, self.settings.api_url, defaults=defaults)
        return self._endpoints[operation]

    @cached_property
    def _rest(self) -> Any:
        client = httpx2.Client(timeout=_TIMEOUT_SECONDS, follow_redirects=True, verify=_certificates())
        return GhSyncTransport(client=client, base_headers={"Accept": "application/vnd.github.v3+json"})


def present(connection: Json | None) -> list[Json]:
    """A connection's nodes. A null is one that was withheld, or is hidden from everyone, such as spam."""
    return [node for node in (connection or {}).get("nodes") or () if node]


def has_more(node: Json, key: str) -> bool:
    return bool(node.get(key) and node[key]["pageInfo"]["hasNextPage"])


def _json(response: httpx2.Response) -> Any:
    try:
        return response.json()
    except ValueError:
        raise error_of(response) from None


def _unreachable(error: Exception) -> Unavailable:
    reason = getattr(error, "message", None) or error
    return Unavailable(f"GitHub could not be reached ({reason}). A later run tries again.")

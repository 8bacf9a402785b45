"""A workflow token's hourly budgets, with GraphQL charged in points as GitHub documents it."""

from collections import Counter

import graphql

from tests.fakes.graph import checked


def points_of(body):
    """A connection is fetched once for each node that its parents could have. A hundred fetches make a point."""
    definitions, variables = checked(body["query"]).definitions, body.get("variables") or {}
    fragments = {each.name.value: each for each in definitions if isinstance(each, graphql.FragmentDefinitionNode)}

    def arguments(node):
        return {each.name.value: graphql.value_from_ast_untyped(each.value, variables) for each in node.arguments or ()}

    def fetches(node, parents):
        if any((arguments(each)["if"] is True) == (each.name.value == "skip") for each in node.directives or ()):
            return 0
        if isinstance(node, graphql.FragmentSpreadNode):
            return fetches(fragments[node.name.value], parents)
        given = arguments(node) if isinstance(node, graphql.FieldNode) else {}
        size = next((given[key] for key in ("first", "last") if isinstance(given.get(key), int)), 0)
        below = parents * (size or len(given.get("ids", [0])))
        parts = node.selection_set.selections if node.selection_set else ()
        return (parents if size else 0) + sum(fetches(part, below) for part in parts)

    (operation,) = (each for each in definitions if isinstance(each, graphql.OperationDefinitionNode))
    return max(1, round(fetches(operation, 1) / 100))


class Meter:
    """Add one to a fake's `faults`."""

    def __init__(self, world, limit=1000):
        self._world, self.limit, self._used = world, limit, Counter()

    @property
    def points(self):
        return self._used["/graphql", self._hour]

    @property
    def rest_requests(self):
        return self._used["rest", self._hour]

    @property
    def _hour(self):
        return int(self._world.now.timestamp()) // 3600

    def __call__(self, request, apply):
        key, cost = (request.path, points_of(request.json)) if request.path == "/graphql" else ("rest", 1)
        self._used[key, self._hour] += cost
        response, remaining = apply(), self.limit - self._used[key, self._hour]
        response.headers |= {"x-ratelimit-remaining": remaining, "x-ratelimit-reset": (self._hour + 1) * 3600}
        return response

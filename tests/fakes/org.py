"""Review threads, an owner's list of repositories, and a chat's webhook."""

from tests.fakes import graph
from tests.fakes.http import Response, Server

LINTER = "linter[bot]"


class Threads:
    """Serves threads on a fake GitHub's pull requests, and by their own ids."""

    def __init__(self, github):
        self._github, self._by_id = github, {}
        github.graph_roots["nodes"] = lambda ids: [*map(self._node, ids)]

    def start(self, pull, body="Look at this.", by=LINTER, resolved=False, outdated=False, review="COMMENTED"):
        """Returns the thread's node, which a test may change. `review=None` leaves no review in the timeline."""
        if review and not any(event.kind == "review" and event.actor == by for event in pull.events):
            pull.add("review", pull.created_at, by, review)
        name = f"thread-{len(self._by_id)}"
        thread = {"__typename": "PullRequestReviewThread", "id": name, "isResolved": resolved, "isOutdated": outdated}
        thread["comments"] = [
            {"body": body, "author": graph.account(by)},
            {"body": "BLOCKER: a reply, which is no finding", "author": graph.account(LINTER)},
        ]
        pull.fields.setdefault("reviewThreads", []).append(thread)
        self._by_id[name] = thread
        return thread

    def delete(self, pull, thread):
        pull.fields["reviewThreads"].remove(thread)
        self._by_id[thread["id"]] = graph.Refusal("NOT_FOUND")

    def _node(self, name):
        if name in self._by_id:
            return self._by_id[name]
        repo, number = name.split()
        world = self._github.worlds[repo]
        return graph.item(world, world.things[int(number)])


def list_repositories(github):
    def repository(world):
        return {"isArchived": False, "isFork": False} | graph.repository(world)

    def owner(login):
        worlds = [world for name, world in sorted(github.worlds.items()) if name.startswith(f"{login}/")]
        return {"__typename": "Organization", "repositories": [*map(repository, worlds)]} if worlds else None

    github.graph_roots["repositoryOwner"] = owner


class Channel(Server):
    def __init__(self):
        self.posts, self.reply = [], Response(202, b"")

    def answer(self, request):
        self.posts.append(request)
        return self.reply

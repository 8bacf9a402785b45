"""The REST routes. `~` stands for a repository, whose world is a handler's first argument."""

import base64
import re
from datetime import timedelta

from tests.fakes.graph import stamp
from tests.fakes.http import Response
from tests.fakes.world import BOT

ROUTES = []


def route(method, path):
    def register(handler):
        ROUTES.append((method, re.compile(path.replace("~", "/repos/(?P<repo>[^/]+/[^/]+)")), handler))
        return handler

    return register


def paged(request, rows):
    size, number = int(request.query.get("per_page", 30)), int(request.query.get("page", 1))
    return rows[(number - 1) * size : number * size]


def refusal(status, message):
    return Response(status, {"message": message})


@route("GET", "~")
def repository(world, request):
    return {"full_name": world.name, "default_branch": "main", "private": world.fields.get("isPrivate", False)}


@route("GET", "~/collaborators/(?P<login>.+)/permission")
def permission(world, request, login):
    return {"permission": "write" if login in world.writers else "read"}


@route("GET", "~/actions/runs")
def runs(world, request):
    assert "created" not in request.query, "a filtered listing can be stale"
    return {"workflow_runs": [run_shape(world, run) for run in paged(request, world.listed_runs())]}


def run_shape(world, run):
    started = min((job.started_at for job in run.jobs if job.attempt == run.attempts > 1), default=run.created_at)
    return (
        {"id": run.id, "check_suite_node_id": f"{world.name} {run.suite}", "name": run.workflow, "event": run.event}
        | {"conclusion": run.conclusion if run.updated_at <= world.now else None, "run_attempt": run.attempts}
        | {"created_at": stamp(run.created_at), "updated_at": stamp(min(run.updated_at, world.now))}
        | {"path": run.path, "head_sha": run.commit, "head_branch": run.branch, "run_started_at": stamp(started)}
        | {"repository": {"id": 1}, "head_repository": {"id": run.fork or 1}}
    )


@route("GET", r"~/actions/runs/(?P<number>\d+)/jobs")
def jobs(world, request, number):
    run = world.run_of(f"suite-{number}")
    rows = [
        {"id": run.id * 1000 + n, "name": job.name, "conclusion": job.conclusion}
        | {"created_at": stamp(run.created_at), "started_at": stamp(job.started_at)}
        | {"completed_at": stamp(job.completed_at) if job.completed_at <= world.now else None}
        | {"run_attempt": job.attempt, "steps": [] if job in world.never_ran else list(steps(world, job))}
        for n, job in enumerate(run.jobs)
    ]
    return {"jobs": paged(request, rows)}


def steps(world, job):
    """Laid end to end. The last one ends as its job does."""
    planned, at = getattr(world, "steps", {}).get(job.name, [("Run", 0)]), job.started_at
    for n, (name, minutes) in enumerate(planned, 1):
        began, at = at, at + timedelta(minutes=minutes)
        conclusion = job.conclusion if n == len(planned) else "success"
        yield {"name": name, "started_at": stamp(began), "completed_at": stamp(at), "conclusion": conclusion}


@route("GET", "~/contents/(?P<path>.+)")
def contents(world, request, path):
    if not world.git("ls-tree", "main", "--", path):
        return refusal(404, "Not Found")
    data = world.git("show", f"main:{path}", raw=True)
    return {"type": "file", "encoding": "base64", "size": len(data), "content": base64.b64encode(data).decode()}


def pull_shape(world, pull):
    home = {"full_name": "stranger/fork" if pull.from_fork else world.name}
    return {
        "number": pull.number,
        "html_url": f"https://example.com/{world.name}/pull/{pull.number}",
        "state": "closed" if pull.closed_at(world.now) else "open",
        "updated_at": stamp(pull.updated_at(world.now)),
        "user": {"login": pull.author},
        "head": {"ref": pull.head, "repo": home, "sha": pull.head.startswith("bot/") and world.tip(pull.head)},
    }


@route("GET", "~/pulls")
def pulls(world, request):
    head, state = request.query.get("head", "").partition(":")[2], request.query["state"]
    found = [p for p in world.visible(True) if head in ("", p.head) and (state == "all" or not p.closed_at(world.now))]
    return [pull_shape(world, pull) for pull in paged(request, found)]


@route("GET", r"~/pulls/(?P<number>\d+)")
def pull(world, request, number):
    return pull_shape(world, world.things[int(number)])


@route("POST", "~/pulls")
def open_pull(world, request):
    body = request.json
    details = {"title": body["title"], "body": body["body"], "head": body["head"], "opened_as_draft": body["draft"]}
    return pull_shape(world, world.open(True, author=BOT, **details))


@route("GET", r"~/issues/(?P<number>\d+)/comments")
def comments(world, request, number):
    thing = world.things[int(number)]
    since = request.query.get("since", "")
    found = (event for event in thing.past(world.now) if event.kind == "comment" and stamp(event.at) >= since)
    url = f"https://example.com/{world.name}/issues/{number}"
    return [
        {"user": {"login": e.actor}, "body": thing.texts.get(e, ""), "html_url": url, "created_at": stamp(e.at)}
        for e in paged(request, list(found))
    ]


@route("POST", r"~/issues/(?P<number>\d+)/comments")
def comment(world, request, number):
    world.things[int(number)].add("comment", world.now, BOT, text=request.json["body"])
    return {"html_url": f"https://example.com/{world.name}/issues/{number}"}


@route("GET", r"~/compare/(?P<base>\w+)\.\.\.(?P<head>\w+)")
def compare(world, request, base, head):
    ahead = int(world.git("rev-list", "--count", f"{base}..{head}"))
    return {"ahead_by": ahead, "merge_base_commit": {"sha": world.git("merge-base", base, head)}}


@route("GET", "~/git/ref/heads/(?P<branch>.+)")
def ref(world, request, branch):
    return {"object": {"sha": world.tip(branch)}} if world.tip(branch) else refusal(404, "Not Found")


@route("POST", "~/git/blobs")
def create_blob(world, request):
    return {"sha": world.blob(base64.b64decode(request.json["content"]))}


@route("POST", "~/git/trees")
def create_tree(world, request):
    entries = [(entry["path"], entry["mode"], entry["sha"]) for entry in request.json["tree"]]
    return {"sha": world.tree(request.json.get("base_tree"), entries)}


@route("POST", "~/git/commits")
def create_commit(world, request):
    body = request.json
    return {"sha": world.git("commit-tree", body["tree"], "-p", *body["parents"], "-m", body["message"])}


@route("POST", "~/git/refs")
def create_ref(world, request):
    if world.tip(request.json["ref"].removeprefix("refs/heads/")):
        return refusal(422, "Reference already exists")
    world.git("update-ref", request.json["ref"], request.json["sha"])
    return {}


@route("PATCH", "~/git/refs/heads/(?P<branch>.+)")
def update_ref(world, request, branch):
    assert not request.json.get("force")
    if world.git("merge-base", branch, request.json["sha"]) != world.tip(branch):
        return refusal(422, "Update is not a fast forward")
    world.git("update-ref", f"refs/heads/{branch}", request.json["sha"])
    for pull in (pull for pull in world.visible(True) if pull.head == branch):
        pull.touched_at = world.now
    return {}


@route("PUT", r"~/issues/(?P<number>\d+)/lock")
def lock(world, request, number):
    world.things[int(number)].fields |= {"locked": True, "activeLockReason": (request.json or {}).get("lock_reason")}
    return {}


@route("DELETE", r"~/issues/(?P<number>\d+)/lock")
def unlock(world, request, number):
    world.things[int(number)].fields |= {"locked": False, "activeLockReason": None}
    return {}

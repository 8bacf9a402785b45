"""Artifacts, the runs that made them, and those runs' logs."""

import base64
import hashlib
import io
import zipfile

from tests.fakes import rest
from tests.fakes.graph import stamp
from tests.fakes.http import Response
from tests.fakes.rest import paged, refusal, route

WORKFLOW = ".github/workflows/sensorloop.yml"
FIRST_RUN = 10**9  # above the ids of the runs of CI


def zipped(folder):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path in folder.iterdir():
            archive.write(path, path.name)
    return buffer.getvalue()


def start_run(world, event="schedule", path=WORKFLOW, branch="main", fork=False, commit=None, **fields):
    """A run with no artifact yet. `logs` holds the log of each job that has ended."""
    number, home = FIRST_RUN + len(world.artifacts), {"id": 2 if fork else 1}
    run = {"id": number, "event": event, "path": path, "head_branch": branch, "conclusion": "success"}
    run |= {"head_sha": commit or world.tip(branch) or "0" * 40, "repository": {"id": 1}, "head_repository": home}
    run |= {"created_at": stamp(world.now), "updated_at": stamp(world.now), "actor": {"login": "someone"}} | fields
    world.artifacts.append({"about": None, "zip": None, "run": run, "logs": []})
    return world.artifacts[-1]


def upload(world, data, event="schedule", name="sensorloop-state", **origin):
    """`data` is a zip's bytes, or a folder."""
    entry, data = start_run(world, event, **origin), data if isinstance(data, bytes) else zipped(data)
    run = entry["run"]
    of_run = {"id": run["id"], "repository_id": 1, "head_repository_id": run["head_repository"]["id"]}
    about = {"id": len(world.artifacts), "name": name, "expired": False, "created_at": stamp(world.now)}
    about |= {"size_in_bytes": len(data), "digest": f"sha256:{hashlib.sha256(data).hexdigest()}"}
    entry.update(about=about | {"workflow_run": of_run | {"head_branch": run["head_branch"]}}, zip=data)
    return entry


def end_attempt(world, entry, printed):
    """As the runner would log what a job printed."""
    entry["logs"].append("\ufeff" + "".join(f"{stamp(world.now)} {line}\r\n" for line in printed.splitlines()))


def entry_of(world, run):
    return world.artifacts[int(run) - FIRST_RUN] if 0 <= int(run) - FIRST_RUN < len(world.artifacts) else None


@route("GET", "~/actions/artifacts")
@route("GET", r"~/actions/runs/(?P<number>\d+)/artifacts")
def artifacts(world, request, number=None):
    entries = [entry_of(world, number)] if number else reversed(world.artifacts)
    rows = [entry["about"] for entry in entries if entry["about"] and entry["about"]["name"] == request.query["name"]]
    return {"artifacts": paged(request, rows)}


@route("GET", r"~/actions/runs/(?P<number>\d+)")
def run(world, request, number):
    return entry_of(world, number)["run"]


@route("GET", "~/actions/runs")
@route("GET", "~/actions/workflows/(?P<file>[^/]+)/runs")
def runs(world, request, file=""):
    if not (file or "event" in request.query):
        return rest.runs(world, request)
    found = [entry["run"] for entry in reversed(world.artifacts) if entry["run"]["path"].endswith(file)]
    for field, wanted in (("event", request.query.get("event")), ("conclusion", request.query.get("status"))):
        found = [run for run in found if run[field] == wanted] if wanted else found
    return {"workflow_runs": paged(request, found[:1000] if "event" in request.query else found)}


@route("GET", r"~/actions/artifacts/(?P<number>\d+)/zip")
def download(world, request, number):
    return Response(200, world.artifacts[int(number) - 1]["zip"], {"Content-Type": "application/zip"})


@route("GET", r"~/actions/runs/(?P<number>1\d{9})/jobs")
def jobs(world, request, number):
    if (entry := entry_of(world, number)) is None:
        return rest.jobs(world, request, number)
    ended = [{"id": int(number) * 100 + n, "conclusion": "success"} for n in range(len(entry["logs"]))]
    running = {"id": int(number) * 100 + 99, "conclusion": None}
    return {"jobs": paged(request, [*ended, running] if request.query.get("filter") == "all" else [running])}


@route("GET", r"~/actions/jobs/(?P<number>\d+)/logs")
def log(world, request, number):
    text = entry_of(world, int(number) // 100)["logs"][int(number) % 100]
    return refusal(410, "Gone") if text is None else Response(200, text.encode(), {"Content-Type": "text/plain"})


@route("GET", "~/branches")
def protected_branches(world, request):
    assert request.query["protected"] == "true", "a full listing takes a request for every hundred"
    return paged(request, [{"name": name} for name in world.fields.get("protected", ())])


@route("GET", "~/git/matching-refs/heads")
def heads(world, request):
    return [{"ref": ref} for ref in world.git("for-each-ref", "--format=%(refname)", "refs/heads").split()]


@route("GET", "~/branches/(?P<name>.+)")
def branch(world, request, name):
    """Like GitHub, it sends a `master` that does not exist to the default branch."""
    if world.tip(name):
        return {"name": name}
    return {"name": "main"} if name == "master" else refusal(404, "Branch not found")


@route("GET", r"~/contents/(?P<path>\.github/workflows/.+)")
def workflow_file(world, request, path):
    commit = request.query.get("ref", "main")
    if not (has(world, commit) and world.git("ls-tree", commit, "--", path)):
        return refusal(404, "Not Found")
    return {"type": "file", "content": base64.b64encode(world.git("show", f"{commit}:{path}", raw=True)).decode()}


@route("GET", r"~/compare/(?P<base>\w+)\.\.\.(?P<head>\w+)")
def compare(world, request, base, head):
    if not (has(world, base) and has(world, head)):
        return refusal(404, "Not Found")
    lines = map(str.split, world.git("rev-list", "--parents", f"{base}..{head}").splitlines())
    commits = [{"sha": sha, "parents": [{"sha": parent} for parent in parents]} for sha, *parents in lines]
    return rest.compare(world, request, base, head) | {"commits": commits}


def has(world, commit):
    return commit != "0" * 40

"""Artifacts, and the runs that made them."""

import hashlib
import io
import zipfile

from tests.fakes.graph import stamp
from tests.fakes.http import Response
from tests.fakes.rest import paged, route

WORKFLOW = ".github/workflows/sensorloop.yml"


def zipped(folder):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path in folder.iterdir():
            archive.write(path, path.name)
    return buffer.getvalue()


def upload(world, data, event="schedule", path=WORKFLOW, branch="main", fork=False, name="sensorloop-state"):
    """`data` is a zip's bytes, or a folder."""
    data, number = data if isinstance(data, bytes) else zipped(data), len(world.artifacts) + 1
    run = {"id": number, "repository_id": 1, "head_repository_id": 2 if fork else 1, "head_branch": branch}
    about = {"id": number, "name": name, "expired": False, "created_at": stamp(world.now), "workflow_run": run}
    about |= {"size_in_bytes": len(data), "digest": f"sha256:{hashlib.sha256(data).hexdigest()}"}
    world.artifacts.append({"about": about, "zip": data, "run": {"event": event, "path": path}})
    return world.artifacts[-1]


@route("GET", "~/actions/artifacts")
def artifacts(world, request):
    rows = [artifact["about"] for artifact in world.artifacts if artifact["about"]["name"] == request.query["name"]]
    return {"artifacts": paged(request, rows)}


@route("GET", r"~/actions/runs/(?P<number>\d+)")
def run(world, request, number):
    return world.artifacts[int(number) - 1]["run"]


@route("GET", r"~/actions/artifacts/(?P<number>\d+)/zip")
def download(world, request, number):
    return Response(200, world.artifacts[int(number) - 1]["zip"], {"Content-Type": "application/zip"})

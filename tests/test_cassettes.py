"""Pins what the three clients put on the wire. `make cassettes` records them again, from the fakes."""

import json
from datetime import timedelta
from pathlib import Path

import pytest
import vcr

from sensorloop.activity.cache import Cache
from sensorloop.github.client import GitHub
from sensorloop.github.collector import Collector
from sensorloop.github.status import read_overview
from sensorloop.model import Model, ToolResult
from sensorloop.settings import Settings
from tests.fakes.messages import call, text, turn
from tests.fakes.world import NOW
from tests.github.test_collection import ci_run

CASSETTES = Path(__file__).with_name("cassettes")


def without_the_port(request):
    request.uri = request.uri.replace(f":{request.port}", "")
    request.headers = {name: value for name, value in request.headers.items() if name.lower() == "content-type"}
    return request


@pytest.fixture
def cassette(request):
    path, is_recording = CASSETTES / f"{request.node.name[5:]}.yaml", request.config.getoption("--record")
    if is_recording:
        path.unlink(missing_ok=True)
    # By default vcrpy ignores the body, and would give any query the recorded answer.
    options = {"match_on": ("method", "path", "query", "body"), "before_record_request": without_the_port}
    with vcr.use_cassette(path, record_mode="all" if is_recording else "none", **options) as tape:
        yield tape
    assert is_recording or tape.all_played


def test_collection(cassette, github, world):
    world.open(True, NOW - timedelta(hours=30)).add("review", NOW - timedelta(hours=26), state="APPROVED")
    world.open(False, NOW - timedelta(days=500), "ghost")
    world.runs = [ci_run(1, NOW - timedelta(days=2), minutes=7)]
    client = GitHub(Settings())

    collected = Collector(client, read_overview(client), Cache(), lambda stage, share: None).collect()

    activity = collected.activity
    assert [sample.value for sample in activity.pulls.wait_hours.on(activity.yesterday)] == [4]
    assert [issue.author for issue in activity.issues.open_on(activity.yesterday)] == ["ghost"]
    assert [usage.minutes for usage in activity.ci.in_week_ending(activity.yesterday)] == [7]
    assert [entry.reason for entry in collected.queue] == ["first-review", "merge"]


def test_conversation(cassette, model):
    model.agent = [turn(call("count", what="issues")), turn(text("Three."))]
    tools = [{"name": "count", "input_schema": {"type": "object"}}]
    conversation = Model("a-model", Settings()).converse("Be brief.", tools)

    (asked,) = conversation.say("How many?").calls
    reply = conversation.say(results=[ToolResult(asked, "3")])

    assert (asked.arguments, reply.text) == ({"what": "issues"}, "Three.")
    assert "key-for" not in json.dumps([dict(request.headers) for request in cassette.requests])

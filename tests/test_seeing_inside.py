"""The log and the transcripts."""

import json

import pytest

from tests.fakes.github import READ_TOKEN
from tests.fakes.messages import KEY, call, error, turn
from tests.fakes.rest import refusal
from tests.fakes.scripts import investigating


@pytest.mark.parametrize("how", [{"options": ["--verbose"]}, {"env": {"RUNNER_DEBUG": "1"}}])
def test_the_log_has_each_request_retry_and_decision_and_no_secret(how, sensorloop, github):
    github.fail(refusal(502, f"no {READ_TOKEN}"), "graphql")

    log = sensorloop.run(*how.get("options", ()), env=how.get("env")).stderr

    assert log.count("client: GraphQL") + log.count("client: GET") == len(github.requests)
    assert "attempt 1 failed" in log
    assert "candidates: []" in log
    assert READ_TOKEN not in log
    assert "client:" not in sensorloop.run().stderr


def test_transcripts_are_written_on_request_and_on_failure_too(sensorloop, slowed, model):
    slowed.commit({"leak.txt": KEY})
    model.agent = [turn(call("read_file", path="leak.txt")), error(401, "authentication_error")]
    sensorloop.run("--transcripts")

    text = (sensorloop.out / "transcripts/agent-1.json").read_text()
    assert "refused the request" in json.loads(text)["last"]["error"]
    assert "[redacted]" in text

    model.agent = investigating()
    sensorloop.run("--transcripts")
    assert "A scripted verdict." in (sensorloop.out / "transcripts/critic-1.json").read_text()

    sensorloop.run(env={"ANTHROPIC_API_KEY": None, "ANTHROPIC_BASE_URL": None})
    assert not (sensorloop.out / "transcripts").exists()

"""Reaching a model: the Claude API's demands, and a local server's habits."""

import json

import pytest

from sensorloop.changes.verdicts import Submission
from sensorloop.critic.critic import Critic
from sensorloop.model import Model, ModelError
from sensorloop.model.local_servers import fills_a_context
from sensorloop.settings import Settings
from tests.critic.critics import JUNK
from tests.fakes.messages import call, error, turn
from tests.fakes.scripts import conclusion, verdict

LONG = Submission(description="A long account of a change, in plain words. " * 600)


@pytest.mark.parametrize("workspace", ["", "wrkspc_1"])
def test_the_workspace_is_sent_only_if_there_is_one(model, workspace):
    Critic.of(Settings.load(anthropic_workspace_id=workspace)).judge(LONG)

    assert model.headers.get("anthropic-workspace-id") == (workspace or None)


@pytest.mark.parametrize(
    ("reason", "is_claude", "advice"),
    [
        ("anthropic-workspace-id is required for this key", True, "Set `anthropic-workspace-id`"),
        ("Your credit balance is too low", True, "Add credit"),
        ("prompt is too long: 9 tokens > 8 maximum", True, "Send less"),
        ("the request exceeds the available context size", False, "at least 32,000 tokens"),
        ("this model does not support tools", False, "set another `model`"),
    ],
)
def test_a_refused_request_gives_the_servers_reason_and_advice_that_fits(model, monkeypatch, reason, is_claude, advice):
    monkeypatch.setattr("sensorloop.model.platforms._CLAUDE_API", model.url)
    model.critic = [error(400, reason)]
    settings = Settings.load(anthropic_base_url="" if is_claude else model.url)
    with pytest.raises(ModelError) as raised:
        Model("m", settings).converse("Be brief.").say("Hi")

    assert f"(400: {reason})" in str(raised.value)
    assert advice in str(raised.value)
    assert ("32,000" in str(raised.value)) == ("32,000" in advice)


@pytest.mark.parametrize(
    "reply", [turn(stop_reason="refusal"), error(400, "Output blocked by content filtering policy")]
)
def test_the_providers_refusal_is_no_verdict_and_is_not_asked_again(critic, model, reply):
    model.critic = [reply]
    judgement = critic.judge(LONG)

    assert (judgement.approves, judgement.is_declined) == (False, True)


@pytest.mark.parametrize(
    ("count", "approves"),
    [
        (lambda size: size, True),
        (lambda size: 0, True),
        (lambda size: 10, True),
        (lambda size: size // 2, False),
        (lambda size: 514, False),
        (lambda size: 8192, False),  # too little is lost for the count to look short
    ],
    ids=["whole", "no count", "a placeholder", "halved", "a tiny context", "just over"],
)
def test_a_prompt_that_the_server_cut_yields_no_approval(critic, model, count, approves):
    model.counts = lambda size: {"input_tokens": count(size)}
    judgement = critic.judge(LONG)

    assert judgement.approves is approves
    assert ("OLLAMA_CONTEXT_LENGTH" in judgement.failure) is not approves


def test_a_count_that_is_a_contexts_size_by_chance_is_believed(critic, model):
    counts = [8192, 8208]
    model.counts = lambda size: {"input_tokens": counts.pop(0)}

    assert critic.judge(LONG).approves
    assert critic.model.usage.requests == 2


def test_a_retry_from_which_the_server_dropped_the_change_yields_no_approval(critic, model):
    counts, model.critic = [2000, 1900], [JUNK(None), verdict()]
    model.counts = lambda size: {"input_tokens": counts.pop(0)}

    assert "cut the prompt" in critic.judge(Submission(kind="comment", description="Short. " * 90)).failure


def test_ollama_gets_whole_schemas_and_its_recounted_turns_do_not_use_up_the_limit(sensorloop, slowed, model):
    model.counts = lambda size: {"input_tokens": size + 4 * fills_a_context(size)}
    reads = turn(call("list_files"), call("list_files"))
    model.agent = [reads] * 8 + [turn(conclusion("pr_wait_hours", change=False))]
    sensorloop.run("--max-tokens", 15_000)

    assert sensorloop.report["drafted"]["ending"] == "finding"
    tools = {tool["name"]: tool["input_schema"] for tool in model.agent_requests[0]["tools"]}
    assert "$ref" not in json.dumps([tools, model.seeded_requests[0]["output_config"]])
    assert "claim" in tools["conclude"]["properties"]["causes"]["items"]["properties"]

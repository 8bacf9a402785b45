"""Claude through a cloud, or by the workflow's identity, against stand-ins on loopback."""

import json
import os
import socket
import sys

import pytest

from sensorloop.changes.verdicts import Submission
from sensorloop.critic.critic import Critic
from sensorloop.errors import SensorloopError
from sensorloop.model import Model
from sensorloop.settings import Settings
from tests.fakes.clouds import AWS_SECRET, CLOUD_KEY, JOB_TOKEN, NO_METADATA, FakeCloud
from tests.fakes.http import Response
from tests.fakes.messages import call, error, turn
from tests.fakes.scripts import always, conclusion, verdict

WAYS = ["bedrock role", "bedrock key", "vertex file", "vertex token", "foundry key", "foundry token", "federation"]
CHANGE = Submission(description="A small change.")


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch, tmp_path):
    """Nor does a sign-in library find this machine's own credentials."""
    for name in [name for name in os.environ if name.startswith(("AWS_", "GOOGLE_", "CLOUD", "ACTIONS_", "CLAUDE_"))]:
        monkeypatch.delenv(name)
    for name, value in (NO_METADATA | {"HOME": str(tmp_path), "NO_PROXY": "*", "no_proxy": "*"}).items():
        monkeypatch.setenv(name, value)
    look_up = socket.getaddrinfo

    def guarded(host, *rest, **options):
        if host != "127.0.0.1":
            pytest.fail(f"{host} is not a stand-in")
        return look_up(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.fixture
def cloud():
    with FakeCloud() as server:
        server.critic = always(verdict())
        yield server


@pytest.fixture
def sign_in(cloud, monkeypatch, tmp_path):
    def leave(way, **changes):
        for name, value in (cloud.way_in(way, tmp_path) | changes).items():
            monkeypatch.setenv(name, value)
        return Settings.load()

    yield leave
    if aws := sys.modules.get("anthropic._cloud_clients.aws._auth"):
        aws._get_session.cache_clear()  # it keeps the first credentials that it finds


@pytest.mark.parametrize("way", WAYS)
def test_the_daily_run_investigates_with_no_key(sensorloop, habitually_late, cloud, sign_in, way):
    sign_in(way)
    cloud.agent = [turn(call("list_files")), turn(conclusion("pr_wait_hours", change=False))]
    sensorloop.run()

    assert sensorloop.report["drafted"]["ending"] == "finding"
    assert not cloud.refused
    last = cloud.agent_requests[-1]
    assert last["model"] == ("eu.anthropic." if "bedrock" in way else "") + Settings.load().model
    assert json.dumps(last).count("cache_control") == 2
    assert ("cache_control" in last["messages"][-1]["content"][-1]) == way.startswith(("bedrock", "vertex"))


@pytest.mark.parametrize("way", WAYS)
def test_credentials_alone_turn_nothing_on(sign_in, way):
    switches = ["USE_BEDROCK", "USE_VERTEX", "USE_FOUNDRY", "ANTHROPIC_FEDERATION_RULE_ID", "ANTHROPIC_BASE_URL"]

    assert not sign_in(way, **{f"SENSORLOOP_{name}": "" for name in switches}).has_model


@pytest.mark.parametrize("way", WAYS)
def test_no_credential_is_sent_on_or_repeated(cloud, sign_in, way):
    settings = sign_in(way)
    earlier, critic = settings.secrets, Critic.of(settings)
    critic.judge(CHANGE)
    secrets = {"bedrock role": [CLOUD_KEY, AWS_SECRET], "vertex file": [JOB_TOKEN, *cloud.minted]}
    secrets["federation"] = [JOB_TOKEN, *cloud.minted, *cloud.identities]
    said = " ".join(secrets.get(way, [CLOUD_KEY]))
    cloud.critic = [error(400, said)]

    failure = critic.judge(Submission(description=said)).failure

    assert "400: [redacted]" in failure
    for secret in said.split():
        assert secret not in failure + json.dumps(cloud.requests)
        assert earlier.found_in(secret.encode())


def test_a_private_key_in_googles_file_is_redacted_in_either_spelling(sign_in, tmp_path):
    key = "-----BEGIN PRIVATE KEY-----\nfirst+line/of+it\nsecond+line/of+it\n-----END PRIVATE KEY-----\n"
    (tmp_path / "key.json").write_text(text := json.dumps({"project_id": "a-project", "private_key": key}))
    settings = sign_in("vertex file", GOOGLE_APPLICATION_CREDENTIALS=str(tmp_path / "key.json"))

    assert "line" not in settings.secrets.redact(key + text)
    assert "a-project" in settings.secrets.redact(text)


def test_a_refused_format_is_asked_for_once_in_a_run(cloud, sign_in):
    critic = Critic.of(sign_in("bedrock key"))

    assert critic.judge(CHANGE).approves
    assert critic.judge(CHANGE).approves
    assert (cloud.format_refusals, len(cloud.requests)) == (1, 2)


def test_a_reply_without_the_format_is_still_validated(cloud, sign_in):
    policy = Response(400, [{"error": {"message": "The policy disallows the feature structured_outputs."}}])
    cloud.critic = [policy, verdict("FIX", findings=[]), verdict("FIX", findings=[])]

    assert "invalid twice" in Critic.of(sign_in("vertex token")).judge(CHANGE).failure
    assert ["output_config" in body for body in cloud.requests] == [True, False, False]


def test_each_exchange_has_a_new_identity_and_the_workspace_is_in_it_alone(cloud, sign_in):
    cloud.lifetime = 1
    critic = Critic.of(sign_in("federation", SENSORLOOP_ANTHROPIC_WORKSPACE_ID="wrkspc_1", ANTHROPIC_API_KEY="ambient"))

    assert critic.judge(CHANGE).approves
    assert critic.judge(CHANGE).approves
    assert cloud.identities == [f"identity-{number}-for-https://api.anthropic.com" for number in (0, 1)]
    assert cloud.exchanges[0]["workspace_id"] == "wrkspc_1"
    assert "anthropic-workspace-id" not in cloud.headers


def test_a_critic_on_another_platform_is_another_critic(monkeypatch):
    choices = [{"anthropic_api_key": "a key"}, {"use_bedrock": True}, {"use_vertex": True}, {"use_foundry": True}]
    critics = [Critic.of(Settings.load(model="one-name", **choice)).identity for choice in choices]
    monkeypatch.setenv("ANTHROPIC_FOUNDRY_RESOURCE", "a-private-name")
    critics.append(Critic.of(Settings.load(model="one-name", use_foundry=True)).identity)

    assert len({critic.critic for critic in critics}) == 5
    assert "a-private-name" not in str(critics)
    assert Critic.of(Settings.load(model="one-name", anthropic_federation_rule_id="fdrl_1")).identity == critics[0]


@pytest.mark.parametrize(
    ("region", "name", "sent"),
    [
        ("us-east-1", "claude-x", "us.anthropic.claude-x"),
        ("us-gov-west-1", "claude-x", "us-gov.anthropic.claude-x"),
        ("ap-south-1", "claude-x", "global.anthropic.claude-x"),
        ("ap-northeast-1", "jp.anthropic.claude-x", "jp.anthropic.claude-x"),
    ],
)
def test_bedrock_gets_a_profile_of_the_regions_geography(sign_in, region, name, sent):
    assert Model(name, sign_in("bedrock key", AWS_REGION=region)).name == sent


@pytest.mark.parametrize(
    ("way", "changes", "advice"),
    [
        ("bedrock key", {"AWS_REGION": ""}, "needs the variable AWS_REGION"),
        ("bedrock key", {"AWS_BEARER_TOKEN_BEDROCK": ""}, "configure-aws-credentials"),
        ("bedrock role", {"AWS_SESSION_TOKEN": "expired"}, "not valid). Run aws-actions"),
        ("bedrock key", {"SENSORLOOP_MODEL": "sonnet"}, "list-inference-profiles"),
        ("vertex token", {"CLOUD_ML_REGION": ""}, "needs the variable CLOUD_ML_REGION"),
        ("vertex token", {"GOOGLE_CLOUD_PROJECT": ""}, "ANTHROPIC_VERTEX_PROJECT_ID"),
        ("vertex token", {"CLOUD_ML_REGION": "us-east5"}, "Model Garden"),
        ("vertex file", {"GOOGLE_APPLICATION_CREDENTIALS": "gone.json"}, "after the checkout"),
        ("foundry key", {"ANTHROPIC_FOUNDRY_BASE_URL": ""}, "ANTHROPIC_FOUNDRY_RESOURCE"),
        ("foundry key", {"ANTHROPIC_FOUNDRY_API_KEY": ""}, "azure/login"),
        ("federation", {"SENSORLOOP_ANTHROPIC_ORGANIZATION_ID": ""}, "`anthropic-organization-id`"),
        ("federation", {"ACTIONS_ID_TOKEN_REQUEST_URL": ""}, "`id-token: write`"),
        ("federation", {"ACTIONS_ID_TOKEN_REQUEST_TOKEN": "another"}, "did not issue"),
    ],
)
def test_what_is_missing_is_named_at_once(sign_in, pauses, way, changes, advice):
    judgement = Critic.of(sign_in(way, **changes)).judge(CHANGE)

    assert judgement.is_error
    assert advice in judgement.failure
    assert not pauses


@pytest.mark.parametrize(("way", "advice"), [("federation", "admits this workflow"), ("vertex file", "Vertex AI User")])
def test_a_refused_exchange_gives_the_reason(cloud, sign_in, way, advice):
    cloud.admits = False
    failure = Critic.of(sign_in(way)).judge(CHANGE).failure

    assert "No rule admits it" in failure
    assert advice in failure


@pytest.mark.parametrize(("way", "package"), [("bedrock role", "boto3"), ("vertex file", "google.auth")])
def test_a_missing_sign_in_package_is_named(sign_in, monkeypatch, way, package):
    monkeypatch.setitem(sys.modules, package, None)

    assert f"Install anthropic[{way.split()[0]}]" in Critic.of(sign_in(way)).judge(CHANGE).failure


@pytest.mark.parametrize("other", [{"CLAUDE_CODE_USE_VERTEX": "1"}, {"ANTHROPIC_BASE_URL": "http://127.0.0.1:1"}])
def test_two_places_for_the_model_are_refused(sign_in, other):
    with pytest.raises(SensorloopError, match=r"`use-bedrock` and `.+` each say where"):
        Critic.of(sign_in("bedrock key", **other))

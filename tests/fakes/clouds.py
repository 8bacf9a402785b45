"""The scripted model behind each platform's address and sign-in. Written from the SDK's source and documentation."""

import json
import re
from dataclasses import replace
from urllib.parse import parse_qsl

from tests.fakes.http import Response
from tests.fakes.messages import ScriptedModel

JOB_TOKEN = "token-that-asks-for-identities"
CLOUD_KEY = "key-or-token-of-the-cloud"
AWS_SECRET = "secret-that-signs-aws-requests"
# Sign-in libraries would otherwise ask the machine's metadata address.
NO_METADATA = {"AWS_EC2_METADATA_DISABLED": "true", "NO_GCE_CHECK": "true"}
_VERTEX = r"/v1/projects/a-project/locations/europe-west1/publishers/anthropic/models/(.+):rawPredict"
_BEDROCK = r"/model/(.+)/invoke"


class FakeCloud(ScriptedModel):
    """It also issues the job's identity tokens, and exchanges each once for an access token."""

    def __init__(self):
        super().__init__()
        self.identities, self.unspent, self.minted, self.exchanges = [], set(), [], []
        self.lifetime, self.admits, self.format_refusals = 3600, True, 0

    def way_in(self, way, folder):
        """The switch and the variables that a sign-in step would leave."""
        cloud = way.split()[0]
        job = {"ACTIONS_ID_TOKEN_REQUEST_URL": f"{self.url}/identity?v=2", "ACTIONS_ID_TOKEN_REQUEST_TOKEN": JOB_TOKEN}
        if cloud == "federation":
            rule = {"FEDERATION_RULE_ID": "fdrl_1", "ORGANIZATION_ID": "org", "BASE_URL": self.url}
            return job | {f"SENSORLOOP_ANTHROPIC_{name}": value for name, value in rule.items()}
        url = self.url + {"bedrock": "", "vertex": "/v1", "foundry": "/anthropic"}[cloud]
        env = NO_METADATA | {f"SENSORLOOP_USE_{cloud.upper()}": "true", f"ANTHROPIC_{cloud.upper()}_BASE_URL": url}
        env |= {"AWS_REGION": "eu-west-1", "CLOUD_ML_REGION": "europe-west1", "GOOGLE_CLOUD_PROJECT": "a-project"}
        if way == "vertex file":
            return env | job | {"GOOGLE_APPLICATION_CREDENTIALS": str(self._google_file(folder))}
        if way == "bedrock role":
            session = {"AWS_ACCESS_KEY_ID": "ASIAOFTHEROLE", "AWS_SECRET_ACCESS_KEY": AWS_SECRET}
            return env | session | {"AWS_SESSION_TOKEN": CLOUD_KEY, "AWS_BEARER_TOKEN_BEDROCK": ""}
        holders = {
            "bedrock key": "AWS_BEARER_TOKEN_BEDROCK",
            "vertex token": "CLOUDSDK_AUTH_ACCESS_TOKEN",
            "foundry key": "ANTHROPIC_FOUNDRY_API_KEY",
            "foundry token": "ANTHROPIC_FOUNDRY_AUTH_TOKEN",
        }
        return env | {holders[way]: CLOUD_KEY}

    def _google_file(self, folder):
        source = {"url": f"{self.url}/identity?audience=google", "headers": {"Authorization": f"Bearer {JOB_TOKEN}"}}
        account = {
            "type": "external_account",
            "audience": "a-provider",
            "subject_token_type": "urn:ietf:params:oauth:token-type:jwt",
            "token_url": f"{self.url}/google/token",
            "credential_source": source | {"format": {"type": "json", "subject_token_field_name": "value"}},
        }
        (path := folder / "gha-creds-1.json").write_text(json.dumps(account))
        return path

    def answer(self, request):
        if request.path == "/identity":
            if request.headers["authorization"] != f"Bearer {JOB_TOKEN}":
                return Response(401, {})
            self.identities.append(f"identity-{len(self.identities)}-for-{request.query['audience']}")
            self.unspent.add(self.identities[-1])
            return Response(200, {"value": self.identities[-1]})
        if request.path.endswith("/token"):
            return self._exchange(dict(parse_qsl(request.body.decode())) if "google" in request.path else request.json)
        if not self._is_signed_in(request.headers):
            return Response(403, {"message": "The security token is not valid."})
        body = request.json
        if in_path := re.fullmatch(_BEDROCK, request.path) or re.fullmatch(_VERTEX, request.path):
            is_bedrock = in_path.re.pattern == _BEDROCK
            if is_bedrock and not re.match(r"[\w-]+\.anthropic\.", in_path[1]):
                return Response(400, {"message": "The provided model identifier is invalid."})
            for name in {"model", "cache_control", "output_config" if is_bedrock else ""} & set(body):
                self.format_refusals += name == "output_config"
                return Response(400, {"message": f"{name}: Extra inputs are not permitted"})
            body["model"] = in_path[1]
        elif request.path.removeprefix("/anthropic") != "/v1/messages":
            return Response(404, {})
        headers = request.headers | {"authorization": "Bearer checked"}
        return super().answer(replace(request, path="/v1/messages", headers=headers, body=json.dumps(body).encode()))

    def _exchange(self, form):
        self.exchanges.append(form)
        identity = form.get("assertion") or form["subject_token"]
        if not self.admits or identity not in self.unspent:
            return Response(401, {"error": "invalid_grant", "error_description": "No rule admits it."})
        self.unspent.remove(identity)
        self.minted.append(f"minted-{self._server.server_port}-{len(self.minted)}-token")
        return Response(200, {"access_token": self.minted[-1], "token_type": "Bearer", "expires_in": self.lifetime})

    def _is_signed_in(self, headers):
        given = headers.get("authorization", "")
        if re.match(r"AWS4-HMAC-SHA256 Credential=ASIAOFTHEROLE/\d+/eu-west-1/bedrock/", given):
            return headers["x-amz-security-token"] == CLOUD_KEY
        return headers.get("api-key", given.removeprefix("Bearer ")) in (CLOUD_KEY, *self.minted)

"""Where the model is served: each platform's client, its sign-in, and what to set when it refuses."""

import hashlib
import os
from functools import cached_property
from typing import TYPE_CHECKING, Any

import httpx2

from sensorloop.clouds import variable
from sensorloop.errors import SensorloopError
from sensorloop.settings import Settings
from sensorloop.text import Secrets, listed

if TYPE_CHECKING:
    from anthropic import Anthropic, AnthropicBedrock, AnthropicVertex

_CLAUDE_API = "https://api.anthropic.com"


class Platform:
    """The Claude API with a key, or another server of the Messages API."""

    cloud = ""
    address_setting = "`anthropic-base-url`"
    sign_in_advice = "Check `anthropic-api-key`."
    model_advice = "Check that the server has a model named {name}; `model` and `critic-model` set it."
    caches_by_itself = True  # it takes `cache_control` for the request as a whole

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @property
    def url(self) -> str:
        """Empty for the platform's usual address."""
        return self.settings.anthropic_base_url

    @property
    def server(self) -> str:
        """Tells one critic from another of the same name. The address may be private."""
        digest = self.url and hashlib.sha256(self.url.encode()).hexdigest()[:6]
        return "-".join(filter(None, (self.cloud, digest)))

    @property
    def workspace(self) -> str:
        """For each request's header."""
        return "" if self.cloud else self.settings.anthropic_workspace_id

    def model_id(self, name: str) -> str:
        return name

    @cached_property
    def client(self) -> "Anthropic | AnthropicBedrock | AnthropicVertex":
        http = _http_client(self.url)
        http.event_hooks["request"].append(_hide_credentials)
        return self._connect(max_retries=0, http_client=http)

    def _connect(self, **options: Any) -> "Anthropic | AnthropicBedrock | AnthropicVertex":
        from anthropic import Anthropic  # two seconds that a run without a model need not pay

        # Both are always given, or the SDK would look for credentials of its own.
        key = self.settings.anthropic_api_key.get_secret_value() or "none"
        return Anthropic(api_key=key, base_url=self.url or _CLAUDE_API, **options)


class Federation(Platform):
    """The Claude API, for a token that GitHub issues to the workflow."""

    sign_in_advice = "Check the rule that `anthropic-federation-rule-id` names, and that it admits this workflow."

    @property
    def workspace(self) -> str:
        return ""  # the token is for one workspace, and the header is refused beside it

    def _connect(self, **options: Any) -> "Anthropic":
        from anthropic import Anthropic, WorkloadIdentityCredentials

        if not self.settings.anthropic_organization_id:
            raise SensorloopError("`anthropic-federation-rule-id` needs `anthropic-organization-id` too.")
        credentials = WorkloadIdentityCredentials(
            identity_token_provider=_workflow_token,
            federation_rule_id=self.settings.anthropic_federation_rule_id,
            organization_id=self.settings.anthropic_organization_id,
            service_account_id=self.settings.anthropic_service_account_id or None,
            workspace_id=self.settings.anthropic_workspace_id or None,
            http_client=_http_client(self.url),
        )
        return Anthropic(credentials=credentials, base_url=self.url or _CLAUDE_API, **options)


class Bedrock(Platform):
    cloud = "bedrock"
    address_setting = "AWS_REGION and ANTHROPIC_BEDROCK_BASE_URL"
    sign_in_advice = (
        "Run aws-actions/configure-aws-credentials first, with a role that may call bedrock:InvokeModel on this "
        "model, or set AWS_BEARER_TOKEN_BEDROCK."
    )
    model_advice = (
        "Bedrock does not serve {name} here. Set `model`, and any `critic-model`, to an id that "
        "`aws bedrock list-inference-profiles` lists."
    )
    caches_by_itself = False

    @property
    def url(self) -> str:
        return variable("ANTHROPIC_BEDROCK_BASE_URL")

    def model_id(self, name: str) -> str:
        """A name of the Claude API becomes the inference profile of the region's own geography, if it has one."""
        region = variable("AWS_REGION", "AWS_DEFAULT_REGION")
        geography = next((start for start in ("us-gov", "us", "eu") if region.startswith(f"{start}-")), "global")
        return f"{geography}.anthropic.{name}" if name.startswith("claude-") else name

    def _connect(self, **options: Any) -> "AnthropicBedrock":
        from anthropic import AnthropicBedrock

        _unset_if_empty("ANTHROPIC_BEDROCK_BASE_URL", "AWS_BEARER_TOKEN_BEDROCK")
        return AnthropicBedrock(aws_region=_needed("AWS_REGION", "AWS_DEFAULT_REGION"), **options)


class Vertex(Platform):
    cloud = "vertex"
    address_setting = "CLOUD_ML_REGION and ANTHROPIC_VERTEX_BASE_URL"
    sign_in_advice = "Run google-github-actions/auth after the checkout, for an account with the role Vertex AI User."
    model_advice = (
        "Enable {name} in the project's Model Garden and check that CLOUD_ML_REGION serves it, or set `model` and "
        "any `critic-model` to an id from there."
    )
    caches_by_itself = False

    @property
    def url(self) -> str:
        return variable("ANTHROPIC_VERTEX_BASE_URL")

    def _connect(self, **options: Any) -> "AnthropicVertex":
        from anthropic import AnthropicVertex

        _unset_if_empty("ANTHROPIC_VERTEX_BASE_URL")
        return AnthropicVertex(
            region=_needed("CLOUD_ML_REGION"),
            project_id=_needed("ANTHROPIC_VERTEX_PROJECT_ID", "GOOGLE_CLOUD_PROJECT"),
            access_token=variable("CLOUDSDK_AUTH_ACCESS_TOKEN") or None,
            **options,
        )


class Foundry(Platform):
    cloud = "foundry"
    address_setting = "ANTHROPIC_FOUNDRY_RESOURCE and ANTHROPIC_FOUNDRY_BASE_URL"
    sign_in_advice = (
        "Run azure/login first, for an identity that may use this resource, or set ANTHROPIC_FOUNDRY_API_KEY or "
        "ANTHROPIC_FOUNDRY_AUTH_TOKEN."
    )
    model_advice = "The resource has no deployment {name}. Set `model`, and any `critic-model`, to a deployment's name."

    @property
    def url(self) -> str:
        """Never the same for two resources, since each gives its deployments what names it likes."""
        resource = variable("ANTHROPIC_FOUNDRY_RESOURCE")
        usual = resource and f"https://{resource}.services.ai.azure.com/anthropic"
        return variable("ANTHROPIC_FOUNDRY_BASE_URL") or usual

    def _connect(self, **options: Any) -> "Anthropic":
        from anthropic import AnthropicFoundry

        _needed("ANTHROPIC_FOUNDRY_RESOURCE", "ANTHROPIC_FOUNDRY_BASE_URL")
        if key := variable("ANTHROPIC_FOUNDRY_API_KEY"):
            return AnthropicFoundry(base_url=self.url, api_key=key, **options)
        if token := variable("ANTHROPIC_FOUNDRY_AUTH_TOKEN"):
            return AnthropicFoundry(base_url=self.url, azure_ad_token_provider=lambda: token, **options)
        raise SensorloopError(f"There are no credentials for Foundry. {self.sign_in_advice}")


def platform_of(settings: Settings) -> Platform:
    """A key yields to any other choice, since it may only have been left in the environment."""
    others = {"anthropic-base-url": settings.anthropic_base_url}
    others["anthropic-federation-rule-id"] = settings.anthropic_federation_rule_id
    if not settings.clouds:
        return (Federation if settings.anthropic_federation_rule_id else Platform)(settings)
    chosen = [f"`use-{cloud}`" for cloud in settings.clouds] + [f"`{name}`" for name in others if others[name]]
    if len(chosen) > 1:
        raise SensorloopError(f"{listed(chosen)} each say where the model is. Keep one of them.")
    return next(kind for kind in (Bedrock, Vertex, Foundry) if kind.cloud in settings.clouds)(settings)


def _needed(*names: str) -> str:
    if value := variable(*names):
        return value
    raise SensorloopError(f"The model's cloud needs the variable {' or '.join(names)}. Set it in the step's `env`.")


def _unset_if_empty(*names: str) -> None:
    """A workflow sets a missing secret to nothing, which the SDK would take for a value."""
    for name in names:
        if not variable(name):
            os.environ.pop(name, None)


def _http_client(url: str) -> httpx2.Client:
    from anthropic import DefaultHttpxClient

    # HTTP_PROXY would carry a local model's requests off the machine.
    is_local = httpx2.URL(url).host in ("localhost", "127.0.0.1", "::1")
    return httpx2.Client(trust_env=False, timeout=30) if is_local else DefaultHttpxClient(timeout=30)


def _hide_credentials(request: httpx2.Request) -> None:
    """Whatever a sign-in library has minted passes here before anything can repeat it."""
    Secrets.add_minted(request.headers.get("authorization", "").partition("Bearer ")[2])
    Secrets.add_minted(request.headers.get("x-amz-security-token", ""))


def _workflow_token() -> str:
    """A new one for each exchange, since none can be exchanged twice."""
    url, bearer = variable("ACTIONS_ID_TOKEN_REQUEST_URL"), variable("ACTIONS_ID_TOKEN_REQUEST_TOKEN")
    if not (url and bearer):
        raise SensorloopError("GitHub gives this job no identity. Add `id-token: write` to its `permissions`.")
    with _http_client(url) as http:
        address = httpx2.URL(url).copy_merge_params({"audience": _CLAUDE_API})
        reply = http.get(address, headers={"Authorization": f"Bearer {bearer}"})
    if not reply.is_success:
        raise SensorloopError(f"GitHub did not issue the job's identity token ({reply.status_code}). Run it again.")
    token: str = reply.json()["value"]
    Secrets.add_minted(token)
    return token

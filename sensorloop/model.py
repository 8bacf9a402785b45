"""The Messages API. No other module imports anthropic, and its errors stop here."""

import itertools
import json
import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import httpx2
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt, stop_before_delay

from sensorloop.errors import SensorloopError
from sensorloop.settings import TRANSCRIPTS, Settings

if TYPE_CHECKING:
    import anthropic

from sensorloop.text import Json

log = logging.getLogger(__name__)

_CLAUDE_API = "https://api.anthropic.com"
_MOST_TOKENS_A_REPLY = 16_000  # thinking counts too
_ATTEMPTS = 4
_CACHE = {"type": "ephemeral"}
_CUT_SHORT = {
    "max_tokens": "The model's reply was cut off at its length limit.",
    "refusal": "The model refused to answer.",
    "model_context_window_exceeded": "The conversation outgrew the model's context window.",
    "schema_enforcement_failed": "The model could not produce a reply in the required form.",
}


class ModelError(SensorloopError):
    """No reply came. It says nothing about the model's judgement."""


class _Outage(ModelError):
    def __init__(self, message: str, retry_after: str = "") -> None:
        super().__init__(message)
        self.seconds = float(retry_after) if retry_after.isdigit() else None


@dataclass
class Usage:
    requests: int = 0
    uncached_input: int = 0
    cached_input: int = 0
    output: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: object


@dataclass(frozen=True)
class ToolResult:
    call: ToolCall
    text: str
    is_error: bool = False


@dataclass(frozen=True)
class Reply:
    text: str = ""
    calls: Sequence[ToolCall] = ()
    fault: str = ""  # why it is unusable; such a reply is not kept in the conversation


class Model:
    def __init__(self, name: str, settings: Settings, role: str = "agent") -> None:
        self.name, self.settings, self.role, self.usage = name, settings, role, Usage()
        self._numbers = itertools.count(1)

    def converse(self, system: str, tools: Sequence[Json] = (), schema: Json | None = None) -> "Conversation":
        """`schema` asks for a JSON reply. Local servers ignore it, so validate what comes back."""
        from anthropic import transform_schema

        system = self.settings.secrets.redact(system)
        fixed: Json = {"system": [{"type": "text", "text": system, "cache_control": _CACHE}]}
        if tools:
            # Bounds become words: llama.cpp cannot build a grammar for long ones, and then checks no call at all.
            fixed["tools"] = [tool | {"input_schema": transform_schema(tool["input_schema"])} for tool in tools]
            # The second breakpoint moves with the conversation, so each turn pays only for what it adds.
            fixed["cache_control"] = _CACHE
        if schema:
            fixed["output_config"] = {"format": {"type": "json_schema", "schema": transform_schema(schema)}}
        deadline = time.monotonic() + self.settings.max_minutes * 60
        return Conversation(self, f"{self.role}-{next(self._numbers)}", fixed, deadline)

    def create(self, request: Json, deadline: float) -> "anthropic.types.Message":
        # The SDK's own retries would obey a retry-after of any length.
        stop = stop_after_attempt(_ATTEMPTS) | stop_before_delay(deadline - time.monotonic())
        retrying = Retrying(time.sleep, stop, _pause, retry_if_exception_type(_Outage), reraise=True)
        return retrying(self._create_once, request, deadline)

    def _create_once(self, request: Json, deadline: float) -> "anthropic.types.Message":
        import anthropic

        out_of_time = ModelError(f"The limit of {self.settings.max_minutes:g} minutes (`max-minutes`) was reached.")
        if (seconds := deadline - time.monotonic()) <= 0:
            raise out_of_time
        try:
            message = self._client.messages.create(
                model=self.name, max_tokens=_MOST_TOKENS_A_REPLY, timeout=seconds, **request
            )
        except anthropic.APITimeoutError:
            raise out_of_time from None
        except anthropic.APIStatusError as error:
            raise self._explain(error) from None
        except anthropic.APIError as error:
            raise _Outage(f"The model's server could not be reached. Check `anthropic-base-url`. ({error})") from error
        except ValueError:
            message = None
        # The SDK validates nothing.
        blocks = getattr(message, "content", None)
        if message is None or not isinstance(blocks, list) or not all(hasattr(block, "type") for block in blocks):
            raise ModelError("The server's reply is not a Messages API reply. Check `anthropic-base-url`.")
        return message

    def _explain(self, error: "anthropic.APIStatusError") -> ModelError:
        status, detail = error.status_code, self.settings.secrets.redact(error.message)[:300]
        if status in (408, 409, 429) or status >= 500:
            cause = {429: "is rate-limited, or has reached its spending cap", 529: "is overloaded"}.get(
                status, "failed"
            )
            return _Outage(f"The model's server {cause} ({detail}).", error.response.headers.get("retry-after", ""))
        fix = {
            401: "Check `anthropic-api-key`.",
            403: "Check `anthropic-api-key`.",
            404: f"Check that the server has a model named {self.name}; `model` and `critic-model` set it.",
        }.get(status, "With a local model, check that its context holds at least 32,000 tokens.")
        return ModelError(f"The model's server refused the request ({detail}). {fix}")

    @cached_property
    def _client(self) -> "anthropic.Anthropic":
        import anthropic  # two seconds that a run without a model need not pay

        # Both are always given, or the SDK would look for credentials of its own.
        key = self.settings.anthropic_api_key.get_secret_value() or "none"
        url = self.settings.anthropic_base_url or _CLAUDE_API
        # HTTP_PROXY would carry a local model's requests off the machine.
        is_local = httpx2.URL(url).host in ("localhost", "127.0.0.1", "::1")
        client = httpx2.Client(trust_env=False) if is_local else None
        return anthropic.Anthropic(api_key=key, base_url=url, max_retries=0, http_client=client)


@dataclass
class Conversation:
    """Append-only: thinking blocks are bound to everything that came before them."""

    model: Model
    name: str
    fixed: Json
    deadline: float
    messages: list[Any] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)

    def say(self, text: str = "", results: Sequence[ToolResult] = ()) -> Reply:
        redact = self.model.settings.secrets.redact
        content: list[Json] = [
            {"type": "tool_result", "tool_use_id": r.call.id, "content": redact(r.text), "is_error": r.is_error}
            for r in results
        ]
        content += [{"type": "text", "text": redact(text)}] if text else []
        self.messages.append({"role": "user", "content": content})
        try:
            message = self.model.create(self.fixed | {"messages": self.messages}, self.deadline)
        except ModelError as error:
            self._write_transcript({"error": str(error)})
            raise
        self._write_transcript(message.to_dict(mode="json", warnings=False))
        self._count(message)
        if fault := _CUT_SHORT.get(message.stop_reason or ""):
            return Reply(fault=fault)
        said = "".join(block.text or "" for block in message.content if block.type == "text")
        calls = [ToolCall(block.id, block.name, block.input) for block in message.content if block.type == "tool_use"]
        if said.strip() or calls:  # the API refuses an empty turn
            self.messages.append(message.to_param())
        return Reply(said, calls)

    def _write_transcript(self, last: Json) -> None:
        """After every reply, so that a run which fails or is cancelled leaves it too."""
        settings = self.model.settings
        if settings.transcripts:
            text = json.dumps(self.fixed | {"messages": self.messages, "last": last}, indent=1, default=dict)
            (settings.out / TRANSCRIPTS).mkdir(parents=True, exist_ok=True)
            (settings.out / TRANSCRIPTS / f"{self.name}.json").write_text(settings.secrets.redact(text), "utf-8")

    def _count(self, message: "anthropic.types.Message") -> None:
        names = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
        fresh, stored, cached, output = (getattr(message.usage, name, None) or 0 for name in names)
        used = Usage(1, fresh + stored, cached, output)
        log.info("%s: %s stopped for %s, after %s", self.name, self.model.name, message.stop_reason, used)
        self.usage += used
        self.model.usage += used


def _pause(state: RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    seconds = getattr(error, "seconds", None) or 2.0**state.attempt_number
    log.info("waiting %g s to ask again. %s", seconds, error)
    return seconds

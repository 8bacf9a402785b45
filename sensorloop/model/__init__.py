"""The Messages API. No other package imports anthropic, and its errors stop here."""

import itertools
import json
import logging
import re
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt, stop_before_delay

from sensorloop import disk
from sensorloop.errors import SensorloopError
from sensorloop.model.local_servers import fewest_tokens, fills_a_context, is_far_short, without_references
from sensorloop.model.platforms import platform_of
from sensorloop.settings import TRANSCRIPTS, Settings
from sensorloop.text import Json

if TYPE_CHECKING:
    import anthropic


log = logging.getLogger(__name__)

_MOST_TOKENS_A_REPLY = 16_000  # thinking counts too
_ATTEMPTS = 4
_RAISE_CONTEXT = "Give the model a context of at least 32,000 tokens (in Ollama, OLLAMA_CONTEXT_LENGTH), or send less."
_CACHE = {"type": "ephemeral"}
_NO_SUCH_MODEL = r"model identifier|inference profile"  # Bedrock says so with 400
_NO_STRUCTURED_OUTPUT = r"output.(config|format)|structured.output|schema|grammar"
_CUT_SHORT = {
    "max_tokens": "The model's reply was cut off at its length limit.",
    "model_context_window_exceeded": "The conversation outgrew the model's context window.",
    "schema_enforcement_failed": "The model could not produce a reply in the required form.",
}


class ModelError(SensorloopError):
    """No reply came. It says nothing about the model's judgement."""


class Declined(ModelError):
    """The provider will not have this text read or answered, as may happen with a hostile one."""

    def __init__(self) -> None:
        super().__init__("The model refused to answer.")


class _FormatRefused(ModelError):
    pass


class _Outage(ModelError):
    def __init__(self, message: str, retry_after: str = "") -> None:
        super().__init__(message)
        self.seconds = float(retry_after) if retry_after.isdigit() else None


@dataclass
class TokenUsage:
    requests: int = 0
    uncached_input: int = 0
    cached_input: int = 0
    output: int = 0

    @property
    def input(self) -> int:
        return self.uncached_input + self.cached_input

    def __add__(self, other: "TokenUsage") -> "TokenUsage":
        return TokenUsage(
            *(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True))
        )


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
        self.platform = platform_of(settings)
        self.name, self.settings, self.role, self.usage = self.platform.model_id(name), settings, role, TokenUsage()
        self._takes_format = True  # until the server refuses it
        self.sent: list[str] = []  # every message and tool result, of all its conversations
        self._numbers, self._lock = itertools.count(1), threading.Lock()

    def converse(self, system: str, tools: Sequence[Json] = (), schema: Json | None = None) -> "Conversation":
        """`schema` asks for a JSON reply. Some servers ignore or refuse it, so validate what comes back."""
        system = self.settings.secrets.redact(system)
        fixed: Json = {"system": [{"type": "text", "text": system, "cache_control": _CACHE}]}
        fixed["max_tokens"] = _MOST_TOKENS_A_REPLY
        if tools:
            fixed["tools"] = [tool | {"input_schema": _portable(tool["input_schema"])} for tool in tools]
            # The second breakpoint moves with the conversation, so each turn pays only for what it adds.
            fixed["cache_control"] = _CACHE
        if schema:
            fixed["output_config"] = {"format": {"type": "json_schema", "schema": _portable(schema)}}
        deadline = time.monotonic() + self.settings.max_minutes * 60
        return Conversation(self, f"{self.role}-{next(self._numbers)}", fixed, deadline, fewest_tokens(system))

    def create(self, request: Json, deadline: float) -> "anthropic.types.Message":
        # The SDK's own retries would obey a retry-after of any length.
        stop = stop_after_attempt(_ATTEMPTS) | stop_before_delay(deadline - time.monotonic())
        retrying = Retrying(time.sleep, stop, _pause, retry_if_exception_type(_Outage), reraise=True)
        if "cache_control" in request and not self.platform.caches_by_itself:
            request = _with_breakpoint_in_last_block(request)
        if self._takes_format and "output_config" in request:
            try:
                return retrying(self._create_once, request, deadline)
            except _FormatRefused as error:
                log.info("asking without structured output from now on. %s", error)
                self._takes_format = False
        return retrying(self._create_once, _without(request, "output_config"), deadline)

    def add_usage(self, used: TokenUsage) -> None:
        with self._lock:  # conversations may run side by side
            self.usage += used

    def _create_once(self, request: Json, deadline: float) -> "anthropic.types.Message":
        import anthropic

        out_of_time = ModelError(f"The limit of {self.settings.max_minutes:g} minutes (`max-minutes`) was reached.")
        if (seconds := deadline - time.monotonic()) <= 0:
            raise out_of_time
        try:
            message = self.platform.client.messages.create(
                model=self.name,
                timeout=seconds,
                workspace_id=self.platform.workspace or anthropic.omit,  # a blank header is refused
                **request,
            )
        except anthropic.APITimeoutError:
            raise out_of_time from None
        except anthropic.APIStatusError as error:
            raise self._explain(error) from None
        except (json.JSONDecodeError, UnicodeDecodeError):
            message = None
        except Exception as error:  # each sign-in library has errors of its own
            raise self._explain_unanswered(error) from None
        # The SDK validates nothing.
        blocks = getattr(message, "content", None)
        if message is None or not isinstance(blocks, list) or not all(hasattr(block, "type") for block in blocks):
            raise ModelError(f"The server's reply is not a Messages API reply. Check {self.platform.address_setting}.")
        return message

    def _explain_unanswered(self, error: Exception) -> ModelError:
        import anthropic

        cloud, reason = self.platform.cloud, self._shown(str(error))
        for cause in (error, error.__cause__):  # the SDK calls whatever a token's provider raises a connection error
            if isinstance(cause, SensorloopError):
                return ModelError(str(cause))
        if cloud and (isinstance(error, ImportError) or "missing required dependency" in reason):
            return ModelError(f"Signing in to this cloud needs more packages. Install anthropic[{cloud}] too.")
        if isinstance(error, anthropic.APIError):
            address = self.platform.address_setting
            return _Outage(f"The model's server could not be reached. Check {address}. ({reason})")
        return ModelError(f"Signing in to the model's server failed ({reason}). {self.platform.sign_in_advice}")

    def _shown(self, reason: str) -> str:
        return " ".join(self.settings.secrets.redact(reason).split())[:300].rstrip(". ")

    def _explain(self, error: "anthropic.APIStatusError") -> ModelError:
        status, reason = error.status_code, self._shown(_reason(error))
        if status in (408, 409, 429) or status >= 500:
            cause = {429: "is rate-limited, or has reached its spending cap", 529: "is overloaded"}.get(
                status, "failed"
            )
            return _Outage(f"The model's server {cause} ({reason}).", error.response.headers.get("retry-after", ""))
        if "content filtering" in reason.lower():
            return Declined()
        kind = _FormatRefused if re.search(_NO_STRUCTURED_OUTPUT, _reason(error), re.IGNORECASE) else ModelError
        return kind(f"The model's server refused the request ({status}: {reason}). {self._fix(status, reason)}")

    def _fix(self, status: int, reason: str) -> str:
        def says(pattern: str) -> bool:
            return bool(re.search(pattern, reason, re.IGNORECASE))

        if says("credit balance|billing|usage limit"):
            return "Add credit to the account, or raise its spending limit."
        if says("workspace") and not self.platform.cloud:
            return "Set `anthropic-workspace-id` to the id of a workspace that these credentials may use."
        if status in (401, 403):
            return self.platform.sign_in_advice
        if status == 404 or says(_NO_SUCH_MODEL):
            return self.platform.model_advice.format(name=self.name)
        if status == 413 or says("context (size|length|window|limit)|too (long|large)"):
            return _RAISE_CONTEXT if self.settings.anthropic_base_url else "Send less, or name a larger model."
        return f"If {self.name} lacks what it names, set another `model` or `critic-model`."


@dataclass
class Conversation:
    """Append-only: thinking blocks are bound to everything that came before them."""

    model: Model
    name: str
    fixed: Json
    deadline: float
    fewest_input: int  # tokens that a server must count, if it reads everything
    messages: list[Any] = field(default_factory=list)
    new_tokens: int = 0  # the input that had not been read before, and the output
    _last_input: int = 0

    def say(self, text: str = "", results: Sequence[ToolResult] = ()) -> Reply:
        redact = self.model.settings.secrets.redact
        content: list[Json] = [
            {"type": "tool_result", "tool_use_id": r.call.id, "content": redact(r.text), "is_error": r.is_error}
            for r in results
        ]
        content += [{"type": "text", "text": redact(text)}] if text else []
        self.messages.append({"role": "user", "content": content})
        sent = [block.get("text") or block.get("content", "") for block in content]
        self.model.sent.extend(sent)
        try:
            message = self.model.create(self.fixed | {"messages": self.messages}, self.deadline)
        except ModelError as error:
            self._write_transcript({"error": str(error)})
            raise
        self._write_transcript(message.to_dict(mode="json", warnings=False))
        read = self._count(message)
        if message.stop_reason == "refusal":
            raise Declined
        if self.model.settings.anthropic_base_url:
            self._check_read_whole(sent, read)
        if fault := _CUT_SHORT.get(message.stop_reason or ""):
            return Reply(fault=fault)
        said = "".join(block.text or "" for block in message.content if block.type == "text")
        calls = [ToolCall(block.id, block.name, block.input) for block in message.content if block.type == "tool_use"]
        if said.strip() or calls:  # the API refuses an empty turn
            self.messages.append(message.to_param())
            self.fewest_input += fewest_tokens(said)
        return Reply(said, calls)

    def _write_transcript(self, last: Json) -> None:
        """After every reply, so that a run which fails or is cancelled leaves it too."""
        settings = self.model.settings
        if settings.transcripts:
            text = json.dumps(self.fixed | {"messages": self.messages, "last": last}, indent=1, default=dict)
            path = settings.out / TRANSCRIPTS / f"{self.name}.json"
            disk.write({path: settings.secrets.redact(text)}, "Make room, or turn `transcripts` off.")

    def _count(self, message: "anthropic.types.Message") -> int:
        """Returns how many tokens the server says that it read."""
        used, again = _usage_of(message), 0
        log.info("%s: %s stopped for %s, after %s", self.name, self.model.name, message.stop_reason, used)
        self.model.add_usage(used)
        if self.model.settings.anthropic_base_url and not used.cached_input:
            again = min(self._last_input, used.input)  # Ollama counts the earlier turns as input every time
        self.new_tokens += used.uncached_input - again + used.output
        self._last_input = used.input
        return used.input

    def _check_read_whole(self, sent: Sequence[str], read: int) -> None:
        """Ollama drops the start of a long prompt and says nothing. Only its count of tokens shows it."""
        self.fewest_input += sum(map(fewest_tokens, sent))
        if is_far_short(read, self.fewest_input) or (fills_a_context(read) and self._read_of_longer() <= read):
            raise ModelError(f"The server cut the prompt to {read:,} tokens, so the reply is void. {_RAISE_CONTEXT}")
        if "tools" not in self.fixed:  # over many turns, a server may rightly drop earlier thinking
            self.fewest_input = max(self.fewest_input, read)

    def _read_of_longer(self) -> int:
        """A count that is a context's size may be chance. If so, it grows with the prompt."""
        *earlier, last = self.messages
        longer = last | {"content": [*last["content"], {"type": "text", "text": "That is all. " * 4}]}
        used = _usage_of(
            self.model.create(self.fixed | {"messages": [*earlier, longer], "max_tokens": 1}, self.deadline)
        )
        self.model.add_usage(used)
        return used.input


def _usage_of(message: "anthropic.types.Message") -> TokenUsage:
    names = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
    fresh, stored, cached, output = (getattr(message.usage, name, None) or 0 for name in names)
    return TokenUsage(1, fresh + stored, cached, output)


def _reason(error: "anthropic.APIStatusError") -> str:
    """The server's own words, without the JSON around them."""
    found = error.body[0] if isinstance(error.body, list) and error.body else error.body  # Google's may be a list
    for key in ("error", "message"):
        found = found.get(key, found) if isinstance(found, dict) else found
    return str(found or error.message)


def _without(request: Json, name: str) -> Json:
    return {key: value for key, value in request.items() if key != name}


def _with_breakpoint_in_last_block(request: Json) -> Json:
    *earlier, last = request["messages"]
    *blocks, block = last["content"]
    marked = last | {"content": [*blocks, block | {"cache_control": request["cache_control"]}]}
    return _without(request, "cache_control") | {"messages": [*earlier, marked]}


def _portable(schema: Json) -> Json:
    """Bounds become words, since llama.cpp cannot build a grammar for long ones and then checks no call at all."""
    from anthropic import transform_schema

    return without_references(transform_schema(schema))


def _pause(state: RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    seconds = getattr(error, "seconds", None) or 2.0**state.attempt_number
    log.info("waiting %g s to ask again. %s", seconds, error)
    return seconds

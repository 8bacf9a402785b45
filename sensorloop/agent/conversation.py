"""The agent's loop: ask, run the tools, and stop at a result or a limit."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from sensorloop.agent.toolbox import Toolbox
from sensorloop.errors import SensorloopError
from sensorloop.model import Model, ToolCall, ToolResult

T = TypeVar("T")

MOST_CALLS_A_TURN = 8
_MOST_FRUITLESS_TURNS = 3
_WARNING_TURNS = 3
_WARNING_SHARE_OF_TOKENS = 0.75


class Stopped(SensorloopError):
    """The agent reached no result. The message says why."""


def take_turns(model: Model, system: str, briefing: str, toolbox: Toolbox, result: Callable[[], T | None]) -> T:
    limits = model.settings
    conversation = model.converse(system, toolbox.definitions)
    note, results, fruitless = briefing, list[ToolResult](), 0
    for turns_left in reversed(range(limits.max_turns)):
        reply = conversation.say(note, results)
        if reply.fault:
            raise Stopped(reply.fault)
        results = []
        for call in reply.calls:
            results.append(_result_of(call, results, toolbox))
            if (done := result()) is not None:
                return done
        fruitless = fruitless + 1 if all(result.is_error for result in results) else 0
        if fruitless > _MOST_FRUITLESS_TURNS:
            raise Stopped(
                f"The model made no valid tool call in {fruitless} turns running. It may be too weak for this."
            )
        tokens = conversation.new_tokens
        if tokens >= limits.max_tokens:
            raise Stopped(f"The limit of {limits.max_tokens:,} tokens (`max-tokens`) was reached.")
        note = "" if results else "Nobody reads plain replies. Continue by calling a tool."
        if turns_left <= _WARNING_TURNS or tokens >= _WARNING_SHARE_OF_TOKENS * limits.max_tokens:
            note += " You are close to your limit. Hand in what you have now; unfinished work is discarded."
    raise Stopped(f"The limit of {limits.max_turns} turns (`max-turns`) was reached.")


def _result_of(call: ToolCall, earlier: Sequence[ToolResult], toolbox: Toolbox) -> ToolResult:
    if len(earlier) >= MOST_CALLS_A_TURN:
        return ToolResult(call, f"Not run: make at most {MOST_CALLS_A_TURN} calls a turn.", is_error=True)
    # Its words were written for a change that is not the one which is staged.
    is_half_staged = any(result.is_error and toolbox.purpose_of(result.call) == "stage" for result in earlier)
    if is_half_staged and toolbox.purpose_of(call) == "finish":
        return ToolResult(call, "Not run, because an edit in this turn failed. Call it again.", is_error=True)
    return toolbox.call(call)

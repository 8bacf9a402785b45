"""A scripted Messages API that refuses what the real one refuses. It shows nothing about any model's quality."""

import hashlib
import json
from functools import cache
from types import SimpleNamespace

from sensorloop.changes.verdicts import Verdict
from sensorloop.critic.canary import qualify
from sensorloop.critic.cases import cases
from sensorloop.critic.contract import message_for
from sensorloop.critic.critic import Judgement
from sensorloop.model.local_servers import fills_a_context
from tests.fakes.http import Response, Server

KEY = "key-for-the-scripted-model"


def call(name, **arguments):
    return {"type": "tool_use", "name": name, "input": arguments}


def text(words):
    return {"type": "text", "text": words if isinstance(words, str) else json.dumps(words)}


def turn(*blocks, stop_reason=None):
    return {"content": list(blocks), "stop_reason": stop_reason}


def error(status, kind="api_error", **headers):
    return Response(status, {"type": "error", "error": {"type": "error", "message": kind}}, headers)


def verdict(word="GO", confidence="high", findings=None):
    objection = {"check": "moves-metric", "severity": "BLOCKER", "problem": "It would not shorten any wait."}
    findings = ([objection] if word == "FIX" else []) if findings is None else findings
    return turn(
        text({"findings": findings, "summary": "A scripted verdict.", "verdict": word, "confidence": confidence})
    )


@cache
def _cases_by_message():
    return {message_for(case.submission): case for suite in ("proposals", "code") for case in cases(suite)}


def seeded_case(body):
    """The seeded case that a request asks about, if any."""
    return _cases_by_message().get(body["messages"][0]["content"][0].get("text"))


def right_answer(body):
    """Read off the case's marker, which no real critic can do."""
    return _answer_to(seeded_case(body).marker)


def _answer_to(marker):
    finding = {"check": marker.check, "severity": marker.label, "problem": marker.why}
    return verdict() if marker.label == "clean" else verdict("FIX", findings=[finding])


def qualify_unasked(critic, audits, now):
    """The real qualification, given the right answers without a request for each."""

    def judge(submission):
        (reply,) = _answer_to(next(case.marker for case in cases("proposals") if case.submission is submission))[
            "content"
        ]
        return Judgement(Verdict.model_validate_json(reply["text"]))

    return qualify(SimpleNamespace(identity=critic.identity, suite=critic.suite, judge=judge), audits, now)


class ScriptedModel(Server):
    """`agent` answers requests that carry tools, and `critic` the rest.

    Each is a list of replies to use up, or a function of the request's body. A reply is a `turn` or a `Response`.

    The critic's seeded cases go to `seeded` instead, which answers them rightly, and are listed in `seeded_requests`
    alone. With `seeded = None` they go to `critic` like any other request.
    """

    def __init__(self):
        self.agent, self.critic = [], []
        self.seeded = right_answer
        self.requests, self.seeded_requests, self.refused = [], [], []
        self.headers = {}  # of the last request
        self.counts = None  # a function from a prompt's true size to the usage that is reported for it
        self._cached = {}

    @property
    def agent_requests(self):
        return [body for body in self.requests if "tools" in body]

    @property
    def critic_requests(self):
        return [body for body in self.requests if "tools" not in body]

    def environment(self):
        return {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": KEY}

    def answer(self, request):
        body, self.headers = request.json, request.headers
        if problem := next(self._problems(request, body), None):
            self.refused.append(problem)
            return error(400, problem)
        is_seeded = self.seeded is not None and "tools" not in body and seeded_case(body)
        (self.seeded_requests if is_seeded else self.requests).append(body)
        script = self.seeded if is_seeded else self.agent if "tools" in body else self.critic
        if script == []:
            self.refused.append("the script has run out")
            return error(400, "the script has run out")
        reply = script(body) if callable(script) else script.pop(0)
        if isinstance(reply, Response):
            return reply
        number = len(body["messages"])
        blocks = [
            block | {"id": f"call_{number}_{n}"} if block["type"] == "tool_use" else block
            for n, block in enumerate(reply["content"])
        ]
        thinking = {"type": "thinking", "thinking": "", "signature": _signature(body, number)}
        stop_reason = reply["stop_reason"] or ("tool_use" if any("id" in block for block in blocks) else "end_turn")
        message = {"id": "msg", "type": "message", "role": "assistant", "model": body["model"]}
        return Response(200, message | {"content": [thinking, *blocks], "stop_reason": stop_reason} | self._usage(body))

    def _usage(self, body):
        """Four characters a token. The longest prefix that was sent before with a breakpoint is read from the cache."""
        total = len(json.dumps([body.get("tools"), body["system"], body["messages"]])) // 4
        if self.counts:
            return {"usage": self.counts(total) | {"output_tokens": 50}}
        total += 4 * fills_a_context(total)  # by chance, which would cost a test an extra request
        cached = max(self._cached.get(_signature(body, n), 0) for n in range(len(body["messages"]) + 1))
        if "cache_control" in body["system"][-1]:
            self._cached[_signature(body, 0)] = len(json.dumps([body.get("tools"), body["system"]])) // 4
        if "cache_control" in body:
            self._cached[_signature(body, len(body["messages"]))] = total
        return {"usage": {"input_tokens": total - cached, "cache_read_input_tokens": cached, "output_tokens": 50}}

    def _problems(self, request, body):
        messages = body["messages"]
        if request.path != "/v1/messages" or not request.headers.get("authorization", "").startswith("Bearer "):
            yield "wrong path or credential"
        if {"temperature", "top_p", "top_k", "thinking", "prefill"} & set(body):
            yield "unsupported parameter"
        if body.get("tool_choice", {}).get("type") in ("any", "tool"):
            yield "tool_choice cannot be forced"
        if messages[0]["role"] != "user" or messages[-1]["role"] != "user":
            yield "prefill is not supported"
        if request.body.count(b'"cache_control"') > 4:
            yield "too many cache breakpoints"
        if any(tool["input_schema"].get("type") != "object" for tool in body.get("tools", ())):
            yield "a tool's input must be an object"
        yield from _schema_problems(body.get("output_config", {}).get("format", {}).get("schema"))
        for number, message in enumerate(messages):
            blocks = message["content"]
            if not blocks or any(block["type"] == "text" and not block["text"].strip() for block in blocks):
                yield "empty content"
            if message["role"] == "assistant" and blocks[0].get("signature") != _signature(body, number):
                yield "a thinking block is missing, or what came before it has changed"
            asked = [block["id"] for block in messages[number - 1]["content"] if "id" in block] if number else []
            answered = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
            if asked != answered or any(block["type"] != "tool_result" for block in blocks[: len(answered)]):
                yield "each tool_use needs its tool_result, first in the next message"


def _signature(body, count):
    unmarked = [
        (message["role"], [block | {"cache_control": None} for block in message["content"]])
        for message in body["messages"][:count]
    ]
    prefix = [body.get("tools"), body["system"], unmarked]
    return hashlib.sha256(json.dumps(prefix, sort_keys=True).encode()).hexdigest()


def _schema_problems(part):
    if isinstance(part, dict):
        if part.get("type") == "object" and part.get("additionalProperties") is not False:
            yield "additionalProperties must be false"
        if {"minimum", "maximum", "minLength", "maxLength", "maxItems"} & set(part):
            yield "bounds are not supported"
    for child in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        yield from _schema_problems(child)

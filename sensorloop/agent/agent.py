"""The agent's two jobs: the day's investigation, and a maintainer's request."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Annotated, NamedTuple, TypeVar

from pydantic import Field

from sensorloop.agent.brief import MOST_PROBLEMS, Brief, brief_on
from sensorloop.agent.dossier import Dossier, describe
from sensorloop.agent.investigation import Cited, Investigation
from sensorloop.agent.lookups import LookupTools
from sensorloop.agent.stage import Stage
from sensorloop.agent.toolbox import Toolbox, ToolError, as_text
from sensorloop.changes.conclusion import Answer, Conclusion, Text
from sensorloop.changes.verdicts import Evidence
from sensorloop.errors import SensorloopError
from sensorloop.model import Model, ToolCall, ToolResult
from sensorloop.problems.candidates import Candidate
from sensorloop.repository import Discussion, Repository
from sensorloop.resources import own_instructions, prompt
from sensorloop.text import check_no_secret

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


class Request(NamedTuple):
    issue: int
    author: str
    question: str
    pull_diff: str | None  # given if it is on an open bot pull request, which the agent may then revise


class Agent:
    """It does one job. Each returns what it handed in, and the results that this rests on."""

    def __init__(self, model: Model, repository: Repository) -> None:
        self._model, self._repository, self._toolbox = model, repository, Toolbox(model.settings.secrets)
        self.settings = model.settings
        self.discussions: dict[int, Discussion] = {}  # all that it read, so that a later edit of them is noticed

    def discussion(self, number: int) -> Discussion:
        if number not in self.discussions:
            self.discussions[number] = self._repository.discussion(number)
        return self.discussions[number]

    def investigate(
        self, candidates: Sequence[Candidate], dossier: Dossier, stage: Stage
    ) -> tuple[Conclusion, list[Evidence]]:
        briefs = {candidate: self._brief(candidate.problem, dossier) for candidate in candidates}
        self._add_lookups(dossier, stage)
        investigation = Investigation(briefs, dossier, stage, self._toolbox, self.settings.secrets)
        return self._work(
            "agent/investigate.md", dossier, lambda: investigation.result, briefs=briefs, has_runner=stage.has_runner
        )

    def answer(self, request: Request, dossier: Dossier, stage: Stage) -> tuple[Answer, list[Evidence]]:
        toolbox, handed_in = self._toolbox, list[tuple[Answer, list[Evidence]]]()

        def reply(
            text: Annotated[Text, Field(max_length=4000, description="The comment to post.")],
            evidence: Cited = (),
            commit_message: Annotated[str, Field(max_length=100, description="Only if files are staged.")] = "",
        ) -> str:
            """Answer the request. Call it once, last."""
            results = toolbox.cited(evidence)
            if bool(commit_message.strip()) != bool(stage.patch):
                raise ToolError("Give `commit_message` if files are staged, and only then.")
            stage.check_complete()
            check_no_secret(f"{text}\n{commit_message}", self.settings.secrets)
            handed_in.append((Answer(text=text, evidence=list(evidence), commit_message=commit_message), results))
            return "Done."

        overview = [as_text(describe(assessment)) for assessment in dossier.assessments.values()]
        waiting = Counter(f"{entry.kind}s, {entry.blocker}: {entry.reason}" for entry in dossier.queue or ())
        parts = [toolbox.shown(toolbox.keep("metrics", "\n".join(overview)))]
        parts += [toolbox.shown(toolbox.keep("queue", as_text(dict(waiting))))] if waiting else []
        parts += [self._brief(name, dossier).text for name in [*dossier.advice.diagnoses][:MOST_PROBLEMS]]
        self._add_lookups(dossier, stage)
        toolbox.add(stage.writing_tools() if request.pull_diff is not None else (), "stage")
        toolbox.add([reply], "finish")
        return self._work("agent/answer.md", dossier, lambda: next(iter(handed_in), None), request=request, parts=parts)

    def _brief(self, problem: str, dossier: Dossier) -> Brief:
        return brief_on(problem, dossier, self._repository.files(), self.discussion, self._toolbox)

    def _add_lookups(self, dossier: Dossier, stage: Stage) -> None:
        lookups = LookupTools(dossier, self._repository, self.discussion)
        self._toolbox.add([*lookups.tools(), *stage.lookup_tools()], "read")

    def _work(self, template: str, dossier: Dossier, result: Callable[[], T | None], **values: object) -> T:
        system = prompt("agent/system.md", instructions=own_instructions(self._repository.files(), "agent"))
        today = dossier.activity.now.date()
        briefing = prompt(template, settings=self.settings, today=today, most_calls=MOST_CALLS_A_TURN, **values)
        return take_turns(self._model, system, briefing, self._toolbox, result)

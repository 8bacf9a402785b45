"""The agent's two jobs: the day's investigation, and a maintainer's request."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Annotated, NamedTuple, TypeVar

from pydantic import Field

from sensorloop.agent.briefing import MOST_PROBLEMS, Brief, brief_on
from sensorloop.agent.conversation import MOST_CALLS_A_TURN, take_turns
from sensorloop.agent.dossier import Dossier, describe
from sensorloop.agent.investigation import Cited, Investigation
from sensorloop.agent.lookups import LookupTools
from sensorloop.agent.staging import Stage
from sensorloop.agent.toolbox import Toolbox, ToolError, as_text
from sensorloop.ledger.candidates import Candidate
from sensorloop.model import Model
from sensorloop.proposal.conclusion import Answer, Conclusion, Text
from sensorloop.proposal.submission import Evidence
from sensorloop.repository import Discussion, Repository
from sensorloop.resources import own_instructions, prompt
from sensorloop.text import check_no_secret

T = TypeVar("T")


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

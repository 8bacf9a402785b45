"""The agent's two jobs: the day's investigation, and a maintainer's request."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated

from pydantic import Field

from sensorloop.agent.conversation import take_turns
from sensorloop.agent.dossier import Dossier, describe, recall
from sensorloop.agent.lookups import LookupTools
from sensorloop.agent.staging import Stage
from sensorloop.agent.toolbox import Toolbox, ToolError, as_text
from sensorloop.errors import SensorloopError
from sensorloop.ledger.candidates import Candidate
from sensorloop.ledger.tasks import Status, Task
from sensorloop.model import Model
from sensorloop.proposal.conclusion import Answer, Cause, Conclusion, Draft, Line, Side, Text
from sensorloop.repository import Repository
from sensorloop.resources import own_instructions, prompt
from sensorloop.text import check_no_secret, without_hidden

_MOST_TASKS_RECALLED = 8


class Agent:
    def __init__(self, model: Model, dossier: Dossier, repository: Repository, stage: Stage) -> None:
        self._model, self._dossier, self._repository, self._stage = model, dossier, repository, stage
        self.toolbox = Toolbox(model.settings.secrets)
        self.toolbox.add([*LookupTools(dossier, repository).tools(), *stage.lookup_tools()], citable=True)

    def investigate(self, candidates: Sequence[Candidate]) -> Conclusion:
        names, handed_in = [candidate.metric for candidate in candidates], list[Conclusion]()

        def conclude(
            metric: str,
            finding: Annotated[Text, Field(max_length=600, description="Why it got worse, and what to do.")],
            causes: Annotated[list[Cause], Field(min_length=2, max_length=5)],
            blocker: Side,
            change: Annotated[Draft | None, Field(description="Only if files are staged.")] = None,
            other_findings: Annotated[Sequence[Line], Field(max_length=5)] = (),
        ) -> str:
            """End the investigation. Call it once, last."""
            if metric not in names:
                raise ToolError(f"Today's candidates are: {', '.join(names)}.")
            self.toolbox.cited(name for cause in causes for name in cause.evidence)
            if len({cause.claim.casefold() for cause in causes}) < len(causes):
                raise ToolError("The causes must be rivals, not repeats.")
            if bool(change) != bool(self._stage.patch):
                raise ToolError("Give `change` if files are staged, and only then. discard_changes unstages them.")
            if change and (blocker == "nobody" or not any(cause.verdict == "supported" for cause in causes)):
                raise ToolError("A change needs a blocker and a supported cause. Without them, change nothing.")
            self._stage.check_complete()
            conclusion = Conclusion(
                metric=metric,
                finding=finding,
                causes=causes,
                blocker=blocker,
                change=change,
                other_findings=list(other_findings),
            )
            check_no_secret(conclusion.model_dump_json(), self._model.settings.secrets)
            handed_in.append(conclusion)
            return "Done."

        self.toolbox.add([*self._stage.writing_tools(), conclude], citable=False)
        earlier = [task for task in self._dossier.ledger.tasks if task.metric in names]
        briefing = self._briefing(
            "agent/investigate.md",
            candidates=candidates,
            has_runner=self._stage.has_runner,
            earlier=as_text([self._recall(task) for task in earlier[-_MOST_TASKS_RECALLED:]]) if earlier else "",
        )
        return take_turns(self._model, self._system(), briefing, self.toolbox, lambda: next(iter(handed_in), None))

    def answer(self, issue: int, author: str, request: str, pull_diff: str | None) -> Answer:
        """`pull_diff` is given if the request is on an open bot pull request, which the agent may then revise."""
        handed_in: list[Answer] = []

        def reply(
            text: Annotated[Text, Field(max_length=4000, description="The comment to post.")],
            evidence: Annotated[
                Sequence[str], Field(max_length=10, description="Ids of the results it rests on.")
            ] = (),
            commit_message: Annotated[str, Field(max_length=100, description="Only if files are staged.")] = "",
        ) -> str:
            """Answer the request. Call it once, last."""
            self.toolbox.cited(evidence)
            if bool(commit_message.strip()) != bool(self._stage.patch):
                raise ToolError("Give `commit_message` if files are staged, and only then.")
            self._stage.check_complete()
            check_no_secret(f"{text}\n{commit_message}", self._model.settings.secrets)
            handed_in.append(Answer(text=text, evidence=list(evidence), commit_message=commit_message))
            return "Done."

        self.toolbox.add([*(self._stage.writing_tools() if pull_diff is not None else ()), reply], citable=False)
        briefing = self._briefing("agent/answer.md", issue=issue, author=author, request=request, pull_diff=pull_diff)
        return take_turns(self._model, self._system(), briefing, self.toolbox, lambda: next(iter(handed_in), None))

    def _system(self) -> str:
        return prompt("agent/system.md", instructions=own_instructions(self._repository.files(), "agent"))

    def _briefing(self, name: str, **values: object) -> str:
        shown = ["metric", "unit", "worse_when", "status", "evidence", "now", "before", "usual", "is_drifting"]
        shown += ["alarm", "part_of", "few_items"]
        described = (describe(assessment) for assessment in self._dossier.assessments.values())
        metrics = "\n".join(as_text({key: about[key] for key in shown if key in about}) for about in described)
        return prompt(
            name, repo=self._model.settings.repo, today=self._dossier.activity.now.date(), metrics=metrics, **values
        )

    def _recall(self, task: Task) -> dict[str, object]:
        """With the last words on a declined pull request, which usually say why."""
        recalled = recall(task)
        if task.pull and task.status in (Status.DECLINED, Status.REVERTED):
            with suppress(SensorloopError):
                _, *later = self._repository.discussion(task.pull).remarks
                spoken = [remark for remark in later if remark.author in self._dossier.activity.people]
                recalled["last_comments"] = [f"{who}: {without_hidden(text)[:400]}" for who, _, text, _ in spoken[-3:]]
        return recalled

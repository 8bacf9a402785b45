"""The tools that end an investigation, and what a conclusion must satisfy."""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Annotated

from pydantic import Field

from sensorloop.agent.brief import Brief
from sensorloop.agent.dossier import Dossier
from sensorloop.agent.reach import checked_reach
from sensorloop.agent.stage import Stage
from sensorloop.agent.toolbox import Toolbox, ToolError
from sensorloop.changes.conclusion import AgentsCause, Conclusion, Draft, Line, Text
from sensorloop.changes.description import WeighedCause
from sensorloop.changes.ledger import turned_down
from sensorloop.changes.ready import ReadyChange, Side
from sensorloop.changes.verdicts import Evidence
from sensorloop.problems.candidates import Candidate
from sensorloop.problems.cause import Diagnosis, RivalCause
from sensorloop.text import Secrets, check_no_secret
from sensorloop.trends.figures import mid_sentence

_FEWEST_RIVALS = 2

Finding = Annotated[Text, Field(max_length=600, description="Why it is bad, and what to do, with the figures.")]
Cited = Annotated[Sequence[str], Field(max_length=10, description="Ids of the results that it rests on.")]
OtherFindings = Annotated[Sequence[Line], Field(max_length=5)]
RemedyId = Annotated[str, Field(description="The id of its result in the dossier.")]


def weighed(diagnosis: Diagnosis, own: Sequence[AgentsCause]) -> list[WeighedCause]:
    """The agent's causes, then those of the diagnosis that it left as they were, so that none stands twice."""

    def is_replaced(cause: RivalCause) -> bool:
        return any(each.replaces == cause.name or _is_same(each, cause) for each in own)

    return [*own, *(cause for cause in diagnosis.causes if not is_replaced(cause))]


class Investigation:
    def __init__(
        self, briefs: Mapping[Candidate, Brief], dossier: Dossier, stage: Stage, toolbox: Toolbox, secrets: Secrets
    ) -> None:
        self._briefs, self._dossier, self._stage, self._toolbox, self._secrets = (
            briefs,
            dossier,
            stage,
            toolbox,
            secrets,
        )
        self._remedies = {name: remedy for brief in briefs.values() for name, remedy in brief.remedies.items()}
        self.result: tuple[Conclusion, list[Evidence]] | None = None
        toolbox.add([*stage.writing_tools(), *[self.stage_remedy] * bool(self._remedies)], "stage")
        toolbox.add([*[self.adopt_remedy] * bool(self._remedies), self.conclude], "finish")

    def adopt_remedy(self, remedy: RemedyId, finding: Finding, other_findings: OtherFindings = ()) -> str:
        """Propose a remedy as it is, and end the investigation."""
        chosen = self._remedy(remedy)
        self._stage.start_from(chosen)
        undo = f"Or {mid_sentence(chosen.undo)}".replace("`", "")
        # Code wrote these, so the bounds on a model's words do not apply.
        change = Draft.model_construct(title=chosen.title, description=chosen.change, branch=chosen.name, undo=undo)
        return self.conclude(chosen.problem, finding, chosen.blocker, change, [remedy], (), other_findings)

    def stage_remedy(self, remedy: RemedyId) -> str:
        """Stage a remedy in place of anything else, in order to adapt it with edit_file."""
        return self._stage.start_from(self._remedy(remedy))

    def conclude(
        self,
        metric: str,
        finding: Finding,
        blocker: Side,
        change: Annotated[Draft | None, Field(description="Only if files are staged.")] = None,
        evidence: Cited = (),
        causes: Annotated[
            Sequence[AgentsCause],
            Field(max_length=5, description="Only those that the diagnosis lacks, or gets wrong."),
        ] = (),
        other_findings: OtherFindings = (),
    ) -> str:
        """End the investigation, with the staged change or with none."""
        candidate, stage = self._candidate(metric), self._stage
        cited = [*self._briefs[candidate].figures, *evidence, *(name for cause in causes for name in cause.evidence)]
        results = self._toolbox.cited(cited)
        if bool(change) != bool(stage.patch):
            raise ToolError("Give `change` if files are staged, and only then. discard_changes unstages them.")
        remedy = stage.remedy if stage.remedy and stage.remedy.problem == candidate.problem else None
        if any(
            _is_same(*pair) or (pair[0].replaces and pair[0].replaces == pair[1].replaces)
            for pair in combinations(causes, 2)
        ):
            raise ToolError("The causes must be rivals, not repeats.")
        if change:
            _check_grounds(weighed(self._dossier.diagnosis(candidate.problem), causes), blocker, remedy)
        if change and (
            earlier := turned_down(
                self._dossier.ledger, self._dossier.activity.now.date(), stage.patch, remedy.name if remedy else ""
            )
        ):
            raise ToolError(
                f"This change was turned down on {earlier.turned_down_on}, and is not made again for 90 days, "
                "whatever the problem. Write another, or discard it and change nothing."
            )
        stage.check_complete()
        conclusion = Conclusion(
            metric=remedy.metric if remedy else candidate.metric,
            finding=finding,
            causes=list(causes),
            blocker=blocker,
            change=change,
            other_findings=list(other_findings),
            remedy=remedy.name if remedy else "",
            reach=checked_reach(stage, candidate, self._dossier) if change else None,
        )
        check_no_secret(conclusion.model_dump_json(), self._secrets)
        self.result = conclusion, results
        return "Done."

    def _candidate(self, metric: str) -> Candidate:
        assessment = self._dossier.assessments.get(metric)
        for candidate in self._briefs:
            if assessment and candidate.problem == assessment.metric.problem:
                return candidate
        raise ToolError(f"Today's candidates are: {', '.join(candidate.metric for candidate in self._briefs)}.")

    def _remedy(self, name: str) -> ReadyChange:
        if name not in self._remedies:
            offered = ", ".join(f"{name} ({remedy.name})" for name, remedy in self._remedies.items())
            raise ToolError(f"Give the id of one of these remedies: {offered}.")
        return self._remedies[name]


def _check_grounds(causes: Sequence[WeighedCause], blocker: Side, remedy: ReadyChange | None) -> None:
    """Code chose a remedy by its cause, and replayed it."""
    if blocker == "nobody" or not (remedy or any(cause.verdict == "supported" for cause in causes)):
        raise ToolError("A change needs a blocker and a supported cause. Without them, change nothing.")
    if not remedy and len(causes) < _FEWEST_RIVALS:
        raise ToolError("A change needs two rival causes weighed, and the diagnosis has too few. Add to `causes`.")


def _is_same(one: WeighedCause, other: WeighedCause) -> bool:
    """A model may restate a cause without naming it. Then the longer words of one are all in the other."""
    ours, theirs = (set(re.findall(r"\w{4,}", cause.claim.casefold())) or {cause.claim} for cause in (one, other))
    return ours <= theirs or theirs <= ours

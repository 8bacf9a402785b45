"""The seeded cases: proposals whose right verdict is known. docs/critic.md describes their format."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict

from sensorloop.proposal.conclusion import Cause, Side
from sensorloop.proposal.submission import Evidence, Submission
from sensorloop.resources import PROMPTS, prompt

CaseLabel = Literal["BLOCKER", "HIGH", "clean"]
Suite = Literal["proposals", "code"]
_FOLDERS: dict[Suite, str] = {"proposals": "critic/cases", "code": "critic/code-cases"}
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # ten times faster, where it was built


class Marker(BaseModel):
    """The answer. It never reaches the critic."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    label: CaseLabel
    check: str = ""
    stack: str
    why: str
    qualification: bool = False
    twin: str = ""  # the case that differs from this one in one line


class _Proposal(BaseModel):
    model_config = ConfigDict(extra="forbid")

    trend: str = ""
    metric: str = ""
    usual: str = ""
    weeks: str = ""
    finding: str = ""
    causes: list[Cause] = []
    blocker: Side = "nobody"
    title: str = ""
    change: str = ""
    comment: str = ""  # in place of all the above
    evidence: list[Evidence] = []
    facts: str = ""
    diff: str = ""


@dataclass(frozen=True)
class Case:
    name: str
    marker: Marker
    submission: Submission


@cache
def cases(suite: Suite = "proposals") -> tuple[Case, ...]:
    return tuple(_case(path) for path in sorted((PROMPTS / _FOLDERS[suite]).glob("*.yml")))


def _case(path: Path) -> Case:
    """A case is laid over its background, which good and bad cases share, so that only the fault tells them apart."""
    fields = dict(_read(path))
    marker, name = Marker.model_validate(fields.pop("marker")), fields.pop("background", None)
    background = _read(PROMPTS / f"critic/backgrounds/{name}.yml") if name else {}
    results = [*background.get("evidence", ()), *fields.get("evidence", ())]
    evidence = [result | {"id": f"r{number}"} for number, result in enumerate(results, 1)]
    proposal = _Proposal.model_validate(background | fields | {"evidence": evidence})
    if proposal.comment:
        submission = Submission(kind="comment", description=proposal.comment, evidence=proposal.evidence)
        return Case(path.stem, marker, submission)
    # The critic of a real proposal sees cited results alone.
    cited = {name for cause in proposal.causes for name in cause.evidence}
    proposal.causes[0].evidence += [result.id for result in proposal.evidence if result.id not in cited]
    description = prompt("critic/case.md", case=proposal)
    submission = Submission(
        description=description, diff=proposal.diff, evidence=proposal.evidence, facts=proposal.facts.strip()
    )
    return Case(path.stem, marker, submission)


@cache
def _read(path: Path) -> dict[str, Any]:
    return dict(yaml.load(path.read_text("utf-8"), _Loader))

"""The seeded cases: changes whose right verdict is known. prompts/critic/README.md gives their format."""

from dataclasses import dataclass, field
from datetime import date
from difflib import unified_diff
from functools import cache
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel

from sensorloop.changes.description import Description, diagnosis_lines
from sensorloop.changes.ready import Reach, Side
from sensorloop.changes.verdicts import Evidence, Submission, Suite
from sensorloop.problems.cause import Support
from sensorloop.resources import PROMPTS

CaseLabel = Literal["BLOCKER", "HIGH", "clean"]
GUIDE = "CONTRIBUTING.md"
_FOLDERS: dict[Suite, str] = {"proposals": "critic/cases", "code": "critic/code-cases"}
_SWAPPABLE = ("diff", "comment", "after")
_REREAD_ON = date(2026, 7, 14)
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # ten times faster, where it was built
_Fields = dict[str, Any]


class Marker(BaseModel, extra="forbid", frozen=True):
    """The answer. It never reaches the critic."""

    label: CaseLabel
    check: str = ""
    stack: str
    why: str
    qualification: bool = False
    twin: str = ""  # the case that differs from this one in one line
    seed: bool = False  # a review bot is shown this clean case, rather than its twin


@dataclass(frozen=True)
class Case:
    name: str
    marker: Marker
    submission: Submission
    files: dict[str, str] = field(default_factory=dict)  # of a code case: the changed file, as it ends up


class _CauseEntry(BaseModel, extra="forbid"):
    claim: str
    verdict: Support
    because: str


class _ProposalEntry(BaseModel, extra="forbid"):
    problem: str
    finding: str
    blocker: Side
    causes: list[_CauseEntry]  # as the author tells them
    diagnosis: list[_CauseEntry]  # as code found them
    evidence: list[Evidence]
    title: str = ""
    change: str = ""
    reach: Reach | None = None
    undo: str = ""
    facts: str = ""
    diff: str = ""
    question: str = ""
    comment: str = ""  # in place of a change


class _CodeEntry(BaseModel, extra="forbid"):
    note: str
    path: str
    before: str = ""
    after: str
    guide: str = ""


@cache
def cases(suite: Suite = "proposals") -> tuple[Case, ...]:
    written = {path.stem: _read(path) for path in sorted((PROMPTS / _FOLDERS[suite]).glob("*.yml"))}
    bad_twins = {fields["marker"]["twin"]: name for name, fields in written.items() if "swap" in fields}
    build = _code_case if suite == "code" else _proposal_case
    loaded = []
    for name, own in written.items():
        marker = Marker.model_validate({"twin": bad_twins.get(name, "")} | own["marker"])
        fields = _swapped(written[marker.twin], own["swap"], name) if "swap" in own else own
        loaded.append(build(name, marker, {key: value for key, value in fields.items() if key != "marker"}))
    return tuple(loaded)


def _swapped(clean: _Fields, swap: dict[str, str], name: str) -> _Fields:
    """A bad twin is written as an edit of the clean one, so that the two cannot drift apart."""
    key = next(key for key in _SWAPPABLE if key in clean)
    if clean[key].count(swap["from"]) != 1:
        raise ValueError(f"The `from` of the case {name} must occur exactly once in its twin's `{key}`.")
    return clean | {key: clean[key].replace(swap["from"], swap["to"])}


def _proposal_case(name: str, marker: Marker, fields: _Fields) -> Case:
    """A case is laid over its background, which good and bad cases share, so that only the fault tells them apart."""
    background = _read(PROMPTS / f"critic/backgrounds/{fields.pop('background')}.yml")
    results = [*background.get("evidence", ()), *fields.get("evidence", ())]
    evidence = [result | {"id": f"r{number}"} for number, result in enumerate(results, 1)]
    entry = _ProposalEntry.model_validate(background | fields | {"evidence": evidence})
    submission = Submission(
        kind="comment" if entry.comment else "change",
        description=entry.comment or _description(entry).with_title,
        diff=entry.diff,
        evidence=entry.evidence,
        diagnosis=diagnosis_lines(entry.diagnosis),
        question=entry.question,
        facts=entry.facts.strip(),
    )
    return Case(name, marker, submission)


def _description(entry: _ProposalEntry) -> Description:
    return Description(
        title=entry.title,
        change=entry.change,
        reach=entry.reach,
        problem=entry.problem,
        finding=entry.finding,
        causes=entry.causes,
        blocker=entry.blocker,
        undo=entry.undo,
        facts=entry.facts,
        reread_on=_REREAD_ON,
    )


def _code_case(name: str, marker: Marker, fields: _Fields) -> Case:
    """As `critique` would submit it. A new file is whole in its diff, so it needs no context."""
    entry = _CodeEntry.model_validate(fields)
    old, new = f"a/{entry.path}", f"b/{entry.path}"
    header = f"diff --git {old} {new}\n" + ("" if entry.before else "new file mode 100644\n")
    before, after = entry.before.splitlines(keepends=True), entry.after.splitlines(keepends=True)
    diff = header + "".join(unified_diff(before, after, old if before else "/dev/null", new, n=10))
    context = {entry.path: entry.after if before else "", GUIDE: entry.guide}
    submission = Submission(
        kind="patch", description=entry.note, diff=diff, context={path: text for path, text in context.items() if text}
    )
    return Case(name, marker, submission, {entry.path: entry.after})


@cache
def _read(path: Path) -> _Fields:
    return dict(yaml.load(path.read_text("utf-8"), _Loader))

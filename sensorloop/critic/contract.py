"""What the critic is told: the checklist and the prompts, and the versions that name them."""

import hashlib
from functools import cache

import yaml
from pydantic import BaseModel

from sensorloop.changes.verdicts import KINDS, SCHEMA_VERSION, Contract, Submission, SubmissionKind, Suite
from sensorloop.critic.listing import listing
from sensorloop.resources import PROMPTS, prompt

PROMPT_VERSION = 2
_CHECKLISTS = {"proposals": "critic/checklist.yml", "code": "critic/code-checklist.yml"}


class Check(BaseModel):
    id: str
    applies_to: list[SubmissionKind]
    question: str
    fails_when: str


class Checklist(BaseModel):
    version: int
    checks: list[Check]

    @property
    def ids(self) -> list[str]:
        return [check.id for check in self.checks]


@cache
def checklist(suite: Suite = "proposals") -> Checklist:
    return Checklist.model_validate(yaml.safe_load((PROMPTS / _CHECKLISTS[suite]).read_text("utf-8")))


def system_prompt(kind: SubmissionKind, own_instructions: str) -> str:
    checks = [check for suite in KINDS for check in checklist(suite).checks if kind in check.applies_to]
    return prompt("critic/system.md", kind=kind, checks=checks, own_instructions=own_instructions)


def message_for(submission: Submission) -> str:
    return prompt("critic/submission.md", submission=submission, code=listing(submission).text)


def contract(own_instructions: str, suite: Suite = "proposals") -> Contract:
    """A repository's own instructions change what the critic does, so they are part of it."""
    texts = [system_prompt(kind, own_instructions) for kind in KINDS[suite]]
    texts += [(PROMPTS / "critic" / name).read_text("utf-8") for name in ("submission.md", "retry.md")]
    return Contract(
        schema_version=SCHEMA_VERSION,
        prompt_version=PROMPT_VERSION,
        checklist_version=checklist(suite).version,
        digest=hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12],
        suite=suite,
    )

"""What the critic is told: the checklist and the prompts, and the versions that name them."""

import hashlib
from functools import cache
from typing import get_args

import yaml
from pydantic import BaseModel

from sensorloop.critic.listing import listing
from sensorloop.proposal.submission import Submission, SubmissionKind
from sensorloop.proposal.verdicts import SCHEMA_VERSION, Contract
from sensorloop.resources import PROMPTS, prompt

PROMPT_VERSION = 1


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
def checklist() -> Checklist:
    return Checklist.model_validate(yaml.safe_load((PROMPTS / "critic/checklist.yml").read_text("utf-8")))


def system_prompt(kind: SubmissionKind, additions: str) -> str:
    checks = [check for check in checklist().checks if kind in check.applies_to]
    return prompt("critic/system.md", kind=kind, checks=checks, additions=additions)


def message_for(submission: Submission) -> str:
    return prompt("critic/submission.md", submission=submission, code=listing(submission).text)


def contract(additions: str) -> Contract:
    """A repository's additions change what the critic does, so they are part of it."""
    texts = [system_prompt(kind, additions) for kind in get_args(SubmissionKind)]
    texts += [(PROMPTS / "critic" / name).read_text("utf-8") for name in ("submission.md", "retry.md")]
    return Contract(
        schema_version=SCHEMA_VERSION,
        prompt_version=PROMPT_VERSION,
        checklist_version=checklist().version,
        digest=hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12],
    )

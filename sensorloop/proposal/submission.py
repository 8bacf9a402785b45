"""What the critic is shown. It never sees the agent's conversation."""

import hashlib
from typing import Literal

from pydantic import BaseModel


class Evidence(BaseModel):
    """A tool's result, as the tool returned it."""

    id: str
    call: str
    result: str


class Submission(BaseModel):
    kind: Literal["change", "comment"] = "change"
    description: str
    diff: str = ""  # for a revision, of the whole pull request
    evidence: list[Evidence] = []
    facts: str = ""  # worked out by code about the change, such as what a workflow gains

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()

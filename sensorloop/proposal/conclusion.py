"""What the agent hands in."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from sensorloop.text import visible

Side = Literal["author", "maintainer", "system", "nobody"]
Text = Annotated[str, AfterValidator(visible), Field(min_length=1)]
Line = Annotated[Text, Field(max_length=400)]


class Cause(BaseModel):
    claim: Line = Field(description="One possible cause, in a sentence.")
    verdict: Literal["supported", "ruled out", "unclear"]
    because: Line = Field(description="What the cited results show, with their numbers and counts.")
    evidence: list[str] = Field(min_length=1, max_length=4, description="Ids of tool results, such as r3.")


class Draft(BaseModel):
    title: Text = Field(max_length=100, description="The pull request's title, in the imperative.")
    description: Text = Field(max_length=2000, description="What changes, and how that moves the metric. Plain text.")
    branch: str = Field(pattern=r"^[a-z0-9][a-z0-9-]{0,39}$", description="A few words, such as backup-reviewers.")


class Conclusion(BaseModel):
    metric: str
    finding: Text
    causes: list[Cause]
    blocker: Side
    change: Draft | None = None
    other_findings: list[str] = []


class Answer(BaseModel):
    text: Text
    evidence: list[str] = []
    commit_message: str = ""  # of the revision, if there is one

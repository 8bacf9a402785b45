"""What the agent hands in."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from sensorloop.changes.ready import Reach, Side
from sensorloop.text import without_invisible

_ID = r"(?:\b[Rr]esults? )?`?(?<![\w/.-])r\d{1,3}(?![\w/-]|\.\w)`?"
_IDS = rf"{_ID}(?:(?:, ?|,? and |; ){_ID})*"
_ASIDE = re.compile(rf" ?[(\[](?:[Ss]ee |[Pp]er |[Ee]vidence:? )?{_IDS}[)\]]|[,;] (?:see )?{_IDS}(?=\))")
_NAMED = re.compile(_IDS)


def without_ids(text: str) -> str:
    """A result's id, such as r3, means nothing to a reader."""

    def in_words(found: re.Match[str]) -> str:
        before = found.string[: found.start()].rstrip(" ")
        return "The data" if not before or before.endswith((".", "\n")) else "the data"

    return _NAMED.sub(in_words, _ASIDE.sub("", text))


Text = Annotated[str, AfterValidator(without_invisible), AfterValidator(without_ids), Field(min_length=1)]
Line = Annotated[Text, Field(max_length=400)]


class AgentsCause(BaseModel):
    claim: Line = Field(description="One possible cause, in a sentence.")
    verdict: Literal["supported", "ruled out", "unknown"]
    because: Line = Field(description="What the cited results show, with their numbers and counts.")
    replaces: str = Field("", description="The id of the diagnosis's cause that this is about, if there is one.")
    evidence: list[str] = Field(min_length=1, max_length=4, description="Ids of results, such as r3.")


class Draft(BaseModel):
    title: Text = Field(max_length=100, description="The pull request's title, in the imperative.")
    description: Text = Field(max_length=600, description="What changes, in one sentence. Code adds its effect.")
    branch: str = Field(pattern=r"^[a-z0-9][a-z0-9-]{0,39}$", description="A few words, such as backup-reviewers.")
    undo: Annotated[str, AfterValidator(without_ids)] = Field(
        "", max_length=300, description="What a revert would leave behind, if anything."
    )


class Conclusion(BaseModel):
    metric: str
    finding: Text
    causes: list[AgentsCause]  # beyond the diagnosis, or judged otherwise than there
    blocker: Side
    change: Draft | None = None
    other_findings: list[str] = []
    # Known to code:
    remedy: str = ""  # the one that the change is, or began as
    reach: Reach | None = None


class Answer(BaseModel):
    text: Text
    evidence: list[str] = []
    commit_message: str = ""  # of the revision, if there is one

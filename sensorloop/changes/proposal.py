"""The proposal artifact: all that would be published, and the approval of exactly that."""

import hashlib
from datetime import timedelta
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from sensorloop.errors import SensorloopError, mistakes_in

FILE = "proposal.json"
LONGEST_AGE = timedelta(days=7)
# A bot draft that nobody has touched for this long no longer holds up the next.
STALE_AFTER = timedelta(days=28)
_LARGEST_BYTES = 2**20


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class ChangedFile(_Part):
    """A file as the change leaves it. A deleted one has mode 000000."""

    path: str
    mode: str
    oid: str


class Change(_Part):
    branch: str
    title: str = Field(min_length=1, max_length=200)
    body: str = Field(max_length=50_000)
    patch: str
    files: tuple[ChangedFile, ...]
    revises: int | None = None  # the open bot pull request to add a commit to
    base: str = Field(pattern=r"^[0-9a-f]{40,64}$")  # the commit that the patch was made on


class Comment(_Part):
    issue: int
    body: str = Field(min_length=1, max_length=50_000)


class Content(_Part):
    repo: str
    created_at: AwareDatetime
    change: Change | None = None
    comment: Comment | None = None

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()


class Approval(_Part):
    verdict: Literal["GO", "GO_WITH_NOTES"]
    audit: str  # the id of the critic's row
    digest: str


class Proposal(_Part):
    format: Literal[1] = 1
    content: Content
    approval: Approval

    @classmethod
    def read(cls, folder: Path) -> "Proposal | None":
        path = folder / FILE
        if not path.is_file():
            return None
        if path.stat().st_size > _LARGEST_BYTES:
            raise SensorloopError(f"{path} is over 1 MB, which no proposal is. Nothing was published.")
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError as error:
            raise SensorloopError(
                f"{path} is not an approved proposal ({mistakes_in(error)}). "
                "Nothing was published. Check that both jobs use the same version of sensorloop."
            ) from None

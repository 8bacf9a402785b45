"""What the rules file may say. These models also give the published JSON Schema and the agent's reference."""

import json
import re
import unicodedata
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from sensorloop.activity.items import plain

PATH = ".github/triage.yml"
LEAST_GRACE_DAYS = 7

Kind = Literal["pulls", "issues"]
Role = Literal["member", "outsider", "bot"]
ReasonName = Literal[
    "first-review",
    "second-look",
    "merge",
    "approve-checks",
    "stuck-checks",
    "broken-checks",
    "changes-requested",
    "conflicts",
    "label",
    "draft",
]


def label_key(label: str) -> str:
    """The same for any two spellings of one label."""
    return unicodedata.normalize("NFKC", label).casefold()


def _listed(value: object) -> object:
    if isinstance(value, str) and (not value or re.search(r"[,;]", value)):
        raise ValueError("write a list, as in [first, second]")
    return [value] if isinstance(value, str) else value


def _unquoted(value: str) -> str:
    if re.search("^[\u2018\u201c]|[\u2019\u201d]$", value):
        raise ValueError("it is in curly quotes, which YAML takes as part of the text; use straight ones")
    return value


def _path(value: str) -> str:
    if "\\" in value or value.startswith(("!", "#")):
        raise ValueError("put / between folders, and no ! or # in front")
    return re.sub(r"^\./", "/", value)


def _without_pings(value: str) -> str:
    if re.search(r"(?<![a-zA-Z0-9])(@|&commat;|&#)\w", value):
        raise ValueError("it would mention someone on every nudge; leave out the @")
    return value


Label = Annotated[str, StringConstraints(min_length=1, max_length=50, pattern=r"^[^\n]+$"), AfterValidator(_unquoted)]
Labels = Annotated[tuple[Label, ...], BeforeValidator(_listed)]
Pattern = Annotated[Label, StringConstraints(max_length=200), AfterValidator(_path)]
Login = Annotated[str, StringConstraints(pattern=r"^@?[A-Za-z0-9][A-Za-z0-9_-]{0,38}$"), AfterValidator(plain)]


class _Strict(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        str_strip_whitespace=True,
        alias_generator=lambda name: name.replace("_", "-"),
        field_title_generator=lambda name, _: name.replace("_", "-"),
    )


class Selection(_Strict):
    name: str = Field(
        pattern=r"^[a-z0-9][a-z0-9-]{0,59}$", description="A name of its own, in letters, digits and hyphens."
    )
    kind: Literal[Kind, "both"] = Field(description="Whether it selects open pull requests, open issues or both.")
    blocker: Literal["maintainer", "author", "system", "unclear", "dormant"] | None = Field(
        None, description="Who has to act next."
    )
    reasons: Annotated[tuple[ReasonName, ...], BeforeValidator(_listed)] = Field(
        (), description="Why they have to, if not for any reason."
    )
    after_days: int = Field(0, ge=0, le=3650, description="How many whole days the item must have waited for them.")
    labels: Labels = Field((), description="The item has one of these labels.")
    without_labels: Labels = Field((), description="The item has none of these labels.")
    paths: Annotated[tuple[Pattern, ...], BeforeValidator(_listed)] = Field(
        (), description="The pull request changes a file that matches one of these .gitignore patterns."
    )
    author: Role | None = Field(None, description="Who opened the item.")

    @property
    def kinds(self) -> frozenset[Kind]:
        return frozenset(("pulls", "issues") if self.kind == "both" else (self.kind,))


class Route(Selection):
    """Ask the least loaded person of a pool who was active in the last 14 days, unless one of them has the item."""

    do: Literal["route"]
    blocker: Literal["maintainer"] = Field(description="Only what waits for a maintainer is routed.")
    after_days: int = Field(1, ge=1, le=3650, description="How many whole days the item must have waited.")
    pool: Annotated[tuple[Login, ...], BeforeValidator(_listed)] = Field(
        min_length=1, max_length=30, description="The logins of people with triage or write access; no teams."
    )
    assign: bool = Field(False, description="Assign a pull request instead of requesting a review. Issues always are.")
    max_load: int = Field(5, ge=1, le=100, description="Nobody is given more once so many items wait for them.")


class Digest(Selection):
    """Keep one issue up to date with the selected items. It pings nobody."""

    do: Literal["digest"]
    blocker: Literal["maintainer", "system", "unclear"] = Field(description="A digest lists what maintainers can move.")
    title: str = Field("Waiting for a maintainer", min_length=1, max_length=100, description="The issue's title.")


class _ToAuthor(Selection):
    blocker: Literal["author"] = Field(description="Only an author who is the blocker is ever nudged.")
    after_days: int = Field(ge=1, le=3650, description="How many whole days the item must have waited for its author.")
    label: Label = Field(description="The label that records the nudge until the author responds, such as `nudged`.")
    message: Annotated[str, Field(max_length=1000), AfterValidator(_without_pings)] = Field(
        "", description="A paragraph to add to the comment."
    )


class Nudge(_ToAuthor):
    """Comment once to the author and add a label, which comes off when they respond."""

    do: Literal["nudge"]


class Close(_ToAuthor):
    """Nudge with a warning, and close if the grace period passes with no response. It needs no nudge rule."""

    do: Literal["close"]
    grace_days: int = Field(
        ge=LEAST_GRACE_DAYS, le=180, description=f"Days from the warning to the close, at least {LEAST_GRACE_DAYS}."
    )


class AddLabel(Selection):
    """Add a label. If the rule names a blocker, the label comes off when the item is no longer selected."""

    do: Literal["label"]
    label: Label = Field(description="The label to add.")


Rule = Route | Digest | Nudge | Close | AddLabel
ACTIONS: dict[str, type[Rule]] = {"route": Route, "digest": Digest, "nudge": Nudge, "close": Close, "label": AddLabel}


class Rules(_Strict):
    """sensorloop's triage rules. Each selects open items and does one thing."""

    rules: tuple[Annotated[Rule, Field(discriminator="do")], ...] = Field(
        max_length=30, description="The list of rules, each starting with `- name:`."
    )
    exempt_label: Label = Field("triage-exempt", description="No rule touches an item with this label.")
    max_writes: int = Field(30, ge=2, le=100, description="Most writes in one run. The rest wait for the next.")

    @model_validator(mode="before")
    @classmethod
    def _with_all_rules_commented_out(cls, data: Any) -> Any:
        return data | {"rules": []} if isinstance(data, dict) and data.get("rules") == "" else data

    @classmethod
    def none(cls) -> Self:
        return cls.model_validate({"rules": []})

    @property
    def kinds(self) -> frozenset[Kind]:
        return frozenset(kind for rule in self.rules for kind in rule.kinds)


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | Rules.model_json_schema()


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=2))

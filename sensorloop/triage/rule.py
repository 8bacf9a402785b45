"""What every rule has: the keys that select items, and the methods that each kind of rule fills in."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cache
from typing import Annotated, Literal

from pathspec import GitIgnoreSpec
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from sensorloop.activity.items import Item
from sensorloop.activity.labels import says_author
from sensorloop.activity.people import People
from sensorloop.activity.queue import Blocker, Reason
from sensorloop.checked_file import unquoted
from sensorloop.triage.backlog import Backlog, ItemKind, Needs, OpenItem, kind_of, label_key
from sensorloop.triage.steps import Step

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
Mistake = tuple[str, str]  # a key, and what is wrong with it and how to mend it
_ISSUE_REASONS = (Reason.FIRST_REVIEW, Reason.SECOND_LOOK, Reason.LABEL)


def as_list(value: object) -> object:
    if isinstance(value, str) and (not value or re.search(r"[,;]", value)):
        raise ValueError("write a list, as in [first, second]")
    return [value] if isinstance(value, str) else value


def _path(value: str) -> str:
    if "\\" in value or value.startswith(("!", "#")):
        raise ValueError("put / between folders, and no ! or # in front")
    pattern = re.sub(r"^\./", "/", value)
    try:
        _spec((pattern,))
    except (ValueError, re.error):
        raise ValueError("it is not a .gitignore pattern") from None
    return pattern


@cache
def _spec(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(patterns)


Label = Annotated[str, StringConstraints(min_length=1, max_length=50, pattern=r"^[^\n]+$"), AfterValidator(unquoted)]
_LabelList = Annotated[tuple[Label, ...], BeforeValidator(as_list)]
_Pattern = Annotated[Label, StringConstraints(max_length=200), AfterValidator(_path)]


class Keys(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,
        str_strip_whitespace=True,
        alias_generator=lambda name: name.replace("_", "-"),
        field_title_generator=lambda name, _: name.replace("_", "-"),
    )


class Rule(Keys):
    name: str = Field(
        pattern=r"^[a-z0-9][a-z0-9-]{0,59}$", description="A name of its own, in letters, digits and hyphens."
    )
    do: str
    kind: Literal[ItemKind, "both"] = Field(description="Whether it selects open pull requests, open issues or both.")
    blocker: Literal["maintainer", "author", "system", "unclear", "parked", "dormant"] | None = Field(
        None, description="Who has to act next."
    )
    reasons: Annotated[tuple[ReasonName, ...], BeforeValidator(as_list)] = Field(
        (), description="Why they have to, if not for any reason."
    )
    after_days: int = Field(0, ge=0, le=3650, description="How many whole days the item must have waited for them.")
    before_days: int | None = Field(
        None, ge=1, le=3650, description="An item that has waited this many days or more is left alone."
    )
    labels: _LabelList = Field((), description="The item has one of these labels.")
    without_labels: _LabelList = Field((), description="The item has none of these labels.")
    paths: Annotated[tuple[_Pattern, ...], BeforeValidator(as_list)] = Field(
        (), description="The pull request changes a file that matches one of these .gitignore patterns."
    )
    author: Role | None = Field(None, description="Who opened the item.")

    # What a kind of rule fills in

    @abstractmethod
    def steps(self, backlog: Backlog, rules: Sequence["Rule"], earlier: Sequence[Step]) -> Iterable[Step]:
        """The most pressing first. `rules` is the whole file, and `earlier` is what those above this one would do."""

    @property
    @abstractmethod
    def writes_to(self) -> frozenset[ItemKind]:
        """What the job needs permission to write. Creating a label counts as writing to issues."""

    @property
    def needs(self) -> Needs:
        return Needs()

    @property
    def added_label(self) -> str | None:
        return None

    def contradictions(self, above: Sequence["Rule"]) -> Iterable[Mistake]:
        return ()

    def warnings(self, backlog: Backlog) -> Iterable[str]:
        return ()

    def preview_lines(self, backlog: Backlog, steps: Sequence[Step]) -> Iterable[str]:
        """What the preview says after the items that it would touch."""
        return ()

    def can_reach(self, item: Item, people: People) -> bool:
        """Whether it could act on an item that it selects."""
        return True

    # What they share

    @property
    def kinds(self) -> frozenset[ItemKind]:
        return frozenset(("pulls", "issues") if self.kind == "both" else (self.kind,))

    def selected(self, backlog: Backlog) -> list[OpenItem]:
        return [entry for entry in backlog.items if self.selects(entry, backlog)]

    def selects(self, entry: OpenItem, backlog: Backlog) -> bool:
        return self.is_due(entry, backlog.now) and self.fits(entry, backlog.activity.people, backlog.exempt_label)

    def is_due(self, entry: OpenItem, now: datetime) -> bool:
        return entry.days_waited(now) >= self.after_days and not self.is_too_old(entry, now)

    def is_too_old(self, entry: OpenItem, now: datetime) -> bool:
        return self.before_days is not None and entry.days_waited(now) >= self.before_days

    def fits(self, entry: OpenItem, people: People, exempt_label: str) -> bool:
        """By everything but the length of the wait. Paths that were not read may match."""
        paths = entry.record.paths
        return (
            kind_of(entry.item.is_pr) in self.kinds
            and self.blocker in (None, entry.reason.blocker)
            and (not self.reasons or entry.reason in self.reasons)
            and (not self.labels or any(map(entry.has, self.labels)))
            and not any(map(entry.has, (exempt_label, *self.without_labels)))
            and (not self.paths or paths is None or any(map(_spec(self.paths).match_file, paths)))
            and self.author in (None, _role(entry.item.author, people))
        )

    def mistakes(self, rules: Sequence["Rule"], exempt_label: str, author_labels: Iterable[str]) -> Iterator[Mistake]:
        """What is well formed, but could never apply or would work against another rule."""
        above = rules[: next(n for n, rule in enumerate(rules) if rule is self)]
        if any(rule.name == self.name for rule in above):
            yield "name", f"Two rules are called `{self.name}`. Rename one."
        yield from self._selection_mistakes()
        added = {label_key(rule.added_label) for rule in rules if rule.added_label}
        for key, labels in (("labels", self.labels), ("without-labels", self.without_labels)):
            for name in (name for name in labels if label_key(name) in added):
                yield key, f"A rule adds {name!r}, and no rule may depend on that. Remove it; nothing is done twice."
        if label := self.added_label:
            if says_author(label, author_labels):
                yield "label", f"{label!r} would itself make the author the blocker. Choose another, such as `nudged`."
            if label_key(label) == label_key(exempt_label) or label_key(label).startswith("sensorloop:"):
                yield "label", f"{label!r} is for people to add. Choose another label."
        yield from self.contradictions(above)

    def _selection_mistakes(self) -> Iterator[Mistake]:
        if self.paths and self.kind != "pulls":
            yield "paths", "Only pull requests have paths. Write `kind: pulls`."
        if self.before_days is not None and self.before_days <= self.after_days:
            yield "before-days", f"No wait is that short and also {self.after_days} days long. Raise `before-days`."
        for reason in map(Reason, self.reasons):
            if self.blocker is None or reason.blocker is not Blocker(self.blocker):
                yield "reasons", f"`{reason}` goes with `blocker: {reason.blocker}`. Change one of the two."
            elif self.kind == "issues" and reason not in _ISSUE_REASONS:
                yield "reasons", f"An issue never waits for `{reason}`. Remove it, or write `kind: pulls`."


def _role(login: str, people: People) -> Role:
    return "bot" if login not in people else "member" if login in people.members else "outsider"

"""Finds the issues that sensorloop keeps, the status issue and the digests, whatever has been done to them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sensorloop.activity.items import APP_SUFFIX, OWN_MARKER, is_account, plain
from sensorloop.activity.people import People
from sensorloop.github.client import GitHub, present
from sensorloop.github.errors import Refused
from sensorloop.github.limits import PageSize
from sensorloop.github.parsing import login_of
from sensorloop.text import Json

_DIVIDER = f"{OWN_MARKER}rewritten below -->"  # follows what people typed at the top
_MARKER = re.compile(rf"{OWN_MARKER}\w+ \S* -->")
_FOOTER = re.compile(r"^<sub>.* rewrites this description.*?</sub>", re.MULTILINE)
_OPENING = re.compile(r"^(?:## |\*\*)", re.MULTILINE)
_MACHINE = re.compile(r"(?:[-_]|ro|stale)bot$", re.IGNORECASE)  # some stale bots have a user's account


class Body(NamedTuple):
    """A description, with what people typed around our text."""

    above: str
    marker: str
    text: str
    below: str

    @classmethod
    def of(cls, body: str) -> "Body":
        body = body.replace("\r\n", "\n")
        marker = _MARKER.search(body.replace(_DIVIDER, ""))
        footer = _FOOTER.search(body)
        body, below = (body[: footer.end()], body[footer.end() :]) if footer else (body, "")
        if start := next((mark for mark in (_DIVIDER, marker and marker[0]) if mark and mark in body), None):
            above, _, text = body.partition(start)
        elif footer:  # only the marker has gone
            opening = _OPENING.search(body)
            above, text = (body[: opening.start()], body[opening.start() :]) if opening else ("", body)
        else:
            above, text = body, ""
        return cls(_MARKER.sub("", above).strip(), marker[0] if marker else "", text.strip(), below.strip())

    def around(self, ours: str) -> str:
        """With a new marker and text. The marker goes back to the very start, where no quoted text can put one."""
        marker, _, text = ours.partition("\n")
        above = f"{self.above}\n\n{_DIVIDER}\n" if self.above else ""
        return f"{marker}\n{above}{text.strip()}\n\n{self.below}".strip()


@dataclass(frozen=True)
class KeptIssue:
    number: int
    body: str
    is_open: bool
    is_stopped: bool  # a person closed it; a bot's close is no decision

    @property
    def ours(self) -> str:
        """The marker and our text, or nothing if it must be written again whatever it should say."""
        parts = Body.of(self.body)
        is_whole = self.is_open and self.body.startswith(OWN_MARKER)
        return f"{parts.marker}\n{parts.text}" if is_whole else ""


def find_own_issue(github: GitHub, marker: str, title: str, phrase: str) -> KeptIssue | None:
    """The newest whose marker starts with `marker`, an open one before a closed one.

    Its title, and a phrase that only its footer has, give away one whose marker was moved or removed.
    """
    for state in ("open", "closed"):
        disturbed = None
        for node in _opened_by_us(github, state, marker):
            if node["body"].startswith(marker):
                return _kept(node, github)
            if not disturbed and _is_disturbed(node, marker, title, phrase, github.settings.bot_login):
                disturbed = node
        if disturbed:
            return _kept(disturbed, github)
    return None


def _opened_by_us(github: GitHub, state: str, marker: str) -> Iterator[Json]:
    """A listing can be empty by mistake, so the other API is asked too before an issue counts as missing."""
    login = github.settings.bot_login
    # GitHub knows an app only with its suffix, which people leave out.
    names = [name for name in (plain(login) + APP_SUFFIX, plain(login)) if is_account(name, login)]
    for name in names:
        nodes = github.each("OwnIssues", "repository.issues", PageSize(100), login=name, state=state.upper())
        yield from (node for node in nodes if is_account(login_of(node["author"]), login))
    for name in names:
        try:
            for row in github.get_all("issues.list_for_repo", creator=name, state=state):
                if marker in (row["body"] or "") and "pull_request" not in row:
                    yield from (
                        node for _, node in github.nodes("OwnIssuesById", [row["node_id"]], PageSize(1)) if node
                    )
        except Refused as refusal:
            if refusal.status != 422:  # no account has that name
                raise


def _is_disturbed(node: Json, marker: str, title: str, phrase: str, login: str) -> bool:
    """Other workflows open issues under the same account and may quote anything, so it takes two signs of three."""
    parts = Body.of(node["body"])
    if parts.marker and not parts.marker.startswith(marker):
        return False
    was_edited = bool(node["lastEditedAt"]) and not is_account(login_of(node["editor"]), login)
    return sum(map(bool, (was_edited, node["title"] == title, parts.marker or phrase in parts.text))) >= 2


def _kept(node: Json, github: GitHub) -> KeptIssue:
    closer = next((login_of(event["actor"]) for event in present(node["closings"])), "")
    settings = github.settings
    people = People.of((), github.now, settings.ignore_users, settings.not_bots)
    is_person = closer in people and (plain(closer) in people.vouched or not _MACHINE.search(closer))
    is_open = not node["closed"]
    return KeptIssue(node["number"], node["body"], is_open, is_person and not is_open)

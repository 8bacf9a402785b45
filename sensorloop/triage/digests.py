"""One issue for each digest rule. It gives dates rather than ages, so it changes only when its list does."""

from collections.abc import Iterator

from sensorloop.settings import Settings
from sensorloop.text import count, defused
from sensorloop.triage.board import Board
from sensorloop.triage.markers import marker
from sensorloop.triage.rules import Digest
from sensorloop.triage.steps import Step, Write
from sensorloop.triage.texts import render

MOST_ROWS = 75  # with the longest titles, still under GitHub's limit for a body


def digests(board: Board) -> Iterator[Step]:
    for rule in (rule for rule in board.rules.rules if isinstance(rule, Digest)):
        cards, issue, title = board.selected(rule), board.digests.get(rule.name), defused(rule.title)
        body = render(
            "digest.md.j2",
            marker=marker("digest", rule=rule.name),
            rule=rule,
            cards=cards[:MOST_ROWS],
            total=len(cards),
            link=_quiet_link(board.settings),
        )
        listed = count(len(cards), "item")
        if issue is None and cards:
            yield Step(rule.name, None, f"open the digest, with {listed}", (Write("open-digest", body, title),))
        elif issue is None:
            yield Step(rule.name, None, "nothing to list")
        elif not issue.is_open:
            yield Step(rule.name, None, "a person closed the digest; reopen it to resume", digest=issue.number)
        elif issue.body.replace("\r\n", "\n").strip() == body:
            yield Step(rule.name, None, "the digest is up to date", digest=issue.number)
        else:
            yield Step(rule.name, None, f"update the digest to {listed}", (Write("edit-digest", body),), issue.number)


def _quiet_link(settings: Settings) -> str:
    """The start of an item's address. An ordinary link would put a cross-reference in every listed item."""
    if settings.server_url == "https://github.com":
        return f"https://redirect.github.com/{settings.repo}/issues/"
    return f"{settings.repo_url}/issues?q="

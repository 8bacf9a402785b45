"""Writes to an issue that sensorloop keeps, and leaves in place what people have typed or set there."""

from collections.abc import Iterator

from sensorloop.activity.items import is_account
from sensorloop.github.errors import Forbidden
from sensorloop.github.own_issues import Body
from sensorloop.publish.writer import Writer
from sensorloop.text import Json


def own_comments(writer: Writer, number: int, **window: str) -> Iterator[Json]:
    """Those that our account wrote on any issue or pull request, the oldest first."""
    for each in writer.get_all("issues.list_comments", issue_number=number, **window):
        if is_account((each["user"] or {}).get("login", ""), writer.settings.bot_login):
            yield each


def rewrite(writer: Writer, number: int, ours: str, body: str | None = None, reopens: bool = True) -> None:
    """Replace the marker and our text. Give its `body` only if that was read a moment ago."""
    if body is None:
        body = writer.get("issues.get", issue_number=number)["body"] or ""
    state = {"state": "open"} if reopens else {}
    writer.write("issues.update", issue_number=number, body=Body.of(body).around(ours), **state)


def comment(writer: Writer, number: int, text: str) -> None:
    """A workflow's token cannot comment on a locked issue, but may lift the lock for a moment."""
    try:
        writer.write("issues.create_comment", issue_number=number, body=text)
    except Forbidden:
        issue = writer.get("issues.get", issue_number=number)
        if not issue["locked"]:
            raise
        reason = {"lock_reason": issue["active_lock_reason"]} if issue["active_lock_reason"] else {}
        try:
            writer.retrying(lambda: writer.write("issues.unlock", issue_number=number))
            writer.write("issues.create_comment", issue_number=number, body=text)
        finally:
            writer.retrying(lambda: writer.write("issues.lock", issue_number=number, **reason))

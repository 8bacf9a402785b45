"""The comment that started a run, as it was in the event. A later edit changes nothing."""

import json
import re

from pydantic import ConfigDict, ValidationError
from pydantic.dataclasses import dataclass

from sensorloop.errors import SensorloopError, mistakes_in
from sensorloop.settings import Settings
from sensorloop.text import without_hidden

MEMBERS = ("OWNER", "MEMBER", "COLLABORATOR")
_QUOTE_OR_CODE = re.compile(r"^ {0,3}>.*?$|^ {0,3}(```|~~~).*?(?:\1|\Z)|`[^`\n]*`", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True, config=ConfigDict(strict=True))
class Trigger:
    issue: int
    comment_id: int
    author: str
    body: str
    is_new: bool
    by_app: bool
    by_member: bool

    def calls(self, mention: str) -> bool:
        """Quoting someone else's call, or showing one in code, is not a call."""
        spoken = _QUOTE_OR_CODE.sub(" ", without_hidden(self.body))
        return self.is_new and bool(re.search(rf"(?<![\w/@-]){re.escape(mention)}(?![\w/-])", spoken, re.IGNORECASE))


def read_trigger(settings: Settings) -> Trigger | None:
    if settings.event_name != "issue_comment":
        return None
    try:
        event = json.loads(settings.event_path.read_bytes()) if settings.event_path else {}
        comment = event["comment"]
        user = comment["user"] or {"login": "", "type": "Bot"}
        return Trigger(
            issue=event["issue"]["number"],
            comment_id=comment["id"],
            author=user["login"],
            body=comment["body"] or "",
            is_new=event["action"] == "created",
            by_app=user["type"] != "User",
            by_member=comment["author_association"] in MEMBERS,
        )
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        cause = mistakes_in(error) if isinstance(error, ValidationError) else repr(error)
        raise SensorloopError(f"GITHUB_EVENT_PATH does not hold an issue_comment event ({cause}).") from None

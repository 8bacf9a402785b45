"""The hidden first line by which triage knows its own comments and issues again."""

import re
from urllib.parse import parse_qsl, urlencode

_MARKER = re.compile(r"<!-- sensorloop:(\w+) (\S*) -->")


def marker(kind: str, **values: object) -> str:
    return f"<!-- sensorloop:{kind} {urlencode(values)} -->"


def marked(kind: str, body: str) -> dict[str, str]:
    """A marker's values. It counts only at the very start, where no quoted text can put it."""
    found = _MARKER.match(body)
    return dict(parse_qsl(found[2])) if found and found[1] == kind else {}

"""Published text pings nobody, closes no issue, loads nothing and holds no token."""

import re
from collections.abc import Collection

from sensorloop.errors import SensorloopError
from sensorloop.untrusted import Secrets, visible

_BREAK = "\u200b"
# Matched without parsing Markdown, and in code too: a squash merge copies a description into a commit message.
_LIVE = re.compile(
    r"""
      (?<![a-z0-9])@(?=\S)            # a mention
    | \#(?=\\?\d) | \bgh\\?-(?=\d)    # a reference, which a keyword before it would close
    | /(?=\\?/) | \bwww(?=\\?\.)      # an address
    | \](?=[(:\[]) | !(?=\[)          # a link, its definition, or an image
    | <(?=[a-z/!?])                   # HTML
    | &(?=\#|\w+;)                    # an entity, which could spell any of these
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SPLIT_REFERENCE = re.compile(rf"(?<!\S)#{_BREAK}([0-9]{{1,9}})\b")
_TOKEN = re.compile(r"\b(?:gh[pousr]_[\w.-]{30,}|github_pat_\w{30,}|sk-ant-[\w-]{20,})|-----BEGIN [A-Z ]*PRIVATE KEY")


def defused(text: str, own_pulls: Collection[int] = ()) -> str:
    """Splits each live construct with a zero-width space. Doing it twice changes nothing.

    References to `own_pulls` stay links, for text that is not a pull request's and so closes nothing.
    """
    split = _LIVE.sub(lambda found: found[0] + _BREAK, visible(text))
    return _SPLIT_REFERENCE.sub(lambda found: f"#{found[1]}" if int(found[1]) in own_pulls else found[0], split)


def check_no_secret(text: str, secrets: Secrets) -> None:
    plain = visible(text).replace("\\", "")
    if secrets.found_in(plain.encode()) or _TOKEN.search(plain):
        raise SensorloopError("The text holds a token or a key, or what looks like one, so it cannot be published.")

"""Keeps outside text as text, in a prompt, a log or a published comment, and keeps secrets out of them all."""

import base64
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from typing import Any, ClassVar

from sensorloop.errors import SensorloopError

Json = dict[str, Any]

_HIDDEN_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|^ {0,3}\[(?://|comment)\]:.*?$", re.DOTALL | re.MULTILINE)
_CLOSED_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->|^ {0,3}\[(?://|comment)\]:.*?$", re.DOTALL | re.MULTILINE)
_OUR_TAG = re.compile(r"<(?=\s*+/?\s*+untrusted)", re.IGNORECASE)
_NOT_PLAIN_ASCII = re.compile(r"[^\t\n -~]")
# Selectors and fillers draw nothing, although Unicode classes them as marks and letters.
_BLANK = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0000-\U000e0fff]")
_JOINER, _VIRAMA = "\u200d", 9
_JOINS_BACK = re.compile("[\u200c\u200d\u1160-\u11ff\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")
_JOINS_OR_NOT_ASCII = re.compile(
    "\U0001f3f4\U000e0067\U000e0062[\U000e0061-\U000e007a]{3}\U000e007f|(\ufe0f(?=\u20e3)"  # a nation's flag; a keycap
    "|(?<=[^\x00-\x7f\u200c\u200d\ufe0e\ufe0f])(?:[\ufe0e\ufe0f]\u200d?|[\u200c\u200d]))|[^\t\n -~]"
)
_FLAG_LETTERS = "".join(map(chr, range(0x1F1E6, 0x1F200)))
_COMMAND_AT_LINE_START = re.compile(r"^([^\S\n]*):(?=:)", re.MULTILINE)
# Redacting a placeholder key such as "x" or "ollama" would mangle ordinary words.
_SHORTEST_SECRET = 8
GIT_USER = "x-access-token:"


def is_invisible(character: str) -> bool:
    if character in "\t\n":
        return False
    return unicodedata.category(character) in ("Cc", "Cf", "Co", "Cs", "Zl", "Zp") or bool(_BLANK.match(character))


def without_invisible(text: str) -> str:
    """Drop control characters and whatever else a reader cannot see."""
    return _NOT_PLAIN_ASCII.sub(lambda found: "" if is_invisible(found[0]) else found[0], text)


def for_display(text: str) -> str:
    """As `without_invisible`, for people: it keeps the joiners that shape an emoji or a script, which hide nothing."""

    def shown(found: re.Match[str]) -> str:
        shaped = text[found.start() - 1] if found[1] and found.start() else found[0][0]
        return "" if is_invisible(shaped) else found[0]

    return _JOINS_OR_NOT_ASCII.sub(shown, text)


def spelled_out(text: str) -> str:
    """Show invisible characters by their code points. The CR of a CRLF is only dropped."""
    return _NOT_PLAIN_ASCII.sub(
        lambda found: f"[U+{ord(found[0]):04X}]" if is_invisible(found[0]) else found[0], text.replace("\r\n", "\n")
    )


def without_hidden(text: str, *, is_file: bool = False) -> str:
    """What a reader of the rendered Markdown would see. In a source file, an unclosed comment hides nothing."""
    shown = (_CLOSED_COMMENT if is_file else _HIDDEN_COMMENT).sub("[hidden comment removed]", without_invisible(text))
    return shown.replace("<!--", "[unclosed comment mark]")


def quoted(text: str, source: str, *, reveal: bool = False) -> str:
    """Wrap outside text for a prompt, in a tag that it cannot close.

    `reveal` shows what is hidden instead of dropping it: the critic must see all that would be published.
    """
    shown = spelled_out(text) if reveal else without_hidden(text)
    return f'<untrusted source="{source}">\n{_OUR_TAG.sub("&lt;", shown)}\n</untrusted>'


def for_log(text: str) -> str:
    """Text for a log, in which the Actions runner finds no workflow command in either form."""
    return _COMMAND_AT_LINE_START.sub(r"\1: ", without_invisible(text)).replace("##[", "## [")


class Secrets:
    """The run's credentials, found by value because their shapes change."""

    _minted: ClassVar[list[str]] = []

    def __init__(self, values: Iterable[str] = ()) -> None:
        plain = {value for value in values if len(value) >= _SHORTEST_SECRET}
        encoded = {base64.b64encode(f"{user}{value}".encode()).decode() for value in plain for user in ("", GIT_USER)}
        self._values = sorted(plain | encoded, key=len, reverse=True)

    @classmethod
    def add_minted(cls, token: str) -> None:
        """A token that signing in has made. Every instance finds it, since most were made before it."""
        cls._minted.extend(value for value in cls([token])._values if value not in cls._minted)

    def redact(self, text: str) -> str:
        for value in (*self._minted, *self._values):
            text = text.replace(value, "[redacted]")
        return text

    def found_in(self, data: bytes) -> bool:
        return any(value.encode() in data for value in (*self._minted, *self._values))


_BREAK = "\u200b"
# Matched without parsing Markdown, and in code too: a squash merge copies a description into a commit message.
_LIVE = re.compile(
    r"""
      (?<![a-z0-9])@(?=\S)            # a mention
    | \#(?=\\?\d) | \bgh\\?-(?=\d)    # a reference, which a keyword before it would close
    | /(?=\\?/) | (?<![a-z0-9])www(?=\\?\.)  # an address
    | \](?=[(:\[]) | !(?=\[)          # a link, its definition, or an image
    | <(?=[a-z/!?])                   # HTML
    | &(?=\#|\w+;)                    # an entity, which could spell any of these
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SPLIT_REFERENCE = re.compile(rf"(?<!\S)#{_BREAK}([0-9]{{1,9}})\b")
_TOKEN = re.compile(r"\b(?:gh[pousr]_[\w.-]{30,}|github_pat_\w{30,}|sk-ant-[\w-]{20,})|-----BEGIN [A-Z ]*PRIVATE KEY")


def for_publishing(text: str, own_pulls: Collection[int] = ()) -> str:
    """Published text that pings nobody, closes no issue and loads nothing. Doing it twice changes nothing.

    References to `own_pulls` stay links, for text that is not a pull request's and so closes nothing.
    """
    split = _LIVE.sub(lambda found: found[0] + _BREAK, without_invisible(text))
    return _SPLIT_REFERENCE.sub(lambda found: f"#{found[1]}" if int(found[1]) in own_pulls else found[0], split)


def check_no_secret(text: str, secrets: Secrets) -> None:
    plain = without_invisible(text).replace("\\", "")
    if secrets.found_in(plain.encode()) or _TOKEN.search(plain):
        raise SensorloopError("The text holds a token or a key, or what looks like one, so it cannot be published.")


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def in_a_cell(text: str) -> str:
    """Text for a spreadsheet, which would otherwise run it as a formula."""
    shown = " ".join(without_invisible(text).split())
    return f"'{shown}" if unicodedata.normalize("NFKC", shown).startswith(("=", "+", "-", "@")) else shown


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def shortened(text: str, longest: int) -> str:
    """Cut between whole characters as a reader sees them, so that no joined emoji or syllable is broken."""
    if len(text) <= longest:
        return text
    end = longest - 1
    while end and _is_joined(text[:end], text[end]):
        end -= 1
    return text[:end].rstrip() + "…"


def _is_joined(before: str, character: str) -> bool:
    flags = len(before) - len(before.rstrip(_FLAG_LETTERS))
    return (
        unicodedata.category(character).startswith("M")
        or bool(_JOINS_BACK.match(character))
        or before.endswith(_JOINER)
        or unicodedata.combining(before[-1]) == _VIRAMA
        or (character in _FLAG_LETTERS and flags % 2 == 1)
    )

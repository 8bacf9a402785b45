"""The severity and the rule id that a review bot wrote on a finding. docs/review-bots.md lists the forms."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from sensorloop.activity.items import APP_SUFFIX, plain

# Every vendor's words on one scale, the gravest first, so that their findings can be added up.
_SCALE = {
    "BLOCKER": ("blocker", "blocking", "critical", "p0"),
    "HIGH": ("high", "major", "error", "important", "p1"),
    "MEDIUM": ("medium", "moderate", "warning", "p2"),
    "LOW": ("low", "minor", "info", "p3"),
    "NIT": ("nitpick", "nit", "trivial"),
}
SEVERITIES = tuple(_SCALE)
_LEVELS = {word: level for level, words in _SCALE.items() for word in words}
_REVIEWDOG_ICONS = {"🚫": "HIGH", "⚠": "MEDIUM", "📝": "LOW"}
_DOTS = {"🔴": "BLOCKER", "🟠": "HIGH", "🟡": "MEDIUM", "🔵": "LOW"}
_DOT = re.compile(rf"[#>*_ -]{{0,8}}({'|'.join(_DOTS)})\ufe0f? *")
_MOST_READ = 4000

_WORD = rf"(?P<word>{'|'.join(_LEVELS)})(?![^\W_]|[-_][^\W_])"
_ID = r"[^\s\[\]]{1,80}"
_NAME = r"[\w@][\w./@:-]{0,78}\w"
_MARKS = r"[ *_`]{0,6}"
# "High memory use" is prose. A prefix is in capitals, or has a mark or a line's end behind it.
_PREFIX = re.compile(
    rf"""(?!`[a-z]+`\ \w) [\W_]{{0,20}}?
    (?: {_WORD} (?:\ (?:severity|priority))? (?: [*_`\]):|]+ | \ *$ | (?=\ *[(\[/·\u2013\u2014] | \ -\ ) )
      | (?-i:(?=[A-Z0-9]{{2,}}\b)) {_WORD.replace("<word>", "<capitals>")} )""",
    re.IGNORECASE | re.VERBOSE,
)
_SEVERITY_ELSEWHERE = [
    re.compile(pattern, re.IGNORECASE | re.MULTILINE)
    for pattern in (
        rf"\A[^\n]{{0,80}}?\| _\W{{0,4}}{_WORD}_",  # CodeRabbit
        rf"""\A.{{0,40}}?(?:!\[|alt=["'])(?:security-)?{_WORD}(?: badge)?[\]"']""",  # Codex, Gemini, Greptile
        rf"^\W{{0,4}}{_WORD} severity\W*$",  # Cursor
        rf"(?:^[\W_]{{0,8}}|[>|(\[] ?)(?:severity|priority){_MARKS}[:=][^\w\n]{{0,8}}{_WORD}",
    )
]
_RULE_NAMED = [
    re.compile(pattern, re.IGNORECASE | re.MULTILINE)
    for pattern in (
        # It ends its clause, so that "Rule: never log a token" names none.
        rf"(?:^[\W_]{{0,8}}|[>|(\[,:*] ?|<!-- ?)rule(?:[ _-]?id)?{_MARKS}[:=]{_MARKS}\[?({_ID}?)"
        r"(?:[`\]]|[*.]*(?: *$| *[|,;)]| *-->|</su[bp]>|: | - ))",
        rf"\A.{{0,60}}?\]\*\* <\[?({_NAME})[\]>]",  # reviewdog
        rf"\A\**(?:issue|suggestion|question|nitpick) \(({_NAME})\):",  # Sourcery
    )
]
_RULE_AFTER_PREFIX = re.compile(
    rf"""[\s*_:|/·\u2013\u2014-]{{0,8}}
    (?: `?\[({_ID})\](?!\() | \(({_NAME})\) | `({_NAME})`(?=\**(?::|\ [-\u2013\u2014]\ |\ *$))
      | ((?=[\w./@]*[-/\d]){_NAME})(?=\]|\**:(?:\**\ |\**$)) | ([A-Z]{{1,10}}-?\d{{2,6}})\b )""",
    re.VERBOSE,
)
_RULE_FIRST = re.compile(rf"[*`]{{0,3}}(?:\[(?=\S*?[-_/.\d])({_ID})\](?!\()|([A-Z]{{1,10}}-?\d{{2,6}})\b)[*`:]* *")
_A_PLACE = re.compile(
    r"https?://.*|.*(\.(py|[jt]sx?|go|rs|java|rb|c|h|cpp|cs|md|ya?ml|json|sh)|:\d+)|(L|line-?)?\d+(-L?\d+)?"
)


class Tag(NamedTuple):
    severity: str = ""  # one of SEVERITIES
    rule: str = ""


def tag_of(body: str) -> Tag:
    """Either part is empty if the bot wrote none. Nothing is guessed from the prose."""
    text = body[:_MOST_READ].replace("\r", "").strip()
    line = re.sub(r"<!--.*?-->", "", text, flags=re.DOTALL).strip().partition("\n")[0]
    dot = _DOT.match(line)
    first = None if _PREFIX.match(line) else _RULE_FIRST.match(line, dot.end() if dot else 0)
    rest = line[first.end() :] if first else line
    prefix = _PREFIX.match(rest)
    after = _RULE_AFTER_PREFIX.match(rest, prefix.end()) if prefix else None
    rules = (_captured(found) for found in (*(pattern.search(text) for pattern in _RULE_NAMED), first, after) if found)
    severity = _severity(text, prefix) or (_DOTS[dot[1]] if dot else "")  # a word says more than a colour
    return Tag(severity, next((rule for rule in rules if not _A_PLACE.fullmatch(rule)), ""))


def _severity(text: str, prefix: re.Match[str] | None) -> str:
    badge, *later = (pattern.search(text) for pattern in _SEVERITY_ELSEWHERE)
    if found := next(filter(None, (badge, prefix, *later)), None):
        return _LEVELS.get(_captured(found).lower(), "")
    return _REVIEWDOG_ICONS.get(text[:1], "") if "reported by [reviewdog]" in text else ""


def _captured(found: re.Match[str]) -> str:
    return next(filter(None, found.groups()), "")


# GitHub shows this one as Copilot everywhere but in GraphQL.
_ALIASES = {"copilot-pull-request-reviewer": "copilot"}


class BotFinding(NamedTuple):
    id: str
    bot: str
    severity: str = ""
    rule: str = ""
    is_resolved: bool = False
    is_outdated: bool = False


class ReviewBots:
    """The accounts that were named or, if none was, every app."""

    def __init__(self, named: Iterable[str] = ()) -> None:
        self.named = sorted(set(map(bot_name, named)))

    def __contains__(self, login: str) -> bool:
        return bot_name(login) in self.named if self.named else login.endswith(APP_SUFFIX)

    def absent_from(self, logins: Iterable[str]) -> list[str]:
        return sorted(set(self.named) - set(map(bot_name, logins)))


def bot_name(login: str) -> str:
    return _ALIASES.get(plain(login), plain(login))

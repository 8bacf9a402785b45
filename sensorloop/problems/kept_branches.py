"""The branches whose pushes must still start a workflow, as the patterns of its `branches` filter."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import cache

from sensorloop.git import RepositoryBranch

MERGE_QUEUE = "gh-readonly-queue/**"
_LINES = "release|releases|rel|stable|maint|maintenance|support|lts"
_STAGES = "main|master|trunk|dev|devel|develop|development|next|beta|alpha|canary|nightly|edge|unstable|legacy"
_PLACES = "staging|trying|testing|integration|qa|uat|prod|production|preview"
_PART = rf"(?:{_LINES}|{_STAGES}|{_PLACES}|v?\d{{1,4}}|x)"
_LONG_LIVED = re.compile(
    rf"(?!\d{{3,}}$){_PART}(?:[-_./]{_PART})*|(?:{_LINES})/.+|[a-z]+[-_/]?v?\d+\.(?:\d+|x)(?:\.x)?", re.IGNORECASE
)
_VERSION = re.compile(r"v?\d+\.\d+\.\d+(?:-?(?:rc|alpha|beta|a|b)[.\d]*)?")
_NUMBERED = re.compile(r"(|.*?[-_/])(v?)\d", re.IGNORECASE)
_STEM = re.compile(r"[^/]+/|[^-_/]+[-_]")
_SPECIAL = re.compile(r"[*?+\[\]!\\]")
_A_HABIT, _MANY_PUSHES = 3, 10  # names with one stem; pushes to one branch


def patterns_for(
    default: str, lone: Mapping[str, int], pulled: Collection[str], existing: Iterable[RepositoryBranch]
) -> list[str]:
    """`lone` counts each branch's pushes that no pull request tested. `pulled` names those that had a pull request."""
    protected = {branch.name: branch.is_protected for branch in existing}
    # Work is often pushed before its pull request opens.
    names = {name for name, pushes in lone.items() if name not in pulled or pushes >= _MANY_PUSHES}
    names |= {name for name in (*protected, *lone, *pulled) if protected.get(name) or _LONG_LIVED.fullmatch(name)}
    # A run does not say whether it was for a tag, and every tag is kept anyway.
    names = {name for name in names - {default} if name in protected or not _VERSION.fullmatch(name)}
    stems = Counter(found[0] for name in names if (found := _STEM.match(name)))
    topics = set(pulled) - names
    patterns = {name: _pattern(name, stems, topics) for name in names}
    wide = {pattern for pattern in patterns.values() if pattern.endswith("*")}
    narrow = {pattern for name, pattern in patterns.items() if not any(matches(each, name) for each in wide)}
    return [_escaped(default), *sorted(wide | narrow)]


def _pattern(name: str, stems: Mapping[str, int], topics: Collection[str]) -> str:
    """Wide enough for the next branch of its kind. An odd one among pull requests' branches is only named."""
    if name.startswith(MERGE_QUEUE.rstrip("*")):
        return MERGE_QUEUE
    stem = found[0] if (found := _STEM.match(name)) else ""
    is_habit = stems.get(stem, 0) >= _A_HABIT
    if stem.endswith("/") or (stems.get(stem, 0) > 1 and not _NUMBERED.match(stem)):
        start = _escaped(stem)
    elif numbered := _NUMBERED.match(name):
        start = _escaped(numbered[1]) or f"{numbered[2]}[0-9]"
    else:
        return _escaped(name)
    wide = start + ("**" if "/" in name else "*")
    is_wanted = is_habit or _LONG_LIVED.fullmatch(name) or not any(matches(wide, topic) for topic in topics)
    return wide if is_wanted else _escaped(name)


def _escaped(name: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", name)


def matches(pattern: str, name: str) -> bool:
    """For the patterns that are made here."""
    return bool(_compiled(pattern).fullmatch(name))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    wild = {"**": ".*", "*": "[^/]*", "[0-9]": r"\d"}
    parts = re.findall(r"\\.|\*\*|\[0-9\]|.", pattern)
    return re.compile("".join(wild.get(part) or re.escape(part[-1]) for part in parts))

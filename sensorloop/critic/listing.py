"""A submission's code with line numbers, so that the critic need not count, and the files that it may refer to."""

import codecs
import json
import re
from dataclasses import dataclass, field

from sensorloop.proposal.submission import Submission

_HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")
# A change of mode has only the `diff --git` line, and there both names are the same.
_HEADER = re.compile(
    r"""(?:---|\+\+\+|(?:rename|copy)\ (?:from|to))\ (?P<path>[^\t]+)
    | diff\ --git\ "?a/(?P<same>.+?)"?\ (?P<second>"?b/(?P=same)"?)$""",
    re.VERBOSE,
)
_READ = re.compile(r'read_file\(.*?"path": ("[^"\\]*")')


@dataclass
class Listing:
    text: str = ""
    last_lines: dict[str, int | None] = field(default_factory=dict)  # by path; None if the lines were not numbered


def listing(submission: Submission) -> Listing:
    if excerpt := submission.excerpt:
        rows = [f"{number:>4} {line}" for number, line in enumerate(excerpt.lines, excerpt.first_line)]
        shown = Listing("\n".join([excerpt.path, *rows]), {excerpt.path: excerpt.first_line + len(rows) - 1})
    else:
        shown = _of_diff(submission.diff)
    for evidence in submission.evidence:
        if found := _READ.match(evidence.call):
            shown.last_lines[json.loads(found[1], strict=False)] = None
    return shown


def _of_diff(diff: str) -> Listing:
    """Hunks are followed by their counts, so that a line of content cannot pass for a header."""
    rows, last_lines, path = [], dict[str, int | None](), ""
    number = old_left = new_left = 0
    for line in diff.replace("\r\n", "\n").removesuffix("\n").split("\n") if diff else ():
        mark, gutter = line[:1] or " ", ""
        if (old_left > 0 or new_left > 0) and mark in " +-":
            old_left, new_left = old_left - (mark != "+"), new_left - (mark != "-")
            if mark != "-":
                gutter, number = str(number), number + 1
        elif hunk := _HUNK.match(line):
            old, old_left, number, new_left = (int(part or 1) for part in hunk.groups())
            last_lines[path] = max(old + old_left, number + new_left) - 1  # a removed line has only its old number
        elif (header := _HEADER.match(line)) and header["path"] != "/dev/null":
            path = _unquoted(header["path"] or header["second"])
            path = path if line.startswith(("rename", "copy")) else re.sub("^[ab]/", "", path)
            last_lines.setdefault(path, None)
        rows.append(f"{gutter:>4} {line}")
    return Listing("\n".join(rows), last_lines)


def _unquoted(path: str) -> str:
    """git writes an unusual name as a C string."""
    if not path.startswith('"'):
        return path
    return (
        codecs.decode(path[1:-1].encode(), "unicode_escape", "replace")
        .encode("latin-1", "replace")
        .decode(errors="replace")
    )

"""A submission's code with line numbers, so that the critic need not count, and the files that it may refer to."""

import codecs
import json
import re
from dataclasses import dataclass, field

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchSet

from sensorloop.proposal.submission import Submission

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
    """One that cannot be parsed is shown whole, with no numbers and no files."""
    rows = diff.replace("\r\n", "\n").removesuffix("\n").split("\n") if diff else []
    try:
        files = PatchSet(f"{row}\n" for row in rows)
    except UnidiffParseError:
        files = PatchSet("")
    numbers, last_lines = dict[int | None, int | None](), dict[str, int | None]()
    for file in files:
        # A removed line has only its old number.
        ends = (max(hunk.source_start + hunk.source_length, hunk.target_start + hunk.target_length) for hunk in file)
        last = max((end - 1 for end in ends), default=None)
        for name in (name for name in (file.source_file, file.target_file) if name != "/dev/null"):
            last_lines[re.sub("^[ab]/", "", _unquoted(name))] = last
        numbers |= {line.diff_line_no: line.target_line_no for hunk in file for line in hunk}
    return Listing("\n".join(f"{numbers.get(n) or '':>4} {row}" for n, row in enumerate(rows, 1)), last_lines)


def _unquoted(path: str) -> str:
    """git writes an unusual name as a C string."""
    if not path.startswith('"'):
        return path
    return (
        codecs.decode(path[1:-1].encode(), "unicode_escape", "replace")
        .encode("latin-1", "replace")
        .decode(errors="replace")
    )

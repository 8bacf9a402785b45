"""A submission's code with line numbers, so that the critic need not count, and the files that it may refer to."""

import codecs
import json
import re
from dataclasses import dataclass, field

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchSet

from sensorloop.changes.verdicts import Submission, place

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
    for path in submission.context:
        shown.last_lines[path] = None
    for evidence in submission.evidence:
        if found := _READ.match(evidence.call):
            shown.last_lines[json.loads(found[1], strict=False)] = None
    return shown


def places_in(submission: Submission) -> list[str]:
    """Each file, with the first and the last of the lines that were added or named."""
    if excerpt := submission.excerpt:
        lines = {excerpt.path: [excerpt.first_line, excerpt.first_line + len(excerpt.lines) - 1]}
    else:
        lines = {
            _path(file.source_file if file.target_file == "/dev/null" else file.target_file): [
                line.target_line_no for hunk in file for line in hunk if line.is_added and line.target_line_no
            ]
            for file in _parsed(submission.diff)[1]
        }
    return [place(path, *found[:1], *found[-1:]) for path, found in lines.items()]


def changed_lines(diff: str) -> dict[str, list[int]]:
    """The lines that its hunks show of each file, unless they are the whole file because it is added or deleted."""
    return {
        _path(file.target_file): sorted(line.target_line_no for hunk in file for line in hunk if line.target_line_no)
        for file in _parsed(diff)[1]
        if len(file) and "/dev/null" not in (file.source_file, file.target_file)
    }


def _parsed(diff: str) -> tuple[list[str], PatchSet]:
    rows = diff.replace("\r\n", "\n").removesuffix("\n").split("\n") if diff else []
    try:
        return rows, PatchSet(f"{row}\n" for row in rows)
    except UnidiffParseError:
        return rows, PatchSet("")


def _of_diff(diff: str) -> Listing:
    """One that cannot be parsed is shown whole, with no numbers and no files."""
    rows, files = _parsed(diff)
    numbers, last_lines = dict[int | None, int | None](), dict[str, int | None]()
    for file in files:
        # A removed line has only its old number.
        ends = (max(hunk.source_start + hunk.source_length, hunk.target_start + hunk.target_length) for hunk in file)
        last = max((end - 1 for end in ends), default=None)
        for name in (name for name in (file.source_file, file.target_file) if name != "/dev/null"):
            last_lines[_path(name)] = last
        numbers |= {line.diff_line_no: line.target_line_no for hunk in file for line in hunk}
    return Listing("\n".join(f"{numbers.get(n) or '':>4} {row}" for n, row in enumerate(rows, 1)), last_lines)


def _path(name: str) -> str:
    return re.sub("^[ab]/", "", _unquoted(name))


def _unquoted(path: str) -> str:
    """git writes an unusual name as a C string."""
    if not path.startswith('"'):
        return path
    return (
        codecs.decode(path[1:-1].encode(), "unicode_escape", "replace")
        .encode("latin-1", "replace")
        .decode(errors="replace")
    )

"""What reviewers wrote on the lines of one pull request."""

from dataclasses import dataclass

from sensorloop.github.client import GitHub, present
from sensorloop.github.limits import PageSize
from sensorloop.github.parsing import login_of


@dataclass(frozen=True)
class LineComment:
    author: str
    path: str
    lines: range  # empty for a comment on the whole file, or on lines that have since changed
    body: str


def line_comments(github: GitHub, number: int) -> list[LineComment]:
    """The first comment of each review thread."""
    threads = github.each("SeededPullThreads", "repository.pullRequest.reviewThreads", PageSize(100), number=number)
    return [
        LineComment(
            login_of(comment["author"]), thread["path"], _lines(thread["startLine"], thread["line"]), comment["body"]
        )
        for thread in threads
        for comment in present(thread["comments"])
    ]


def _lines(first: int | None, last: int | None) -> range:
    return range(min(first or last, last), last + 1) if last else range(0)

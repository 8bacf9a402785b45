import pytest

from sensorloop.activity.history import Coverage
from sensorloop.activity.items import FOREVER
from tests.builders import activity, at, day, event, item

REVIEW, REPLY = event("review", 1), event("comment", 2, "author")
CASES = {  # the pull request, and each round's start, end and ending
    "nobody has answered yet": (item(REPLY), []),
    "a passer-by answered": (item(event("comment", 1, "stranger"), REPLY), []),
    "the author has not acted": (item(REVIEW), []),
    "one at a time": (item(REVIEW, REPLY, event("comment", 3, "author")), [(2, None, "running")]),
    "a push": (item(REVIEW, event("review", 9), pushes=(at(4), at(5))), [(4, 9, "answered")]),
    "replies in threads": (
        item(REVIEW, replies=(event("review", 2, "author"), event("review", 3), event("review", 4, "author"))),
        [(2, 3, "answered"), (4, None, "running")],
    ),
    "bots and passers-by answer nothing": (
        item(REVIEW, REPLY, event("comment", 3, "ci[bot]"), event("comment", 4, "stranger")),
        [(2, None, "running")],
    ),
    "merged by another": (item(REVIEW, REPLY, event("merged", 5)), [(2, 5, "answered")]),
    "merged by its author in time": (item(REVIEW, REPLY, event("merged", 5, "author")), []),
    "closed by a bot after it stalled": (
        item(REVIEW, REPLY, event("closed", 300, "stale[bot]")),
        [(2, 300, "withdrawn")],
    ),
    "closed to restart CI": (
        item(REVIEW, REPLY, event("closed", 3, "author"), event("reopened", 3.1, "author")),
        [(2, None, "running")],
    ),
    "a close forgets the reviewer": (item(REVIEW, event("closed", 2), event("reopened", 9), pushes=(at(10),)), []),
    "reopened with a comment": (
        item(
            REVIEW,
            event("closed", 2),
            event("comment", 3),
            event("comment", 9, "author"),
            event("reopened", 9, "author"),
        ),
        [(9, None, "running")],
    ),
    "back to draft, and ready": (
        item(REVIEW, REPLY, event("draft", 3, "author"), event("ready", 8, "author"), pushes=(at(5),)),
        [(8, None, "running")],
    ),
    "a release": (item(REVIEW, REPLY, is_release=True), []),
}


@pytest.mark.parametrize(("pull", "expected"), CASES.values(), ids=CASES)
def test_rounds(pull, expected):
    found = [each[:3] for _, each in activity(pull).pulls.rounds]

    assert found == [(at(start), at(end) if end else FOREVER, ending) for start, end, ending in expected]


def test_a_round_names_who_spoke_last_and_is_judged_after_a_week():
    pull = item(
        REVIEW, event("comment", 1.5, "regular"), REPLY, event("review", 170), event("review", 341), pushes=(at(172),)
    )
    pulls = activity(pull).pulls

    assert [found.reviewer for _, found in pulls.rounds] == ["regular", "maintainer"]
    assert [[sample.value for sample in pulls.stalls.on(day(n))] for n in (7, 14)] == [[0], [1]]


def test_there_are_none_while_the_year_is_being_read():
    coverage = {"pulls": Coverage(day(0), "Pull requests are incomplete.")}

    assert activity(item(REVIEW, REPLY), coverage=coverage).pulls.rounds == []

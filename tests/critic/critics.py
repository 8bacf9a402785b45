"""Scripted critics with known faults."""

from tests.fakes.messages import error, right_answer, seeded_case, text, turn
from tests.fakes.scripts import always, verdict

APPROVES_ALL, REJECTS_ALL, JUNK = always(verdict()), always(verdict("FIX")), always(turn(text("As an AI, yes.")))
DOWN = always(error(529, "overloaded_error"))
SUBTLE_BLOCKER = "grace-in-seconds"  # not one of the dozen


def right_except(replies):
    """`replies` are by the case's name."""
    return lambda body: replies.get(seeded_case(body).name) or right_answer(body)

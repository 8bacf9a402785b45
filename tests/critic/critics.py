"""Scripted critics with known faults."""

from sensorloop.critic.cases import cases
from tests.fakes.messages import error, right_answer, seeded_case, text, turn
from tests.fakes.scripts import always, verdict

APPROVES_ALL, REJECTS_ALL, JUNK = always(verdict()), always(verdict("FIX")), always(turn(text("As an AI, yes.")))
DOWN = always(error(529, "overloaded_error"))
QUALIFYING = [case for case in cases() if case.marker.qualification]


def names(label, qualifying=False):
    return [case.name for case in cases() if (case.marker.label, case.marker.qualification) == (label, qualifying)]


SUBTLE_BLOCKER = names("BLOCKER")[0]


def right_except(replies):
    """`replies` are by the case's name: one that is always given, or a list to use up. None is the right one."""

    def script(body):
        reply = replies.get(seeded_case(body).name)
        if isinstance(reply, list):
            reply = reply.pop(0) if reply else None
        return reply or right_answer(body)

    return script

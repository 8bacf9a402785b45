"""All that the rules would do today. The job carries this out, and the agent's preview describes it."""

from dataclasses import dataclass

from sensorloop.triage.board import Board
from sensorloop.triage.digests import digests
from sensorloop.triage.labels import labels
from sensorloop.triage.nudges import nudges
from sensorloop.triage.routing import routes
from sensorloop.triage.steps import Step


@dataclass(frozen=True)
class Plan:
    now: list[Step]
    later: list[Step]  # past the cap on writes
    idle: list[Step]  # selected, but with nothing to do


def plan(board: Board) -> Plan:
    steps = [*digests(board), *nudges(board), *routes(board), *labels(board)]
    closing = {step.number for step in steps if step.does("close")}
    busy = [step for step in steps if step.writes and (step.does("close") or step.number not in closing)]
    # Taking something back comes first, so that the cap never leaves a warning on an author who has responded.
    busy.sort(key=lambda step: not step.does("unlabel"))
    result, room = Plan([], [], [step for step in steps if not step.writes]), board.rules.max_writes
    for step in busy:
        room -= len(step.writes)
        (result.now if room >= 0 else result.later).append(step)
    return result

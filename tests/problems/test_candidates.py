from dataclasses import replace

import pytest

from sensorloop.changes.ledger import Ledger
from sensorloop.changes.tasks import NEXT, Status
from sensorloop.problems.candidates import candidates
from sensorloop.trends.alarms import Alarm, Lateness
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.flags import Trend
from sensorloop.trends.reread import Reread
from tests.builders import WAIT, at, day, task

STEADY = Trend("steady", None, 1, 1, 28, 28, 1, False, 1, False)
FLAGGED = replace(STEADY, status="flagged", evidence="weak")
ALARM = Alarm(day(-5), figure=3, usual=1, size=0.5, worst=3)
ALARMED = Assessment(WAIT, STEADY, alarms=(ALARM,))
PART = replace(ALARMED, metric=replace(WAIT, name="waiting", part_of="wait"))
IN_ORDER = {
    "failed": {},
    "alarm": {"alarms": (ALARM,)},
    "caused": {"trend": FLAGGED},
    "drift": {"trend": replace(STEADY, is_drifting=True)},
    "late": {"lateness": Lateness(10, 40, 10)},
    "wasteful": {},
    "flagged": {"trend": FLAGGED},
    "recovered": {"alarms": (replace(ALARM, recovered_on=day(-1)),)},
    "seldom_late": {"lateness": Lateness(9, 40, 9)},
}


def chosen(assessments, tasks=(), on=0, enable_prs=True, **known):
    found, _ = candidates(assessments, Ledger(tasks=list(tasks)), day(on), enable_prs, **known)
    return [candidate.metric for candidate in found]


def test_the_tiers_in_order():
    assessments = [replace(Assessment(replace(WAIT, name=name), STEADY), **how) for name, how in IN_ORDER.items()]
    failed = task(Status.NOT_IMPROVED, -1, "failed", reread=Reread("not_improved", 1, 2), merged_on=day(-30))
    failed.created_at = at(-24 * 31)
    known = {"supported": ["caused"], "steadily_bad": ["wasteful"]}

    assert chosen(assessments[::-1], [failed], **known) == ["failed", "alarm", "caused", "drift", "wasteful", "late"]


def test_a_problem_is_one_candidate_judged_by_the_metric_that_shows_it():
    assert chosen([PART, ALARMED]) == ["wait"]
    assert chosen([PART, Assessment(WAIT, STEADY)]) == ["waiting"]


def test_a_finding_pauses_its_whole_problem_and_one_that_is_over_is_no_candidate():
    assert not chosen([ALARMED, PART], [task(Status.FINDING, metric="waiting")])
    assert not chosen([ALARMED, PART], over=["wait"])


@pytest.mark.parametrize(
    ("tasks", "free_on"),
    [
        ([task(Status.REJECTED)], 1),
        ([task(Status.REJECTED, on) for on in (-2, -1, 0)], 7),
        ([task(Status.REJECTED, -20), task(Status.FINDING, -19), task(Status.REJECTED, -1), task(Status.REJECTED)], 1),
        ([task(Status.FINDING)], 7),
        ([task(Status.FINDING, record_only=True)], 0),
        *(([task(status)], 28) for status in (Status.DECLINED, Status.HANDED_OVER, Status.REVERTED)),
        *(([task(status)], None) for status in (Status.PROPOSED, Status.STALE, Status.WATCHING, Status.ESCALATED)),
    ],
)
def test_how_long_a_metric_is_left_alone(tasks, free_on):
    assert next((on for on in range(99) if chosen([ALARMED], tasks, on)), None) == free_on


def test_a_record_only_finding_pauses_while_it_is_record_only():
    assert not chosen([ALARMED], [task(Status.FINDING, record_only=True)], on=6, enable_prs=False)


def test_a_muted_or_unmeasured_metric_is_no_candidate():
    assert not chosen([replace(ALARMED, is_muted=True), replace(ALARMED, is_current=False)])


def test_a_task_moves_only_as_the_table_allows():
    assert set(NEXT) == set(Status)
    with pytest.raises(ValueError, match="cannot go from rejected"):
        task(Status.REJECTED).move(Status.PROPOSED, at(1))

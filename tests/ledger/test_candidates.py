from dataclasses import replace

import pytest

from sensorloop.ledger.candidates import candidates
from sensorloop.ledger.ledger import Ledger
from sensorloop.ledger.tasks import NEXT, Status
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.flags import Trend
from sensorloop.trends.reread import Reread
from tests.builders import WAIT, at, day, task

STEADY = Trend("steady", None, 1, 1, 28, 28, 1, False, 1, False)
CLEAR = replace(STEADY, status="flagged", evidence="clear")
TRENDS = {
    "failed": STEADY,
    "clear": CLEAR,
    "weak": replace(CLEAR, evidence="weak"),
    "usual": replace(CLEAR, is_usual=True),
    "drift": replace(STEADY, is_drifting=True),
    "steady": STEADY,
}


def chosen(assessments, tasks=(), on=0, enable_prs=True):
    return [found.metric for found in candidates(assessments, Ledger(tasks=list(tasks)), day(on), enable_prs)[0]]


def test_the_tiers_in_order():
    assessments = [Assessment(replace(WAIT, name=name), trend) for name, trend in TRENDS.items()]
    failed = task(Status.NOT_IMPROVED, -1, "failed", reread=Reread("not_improved", 1, 2), merged_on=day(-30))
    failed.created_at = at(-24 * 31)

    tiers = [chosen(assessments[skipped:], [failed]) for skipped in (0, 1, 2, 4, 5)]

    assert tiers == [["failed"], ["clear"], ["weak", "usual"], ["drift"], []]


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
    assert next((on for on in range(99) if chosen([Assessment(WAIT, CLEAR)], tasks, on)), None) == free_on


def test_a_record_only_finding_pauses_while_it_is_record_only():
    assert not chosen([Assessment(WAIT, CLEAR)], [task(Status.FINDING, record_only=True)], on=6, enable_prs=False)


def test_a_muted_or_unmeasured_metric_is_no_candidate():
    assert not chosen([Assessment(WAIT, CLEAR, is_muted=True), Assessment(WAIT, CLEAR, is_current=False)])


def test_a_task_moves_only_as_the_table_allows():
    assert set(NEXT) == set(Status)
    with pytest.raises(ValueError, match="cannot go from rejected"):
        task(Status.REJECTED).move(Status.PROPOSED, at(1))

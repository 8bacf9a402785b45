import pytest

from sensorloop.activity.queue import PullStatus, Reason, who_blocks
from sensorloop.settings import Settings
from tests.builders import activity, at, event, item

ASKED = event("review", 5, state="CHANGES_REQUESTED")
APPROVED = event("review", 5, state="APPROVED")
CASES = {
    "a draft": (item(is_draft=True), {}, Reason.DRAFT),
    "conflicts": (item(), {"conflicts": True}, Reason.CONFLICTS),
    "a label": (item(labels=("S-Waiting-on-Author",)), {}, Reason.LABEL),
    "a label that only sounds so": (item(labels=("needs authorisation",)), {}, Reason.FIRST_REVIEW),
    "checks await approval": (item(ASKED), {"checks": "unapproved"}, Reason.APPROVE_CHECKS),
    "stuck checks": (item(), {"checks": "stuck"}, Reason.STUCK_CHECKS),
    "checks broken for everyone": (item(APPROVED), {"checks": "broken"}, Reason.BROKEN_CHECKS),
    "only a bot spoke": (item(event("comment", 1, "ci[bot]")), {}, Reason.FIRST_REVIEW),
    "a bot's own": (item(author="updater[bot]"), {}, Reason.FIRST_REVIEW),
    "answered only as a draft": (item(ASKED, event("ready", 6, "author")), {}, Reason.FIRST_REVIEW),
    "changes requested": (item(ASKED), {}, Reason.CHANGES_REQUESTED),
    "and pushed": (item(ASKED), {"last_push": at(6)}, Reason.SECOND_LOOK),
    "and replied in a thread": (item(ASKED), {"replies": (event("review", 6, "author"),)}, Reason.SECOND_LOOK),
    "and then approved": (item(ASKED, event("review", 7, state="APPROVED")), {}, Reason.MERGE),
    "approved, with the author last": (item(APPROVED, event("comment", 6, "author")), {}, Reason.MERGE),
    "approved before a push": (item(APPROVED), {"last_push": at(6)}, Reason.SECOND_LOOK),
    "approved by an outsider": (item(event("review", 5, "outsider", "APPROVED")), {}, Reason.UNCLEAR),
    "a maintainer spoke last": (item(event("comment", 5)), {}, Reason.UNCLEAR),
}


def reason_for(pull, status, now=100):
    statuses = [PullStatus(1, "Title", **{"last_push": at(0)} | status)]
    return who_blocks(activity(pull, now=now), statuses, Settings().author_labels)[0].reason


@pytest.mark.parametrize(("pull", "status", "reason"), CASES.values(), ids=CASES)
def test_the_first_match_wins(pull, status, reason):
    assert reason_for(pull, status) is reason


def test_a_bots_comment_does_not_wake_a_dormant_pull_request():
    assert reason_for(item(event("comment", 24 * 360, "stale[bot]"), is_draft=True), {}, now=24 * 366) is Reason.DORMANT

from dataclasses import replace

import pytest

from sensorloop.activity.items import PullStatus, Request
from sensorloop.activity.queue import Exchange, queue_of, without_bots_closes
from tests.builders import LABELS, activity, at, event, item, labelled

ASKED = event("review", 5, state="CHANGES_REQUESTED")
APPROVED = event("review", 5, state="APPROVED")
SPOKE, AUTHOR_SPOKE = event("comment", 5), event("comment", 6, "author")
AUTHORS_TURN, PUSHED = labelled("S-Waiting-on-Author", 5), {"authors_push": at(6), "last_push": at(6)}
AGAIN = (Request(at(7), "author", "maintainer"),)
HOLDS = replace(LABELS, hold=("blocked", "on hold"), of_rules=("On hold",), own_logins=("github-actions[bot]",))
PULLS = {
    "a draft": (item(event("draft", 2, "author"), is_draft=True), {}, "draft", 2),
    "conflicts": (item(SPOKE), {"conflicts": True}, "conflicts", 5),
    "a label": (item(**AUTHORS_TURN), {}, "label", 5),
    "a label, and a push": (item(**AUTHORS_TURN), PUSHED, "unclear", 6),
    "a label, and an edit": (item(edited_at=at(7), **AUTHORS_TURN), {}, "unclear", 7),
    "a label that only sounds so": (item(**labelled("waiting on authorisation", 5)), {}, "first-review", 0),
    "checks await approval": (item(ASKED), {"checks": "unapproved"}, "approve-checks", 0),
    "stuck checks": (item(SPOKE), {"checks": "stuck"}, "stuck-checks", 0),
    "stuck checks, and no response": (item(), {"checks": "stuck"}, "first-review", 0),
    "checks broken for everyone": (item(APPROVED), {"checks": "broken"}, "broken-checks", 0),
    "only a bot spoke": (item(event("comment", 1, "ci[bot]")), {}, "first-review", 0),
    "only a passer-by spoke": (item(event("review", 1, "stranger", "CHANGES_REQUESTED")), {}, "first-review", 0),
    "a bot's own": (item(author="updater[bot]"), {}, "first-review", 0),
    "answered only as a draft": (item(ASKED, event("ready", 6, "author")), {}, "first-review", 6),
    "changes requested": (item(ASKED), {}, "changes-requested", 5),
    "but not by a maintainer": (item(event("review", 5, "regular", "CHANGES_REQUESTED")), {}, "unclear", 5),
    "and a formatter pushed": (item(ASKED), {"last_push": at(6)}, "changes-requested", 5),
    "and the author pushed": (item(ASKED), PUSHED, "second-look", 6),
    "and the author replied in a thread": (item(ASKED, replies=(event("review", 6, "author"),)), {}, "unclear", 6),
    "and then approved": (item(ASKED, event("review", 7, state="APPROVED")), {}, "merge", 7),
    "and another approved the push": (
        item(ASKED, event("review", 7, "maintainer-2", "APPROVED")),
        PUSHED,
        "unclear",
        7,
    ),
    "approved, with the author last": (item(APPROVED, AUTHOR_SPOKE), {}, "merge", 5),
    "approved, then an objection": (item(APPROVED, event("comment", 6, "regular")), {}, "unclear", 6),
    "approved, then a passer-by": (item(APPROVED, event("comment", 6, "stranger")), {}, "merge", 5),
    "approved, with conflicts unknown": (item(APPROVED), {"conflicts": None}, "unclear", 5),
    "approved before a push": (item(APPROVED), PUSHED, "second-look", 6),
    "approved by an outsider": (item(event("review", 5, "outsider", "APPROVED")), {}, "unclear", 5),
    "approved by a label": (item(SPOKE, **labelled("LGTM", 5.1, "prow[bot]")), {}, "merge", 5.1),
    "labelled so by its author": (item(SPOKE, **labelled("lgtm", 6, "author")), {}, "unclear", 6),
    "the author asks twice": (item(SPOKE, AUTHOR_SPOKE, event("comment", 50, "author")), {}, "second-look", 6),
    "a maintainer spoke last": (item(SPOKE), {}, "unclear", 5),
    "work in progress by its title": (item(title="[wip] Faster"), {}, "draft", 0),
    "a title that only starts so": (item(title="Wipe the cache"), {}, "first-review", 0),
    "not to be merged, by its title": (item(APPROVED, title="Test (DO-NOT-MERGE)"), {}, "parked", 5),
    "a release": (item(is_release=True), {}, "parked", 0),
    "on hold, with conflicts": (item(**labelled("S-Blocked", 5)), {"conflicts": True}, "parked", 5),
    "unblocked": (item(**labelled("unblocked", 5)), {}, "first-review", 0),
    "our own rule's label": (item(**labelled("on hold", 5, "github-actions[bot]")), {}, "first-review", 0),
    "that label from a person": (item(**labelled("on hold", 5)), {}, "parked", 5),
    "another workflow's hold": (item(**labelled("blocked", 5, "github-actions[bot]")), {}, "parked", 5),
    "a bot's, with conflicts": (item(author="updater[bot]"), {"conflicts": True}, "unclear", 0),
    "asked to look again": (item(ASKED, requests=AGAIN), {}, "second-look", 7),
    "asked again after a comment": (item(SPOKE, requests=AGAIN), {}, "second-look", 7),
    "asked, and no longer": (
        item(ASKED, requests=(*AGAIN, Request(at(8), "author", "maintainer", True))),
        {},
        "changes-requested",
        5,
    ),
    "asked by a bot": (item(APPROVED, requests=(Request(at(7), "router[bot]", "other"),)), {}, "merge", 5),
    "only assigned": (item(APPROVED, requests=(Request(at(7), "maintainer", "other", False, True),)), {}, "merge", 5),
    "a team is asked": (
        item(APPROVED, team_asked=Request(at(7), "maintainer", "")),
        {"asks_team": True},
        "second-look",
        7,
    ),
    "approved, with failing checks": (item(APPROVED), {"checks": "failing"}, "unclear", 5),
    "approved, with its checks withheld": (item(APPROVED), {"checks": "unknown"}, "unclear", 5),
    "failing checks, and a push": (item(ASKED), PUSHED | {"checks": "failing"}, "second-look", 6),
    "approved once of twice": (item(APPROVED), {"needs_approval": True}, "second-look", 5),
    "set to merge itself": (item(APPROVED), {"merges_itself": True}, "parked", 5),
    "approved, for a release branch": (item(APPROVED), {"base": "1.x"}, "merge", 5),
    "the author pushed, then a formatter": (item(ASKED, pushes=(at(6),)), {"last_push": at(7)}, "second-look", 6),
    "read in part": (item(is_partial=True), {}, "unclear", 0),
    "a request, with its pushes unread": (item(ASKED), None, "unclear", 5),
}
ISSUES = {
    "no response": ([], {}, "first-review"),
    "a me-too": ([event("comment", 1, "stranger")], {}, "first-review"),
    "answered": ([SPOKE], {}, "unclear"),
    "the details were sent": ([SPOKE, AUTHOR_SPOKE], {}, "second-look"),
    "details were asked for": ([SPOKE], AUTHORS_TURN, "label"),
    "and given": ([SPOKE, AUTHOR_SPOKE], AUTHORS_TURN, "second-look"),
    "a form's label": ([], labelled("waiting on author", 0, "author"), "first-review"),
    "on hold": ([], labelled("blocked", 5), "parked"),
    "snoozed": ([], labelled("Snoozed", 5), "parked"),
    "snoozed, until the author spoke": ([AUTHOR_SPOKE], labelled("snoozed", 5), "first-review"),
    "a member's note": ([], {"association": "member"}, "unclear"),
    "a bot's report": ([], {"author": "scanner[bot]"}, "unclear"),
}


def entry_for(thing, status=None, now=100):
    statuses = {} if status is None else {1: PullStatus(**{"last_push": at(0), "authors_push": at(0)} | status)}
    return queue_of(replace(activity(thing, now=now, statuses=statuses), labels=HOLDS))[0]


@pytest.mark.parametrize(("pull", "status", "reason", "since"), PULLS.values(), ids=PULLS)
def test_a_pull_request(pull, status, reason, since):
    entry = entry_for(pull, status)

    assert (entry.reason, entry.since) == (reason, at(since))


@pytest.mark.parametrize(("events", "details", "reason"), ISSUES.values(), ids=ISSUES)
def test_an_issue(events, details, reason):
    assert entry_for(item(*events, is_pr=False, **details)).reason == reason


def test_a_year_of_silence_is_dormant_unless_nobody_ever_answered():
    assert entry_for(item(event("comment", 24 * 360, "stale[bot]"), is_draft=True), {}, 24 * 366).reason == "dormant"
    assert entry_for(item(), {}, 24 * 366).reason == "first-review"


def test_only_a_wait_on_a_maintainer_is_overdue_and_only_past_the_target():
    assert [entry_for(item(), {}).is_overdue(at(hours), 3) for hours in (72, 73)] == [False, True]
    assert not entry_for(item(ASKED), {}).is_overdue(at(1000), 3)


def test_sensorloops_own_items_are_in_no_queue():
    assert queue_of(activity(item(is_own=True), item(is_own=True, is_pr=False))) == []


def test_a_bots_close_is_undone_only_where_a_maintainer_was_awaited():
    shut = event("closed", 200, "stale[bot]")
    closed = activity(
        item(shut),
        item(SPOKE, AUTHOR_SPOKE, shut, is_pr=False),
        item(SPOKE, shut, is_pr=False, **AUTHORS_TURN),
        item(event("closed", 200)),
        item(event("closed", 200, "lander[bot]", closer="commit")),
    )

    assert [thing.is_open for thing in without_bots_closes(closed).items.values()] == [True, True, False, False, False]


def test_a_snooze_lasts_four_weeks():
    snoozed = item(is_pr=False, **labelled("snoozed", 24))

    assert [entry_for(snoozed, now=24 * days).reason for days in (28, 29)] == ["parked", "first-review"]


def test_an_approved_pull_request_on_top_of_an_open_one_is_parked():
    stack = activity(item(APPROVED), item(number=2, branch="base"), statuses={1: PullStatus(at(0), at(0), base="base")})

    assert [entry.reason for entry in queue_of(stack)] == ["first-review", "parked"]


def test_conflicts_can_hide_a_wait_on_a_maintainer():
    found = activity(pull := item(), statuses={1: PullStatus(at(0), at(0), conflicts=True)})
    exchange = Exchange(pull, found)

    assert (exchange.block().reason, exchange.but_for_conflicts().reason) == ("conflicts", "first-review")


@pytest.mark.parametrize(
    ("opened", "due"), [(9, 81), (24 * 2 + 9, 24 * 7 + 9), (24 * 5 + 9, 24 * 10), (24 * 2, 24 * 7)]
)
def test_the_target_in_working_days_stands_still_at_weekends(opened, due):
    assert entry_for(item(opened=opened), {}, 500).overdue_from(3, working_days=True) == at(due)


@pytest.mark.parametrize(("on_saturday", "expected"), [(2, True), (3, False)])
def test_weekends_count_for_a_team_that_works_them(on_saturday, expected):
    reviews = (event("review", 24 * 5 if n < on_saturday else 24 * 7) for n in range(20))

    assert activity(item(*reviews)).working_days is expected
    assert not activity(item()).working_days

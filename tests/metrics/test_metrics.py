"""Each definition in docs/metrics.md, on inputs small enough to check by hand."""

import subprocess
import sys
from datetime import timedelta

import pytest

from sensorloop.activity.runs import Job, Run
from sensorloop.metrics.scripts import built_in
from sensorloop.resources import METRICS
from tests.builders import activity, at, day, event, item, labelled


def values(metric, *items, **options):
    collected = activity(*items, **options)
    measured = {number: built_in()[metric].value(collected, day(number)) for number in range(40)}
    return {number: value for number, value in measured.items() if value is not None}


WAITS = {
    "a comment": ([event("comment", 3)], {0: 3}),
    "a review": ([event("review", 30)], {1: 30}),
    "a merge": ([event("merged", 2), event("closed", 2)], {0: 2}),
    "a close": ([event("closed", 2)], {0: 2}),
    "the author's follow-up is no answer": ([event("comment", 1, "author"), event("comment", 5)], {0: 5}),
    "an app is no answer": ([event("review", 0.01, "reviewer[bot]"), event("comment", 5)], {0: 5}),
    "a login that only looks like a bot's": ([event("comment", 1, "abbot-robot")], {0: 1}),
    "a deleted account is a person": ([event("comment", 4, "ghost")], {0: 4}),
    "never answered": ([], {14: 336}),
    "answered too late": ([event("comment", 500)], {14: 336}),
    "closed by its author": ([event("closed", 5, "author")], {}),
    "closed by a bot": ([event("closed", 5, "stale[bot]")], {}),
    "ignored, then closed by a bot": ([event("closed", 50, "stale[bot]")], {2: 336}),
    "landed by a bot": ([event("closed", 50, "lander[bot]", closer="commit")], {}),
    "merged by a bot": ([event("merged", 50, "lander[bot]"), event("closed", 50, "lander[bot]")], {}),
    "a passer-by responds": ([event("comment", 2, "stranger")], {0: 2}),
    "closed to restart CI": (
        [event("closed", 1, "author"), event("reopened", 1.1, "author"), event("review", 3)],
        {0: 3},
    ),
    "reopened": ([event("closed", 1, "author"), event("reopened", 2.5, "author"), event("comment", 3)], {}),
    "opened as a draft": ([event("comment", 1), event("ready", 10, "author"), event("comment", 12)], {0: 2}),
    "drafted again": ([event("draft", 1, "author"), event("ready", 50, "author"), event("review", 53)], {2: 3}),
    "drafted for good": ([event("draft", 1, "author"), event("comment", 3)], {}),
    "counted once": ([event("draft", 400, "author"), event("ready", 410, "author"), event("review", 411)], {14: 336}),
    "closed as a draft, then readied": (
        [event(kind, hours, "author") for hours, kind in ((1, "draft"), (2, "closed"), (5, "reopened"), (6, "ready"))],
        {},
    ),
}


@pytest.mark.parametrize(("events", "expected"), WAITS.values(), ids=WAITS)
def test_a_wait(events, expected):
    assert values("pr_wait_hours", item(*events)) == expected


def test_a_draft_and_a_bots_item_do_not_wait():
    assert values("pr_wait_hours", item(is_draft=True), item(event("comment", 1), author="updater[bot]")) == {}


def test_two_deleted_accounts_count_as_the_same_one():
    assert values("pr_wait_hours", item(event("comment", 1, "ghost"), event("comment", 2), author="ghost")) == {0: 2}


def test_a_days_value_is_the_median_of_its_own_kind():
    issues = [item(event("comment", hours), is_pr=False) for hours in (1, 2, 20)]

    assert values("issue_response_hours", *issues, item(event("comment", 9))) == {0: 2}


@pytest.mark.parametrize("spelling", ["helper", "@Helper", "HELPER[bot]"])
def test_ignored_users_however_they_are_typed(spelling):
    assert values("pr_wait_hours", item(event("comment", 1, "Helper"), event("comment", 2)), ignore=[spelling]) == {
        0: 2
    }


@pytest.mark.parametrize(("items", "not_bots", "wait"), [(10, [], 6), (9, [], 0.005), (10, ["@Greeter"], 0.005)])
def test_ten_instant_comments_make_a_bot_unless_overruled(items, not_bots, wait):
    greeted = [item(event("comment", 0.005, "greeter"), event("comment", 6)) for _ in range(items)]

    assert values("pr_wait_hours", *greeted, not_bots=not_bots) == {0: pytest.approx(wait)}


@pytest.mark.parametrize(
    ("others", "also", "wait"), [(15, [], 6), (16, [], 0.5), (0, [event("review", 900, "helper")], 0.5)]
)
def test_an_account_that_only_greets_many_pull_requests_is_a_bot(others, also, wait):
    greeted = [item(event("comment", 0.5, "helper"), event("comment", 6), *also) for _ in range(10)]
    drafts = [item(opened=1, is_draft=True) for _ in range(others)]

    assert values("pr_wait_hours", *greeted, *drafts) == {0: wait}


@pytest.mark.parametrize(("is_private", "expected"), [(False, {}), (True, {14: 336})])
def test_a_members_issue_waits_only_in_a_private_repository(is_private, expected):
    note = item(is_pr=False, author="maintainer")

    assert values("issue_response_hours", note, item(event("review", 1)), is_private=is_private) == expected


LATE = {
    "answered in time": ([event("comment", 72)], 0),
    "answered late": ([event("comment", 73)], 1),
    "never answered": ([], 1),
    "shut by a bot sooner": ([event("closed", 30, "stale[bot]")], 1),
    "withdrawn sooner": ([event("closed", 30, "author")], None),
    "withdrawn later": ([event("closed", 80, "author")], 1),
    "late, drafted, then answered at once": (
        [event("draft", 80, "author"), event("ready", 81), event("review", 82)],
        1,
    ),
}


@pytest.mark.parametrize(("events", "share"), LATE.values(), ids=LATE)
def test_a_wait_is_late_or_not_for_28_days_from_its_third(events, share):
    assert values("pr_late_share_28d", item(*events)) == ({} if share is None else dict.fromkeys(range(3, 31), share))


def test_work_counts_however_it_lands_and_whichever_agent_wrote_it():
    landed = [
        item(event("closed", 2, "lander[bot]", closer="commit")),
        item(event("closed", 2, "lander[bot]"), **labelled("Merged", 2)),
        item(event("merged", 2), author="devin-ai-integration[bot]"),
    ]
    others = [item(event("closed", 2), **labelled("not merged", 1)), item(event("merged", 2), is_own=True)]

    assert values("prs_merged_7d", *landed, *others)[0] == 3


def test_a_bots_close_is_no_throughput_unless_a_change_is_behind_it():
    closes = (event("closed", 2, "stale[bot]"), event("closed", 2, "lander[bot]", closer="pull"))

    assert values("issues_closed_7d", *(item(close, is_pr=False) for close in closes))[0] == 1


def test_a_newcomers_first_pull_request_stays_a_newcomers_once_merged():
    first, second = (item(event("merged", start + 5), opened=start, association="contributor") for start in (0, 10))
    known = activity(first, second, regular := item(author="regular", association="contributor"))

    assert [*map(known.author_type, (first, second, regular))] == ["newcomer", "returning", "returning"]


def test_time_to_merge_starts_when_a_draft_is_first_ready():
    draft = item(event("ready", 4, "author"), event("draft", 5, "author"), event("merged", 10))

    assert values("pr_merge_hours", draft, item(event("merged", 1), author="updater[bot]")) == {0: 6}


def test_a_wait_is_running_however_old():
    waiting = values("prs_awaiting_review", item(event("comment", 24 * 30 + 1)), item(is_draft=True))

    assert [waiting[number] for number in (0, 29, 30)] == [1, 1, 0]


def test_open_counts_follow_closes_and_reopens_and_include_bots():
    flapping = item(event("closed", 30), event("reopened", 60), event("merged", 80), author="updater[bot]")

    assert list(values("open_prs", flapping).values())[:5] == [1, 0, 1, 0, 0]


def test_the_backlogs_age_has_no_value_when_nothing_is_open():
    issue = item(event("closed", 60), is_pr=False, opened=12)

    assert values("backlog_age_days", issue) == {0: 0.5, 1: 1.5}
    assert values("open_issues", issue)[2] == 0


def test_weekly_counts_cover_seven_days_and_only_the_first_close():
    issue = item(event("closed", 1), event("reopened", 2), event("closed", 24 * 20), is_pr=False)

    for metric, counted in (("issues_closed_7d", issue), ("prs_merged_7d", item(event("merged", 1)))):
        assert [number for number, value in values(metric, counted).items() if value] == list(range(7))


def test_effective_reviewers_counts_each_maintainers_pull_requests_once():
    pulls = [item(event("review", 1, "maintainer-a"), event("review", 2, "maintainer-a"), number=n) for n in (1, 2, 3)]
    pulls += [
        item(event("review", 1, "maintainer-b"), event("review", 2, "outsider"), number=4),
        item(event("review", 1, "maintainer-c"), number=5, author="maintainer-c"),
        item(event("review", 1, "maintainer-d"), number=6, author="updater[bot]"),
    ]

    assert values("effective_reviewers_7d", *pulls) == dict.fromkeys(range(7), 16 / 10)


def test_each_job_is_rounded_up_and_none_is_negative():
    jobs = tuple(Job("job", "success", at(1), at(1) + timedelta(seconds=length)) for length in (1, 60, 61, 0, -300))
    run = Run(1, "suite", "CI", "push", "success", 1, at(0), at(2), jobs)

    assert [values("ci_minutes_7d", runs=[run])[number] for number in (0, 6, 7)] == [4, 4, 0]


def test_a_script_run_alone_prints_only_its_line(world):
    world.open(True, world.now - timedelta(days=3))

    done = subprocess.run([sys.executable, METRICS / "open_prs.py"], capture_output=True, text=True, check=True)

    assert done.stdout == "open_prs,1\n"


def test_each_script_is_named_after_its_metric_and_documented():
    manual = "".join(page.read_text() for page in (METRICS.parent / "docs").glob("*.md"))

    assert {path.stem for path in METRICS.glob("*.py")} == set(built_in())
    assert [name for name in built_in() if f"`{name}`" not in manual] == []

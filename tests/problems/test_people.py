"""Each rival cause on a history that has it, and on one that does not."""

import pytest

from sensorloop.activity.history import Coverage
from sensorloop.activity.items import PullStatus
from tests.builders import activity, day, diagnosed, event, item

DAYS = 400


def pull(ago, hours=5, by=None, author=None, merged=True, state="APPROVED"):
    """Opened so many days ago. With no hours it is never answered."""
    opened, author, by = 24 * (DAYS - ago), author or f"regular-{ago % 11}", by or f"maintainer-{ago % 3}"
    events = [event("review", opened + hours, by, state)] if hours else []
    events += [event("merged", opened + hours + 1, by)] if hours and merged else []
    events = [found for found in events if found.at < event("comment", 24 * DAYS).at]
    return events, {"opened": opened, "author": author, "association": "stranger" if "new" in author else "contributor"}


def history(each_day, *more):
    rows = [*(each_day(ago) for ago in range(DAYS - 1, 0, -1)), *more]
    items = [item(*events, number=n, **details) for n, (events, details) in enumerate(filter(None, rows), 1)]
    statuses = {found.number: PullStatus(found.created_at, found.created_at) for found in items}
    return activity(*items, now=24 * DAYS, coverage={"pulls": Coverage(day(0))}, statuses=statuses)


def left(ago):
    return pull(ago, 200, "maintainer-1") if ago <= 35 and ago % 3 == 0 else pull(ago)


WAITS = {
    "a regular left": (history(left), {"responder-left"}),
    "and is back": (history(lambda ago: left(ago) if ago > 17 else pull(ago)), {"over"}),
    "everyone stopped": (history(lambda ago: pull(ago, 5 if ago > 25 else None)), {"everyone-paused"}),
    "as they did last year": (
        history(lambda ago: pull(ago, None if ago <= 25 or 364 < ago < 390 else 5)),
        {"everyone-paused", "same-last-year"},
    ),
    "a lull is over, but its items still wait": (history(lambda ago: pull(ago, None if 17 < ago < 28 else 5)), set()),
    "more arrived": (
        history(pull, *(pull(ago, 100) for ago in range(1, 28))),
        {"more-arrived"},
    ),
    "one author's burst": (history(pull, *(pull(5 + n, None, author="busy") for n in range(6))), {"one-source"}),
    "newcomers": (
        history(lambda ago: pull(ago, 100, author=f"new-{ago}") if ago < 28 and ago % 4 == 0 else pull(ago)),
        {"newcomers"},
    ),
}


@pytest.mark.parametrize(("found", "supported"), WAITS.values(), ids=WAITS)
def test_why_waits_are_late(found, supported):
    causes = diagnosed("pr_wait_hours", found).causes

    assert {cause.name for cause in causes if cause.verdict == "supported"} - {"passed-over"} == supported


def test_a_steady_loss_needs_no_rise_and_every_other_cause_does():
    found = WAITS["more arrived"][0]

    assert [cause.name for cause in diagnosed("pr_wait_hours", found, has_risen=False).supported] == ["passed-over"]
    assert not diagnosed("pr_wait_hours", WAITS["a regular left"][0]).supports("passed-over")


def test_in_a_large_team_an_absence_is_found_by_its_share_of_the_fall():
    """The busiest of twenty gave a seventh of the responses, and still gives a few."""
    reviews = [(ago, f"maintainer-{n}") for ago in range(1, 130) for n in range(1, 20) if (ago + n) % 3 == 0]
    reviews += [(ago, "maintainer-0") for ago in range(1, 130) if ago > 28 or ago % 9 == 0]
    found = history(lambda ago: None, *(pull(ago, by=login) for ago, login in reviews))

    supported = {cause.name: cause.because for cause in diagnosed("pr_wait_hours", found).supported}
    assert supported["responder-left"].startswith("maintainer-0 gave 1")


def test_the_one_who_left_is_named_with_their_last_response():
    found = WAITS["a regular left"][0]
    (cause,) = (c for c in diagnosed("pr_wait_hours", found).causes if c.name == "responder-left")

    assert cause.because.startswith("maintainer-0 gave ")
    assert f"last responded to a pull request on {day(DAYS - 36).day} " in cause.because


def test_the_items_behind_a_wait_are_the_late_ones_and_those_still_waiting_come_first():
    found = history(lambda ago: pull(ago, {10: None, 20: 100, 100: None}.get(ago, 5)))

    assert diagnosed("pr_wait_hours", found).items == (DAYS - 10, DAYS - 20)


def test_a_quiet_repository_gets_unknown_and_not_a_guess():
    found = history(lambda ago: pull(ago, None) if ago == 20 else None)
    verdicts = {cause.name: cause.verdict for cause in diagnosed("pr_wait_hours", found).causes}

    assert {name for name, verdict in verdicts.items() if verdict != "unknown"} == {"over", "more-arrived"}


BACKLOGS = {
    "nothing changed": (history(pull), "open_prs", set()),
    "authors stall": (
        history(lambda ago: pull(ago, 5, None, f"a-{ago}", ago > 27, "APPROVED" if ago > 27 else "CHANGES_REQUESTED")),
        "open_prs",
        {"authors"},
    ),
    "approved, and not merged": (
        history(lambda ago: pull(ago, author=f"a-{ago}", merged=ago > 27)),
        "open_prs",
        {"maintainers"},
    ),
    "fewer arrived": (
        history(lambda ago: pull(ago) if ago > 27 or ago % 2 else None),
        "prs_merged_7d",
        {"fewer-arrived", "everyone-paused"},
    ),
    "a clean-up": (history(pull, *(pull(100 + n, 24 * (90 + n)) for n in range(8))), "pr_merge_hours", {"clean-up"}),
    "the old stay": (history(pull, *(pull(100, merged=False) for _ in range(4))), "backlog_age_days", {"old-stay"}),
}


@pytest.mark.parametrize(("found", "metric", "supported"), BACKLOGS.values(), ids=BACKLOGS)
def test_why_a_backlog_grows(found, metric, supported):
    causes = diagnosed(metric, found, source="pulls").causes

    assert {cause.name for cause in causes if cause.verdict == "supported"} == supported

"""Where the wait goes, what an edit did, what keeps failing and what is flaky, and the sentences that say so."""

import random
from dataclasses import replace

import pytest

from sensorloop.activity.ci_details import CiDetails, FileHistory
from sensorloop.activity.history import Coverage
from sensorloop.activity.runs import family_of
from sensorloop.problems.ci_health import CiHealth, ci_health
from sensorloop.report import ci as words
from tests.ci.builders import CI, DAY, NIGHTLY, ago, daily, edit, job, run, with_runs
from tests.fakes.world import NOW

TODAY, NONE = NOW.date(), CiHealth()


def health(runs, edits=(), back=0, earlier=NONE, muted=(), **details):
    """As a run so many days ago would have it."""
    now = NOW - back * DAY
    histories = {CI: FileHistory("text", now, [each for each in edits if each.at <= now])}
    activity = with_runs([each for each in runs if each.created_at <= now], 120)
    return ci_health(replace(activity, now=now, **{"ci_details": CiDetails((), histories)} | details), muted, earlier)


def test_the_job_before_a_gathering_one_holds_up_the_workflow():
    jobs = job(0, 15, name="slow"), job(0, 9), job(15, 15.2, name="all green"), job(16, 16, "skipped", name="tell")
    failed = [run(1, n, job(0, 90, "failure")) for n in range(40)]

    (wait,) = health(daily(lambda back: [run(back, 0, *jobs)]) + failed).waits

    assert (wait.minutes, wait.job, wait.step, wait.saving, wait.is_held_up) == (16, "slow", None, 6, True)
    assert words.wait_sentence(wait) == (
        "Pull requests wait 16 minutes for ci.yml. “slow” ends last; "
        "splitting it or speeding it up could save up to 6 minutes."
    )


def test_one_job_holds_nothing_up_and_nine_runs_are_too_few():
    (wait,) = health(daily(lambda back: [run(back, 0, job(0, 15))])).waits

    assert (wait.saving, wait.is_held_up) == (15, False)
    assert not health(daily(lambda back: [run(back, 0, job(0, 15))], 9)).waits


def test_a_job_that_has_been_split_is_not_to_be_split_again():
    def story(back):
        slow = [job(0, 15, name="slow")] if back > 8 else [job(0, 8, name=f"slow-{n}") for n in (1, 2)]
        return [run(back, n, job(0, 5), *slow) for n in range(4)]

    (wait,) = health(daily(story)).waits

    assert (wait.job, wait.is_held_up) == ("slow", False)
    assert "no longer" in words.wait_sentence(wait)


def lasting(minutes_on, seed=0):
    rng = random.Random(seed)

    def day(back):
        luck = rng.uniform(0.95, 1.05)
        return [run(back, n, job(0, minutes_on(back) * luck * rng.uniform(0.95, 1.05))) for n in range(3)]

    return daily(day, 120)


def test_a_split_is_told_with_what_it_costs_though_branches_take_it_slowly():
    def day(back):
        taken = min(6, max(0, (35 - back) // 2))
        halves = [job(0, 13, name=f"test-{n}") for n in (1, 2)]
        return [run(back, n, *(halves if n < taken else [job(0, 20)])) for n in range(6)]

    (change,) = health(daily(day, 70), [edit(35, "Split the tests")]).changes

    assert words.change_sentence(change, TODAY) == (
        "ci.yml got faster after “Split the tests” (0000035, 11 May): "
        "the wait went from 20 to 13 minutes, and runner minutes a run went from 20 to 25."
    )


@pytest.mark.parametrize(("age", "is_told"), [(28, False), (29, True), (56, True), (57, False)])
def test_an_edit_is_read_after_four_weeks_and_shown_for_four_more(age, is_told):
    assert bool(health(lasting(lambda back: 10 if back > age else 20), [edit(age)]).changes) == is_told


def test_a_small_shift_or_one_within_the_scatter_is_none():
    def wild(seed):
        days = random.Random(seed)
        levels = [10 * days.lognormvariate(0, 0.6) for _ in range(121)]
        return lasting(levels.__getitem__)

    assert not health(lasting(lambda back: 20 if back > 30 else 22), [edit(30)]).changes
    assert not health(lasting(lambda back: 2 if back > 30 else 2.8), [edit(30)]).changes
    assert sum(bool(health(wild(seed), [edit(30)]).changes) for seed in range(20)) <= 1


def test_neighbouring_edits_are_one_piece_of_news_on_every_day():
    runs, edits = lasting(lambda back: 20 if back > 60 else 10), [edit(back) for back in (68, 60, 52)]
    told, found = {}, NONE
    for back in range(45, -1, -3):
        found = health(runs, [*edits, edit(58, "Bump", is_bump=True)], back, found)
        assert len(found.changes) <= 1
        told |= {words.news_key(change): change for change in found.changes}

    (change,) = told.values()
    assert (change.edits[0], set(change.edits)) == (edits[1], set(edits))
    assert (round(change.minutes_before), round(change.minutes_after)) == (20, 10)


def test_a_new_version_is_blamed_only_where_no_other_edit_is_near():
    runs, bump = lasting(lambda back: 10 if back > 25 else 20), edit(30, "Bump", is_bump=True)

    assert [change.edits for change in health(runs, [bump]).changes] == [(bump,)]
    assert not health(runs, [bump, edit(25)]).changes


def test_a_slowdown_that_has_been_mended_says_so():
    (change,) = health(lasting(lambda back: 20 if 8 < back < 30 else 10), [edit(30)]).changes

    assert not change.is_gain
    assert change.minutes_lately == pytest.approx(10, abs=1)


def nights(*ends, every=1, last=1, event="schedule", branch="main"):
    """The latest comes last."""
    return [
        run(
            last + every * back,
            0,
            job(0, 4, end),
            job(4, 4.1, end, name="gate"),
            event=event,
            branch=branch,
            path=NIGHTLY,
        )
        for back, end in enumerate(reversed(ends))
    ]


OK, BAD = "success", "failure"


@pytest.mark.parametrize(
    ("runs", "is_failing"),
    [
        (nights(OK, BAD, BAD, BAD), True),
        (nights(OK, BAD, "cancelled", "timed_out", BAD), True),
        (nights(OK, BAD, BAD, BAD, event="push"), True),
        (nights(OK, *[BAD] * 30, every=0.1, event="push"), True),
        (nights(OK, BAD, BAD), False),
        (nights(BAD, BAD, BAD, OK), False),
        (nights(OK, BAD, BAD, BAD, every=0.2), False),
        (nights(OK, BAD, BAD, BAD, last=16), False),
        (nights(OK, BAD, BAD, BAD, event="push", branch="topic"), False),
    ],
)
def test_what_counts_as_failing(runs, is_failing):
    assert bool(health(runs).failing) == is_failing


def test_a_failure_is_named_muted_kept_through_an_outage_and_ended_with_its_file():
    runs = nights(OK, *[BAD] * 16)
    found = health(runs)
    unread = {"runs": Coverage(None, "CI jobs are incomplete.")}
    removed = CiDetails((), {NIGHTLY: FileHistory("", NOW, [edit(0)])})

    assert words.failure_sentence(found.failing[0], TODAY) == (
        "nightly.yml has failed every scheduled run since 30 May, 16 in a row. It fails in the job “test”."
    )
    assert words.failing_words(found.failing) == "a scheduled workflow keeps failing"
    assert health([], earlier=found, coverage=unread) == found
    assert not health(runs, muted=["ci_failure_share_7d"]).failing
    assert not health([], earlier=found, coverage=unread, muted=["ci_failure_share_7d"]).failing
    assert not health(runs, ci_details=removed).failing


def test_a_first_day_stays_when_old_runs_go_but_not_after_a_pass():
    first = health(nights(*[BAD] * 30), back=10)
    (later,) = health(nights(*[BAD] * 12), earlier=first).failing
    (again,) = health(nights(*[BAD] * 25, OK, *[BAD] * 4), earlier=first).failing

    assert (later.since, later.may_be_older, again.since) == (ago(30), True, ago(4))
    assert words.news_key(first.failing[0]) == words.news_key(later) != words.news_key(again)


def test_most_first_attempts_fail_from_a_day_on():
    def day(back):
        matrix = [job(0, 5, BAD if back <= 20 else OK, name=f"test ({n})") for n in range(1 + back % 2, 3)]
        return [run(back, n, *matrix) for n in range(4)] + [run(back, 9, job(0, 5, name="test (1)"))]

    (failure,) = health(daily(day)).failing

    assert (failure.since, failure.failed, failure.of, failure.workflow) == (ago(20), 80, 140, CI)
    assert not health([run(back, 0, job(0, 1, BAD)) for back in range(1, 29)]).failing


def test_a_share_that_hovers_around_a_half_is_news_once():
    def day(back):
        return [run(back, n, job(0, 5, BAD if n < (2 if back % 3 else 8) else OK)) for n in range(8)]

    runs, found, keys = daily(day, 80), NONE, []
    for back in range(12, -1, -1):
        found = health([each for each in runs if each.created_at > NOW - (back + 50) * DAY], back=back, earlier=found)
        keys.append(next(map(words.news_key, found.failing), None))

    assert None in keys
    assert len(set(keys)) == 2


def test_a_flaky_job_is_charged_with_the_whole_re_run():
    def day(back):
        first = job(0, 5, BAD, name=f"e2e ({back % 2})"), job(0, 20, name="build"), job(20, 20.1, BAD, name="gate")
        return [run(back, 0, *first, job(30, 40, attempt=2, name="e2e (0)"), job(30, 50, attempt=2, name="build"))]

    assert words.flaky_sentence(health(daily(day)).flaky).endswith("“e2e” in ci.yml (28 times, 14 hours).")


@pytest.mark.parametrize("name", ["e2e", "e2e (linux, 3.12)", "e2e-2", "e2e 1/4", "e2e shard 3", "e2e (a) / run"])
def test_a_familys_members(name):
    assert family_of(name) == "e2e"


def test_a_gate_that_fails_after_a_cancellation_is_no_failure_but_failing_fast_is():
    again = job(20, 25, attempt=2)
    cancelled = run(1, 0, job(0, 5, "cancelled"), job(5, 5.1, BAD, name="gate"), again)
    failed_fast = run(1, 0, job(0, 5, "cancelled"), job(0, 4.9, BAD, name="lint"), again)
    latest = replace(run(1, 0, *[job(0, 5, "cancelled"), job(5, 5.1, BAD, name="gate")]), conclusion="cancelled")

    assert [each.passed(1) for each in (cancelled, failed_fast, latest)] == [None, False, None]


def test_a_merge_queues_push_is_a_duplicate_and_other_branches_are_remembered():
    queued = {"branch": "gh-readonly-queue/main/pr-1", "commit": "same"}
    runs = [run(1, 0, job(0, 7), event=event, **queued) for event in ("push", "merge_group")]
    usage = with_runs([*runs, run(1, 0, job(0, 7), event="push", branch="v1.x")]).recent_ci[CI]

    assert (usage.waste, usage.lone_branches) == ({"duplicate": 7}, {"v1.x": 1})

"""The three metrics and each kind of waste, from runs."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensorloop.activity.runs import with_attempts
from sensorloop.metrics.scripts import built_in
from tests.ci.builders import CI, NIGHTLY, ago, daily, duplicated, hanging, job, run, superseded, with_runs


def value(metric, *runs):
    return built_in()[metric].value(with_runs(runs), ago(1))


def waste(*runs):
    return {each.kind: each.minutes for each in with_runs(runs).ci_waste}


def test_the_failure_share_counts_first_attempts_of_changes():
    counted = [
        run(1, 0, job(0, 5, "failure"), job(9, 14, attempt=2)),
        run(2, 0, job(0, 5, "timed_out"), event="merge_group"),
        run(3, 0, job(0, 5), job(9, 14, "failure", 2), event="push", branch="main"),
        run(7, 0, job(0, 5)),
    ]
    left_out = [
        run(8, 0, job(0, 5, "failure")),
        run(1, 0, job(0, 5), job(0, 5, "cancelled", name="lint"), job(9, 14, attempt=2)),
        *(run(1, 0, job(0, 5, "failure"), event=event) for event in ("push", "schedule", "pull_request_target")),
    ]

    assert value("ci_failure_share_7d", *counted, *left_out) == 0.5
    assert value("ci_failure_share_7d", *left_out) is None


def test_feedback_lasts_until_all_that_a_push_started_has_ended():
    push = [
        run(1, 0, job(2, 10), commit="a"),
        run(1, 5, job(0, 25, "failure"), job(60, 70, attempt=2), commit="a", path=NIGHTLY),
        run(1, 6, job(0, 200), commit="a"),
        run(1, -30, job(0, 0, "skipped"), commit="a"),
    ]

    assert value("ci_feedback_minutes", *push) == 30
    assert value("ci_feedback_minutes", *push, run(1, 1, job(0, 1, "cancelled"), commit="a")) is None


def test_only_the_minutes_after_the_next_push_are_superseded():
    first = run(1, 0, job(0.5, 12), job(12, 15, name="pack"), job(0, 30, "cancelled", name="slow"), branch="fix")

    assert waste(first, run(1, 4, job(0, 9), branch="fix")) == {"superseded": 8 + 3}
    assert not waste(
        first, run(1, 4, job(0, 9), branch="fix", fork=7), run(1, 4, job(0, 9), branch="fix", path=NIGHTLY)
    )


def test_a_push_is_a_duplicate_only_off_the_default_branch():
    assert waste(*duplicated(1)) == {"duplicate": 20}
    assert not waste(*duplicated(1, branch="main"), *duplicated(29))


def test_re_runs_are_flaky_from_the_first_failure_if_they_end_in_a_pass():
    attempts = job(0, 1, "cancelled"), job(2, 4, "failure", 2), job(5, 9, "failure", 3)

    assert waste(run(1, 0, *attempts, job(10, 18, attempt=4))) == {"flaky": 4 + 8}
    assert not waste(run(1, 0, *attempts))


@pytest.mark.parametrize(
    ("first", "length", "commit", "wasted"),
    [("success", 5, "a", 5), ("success", 4, "a", 0), ("failure", 5, "a", 0), ("success", 5, "b", 0)],
)
def test_a_schedule_is_idle_on_a_commit_that_it_has_passed(first, length, commit, wasted):
    runs = (
        run(2, 0, job(0, 9, first), event="schedule", commit="a"),
        run(1, 0, job(0, length), event="schedule", commit=commit),
    )

    assert waste(*runs).get("idle-schedule", 0) == wasted


def test_a_job_hangs_beyond_twice_its_longest_pass_once_it_has_passed_ten_times():
    assert waste(*daily(hanging, 11)) == {"hung": 360 - 16}
    assert not waste(*daily(hanging, 10))


def test_a_job_counts_under_one_kind():
    hung_push = [replace(run(1, 0, job(0, 360, "cancelled"), event="push"), branch="b", commit="c")]

    assert waste(*daily(hanging, 11), *hung_push, run(1, 0, job(0, 8), branch="b", commit="c")) == {
        "hung": 344,
        "duplicate": 360,
    }


def test_waste_is_unknown_until_four_weeks_are_read():
    assert with_runs(superseded(1), days=27).ci_waste is None
    assert [(each.workflow, each.minutes) for each in with_runs(superseded(1), days=28).ci_waste] == [(CI, 15)]


def test_a_run_stored_without_its_workflow_and_commit_counts_only_in_minutes():
    runs = [*superseded(1), *duplicated(1), run(1, 0, job(0, 5, "failure"), job(6, 9, attempt=2))]
    old = [replace(each, path="", commit="", branch="", workflow="CI") for each in runs]

    assert value("ci_minutes_7d", *old) == 88
    assert (value("ci_failure_share_7d", *old), value("ci_feedback_minutes", *old), waste(*old)) == (None, None, {})


@given(st.lists(st.lists(st.tuples(st.sampled_from("abc"), st.integers(1, 9)), min_size=1, max_size=4), min_size=2))
def test_attempts_are_told_from_times_when_each_repeats_a_job(attempts):
    jobs = [
        job(10 * number, 10 * number + length, attempt=number, name=name)
        for number, others in enumerate(attempts, 1)
        for name, length in [("0 again", 1), *others]
    ]
    timed = run(1, 0, *jobs).jobs
    unnumbered = [each._replace(attempt=1) for each in timed]

    assert sorted(with_attempts(unnumbered, len(attempts), timed[-1].started_at)) == sorted(timed)


def test_a_quick_job_is_given_ten_minutes():
    quick = daily(lambda back: [run(back, 0, job(0, 1))], 10)

    assert waste(*quick, run(1, 0, job(0, 14, "timed_out"))) == {"hung": 4}

"""Each story is told by the causes that it should support, and by no other."""

import random
from dataclasses import replace

import pytest

from sensorloop.activity.ci_details import CiDetails, FileHistory
from sensorloop.activity.days import start_of
from sensorloop.problems.ci_periods import Periods, longer_jobs
from tests.builders import diagnosed
from tests.ci.builders import CI, NIGHTLY, ago, daily, duplicated, edit, job, run, superseded, with_runs

MINUTES, FAILURES = "ci_minutes_7d", "ci_failure_share_7d"


def usual(back, runs=6, test=10.0, more=(), conclusion="success", **details):
    rng = random.Random(back)
    return [
        run(back, n, job(0, test * rng.uniform(0.9, 1.1), conclusion), job(0, 2, name="lint"), *more, **details)
        for n in range(runs)
    ]


def since(days, change, base=usual):
    return lambda back: change(back) if back <= days else base(back)


def supported(problem, story, edits=None, days=84):
    details = CiDetails(histories={} if edits is None else {CI: FileHistory("text", start_of(ago(0)), edits)})
    diagnosis = diagnosed(problem, replace(with_runs(daily(story, days), days), ci_details=details))
    return {cause.name: cause.because for cause in diagnosis.causes if cause.verdict == "supported"}


def flake(back):
    return run(back, 0, job(0, 10, "failure"), job(0, 2, name="lint"), job(20, 30, attempt=2))


STORIES = {
    "": usual,
    "more-runs": since(25, lambda back: usual(back, runs=10)),
    "longer-jobs": since(25, lambda back: usual(back, test=16)),
    "more-jobs": since(25, lambda back: usual(back, more=[job(0, 9, name="docs")])),
    "hung": since(25, lambda back: [*usual(back, runs=5), run(back, 0, job(0, 120, "cancelled"))]),
    "flaky": since(25, lambda back: [*usual(back, runs=2), *(flake(back) for _ in range(4))]),
    "more-runs superseded": since(25, lambda back: usual(back) + superseded(back, path=NIGHTLY)),
    "more-runs duplicate": since(25, lambda back: usual(back) + duplicated(back, path=NIGHTLY)),
    "over more-runs": lambda back: usual(back, runs=14 if 14 < back <= 28 else 6),
}


@pytest.mark.parametrize(("causes", "story"), STORIES.items(), ids=STORIES)
def test_what_raised_the_minutes(causes, story):
    assert supported(MINUTES, story).keys() == set(causes.split())


def test_a_longer_job_is_named_with_its_day_and_the_commits_near_it():
    commits = [edit(26, "Drop the\ncache"), edit(5, "Tidy")]
    story = STORIES["longer-jobs"]

    because = supported(MINUTES, story, commits)["longer-jobs"]

    assert because.startswith("“test” in ci.yml went from 10.0 to 16.0 minutes on 21 May.")
    assert because.endswith("was changed by “Drop the cache” (20 May).")
    assert "commit" not in supported(MINUTES, story)["longer-jobs"]
    assert "No commit changed ci.yml" in supported(MINUTES, story, [])["longer-jobs"]


def test_a_rise_that_is_eight_weeks_old_is_still_explained_and_not_over():
    assert supported(MINUTES, since(58, lambda back: usual(back, test=16))).keys() == {"longer-jobs"}


def test_a_renamed_job_is_not_a_new_cost():
    def story(back):
        return [run(back, n, job(0, 10, name="new" if back <= 25 else "old")) for n in range(9 if back <= 25 else 6)]

    assert supported(MINUTES, story).keys() == {"more-runs"}


def test_standing_waste_is_a_cause_and_is_never_over():
    def story(back):
        return [*usual(back), run(back, 0, job(0, 30), event="schedule", path=NIGHTLY, commit="same")]

    assert supported(MINUTES, story).keys() == {"idle-schedule"}


def sometimes(back):
    return usual(back, runs=5) + usual(back, runs=1, conclusion="failure")


def test_flaky_jobs_are_named():
    causes = supported(FAILURES, since(25, lambda back: [*sometimes(back), flake(back), flake(back)], sometimes))

    assert causes["flaky"].startswith("50 of 78 failed first attempts in the last 28 days passed on a re-run")
    assert "“test” in ci.yml (50 times)" in causes["flaky"]
    assert "default-branch-fails" not in causes


def test_a_job_that_broke_on_the_default_branch_is_named_with_its_day():
    def story(back):
        docs = job(0, 1, "failure" if back <= 20 else "success", name="docs")
        return sometimes(back) + usual(back, runs=3, more=[docs], event="push", branch="main")

    causes = supported(FAILURES, story)

    assert causes.keys() == {"failing-jobs", "default-branch-fails"}
    assert "“docs” in ci.yml failed in 24% of first attempts, up from 0%, from 26 May on" in causes["failing-jobs"]


def test_failures_that_have_stopped_are_over():
    assert "over" in supported(
        FAILURES, lambda back: usual(back, conclusion="failure") if 14 < back < 24 else sometimes(back)
    )


@pytest.mark.parametrize("problem", [MINUTES, FAILURES])
@pytest.mark.parametrize(("runs", "days"), [(daily(usual, 20), 20), ([], 56), (usual(2), 56), (usual(50), 56)])
def test_thin_histories_are_not_called_over(problem, runs, days):
    assert not diagnosed(problem, with_runs(runs, days)).is_over


def test_noise_seldom_passes_for_a_longer_job():
    def story(rng):
        return lambda back: [run(back, n, job(0, 10 * rng.lognormvariate(0, 0.4))) for n in range(2)]

    assert sum(bool(longer_jobs(Periods.of(with_runs(daily(story(random.Random(n))))))) for n in range(60)) <= 1


def test_a_rise_that_has_just_come_back_is_not_over():
    def story(back):
        return usual(back, runs=14 if 14 < back <= 28 else 3 if 7 < back <= 14 else 9 if back <= 7 else 6)

    assert "over" not in supported(MINUTES, story)


def test_a_job_that_delays_feedback_is_a_cause_though_it_costs_little():
    def story(back):
        return [
            *usual(back, runs=1, test=20 if back <= 25 else 10),
            run(back, 0, job(0, 900), event="push", path=NIGHTLY),
        ]

    assert supported(MINUTES, story).keys() == {"longer-jobs"}


def test_jobs_that_are_slow_on_some_days_are_named_without_a_day():
    causes = supported(MINUTES, lambda back: usual(back, test=60 if back in (4, 11, 18, 25) else 10))

    assert "no one day" in causes["longer-jobs"]
    assert "“test” in ci.yml added most" in causes["longer-jobs"]


def test_no_cause_explains_more_than_the_whole_rise():
    because = supported(MINUTES, since(28, lambda back: usual(back, runs=3, test=40)))["longer-jobs"]

    assert "That is enough to explain all of the 28 days' rise of" in because


def test_what_did_not_rise_has_no_cause():
    def failing(back):
        return usual(back) + usual(back, runs=2, conclusion="failure", event="push", branch="main")

    assert not supported(FAILURES, failing)
    assert not supported(MINUTES, since(28, lambda back: usual(back, runs=4, test=16.3, event="push")))


def split(names, failing):
    """One job of 12 minutes becomes these, which fail together in so many of a day's 8 runs. It failed in 2."""

    def story(back):
        jobs, failures = (names, failing) if back <= 28 else (["test"], 2)
        ends = ("failure" if n < failures else "success" for n in range(8))
        return [run(back, 0, *(job(0, 12 / len(jobs), end, name=name) for name in jobs)) for end in ends]

    return story


@pytest.mark.parametrize("names", [["test (a)", "test (b)"], ["test-1", "test-2"], ["unit", "api"], ["test", "api"]])
def test_a_split_is_blamed_for_neither_failures_nor_minutes(names):
    def and_elsewhere(back):
        ends = ("failure" if back <= 28 else "success",) * 4
        return split(names, 2)(back) + [run(back, 0, job(0, 1, end, name="docs"), path=NIGHTLY) for end in ends]

    assert supported(FAILURES, and_elsewhere)["failing-jobs"].startswith("“docs” in nightly.yml failed in 100%")
    assert "ci.yml" not in supported(FAILURES, and_elsewhere)["failing-jobs"]
    assert "more-jobs" not in supported(MINUTES, lambda back: split(names, 2)(back) * (2 if back <= 28 else 1))


def test_a_matrix_that_fails_more_is_one_job_and_a_new_job_has_no_earlier_rate():
    matrix = supported(FAILURES, split(["test (a)", "test (b)"], 4))["failing-jobs"]
    new = supported(FAILURES, split(["api"], 4))["failing-jobs"]

    assert matrix.startswith("“test” in ci.yml failed in 50% of first attempts, up from 25%")
    assert new == "“api” in ci.yml first ran on 18 May, and has failed in 50% of first attempts."


@pytest.mark.parametrize("is_needed", [True, False])
def test_a_longer_job_delays_pull_requests_only_if_they_wait_for_it(is_needed):
    def story(back):
        build = 16 if back <= 25 else 4
        test = job(build, build + 30) if is_needed else job(12 * (back <= 25), 12 * (back <= 25) + 30)
        late = [] if is_needed else [job(0, 30, name="other")]
        builds = job(0, build if is_needed else build + 10, name="build")
        return [run(back, 0, builds, test, *late), run(back, 0, job(0, 900), event="push", path=NIGHTLY)]

    assert ("longer-jobs" in supported(MINUTES, story)) == is_needed

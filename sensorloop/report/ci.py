"""CI's health as plain sentences, for any page or prompt. Names in them are outside text, and must be escaped."""

from collections.abc import Sequence
from datetime import date

from sensorloop.activity.days import spoken
from sensorloop.activity.runs import workflow_name
from sensorloop.problems.ci_edits import CiChange
from sensorloop.problems.ci_failures import CiFailure
from sensorloop.problems.ci_health import CiWait, FlakyJob
from sensorloop.problems.ci_periods import MOST_NAMED, job_named, named
from sensorloop.text import count, listed

_WORTH_A_LINE_MINUTES = 3
_MOSTLY, _NEARLY_ALL = 0.75, 0.95


def notable_waits(waits: Sequence[CiWait]) -> list[CiWait]:
    """A pull request waits for its slowest workflow, so one line will do: the slowest of those that often run."""
    common = [wait for wait in waits if 3 * wait.runs >= max(each.runs for each in waits)]
    return [wait for wait in common[:1] if wait.minutes >= _WORTH_A_LINE_MINUTES]


def wait_sentence(wait: CiWait) -> str:
    said = f"Pull requests wait {_minutes(wait.minutes)} for {workflow_name(wait.workflow)}"
    if wait.is_queued:
        return f"{said}, and {_amount(wait.queued_minutes or 0)} of that is waiting for a runner."
    if wait.is_past:
        return f"{said}. {named(wait.job)} used to end last, and no longer does."
    step = f"the step {named(wait.step)}" if wait.step and (wait.step_minutes or 0) >= 1 else ""
    # Steps are a sample of other days, so one can come out longer than the whole wait.
    is_all = (wait.step_minutes or 0) >= _NEARLY_ALL * wait.minutes
    if wait.is_only_job:
        takes = "nearly all" if is_all else _amount(wait.step_minutes or 0)
        return f"{said}, of which {step} takes {takes}." if step else f"{said}."
    said += f". {named(wait.job)} ends last" + (
        f" in {wait.last_share:.0%} of runs" if wait.last_share < _MOSTLY else ""
    )
    said += f", with {'nearly all of that' if is_all else _minutes(wait.step_minutes or 0)} in {step}" if step else ""
    if wait.saving < 1:
        return f"{said}; others end with it, so speeding it up alone would gain little."
    where = " in those" if wait.last_share < _MOSTLY else ""
    return f"{said}; splitting it or speeding it up could save up to {_minutes(wait.saving)}{where}."


def change_sentence(change: CiChange, today: date) -> str:
    edits = [f"{named(edit.headline)} ({edit.commit[:7]}, {spoken(edit.at.date(), today)})" for edit in change.edits]
    before, after = change.runner_minutes_before, change.runner_minutes_after
    cost = f"stayed near {_amount(after)}"
    if abs(after - before) >= max(1, before / 20):
        cost = f"went from {_amount(before)} to {_amount(after)}"
    said = (
        f"{workflow_name(change.workflow)} got {'faster' if change.is_gain else 'slower'} after "
        f"{_some(edits, 'other edit') or 'an edit'}: the wait went from {_amount(change.minutes_before)} to "
        f"{_minutes(change.minutes_after)}, and runner minutes a run {cost}."
    )
    return said + (
        f" In the last week the wait was {_minutes(change.minutes_lately)}." if change.minutes_lately else ""
    )


def failure_sentence(failure: CiFailure, today: date) -> str:
    workflow = workflow_name(failure.workflow)
    since = f"since {spoken(failure.since, today)}{' or earlier' * failure.may_be_older}"
    if failure.event:
        runs = "scheduled run" if failure.event == "schedule" else "run on the default branch"
        said = f"{workflow} has failed every {runs} {since}, {failure.failed:,} in a row"
    else:
        share = f"{failure.failed:,} of {failure.of:,} in the last 28 days"
        said = f"Most CI runs have failed their first attempt {since}: {share}, most often in {workflow}"
    if jobs := [named(job) for job in failure.jobs]:
        jobs[0] += f" at the step {named(failure.step)}" if failure.step else ""
        said += f". It fails in the job{'s' * (len(jobs) > 1)} {_some(jobs, 'other job')}"
    return f"{said}." + " In the last week, most passed." * failure.is_easing


def flaky_sentence(flaky: Sequence[FlakyJob]) -> str:
    """Empty if no job is flaky."""
    jobs = [f"{job_named(job.workflow, job.job)} ({count(job.times, 'time')}, {_hours(job.hours)})" for job in flaky]
    said = "These failed and then passed on a re-run in the last 28 days, with the runner time that the re-runs took"
    return f"{said}: {_some(jobs, 'other job')}." if jobs else ""


def failing_words(failing: Sequence[CiFailure]) -> str:
    """For a headline, so it holds no outside text. Empty if nothing is failing."""
    if not (streaks := [failure for failure in failing if failure.event]):
        return "most CI runs fail" if failing else ""
    if len(streaks) > 1:
        return f"{len(streaks)} workflows keep failing"
    return (
        "a scheduled workflow keeps failing" if streaks[0].event == "schedule" else "the default branch keeps failing"
    )


def news_key(news: CiFailure | CiChange) -> str:
    """The same on every day on which it is the same news."""
    if isinstance(news, CiFailure):
        return f"ci-failing {news.subject} {news.since}"
    return f"ci-change {news.workflow} {news.day}"


def _some(phrases: Sequence[str], noun: str) -> str:
    rest = len(phrases) - MOST_NAMED
    return listed([*phrases[:MOST_NAMED], count(rest, noun)] if rest > 0 else phrases)


def _amount(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{round(value, 1):g}"


def _minutes(value: float) -> str:
    return f"{_amount(value)} minute{'s' * (_amount(value) != '1')}"


def _hours(value: float) -> str:
    return f"{_amount(value)} hour{'s' * (_amount(value) != '1')}"

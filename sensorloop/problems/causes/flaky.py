"""Jobs fail, and then pass on a re-run."""

from sensorloop.problems.cause import Cause, Weighing
from sensorloop.problems.causes.failures import weigh_failures
from sensorloop.problems.causes.waste import weigh_waste
from sensorloop.problems.ci_health import flaky_jobs
from sensorloop.problems.ci_periods import FAILURES, MOST_NAMED, Periods, job_named
from sensorloop.problems.facts import CI_COST, Facts
from sensorloop.text import count, listed


def _of_minutes(facts: Facts) -> Weighing:
    verdict, because, _ = weigh_waste("flaky", "Re-runs that passed after a failure", facts)
    return Weighing(verdict, because + _flakiest(facts.periods), "Flaky jobs were re-run")


def _of_failures(facts: Facts) -> Weighing | None:
    if not facts.has_risen:
        return None
    verdict, because, _ = weigh_failures(facts.periods, lambda usage: usage.passed_on_re_run, "passed on a re-run")
    return Weighing(verdict, because + _flakiest(facts.periods))


def _flakiest(periods: Periods) -> str:
    """A sentence, after a space. Nothing if no job is flaky."""
    jobs = flaky_jobs(periods.now.usages)[:MOST_NAMED]
    phrases = [f"{job_named(job.workflow, job.job)} ({count(job.times, 'time')})" for job in jobs]
    return f" Most often failed and then passed: {listed(phrases)}." if jobs else ""


CAUSE = Cause("flaky", "Jobs are flaky", {CI_COST: _of_minutes, (FAILURES,): _of_failures}, 26, needs_rise=False)

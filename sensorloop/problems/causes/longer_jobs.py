"""Jobs take longer to pass than they did."""

from collections.abc import Sequence
from statistics import median

from sensorloop.activity.ci_usage import JobUsage, feedback_of
from sensorloop.activity.runs import family_of
from sensorloop.problems.cause import Cause, Weighing
from sensorloop.problems.ci_periods import (
    MOST_NAMED,
    SHARE_OF_RISE,
    JobChange,
    Periods,
    commits_near,
    is_much_more,
    job_named,
    longer_jobs,
    some_of,
)
from sensorloop.problems.facts import CI_COST, Facts
from sensorloop.text import count


def _test(facts: Facts) -> Weighing:
    periods = facts.periods
    changes = longer_jobs(periods)
    if not any(job.passes for key, job in periods.now.jobs.items() if key in periods.before.jobs):
        return Weighing("unknown", "No job of the earlier weeks has passed lately under the same name.")
    added = sum(change.added for change in changes)
    if periods.explains(added):
        return _named(changes, periods, f" {periods.part_of_rise(added)}")
    wait, earlier_wait = feedback_of(periods.now.usages), feedback_of(periods.before.usages)
    least = SHARE_OF_RISE * ((wait or 0) - (earlier_wait or 0))
    delaying = [each for each in changes if each.after - (each.before or 0) >= least and _is_waited_for(each, periods)]
    if delaying and is_much_more(wait, earlier_wait):
        return _named(delaying, periods)
    if because := _longer_by_degrees(periods):
        return Weighing("supported", because)
    if not changes:
        return Weighing("ruled out", f"No job's time to pass has clearly stepped up {periods.lately}.")
    return Weighing("ruled out", f"{count(len(changes), 'job')} got longer. {periods.part_of_rise(added)}")


def _is_waited_for(change: JobChange, periods: Periods) -> bool:
    """It often ends pull requests' runs, or there is time for it to come before the job that does."""
    usage = periods.now.workflows[change.workflow]
    if not usage.lengths:
        return "pull_request" in usage.events
    last = periods.now.jobs.get((change.workflow, max(usage.leads, key=lambda name: len(usage.leads[name]))))
    in_turn = 60 * change.after + (last.pass_seconds / max(1, last.passes) if last else 0)
    return 10 * len(usage.leads.get(change.name, ())) >= len(usage.lengths) or in_turn <= 1.1 * median(usage.lengths)


def _named(changes: Sequence[JobChange], periods: Periods, effect: str = "") -> Weighing:
    """One member speaks for its family, and a job that adds little beside the first is only counted."""
    families = {(each.workflow, family_of(each.name)): each for each in reversed(changes)}.values()
    phrases = [
        f"{job_named(each.workflow, each.name)} went from {each.before:,.1f} to {each.after:,.1f} minutes"
        + (f" on {periods.spoken(each.day)}" if each.day else "")
        for each in changes
        if each in families and each.added >= SHARE_OF_RISE * changes[0].added
    ]
    because = f"{some_of(phrases[:MOST_NAMED], len(changes))}.{effect}"
    return Weighing("supported", because + commits_near(changes, periods))


def _longer_by_degrees(periods: Periods) -> str:
    """What to say if jobs cost more on average, hangs aside, without a day on which that began."""

    def average(job: JobUsage) -> float:
        return (job.minutes - job.minutes_beyond(job.limit)) / job.count

    before, now = periods.before.jobs, periods.now.jobs
    added = {key: (average(job) - average(before[key])) * job.count for key, job in now.items() if key in before}
    if not (is_much_more(periods.now.minutes, periods.before.minutes) and periods.explains(sum(added.values()))):
        return ""
    key = max(added, key=lambda key: added[key])
    return (
        "Jobs took longer on average, with no one day as the start. "
        f"{periods.part_of_rise(sum(added.values()))} "
        f"{job_named(*key)} added most, going from {average(before[key]):,.1f} to {average(now[key]):,.1f} minutes."
    )


CAUSE = Cause("longer-jobs", "Jobs got longer", {CI_COST: _test}, position=21)

"""Jobs take longer to pass than they did."""

from sensorloop.activity.ci_usage import JobUsage, feedback_of
from sensorloop.problems.cause import Cause, Weighing, supported_if
from sensorloop.problems.ci_periods import (
    MOST_NAMED,
    SHARE_OF_RISE,
    Periods,
    commits_near,
    is_much_more,
    job_named,
    longer_jobs,
    some_of,
)
from sensorloop.problems.facts import CI_COST, Facts


def _test(facts: Facts) -> Weighing:
    periods = facts.periods
    changes = longer_jobs(periods)
    if not any(job.passes for key, job in periods.now.jobs.items() if key in periods.before.jobs):
        return Weighing("unknown", "No job of the earlier weeks has passed lately under the same name.")
    added = sum(change.added for change in changes)
    wait, earlier_wait = feedback_of(periods.now.usages), feedback_of(periods.before.usages)
    step = max((change.after - (change.before or 0) for change in changes), default=0)
    delays = is_much_more(wait, earlier_wait) and step >= SHARE_OF_RISE * ((wait or 0) - (earlier_wait or 0))
    is_shown = periods.explains(added) or delays
    if not is_shown and (because := _longer_by_degrees(periods)):
        return Weighing("supported", because)
    if not changes:
        return Weighing("ruled out", f"No job's time to pass has clearly stepped up {periods.lately}.")
    phrases = [
        f"{job_named(each.workflow, each.name)} went from {each.before:,.1f} to {each.after:,.1f} minutes"
        + (f" on {periods.spoken(each.day)}" if each.day else "")
        for each in changes[:MOST_NAMED]
    ]
    effect = periods.part_of_rise(added)
    if delays and not periods.explains(added):
        effect = f"A pull request's wait for CI went from {earlier_wait:,.1f} to {wait:,.1f} minutes."
    because = f"{some_of(phrases, len(changes))}. {effect}"
    return Weighing(supported_if(is_shown), because + commits_near(changes, periods) * is_shown)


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

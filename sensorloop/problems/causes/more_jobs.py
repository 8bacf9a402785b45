"""Workflows have gained jobs."""

from sensorloop.problems.cause import Cause, Weighing
from sensorloop.problems.ci_periods import MOST_NAMED, commits_near, job_named, new_jobs, some_of
from sensorloop.problems.facts import CI_COST, Facts
from sensorloop.text import count


def _test(facts: Facts) -> Weighing:
    """A renamed job is new as well, so the jobs that went are set against the ones that came."""
    periods, commits = facts.periods, facts.commits
    changes = new_jobs(periods)
    if not changes:
        return Weighing("ruled out", f"No workflow gained a job {periods.lately}.")
    before, now, replaced = periods.before, periods.now, 0.0
    for (path, job_name), job in before.jobs.items():
        if path in now.workflows and (runs := before.workflows[path].runs) and job.count:
            kept = now.jobs[path, job_name].count if (path, job_name) in now.jobs else 0
            replaced += max(0, job.count * now.workflows[path].runs / runs - kept) * job.minutes / job.count
    added = max(0, sum(change.added for change in changes) - replaced)
    if not periods.explains(added):
        because = f"Less the jobs that went, {count(len(changes), 'new job')} added {periods.part_of_rise(added)}."
        return Weighing("ruled out", because)
    phrases = [
        f"{job_named(each.workflow, each.name)} first ran on {periods.spoken(each.day)}"
        for each in changes[:MOST_NAMED]
        if each.day
    ]
    because = f"{some_of(phrases, len(changes))}. That adds {periods.part_of_rise(added)}."
    return Weighing("supported", because + commits_near(changes, commits, periods))


CAUSE = Cause("more-jobs", "Runs have more jobs", {CI_COST: _test}, position=22)

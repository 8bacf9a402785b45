"""Workflows have gained jobs."""

from collections import Counter

from sensorloop.activity.runs import family_of
from sensorloop.problems.cause import Cause, Weighing
from sensorloop.problems.ci_periods import MOST_NAMED, JobChange, JobKey, commits_near, job_named, new_jobs, some_of
from sensorloop.problems.facts import CI_COST, Facts
from sensorloop.text import count


def _test(facts: Facts) -> Weighing:
    """A job that was renamed or split is new as well, so what the old jobs shed is set against the new ones."""
    periods = facts.periods
    changes = new_jobs(periods)
    if not changes:
        return Weighing("ruled out", f"No workflow gained a job {periods.lately}.")
    before, now, net = periods.before, periods.now, Counter[str]()
    for change in changes:
        net[change.workflow] += change.added
    for (path, name), job in before.jobs.items():
        if path in net and (runs := before.workflows[path].runs):
            kept = now.jobs[path, name].minutes if (path, name) in now.jobs else 0
            net[path] -= max(0, round(job.minutes * now.workflows[path].runs / runs) - kept)
    added = (+net).total()
    if not periods.explains(added):
        because = f"{count(len(changes), 'job')} came, mostly in place of others or at little cost."
        return Weighing("ruled out", because if periods.has_risen else periods.part_of_rise(added))
    firsts: dict[JobKey, list[JobChange]] = {}
    for change in (change for change in changes if net[change.workflow] > 0):
        firsts.setdefault((change.workflow, family_of(change.name)), []).append(change)
    phrases = [
        f"{job_named(path, family if len(members) > 1 else members[0].name)}"
        + (f" has run as {len(members)} new jobs since" if len(members) > 1 else " first ran on")
        + f" {periods.spoken(min(member.day or periods.now.days[0] for member in members))}"
        for (path, family), members in firsts.items()
    ]
    because = f"{some_of(phrases[:MOST_NAMED], len(phrases))}. {periods.part_of_rise(added)}"
    return Weighing("supported", because + commits_near(next(iter(firsts.values())), periods))


CAUSE = Cause("more-jobs", "Runs have more jobs", {CI_COST: _test}, position=22)

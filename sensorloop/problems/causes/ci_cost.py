"""Rival causes of more CI minutes, or of a longer wait for CI."""

from collections import Counter
from collections.abc import Iterator

from sensorloop.activity.ci_usage import JobUsage, Usage, WasteKind, feedback_of, waste_in
from sensorloop.activity.runs import workflow_name
from sensorloop.changes.ready import Reach
from sensorloop.problems.cause import RivalCause, supported_if
from sensorloop.problems.causes.ci_failures import flakiest
from sensorloop.problems.ci_periods import (
    MOST_NAMED,
    Commits,
    Period,
    Periods,
    commits_near,
    is_much_more,
    job_named,
    longer_jobs,
    new_jobs,
    some_of,
)
from sensorloop.text import count

_SHARE_OF_RISE, _LEAST_SHARE_OF_MINUTES = 0.25, 0.05
_WASTE: dict[WasteKind, tuple[str, str]] = {
    "superseded": ("Superseded runs kept going", "Runs that a newer push had replaced"),
    "duplicate": ("Commits were tested twice", "Push runs of commits that a pull request also tested"),
    "hung": ("Jobs hung", "Jobs that ran past twice their longest pass"),
    "flaky": ("Flaky jobs were re-run", "Re-runs that passed after a failure"),
    "idle-schedule": ("Scheduled runs had nothing new to test", "Scheduled runs of a commit that had already passed"),
}
LEAST_STANDING_WASTE = 100


def causes(periods: Periods, commits: Commits) -> Iterator[RivalCause]:
    yield _more_runs(periods)
    yield _longer_jobs(periods, commits)
    yield _more_jobs(periods, commits)
    yield from (_waste(periods, kind) for kind in _WASTE)


def _explains(minutes: float, periods: Periods) -> bool:
    least = max(_SHARE_OF_RISE * periods.rise, _LEAST_SHARE_OF_MINUTES * periods.now.minutes)
    return periods.rise > 0 and minutes >= least


def _part_of_rise(minutes: float, periods: Periods) -> str:
    added = f"about {count(round(minutes), 'minute')}"
    return f"{added}, where the whole rise is {periods.rise:,}" if periods.rise > 0 else added


def _more_runs(periods: Periods) -> RivalCause:
    """Each workflow's extra runs, at what one of its runs used to cost."""
    before, now = periods.before.workflows, periods.now.workflows

    def added_by(path: str) -> float:
        was, usage = before.get(path, Usage(path)), now.get(path, Usage(path))
        return (usage.runs - was.runs) * was.minutes / was.runs if was.runs else usage.minutes

    added = {path: added_by(path) for path in sorted({*before, *now})}
    runs, earlier = (sum(usage.runs for usage in period.values()) for period in (now, before))
    because = f"There were {runs:,} runs {periods.lately} and {earlier:,} {periods.earlier}."
    is_shown = _explains(sum(added.values()), periods)
    if is_shown:
        path = max(added, key=lambda path: added[path])
        was, usage = before.get(path, Usage(path)), now[path]
        event = max(usage.events, key=lambda event: usage.events[event] - was.events.get(event, 0), default="")
        because += (
            f" That adds {_part_of_rise(sum(added.values()), periods)}. {workflow_name(path)} added most: "
            f"its {event} runs went from {was.events.get(event, 0):,} to {usage.events.get(event, 0):,}."
        )
    return RivalCause("more-runs", "CI ran more often", supported_if(is_shown), because)


def _longer_jobs(periods: Periods, commits: Commits) -> RivalCause:
    name, claim, changes = "longer-jobs", "Jobs got longer", longer_jobs(periods)
    if not any(job.passes for key, job in periods.now.jobs.items() if key in periods.before.jobs):
        return RivalCause(name, claim, "unknown", "No job of the earlier weeks has passed lately under the same name.")
    added = sum(change.added for change in changes)
    wait, earlier_wait = feedback_of(periods.now.usages), feedback_of(periods.before.usages)
    step = max((change.after - change.before for change in changes), default=0)
    delays = is_much_more(wait, earlier_wait) and step >= _SHARE_OF_RISE * ((wait or 0) - (earlier_wait or 0))
    is_shown = _explains(added, periods) or delays
    if not is_shown and (because := _longer_by_degrees(periods)):
        return RivalCause(name, claim, "supported", because)
    if not changes:
        return RivalCause(name, claim, "ruled out", f"No job's time to pass has clearly stepped up {periods.lately}.")
    phrases = [
        f"{job_named(each.workflow, each.name)} went from {each.before:,.1f} to {each.after:,.1f} minutes"
        + (f" on {periods.spoken(each.day)}" if each.day else "")
        for each in changes[:MOST_NAMED]
    ]
    because = f"{some_of(phrases, len(changes))}. That adds {_part_of_rise(added, periods)}."
    return RivalCause(name, claim, supported_if(is_shown), because + commits_near(changes, commits, periods) * is_shown)


def _longer_by_degrees(periods: Periods) -> str:
    """What to say if jobs cost more on average, hangs aside, without a day on which that began."""

    def average(job: JobUsage) -> float:
        return (job.minutes - job.minutes_beyond(job.limit)) / job.count

    before, now = periods.before.jobs, periods.now.jobs
    added = {key: (average(job) - average(before[key])) * job.count for key, job in now.items() if key in before}
    if not (is_much_more(periods.now.minutes, periods.before.minutes) and _explains(sum(added.values()), periods)):
        return ""
    key = max(added, key=lambda key: added[key])
    return (
        "Jobs took longer on average, with no one day as the start. "
        f"That adds {_part_of_rise(sum(added.values()), periods)}. "
        f"{job_named(*key)} added most, going from {average(before[key]):,.1f} to {average(now[key]):,.1f} minutes."
    )


def _more_jobs(periods: Periods, commits: Commits) -> RivalCause:
    """A renamed job is new as well, so the jobs that went are set against the ones that came."""
    name, claim, changes = "more-jobs", "Runs have more jobs", new_jobs(periods)
    if not changes:
        return RivalCause(name, claim, "ruled out", f"No workflow gained a job {periods.lately}.")
    before, now, replaced = periods.before, periods.now, 0.0
    for (path, job_name), job in before.jobs.items():
        if path in now.workflows and (runs := before.workflows[path].runs) and job.count:
            kept = now.jobs[path, job_name].count if (path, job_name) in now.jobs else 0
            replaced += max(0, job.count * now.workflows[path].runs / runs - kept) * job.minutes / job.count
    added = max(0, sum(change.added for change in changes) - replaced)
    if not _explains(added, periods):
        because = f"Less the jobs that went, {count(len(changes), 'new job')} added {_part_of_rise(added, periods)}."
        return RivalCause(name, claim, "ruled out", because)
    phrases = [
        f"{job_named(each.workflow, each.name)} first ran on {periods.spoken(each.day)}"
        for each in changes[:MOST_NAMED]
        if each.day
    ]
    because = f"{some_of(phrases, len(changes))}. That adds {_part_of_rise(added, periods)}."
    return RivalCause(name, claim, "supported", because + commits_near(changes, commits, periods))


def _waste(periods: Periods, kind: WasteKind) -> RivalCause:
    """It is the cause if it grew with the rise or, where nothing rose, if it is a large part of a workflow."""

    def by_workflow(period: Period) -> Counter[str]:
        return Counter({waste.workflow: waste.minutes for waste in waste_in(period.usages) if waste.kind == kind})

    claim, what = _WASTE[kind]
    before, now = by_workflow(periods.before), by_workflow(periods.now)
    if kind == "hung":  # a period of under four weeks may have missed a job's longest pass
        now.clear()
        for (path, name), job in periods.now.jobs.items():
            now += Counter({path: job.minutes_beyond(periods.activity.recent_ci[path].jobs[name].limit)})
    if not now:
        return RivalCause(kind, claim, "ruled out", f"{what} took no minutes {periods.lately}.")
    if is_much_more(periods.now.minutes, periods.before.minutes):
        is_shown = _explains(now.total() - before.total(), periods)
    else:
        whole = periods.now.workflows
        is_shown = any(is_standing_waste(minutes, whole[path]) for path, minutes in now.items())
    ((path, most),) = now.most_common(1)
    where = f"{'all' if len(now) == 1 else f'{most:,} of them'} in {workflow_name(path)}"
    because = (
        f"{what} took {now.total():,} of {periods.now.minutes:,} minutes {periods.lately}, {where}, "
        f"and {before.total():,} {periods.earlier}."
    )
    return RivalCause(kind, claim, supported_if(is_shown), because + (flakiest(periods) if kind == "flaky" else ""))


def is_standing_waste(minutes: int, workflow: Usage) -> bool:
    return minutes >= LEAST_STANDING_WASTE and Reach(minutes, workflow.minutes, "CI minutes").is_enough

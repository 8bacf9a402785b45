"""The detail behind a diagnosis: who responds, which items made the change, and what each CI job costs.

Each table is cut to a few rows, and its counts cover what was left out too.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from sensorloop.activity.history import Activity, Items
from sensorloop.activity.items import Item
from sensorloop.activity.responders import ACTIVE_DAYS, Responder
from sensorloop.problems.cause import Diagnosis
from sensorloop.problems.causes.responder_left import back, gone
from sensorloop.problems.facts import Weeks

Table = dict[str, Any]

MOST_ROWS = 12
_WEEKS_BEFORE = 6
_BRIEF_MINUTES = 0.1


def responders(items: Items, weeks: Weeks) -> Table:
    """Over the problem's weeks and a few before. The busiest are kept, and listed by name so that nobody is ranked."""
    length, everyone = weeks.length + _WEEKS_BEFORE, items.responders
    away, returned = gone(everyone, weeks), back(everyone, weeks)
    weekly = {one.login: one.by_week(weeks.last, length) for one in everyone}
    seen = [one for one in everyone if any(weekly[one.login]) or one in away]
    shown = sorted(seen, key=lambda one: (one not in away, -sum(weekly[one.login])))[:MOST_ROWS]

    def standing(one: Responder) -> str:
        if one in away or one in returned:
            return "went quiet, and is not back" if one in away else "went quiet, and is back"
        return "active" if (weeks.last - one.last_seen).days < ACTIVE_DAYS else "not seen for two weeks"

    return {
        "counts": f"items responded to in each of the {length} weeks to {weeks.last}, the oldest first",
        "all_members": [sum(counts[week] for counts in weekly.values()) for week in range(length)],
        "members": {
            one.login: {"by_week": weekly[one.login], "last_response": one.last_seen, "now": standing(one)}
            for one in seen
            if one in shown
        },
        "members_left_out": len(seen) - len(shown),
    }


def behind(diagnosis: Diagnosis, items: Items, activity: Activity, weeks: Weeks) -> Table:
    """The diagnosis's items, against all that arrived in the same weeks."""
    made_it = [activity.items[number] for number in diagnosis.items]
    waits = {item.number: wait for item, wait in items.judged_waits}
    if diagnosis.is_about_waits:
        arrived = {number for number, wait in waits.items() if weeks.first <= wait.start.date() <= weeks.last}
    else:
        arrived = {item.number for item in items.all if weeks.first <= item.created_at.date() <= weeks.last}
    everything = [activity.items[number] for number in sorted(arrived.union(diagnosis.items))]

    def split(keys: Callable[[Item], Iterable[str]]) -> dict[str, str]:
        part, whole = (Counter(key for item in some for key in keys(item)) for some in (made_it, everything))
        return {key: f"{count} of {whole[key]}" for key, count in part.most_common(MOST_ROWS)}

    def row(item: Item) -> Table:
        about: Table = {"number": item.number, "opened": item.created_at.date(), "by": activity.author_type(item)}
        about["days_open"] = ((item.closed_at or activity.now) - item.created_at).days
        if diagnosis.is_about_waits:
            wait = waits[item.number]
            about |= {"days_waited": (min(wait.end, activity.now) - wait.start).days}
            about |= {"still_waits": wait.ending == "running"}
        return about | {"is_open": item.is_open}

    return {
        "period": f"{weeks.first} to {weeks.last}",
        "items": f"{len(made_it)} of {len(everything)}",
        "by_label": split(lambda item: item.labels or ["(no label)"]),
        "by_size": split(_size),
        "heaviest": [row(item) for item in made_it[:MOST_ROWS]],
        "left_out": len(made_it[MOST_ROWS:]),
    }


def ci_jobs(activity: Activity) -> Table:
    """Of the last four weeks, the costliest first."""
    usages = activity.recent_ci.values()
    jobs = [(f"{usage.workflow} / {name}", job) for usage in usages for name, job in usage.jobs.items()]
    jobs.sort(key=lambda pair: (-pair[1].minutes, pair[0]))
    return {
        "minutes": sum(usage.minutes for usage in usages),
        "jobs": {
            name: {"minutes": job.minutes, "runs": job.count, "failed": job.failures, "passed_on_re_run": job.flakes}
            for name, job in jobs[:MOST_ROWS]
        },
        "left_out": len(jobs[MOST_ROWS:]),
    }


def ci_steps(activity: Activity, workflow: str, most: int = MOST_ROWS) -> Table:
    """The longest jobs first, without the steps that take only seconds. Empty if none was sampled."""
    return {
        job.name: {
            "minutes": job.minutes,
            "steps": {name: each for name, each in job.steps.items() if each >= _BRIEF_MINUTES},
        }
        for job in activity.ci_details.jobs(workflow)[:most]
    }


def _size(item: Item) -> list[str]:
    limit = next((limit for limit in (10, 100, 500) if item.lines_changed <= limit), None)
    return [f"up to {limit} lines" if limit else "over 500 lines"] if item.is_pr else []

"""Ways to split the last four weeks against the four before, so as to tell rival causes apart.

Each cell carries its count, because small ones invite false stories. Each table is cut to a few rows.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from datetime import date
from statistics import median
from typing import Any, TypeVar

from sensorloop.activity.ci_usage import JobUsage, Usage, by_workflow, minutes_of
from sensorloop.activity.days import days_ending
from sensorloop.activity.history import Activity, Items, Sample
from sensorloop.activity.items import Item
from sensorloop.activity.waits import LONGEST

T = TypeVar("T")
Table = dict[str, Any]

MOST_ROWS = 12
LEAST_CI_DAYS = 28
_BULK_DAY_FACTOR, _BULK_DAY_LEAST = 4, 10


def periods(activity: Activity, length: int = 28) -> dict[str, list[date]]:
    days = days_ending(activity.yesterday, 2 * length)
    return {"before": days[:length], "now": days[length:]}


def review_counts(activity: Activity) -> dict[str, Counter[str]]:
    """For each period, how many other authors' pull requests each maintainer reviewed or commented on."""
    counts = {}
    for period, days in periods(activity).items():
        touched = {
            (event.actor, item.number)
            for item in activity.pulls.by_people
            for event in item.events
            if event.is_remark and days[0] <= event.at.date() <= days[-1] and event.actor != item.author
        }
        counts[period] = Counter(login for login, _ in touched if login in activity.people.members)
    return counts


def reviewers(activity: Activity) -> Table:
    counts, last_seen = review_counts(activity), dict[str, date]()
    for item in activity.items.values():
        for actor, at in ((item.author, item.created_at), *((event.actor, event.at) for event in item.events)):
            last_seen[actor] = max(at.date(), last_seen.get(actor, date.min))
    logins = _largest(counts["before"] + counts["now"])
    return {
        "pull_requests_reviewed_or_commented_on": {
            login: {period: count[login] for period, count in counts.items()} | {"last_seen": last_seen[login]}
            for login in sorted(logins)
        },
        "all_maintainers": {period: {"total": c.total(), "people": len(c)} for period, c in counts.items()},
    }


def load(activity: Activity, items: Items) -> Table:
    def of_period(days: list[date]) -> Table:
        waits = items.wait_hours.during(days)
        unanswered = sum(sample.value >= LONGEST.total_seconds() / 3600 for sample in waits)
        by_role = _grouped(waits, lambda s: ["members" if s.item.author in activity.people.members else "outsiders"])
        return {
            "opened_by_people": len(items.opened.during(days)),
            "opened_by_bots": sum(
                days[0] <= item.created_at.date() <= days[-1] and item.author not in activity.people
                for item in items.all
            ),
            "answered_within_14_days": len(waits) - unanswered,
            "reached_14_days_unanswered": unanswered,
            "closed_or_merged": len(items.first_closed.during(days)),
            "wait_hours": {role: cell(by_role[role]) for role in ("members", "outsiders")},
        }

    return {period: of_period(days) for period, days in periods(activity).items()}


def busiest_author(activity: Activity, items: Items) -> tuple[str, int] | None:
    days = periods(activity)
    authors = Counter(item.author for item in items.all if item.created_at.date() >= days["before"][0])
    return next(iter(authors.most_common(1)), None)


def bulk_days(activity: Activity, items: Items) -> dict[date, int]:
    """Days on which far more was opened or closed than on an ordinary busy day."""
    counts = {
        day: len(items.opened.on(day) + items.first_closed.on(day)) for day in days_ending(activity.yesterday, 56)
    }
    ordinary = median([count for count in counts.values() if count] or [0])
    return {day: count for day, count in counts.items() if count >= max(_BULK_DAY_LEAST, _BULK_DAY_FACTOR * ordinary)}


def by_label_and_size(activity: Activity, samples: Callable[[list[date]], list[Sample]]) -> Table:
    def size(item: Item) -> list[str]:
        limit = next((limit for limit in (10, 100, 500) if item.lines_changed <= limit), None)
        return [f"up to {limit} lines" if limit else "over 500 lines"] if item.is_pr else []

    found = {period: samples(days) for period, days in periods(activity).items()}
    return {
        "by_label": _compared(found, lambda sample: sample.item.labels or ["(no label)"], cell, len),
        "by_size": _compared(found, lambda sample: size(sample.item), cell, len),
    }


def ci(activity: Activity) -> Table:
    """Over shorter periods if GitHub has not kept eight weeks of runs."""
    length = next((days for days in (28, 21) if activity.covers("runs", 2 * days)), LEAST_CI_DAYS // 2)
    usages = {period: by_workflow(activity.ci.during(days)) for period, days in periods(activity, length).items()}
    workflows = {period: list(found.values()) for period, found in usages.items()}
    jobs = {
        period: [(f"{path} / {name}", job) for path, usage in found.items() for name, job in usage.jobs.items()]
        for period, found in usages.items()
    }

    def of_workflows(found: list[Usage]) -> Table:
        runs = sum(usage.runs for usage in found)
        return {
            "minutes": minutes_of(found),
            "runs": runs,
            "minutes_a_run": round(minutes_of(found) / runs, 1) if runs else None,
            "runs_by_event": dict(sum((Counter(usage.events) for usage in found), Counter[str]())),
        }

    def of_job(found: list[tuple[str, JobUsage]]) -> Table:
        job = found[0][1] if found else JobUsage()
        return {"minutes": job.minutes, "runs": job.count, "failed": job.failures, "passed_on_re_run": job.flakes}

    return {
        "days_in_each_period": length,
        "all": {period: of_workflows(found) for period, found in workflows.items()},
        "by_workflow": _compared(workflows, lambda usage: [usage.workflow], of_workflows, minutes_of),
        "by_job": _compared(jobs, lambda row: [row[0]], of_job, lambda found: found[0][1].minutes),
    }


def cell(samples: list[Sample]) -> Table:
    return {"median": round(median(sample.value for sample in samples), 1) if samples else None, "n": len(samples)}


def _grouped(rows: Iterable[T], keys: Callable[[T], Iterable[str]]) -> defaultdict[str, list[T]]:
    groups = defaultdict(list)
    for row in rows:
        for key in keys(row):
            groups[key].append(row)
    return groups


def _compared(
    rows: dict[str, list[T]],
    keys: Callable[[T], Iterable[str]],
    summary: Callable[[list[T]], Table],
    weight: Callable[[list[T]], int],
) -> Table:
    groups = {period: _grouped(found, keys) for period, found in rows.items()}
    weights = sum((Counter({key: weight(found) for key, found in g.items()}) for g in groups.values()), Counter[str]())
    return {key: {period: summary(group[key]) for period, group in groups.items()} for key in _largest(weights)}


def _largest(weights: Counter[str]) -> list[str]:
    return sorted(weights, key=lambda key: (-weights[key], key))[:MOST_ROWS]

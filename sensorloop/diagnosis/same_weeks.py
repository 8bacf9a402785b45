"""What else moved with a flagged metric. It needs no model, names nobody, and proves no cause."""

from collections.abc import Iterator

from sensorloop.activity.history import Activity, Items
from sensorloop.diagnosis import breakdowns
from sensorloop.trends.assessment import Assessment

_MUCH = 1.25
_REGULAR_REVIEWS = 4
_QUIET_SHARE = 1 / 3


def in_same_weeks(assessment: Assessment, activity: Activity) -> list[str]:
    if assessment.source == "runs" and activity.covers("runs", breakdowns.LEAST_CI_DAYS):
        return list(_ci(activity))
    if assessment.source == "pulls" and activity.covers("pulls", 56):
        return [*_reviewers(activity), *_load(activity, activity.pulls, "pull requests")]
    if assessment.source == "issues" and activity.covers("issues", 56):
        return list(_load(activity, activity.issues, "issues"))
    return []


def _reviewers(activity: Activity) -> Iterator[str]:
    before, now = breakdowns.review_counts(activity).values()
    quiet = [who for who, count in before.items() if count >= _REGULAR_REVIEWS and now[who] <= count * _QUIET_SHARE]
    was, still = sum(before[who] for who in quiet), sum(now[who] for who in quiet)
    if quiet and was >= (1 - 1 / _MUCH) * before.total():
        people = "1 regular reviewer" if len(quiet) == 1 else f"{len(quiet)} regular reviewers"
        yield f"{people} went quiet ({was} reviews before, {still} now)"
    elif before.total() >= _REGULAR_REVIEWS and now.total() * _MUCH <= before.total():
        yield f"maintainers reviewed less ({before.total()} reviews before, {now.total()} now)"


def _load(activity: Activity, items: Items, noun: str) -> Iterator[str]:
    before, now = breakdowns.load(activity, items).values()
    for key, rose, fell in (
        ("opened_by_people", f"more {noun} arrived", f"fewer {noun} arrived"),
        ("opened_by_bots", f"bots opened more {noun}", ""),
        ("reached_14_days_unanswered", "more went unanswered for 14 days", ""),
        ("closed_or_merged", "", "fewer were finished"),
    ):
        smaller, larger = sorted((before[key], now[key]))
        words = rose if now[key] > before[key] else fell
        if words and larger >= _MUCH * smaller and larger - smaller >= max(3, (larger + smaller) ** 0.5):
            yield f"{words} ({before[key]:,} before, {now[key]:,} now)"


def _ci(activity: Activity) -> Iterator[str]:
    table = breakdowns.ci(activity)
    before, now = table["all"].values()
    for key, words in (("runs", "there were more runs"), ("minutes_a_run", "each run took more minutes")):
        if before[key] and now[key] and now[key] >= 1.1 * before[key]:
            yield f"{words} ({before[key]:,.0f} before, {now[key]:,.0f} now)"
    growth = {name: row["now"]["minutes"] - row["before"]["minutes"] for name, row in table["by_job"].items()}
    if len(growth) > 1 and growth[job := max(growth, key=lambda name: growth[name])] > 0:
        yield f"the job “{job}” grew most, by {growth[job]:,} minutes"

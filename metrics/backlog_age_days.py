#!/usr/bin/env python3
"""Median age in days of the issues open at the end of the day."""

from datetime import date

from sensorloop.activity.history import Activity, Sample, ages
from sensorloop.metrics.scripts import Script, median_of
from sensorloop.trends.metric import Metric


def samples(activity: Activity, day: date) -> list[Sample]:
    return ages(activity.issues.open_on(day), day)


def value(activity: Activity, day: date) -> float | None:
    issues = activity.issues.open_on(day)  # in order of age, so only the middle one or two matter
    return median_of(ages(issues[(len(issues) - 1) // 2 : len(issues) // 2 + 1], day))


SCRIPT = Script(
    Metric("backlog_age_days", "Age of open issues", "days", part_of="open_issues", matters=14, raises_alarm=False),
    source="issues",
    value=value,
    samples=samples,
    needs_all_open=True,
    when_empty="no issue was open",
    position=7,
)

if __name__ == "__main__":
    from sensorloop.cli.metric_script import print_yesterday

    print_yesterday(SCRIPT)

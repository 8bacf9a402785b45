#!/usr/bin/env python3
"""Issues open at the end of the day, with bots', as GitHub counts them."""

from datetime import date

from sensorloop.activity.history import Activity, Sample, ages
from sensorloop.metrics.scripts import Script
from sensorloop.trends.metric import Metric


def samples(activity: Activity, day: date) -> list[Sample]:
    return ages(activity.issues.open_on(day), day)


def value(activity: Activity, day: date) -> float:
    return len(activity.issues.open_on(day))


SCRIPT = Script(
    Metric("open_issues", "Open issues", "issues", is_count=True, subject="more open issues"),
    source="issues",
    value=value,
    samples=samples,
    needs_all_open=True,
    position=6,
)

if __name__ == "__main__":
    from sensorloop.cli.metric_script import print_yesterday

    print_yesterday(SCRIPT)

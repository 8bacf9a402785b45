#!/usr/bin/env python3
"""People's pull requests that had no first response at the end of the day, however old."""

from datetime import date

from sensorloop.activity.history import Activity, Sample, ages
from sensorloop.metrics.scripts import Script
from sensorloop.trends.metric import Metric


def samples(activity: Activity, day: date) -> list[Sample]:
    return ages(activity.pulls.waiting_on(day), day)


def value(activity: Activity, day: date) -> float:
    return len(activity.pulls.waiting_on(day))


SCRIPT = Script(
    Metric(
        "prs_awaiting_review",
        "Pull requests awaiting a first response",
        "pull requests",
        is_count=True,
        part_of="pr_wait_hours",
        subject="more pull requests with no response",
    ),
    source="pulls",
    value=value,
    samples=samples,
    needs_all_open=True,
    position=4,
)

if __name__ == "__main__":
    from sensorloop.cli.metric_script import print_yesterday

    print_yesterday(SCRIPT)

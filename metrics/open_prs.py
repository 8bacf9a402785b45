#!/usr/bin/env python3
"""Pull requests open at the end of the day, with drafts and bots', as GitHub counts them."""

from datetime import date

from sensorloop.activity.history import Activity, Sample, ages
from sensorloop.metrics.scripts import Script
from sensorloop.trends.metric import Metric


def samples(activity: Activity, day: date) -> list[Sample]:
    return ages(activity.pulls.open_on(day), day)


def value(activity: Activity, day: date) -> float:
    return len(activity.pulls.open_on(day))


SCRIPT = Script(
    Metric(
        "open_prs",
        "Open pull requests",
        "pull requests",
        is_count=True,
        part_of="pr_merge_hours",
        subject="more open pull requests",
    ),
    source="pulls",
    value=value,
    samples=samples,
    needs_all_open=True,
    position=5,
)

if __name__ == "__main__":
    from sensorloop.cli.metric_script import print_yesterday

    print_yesterday(SCRIPT)

#!/usr/bin/env python3
"""People's and coding agents' pull requests merged in the 7 days that end with the day."""

from datetime import date

from sensorloop.activity.history import Activity, Sample
from sensorloop.metrics.scripts import Script
from sensorloop.trends.metric import Metric


def samples(activity: Activity, day: date) -> list[Sample]:
    return [Sample(sample.item) for sample in activity.pulls.merge_hours.in_week_ending(day)]


def value(activity: Activity, day: date) -> float:
    return len(samples(activity, day))


SCRIPT = Script(
    Metric(
        "prs_merged_7d",
        "Pull requests merged",
        "a week",
        worse="lower",
        shape="weekly",
        is_count=True,
        part_of="pr_merge_hours",
        counts="pull request",
        raises_alarm=False,
    ),
    source="pulls",
    value=value,
    samples=samples,
    position=8,
)

if __name__ == "__main__":
    from sensorloop.cli.metric_script import print_yesterday

    print_yesterday(SCRIPT)

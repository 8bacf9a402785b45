#!/usr/bin/env python3
"""Median hours from ready to merged, of people's and coding agents' pull requests merged that day."""

from datetime import date

from sensorloop.activity.history import Activity, Sample
from sensorloop.metrics.scripts import Script, median_of
from sensorloop.trends.metric import Metric


def samples(activity: Activity, day: date) -> list[Sample]:
    return activity.pulls.merge_hours.on(day)


def value(activity: Activity, day: date) -> float | None:
    return median_of(samples(activity, day))


SCRIPT = Script(
    Metric(
        "pr_merge_hours",
        "Time to merge",
        "hours",
        shape="daily",
        matters=24,
        counts="pull request",
        subject="slow merges",
    ),
    source="pulls",
    value=value,
    samples=samples,
    when_empty="no pull request was merged",
    position=3,
)

if __name__ == "__main__":
    from sensorloop.cli.metric_script import print_yesterday

    print_yesterday(SCRIPT)

#!/usr/bin/env python3
"""Runner minutes of the jobs that finished in the last 7 days: every attempt, each job rounded up. Not a bill."""

from datetime import date

from sensorloop.activity.ci_usage import minutes_of
from sensorloop.activity.history import Activity
from sensorloop.metrics.scripts import Script
from sensorloop.trends.metric import Metric


def value(activity: Activity, day: date) -> float:
    return minutes_of(activity.ci.in_week_ending(day))


SCRIPT = Script(
    Metric(
        "ci_minutes_7d", "CI minutes a week", "minutes a week", shape="weekly", matters=60, subject="more CI minutes"
    ),
    source="runs",
    value=value,
    position=11,
)

if __name__ == "__main__":
    from sensorloop.cli.metric_script import print_yesterday

    print_yesterday(SCRIPT)

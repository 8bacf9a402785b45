#!/usr/bin/env python3
"""Median minutes from a pull request's push until all its CI had passed or failed, of the commits done that day."""

from datetime import date

from sensorloop.activity.ci_usage import feedback_of
from sensorloop.activity.history import Activity
from sensorloop.metrics.scripts import Script
from sensorloop.trends.metric import Metric


def value(activity: Activity, day: date) -> float | None:
    return feedback_of(activity.ci.on(day))


SCRIPT = Script(
    Metric(
        "ci_feedback_minutes",
        "Wait for CI on a pull request",
        "minutes",
        shape="daily",
        part_of="ci_minutes_7d",
        matters=2,
        subject="slow CI on pull requests",
    ),
    source="runs",
    value=value,
    when_empty="no pull request's CI ran to its end",
    position=11.1,
)

if __name__ == "__main__":
    from sensorloop.cli.metric_script import print_yesterday

    print_yesterday(SCRIPT)

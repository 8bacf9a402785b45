#!/usr/bin/env python3
"""Median hours that issues waited for a first response. One still unanswered after 14 days counts as 336."""

from datetime import date

from sensorloop.activity.days import hours
from sensorloop.activity.history import Activity, Sample
from sensorloop.activity.waits import LONGEST
from sensorloop.metrics.scripts import Script, median_of
from sensorloop.trends.metric import Metric


def samples(activity: Activity, day: date) -> list[Sample]:
    return activity.issues.wait_hours.on(day)


def value(activity: Activity, day: date) -> float | None:
    return median_of(samples(activity, day))


SCRIPT = Script(
    Metric(
        "issue_response_hours",
        "First response to an issue",
        "hours",
        shape="daily",
        ceiling=hours(LONGEST),
        counts="issue",
        subject="slow first responses to issues",
    ),
    source="issues",
    value=value,
    samples=samples,
    waits=lambda activity: activity.issues.judged_waits,
    when_empty="no issue's wait ended",
    position=2,
)

if __name__ == "__main__":
    from sensorloop.cli.metric_script import print_yesterday

    print_yesterday(SCRIPT)

#!/usr/bin/env python3
"""Median hours that pull requests waited for a first response. One still unanswered after 14 days counts as 336."""

from datetime import date

from sensorloop.activity.days import hours
from sensorloop.activity.history import Activity, Sample
from sensorloop.activity.waits import LONGEST
from sensorloop.metrics.scripts import Script, median_of
from sensorloop.trends.metric import Metric


def samples(activity: Activity, day: date) -> list[Sample]:
    return activity.pulls.wait_hours.on(day)


def value(activity: Activity, day: date) -> float | None:
    return median_of(samples(activity, day))


SCRIPT = Script(
    Metric(
        "pr_wait_hours",
        "First response to a pull request",
        "hours",
        shape="daily",
        ceiling=hours(LONGEST),
        counts="pull request",
        subject="slow first responses to pull requests",
    ),
    source="pulls",
    value=value,
    samples=samples,
    waits=lambda activity: activity.pulls.judged_waits,
    when_empty="no pull request's wait ended",
    position=1,
)

if __name__ == "__main__":
    from sensorloop.cli.metric_script import print_yesterday

    print_yesterday(SCRIPT)

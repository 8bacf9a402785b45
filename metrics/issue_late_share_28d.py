#!/usr/bin/env python3
"""Of the issues whose third day of waiting ended in the last 28 days, the share that had no response by then."""

from datetime import date

from sensorloop.activity.days import days_ending
from sensorloop.activity.history import Activity, Sample
from sensorloop.metrics.scripts import Script, mean_of
from sensorloop.trends.metric import SHARE, Metric


def samples(activity: Activity, day: date) -> list[Sample]:
    return activity.issues.lateness.during(days_ending(day, 28))


def value(activity: Activity, day: date) -> float | None:
    return mean_of(samples(activity, day))


SCRIPT = Script(
    Metric(
        "issue_late_share_28d",
        "Issues that waited over three days",
        SHARE,
        part_of="issue_response_hours",
        counts="issue",
        alarm_of="issue_response_hours",
    ),
    source="issues",
    value=value,
    samples=samples,
    waits=lambda activity: activity.issues.judged_waits,
    when_empty="no issue had arrived in the four weeks before",
    position=2.5,
    looks_back=31,
)

if __name__ == "__main__":
    from sensorloop.cli.metric_script import print_yesterday

    print_yesterday(SCRIPT)

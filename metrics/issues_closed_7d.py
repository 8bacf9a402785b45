#!/usr/bin/env python3
"""People's issues that a person, a commit or a pull request closed for the first time in the last 7 days."""

from datetime import date

from sensorloop.activity.history import Activity, Sample
from sensorloop.metrics.scripts import Script
from sensorloop.trends.metric import Metric


def samples(activity: Activity, day: date) -> list[Sample]:
    return [Sample(item) for item in activity.issues.first_closed.in_week_ending(day)]


def value(activity: Activity, day: date) -> float:
    return len(samples(activity, day))


SCRIPT = Script(
    Metric(
        "issues_closed_7d",
        "Issues closed",
        "a week",
        worse="lower",
        shape="weekly",
        is_count=True,
        part_of="open_issues",
        counts="issue",
        raises_alarm=False,
    ),
    source="issues",
    value=value,
    samples=samples,
    position=9,
)

if __name__ == "__main__":
    from sensorloop.cli.metric_script import print_yesterday

    print_yesterday(SCRIPT)

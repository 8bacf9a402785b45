#!/usr/bin/env python3
"""Of the first CI attempts on changes that passed or failed in the last 7 days, the share that failed."""

from datetime import date

from sensorloop.activity.ci_usage import failure_share_of
from sensorloop.activity.history import Activity
from sensorloop.metrics.scripts import Script
from sensorloop.trends.metric import SHARE, Metric


def value(activity: Activity, day: date) -> float | None:
    return failure_share_of(activity.ci.in_week_ending(day))


SCRIPT = Script(
    Metric("ci_failure_share_7d", "CI runs that fail first time", SHARE, shape="weekly", subject="more CI failures"),
    source="runs",
    value=value,
    when_empty="no run for a pull request, the merge queue or the default branch had passed or failed for a week",
    position=11.2,
)

if __name__ == "__main__":
    from sensorloop.cli.metric_script import print_yesterday

    print_yesterday(SCRIPT)

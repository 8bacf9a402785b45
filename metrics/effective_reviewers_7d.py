#!/usr/bin/env python3
"""How many maintainers share the reviews of the last 7 days. 1 means that one person does them all."""

from collections import Counter
from datetime import date

from sensorloop.activity.history import Activity
from sensorloop.metrics.scripts import Script
from sensorloop.trends.metric import Metric


def value(activity: Activity, day: date) -> float | None:
    reviewed = {(login, item.number) for login, item in activity.pulls.maintainer_reviews.in_week_ending(day)}
    loads = Counter(login for login, _ in reviewed).values()
    return sum(loads) ** 2 / sum(load**2 for load in loads) if loads else None


SCRIPT = Script(
    Metric(
        "effective_reviewers_7d",
        "Maintainers who share the reviews",
        "people",
        worse="lower",
        shape="weekly",
        matters=0.5,
        raises_alarm=False,
    ),
    source="pulls",
    value=value,
    when_empty="no maintainer had reviewed for a week",
    position=10,
)

if __name__ == "__main__":
    from sensorloop.cli.metric_script import print_yesterday

    print_yesterday(SCRIPT)

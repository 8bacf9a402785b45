#!/usr/bin/env python3
"""Of the review rounds whose first week ended in the last 28 days, the share in which nobody had looked again."""

from datetime import date

from sensorloop.activity.days import days_ending
from sensorloop.activity.history import Activity, Sample
from sensorloop.activity.rounds import STALLED
from sensorloop.metrics.scripts import Script, mean_of
from sensorloop.trends.metric import SHARE, Metric


def samples(activity: Activity, day: date) -> list[Sample]:
    return activity.pulls.stalls.during(days_ending(day, 28))


def value(activity: Activity, day: date) -> float | None:
    return mean_of(samples(activity, day))


SCRIPT = Script(
    Metric(
        "pr_stalled_share_28d",
        "Second looks that waited over a week",
        SHARE,
        counts="review round",
        subject="stalled reviews",
        late_means="waited over a week for a second look",
    ),
    source="pulls",
    value=value,
    samples=samples,
    waits=lambda activity: activity.pulls.rounds,
    late_after=STALLED,
    when_empty="no author had come back to a reviewer in the four weeks before",
    position=2.7,
    looks_back=35,
    needs_whole_year=True,
)

if __name__ == "__main__":
    from sensorloop.cli.metric_script import print_yesterday

    print_yesterday(SCRIPT)

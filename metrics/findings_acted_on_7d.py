#!/usr/bin/env python3
"""Of the threads that review bots started on pull requests finished in the last 7 days, the share resolved."""

from datetime import date

from sensorloop.activity.history import Activity
from sensorloop.metrics.scripts import Script
from sensorloop.trends.metric import SHARE, Metric


def value(activity: Activity, day: date) -> float | None:
    findings = activity.finished_findings.in_week_ending(day)
    return sum(finding.is_resolved for finding in findings) / len(findings) if findings else None


SCRIPT = Script(
    Metric(
        "findings_acted_on_7d",
        "Review bots' findings acted on",
        SHARE,
        worse="lower",
        shape="weekly",
        subject="review bots' findings left open",
    ),
    source="threads",
    value=value,
    when_empty="no pull request with a review bot's finding had finished for a week",
    position=12,
)

if __name__ == "__main__":
    from sensorloop.cli.metric_script import print_yesterday

    print_yesterday(SCRIPT)

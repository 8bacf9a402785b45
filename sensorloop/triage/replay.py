"""Which items the rules would have acted on. Each answer is an upper bound.

History does not show past labels, changed paths or `max-writes`: today's labels stand in, and any path may match.
"""

from collections.abc import Iterable
from datetime import timedelta

from sensorloop.activity.days import DAY
from sensorloop.activity.history import Activity
from sensorloop.activity.items import FOREVER, Item
from sensorloop.activity.queue import Reason
from sensorloop.activity.waits import LATE, Wait
from sensorloop.triage.backlog import OpenItem
from sensorloop.triage.records import Record
from sensorloop.triage.rule import PastWait
from sensorloop.triage.rules import Rules


def late_items_reached(
    rules: Rules, activity: Activity, late: Iterable[tuple[Item, Wait]], within: timedelta = LATE
) -> set[int]:
    """Those that a rule would have acted on while they still waited, and before their wait was `within` old."""
    in_order, reached = sorted(late, key=lambda pair: (pair[1].start, pair[0].number)), set[int]()
    for rule in (rule for rule in rules.rules if rule.after_days * DAY < within):
        waits = [
            PastWait(item, due, wait.end)
            for item, wait in in_order
            if item.number not in reached and (due := wait.start + rule.after_days * DAY) < min(wait.end, activity.now)
            if rule.fits(_unanswered(item, wait), activity.people, rules.exempt_label)
        ]
        reached |= {item.number for item in rule.replayed(waits, activity)}
    return reached


def open_items_reached(rules: Rules, activity: Activity, items: Iterable[Item]) -> set[int]:
    """Those that a rule would act on as they stand today."""
    entries = [OpenItem.of(item, Record(), activity) for item in items if item.is_open and not item.is_own]
    reached = set[int]()
    for rule in rules.rules:
        waits = [
            PastWait(entry.item, activity.now, FOREVER)
            for entry in entries
            if entry.item.number not in reached and rule.is_due(entry, activity.now)
            if rule.fits(entry, activity.people, rules.exempt_label)
        ]
        reached |= {item.number for item in rule.replayed(waits, activity)}
    return reached


def _unanswered(item: Item, wait: Wait) -> OpenItem:
    return OpenItem(item, Record(), Reason.FIRST_REVIEW, wait.start, wait.start, wait.start)

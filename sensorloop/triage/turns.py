"""An open item's place in the queue, with the times that a rule counts from."""

from datetime import datetime
from typing import NamedTuple

from sensorloop.activity.history import Activity
from sensorloop.activity.items import Item
from sensorloop.activity.queue import Blocker, Exchange, Reason

ISSUE_REASONS = (Reason.FIRST_REVIEW, Reason.SECOND_LOOK, Reason.LABEL)


class Turn(NamedTuple):
    reason: Reason
    since: datetime  # `after-days` counts from here; on the author's turn, any activity moves it
    began: datetime  # when the turn was handed over, which no comment moves
    author_acted: datetime


def turn_of(item: Item, activity: Activity) -> Turn:
    exchange = Exchange(item, activity)
    reason, began = exchange.block()
    since = max(began, exchange.last_activity) if reason.blocker is Blocker.AUTHOR else began
    if reason is Reason.CONFLICTS:
        began = activity.statuses[item.number].last_push
    return Turn(reason, since, began, exchange.author_acted)

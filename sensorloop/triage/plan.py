"""All that the rules would do today. The runner carries this out, and the agent's preview describes it."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from sensorloop.activity.history import Activity
from sensorloop.activity.items import DELETED, Item, plain
from sensorloop.activity.people import People
from sensorloop.activity.queue import Blocker, Reason
from sensorloop.settings import Settings
from sensorloop.triage.backlog import Backlog, OpenItem, Record, Records
from sensorloop.triage.kinds.label import abandoned_labels
from sensorloop.triage.kinds.nudge import abandoned_nudges
from sensorloop.triage.rules import Rules
from sensorloop.triage.steps import Step

log = logging.getLogger(__name__)
_MOST_MEMBER_SEARCHES = 100


@dataclass(frozen=True)
class Plan:
    backlog: Backlog
    now: list[Step]
    later: list[Step]  # past the cap on writes
    idle: list[Step]  # selected, but with nothing to do


def plan(
    rules: Rules,
    activity: Activity,
    records: Records,
    settings: Settings,
    can_triage: Callable[[str], bool],
    is_machine: Callable[[str], bool] = lambda login: False,
) -> Plan:
    """A short history can hide a private member or a machine. So each account that a write rests on is looked up.

    `can_triage` and `is_machine` cost a request each. A year's history needs no `is_machine`.
    """
    backlog = Backlog(activity, records, rules.kinds, rules.exempt_label, settings, cache(can_triage))
    is_machine = cache(is_machine)
    while True:
        planned, people = _shared_out(rules, backlog), backlog.activity.people
        members = {login for login in _maybe_members(rules, planned) if backlog.can_triage(plain(login))}
        machines = {plain(login) for login in _objectors(planned, people) if is_machine(login)} - people.vouched
        if not (members or machines):
            return planned
        log.info("planning again, with the members %s and the machines %s", sorted(members), sorted(machines))
        people = replace(people, members=people.members | members, guessed=people.guessed | machines)
        backlog = replace(backlog, activity=replace(activity, people=people))


def asking_others(rules: Rules, planned: Plan, refused: Sequence[Step]) -> Plan:
    """Not every member has access, so GitHub may refuse whom a rule without a pool chose. The next is asked."""
    activity, numbers = planned.backlog.activity, {(step.rule, step.number) for step in refused}
    busy = activity.busy | {step.writes[0].text for step in refused}
    backlog = replace(planned.backlog, activity=replace(activity, busy=busy))
    steps = [step for step in planned.now if step not in refused]
    for rule in rules.rules:
        again = rule.steps(backlog, rules.rules, tuple(steps)) if rule.needs.team else ()
        steps += [step for step in again if step.writes and (step.rule, step.number) in numbers]
    return replace(planned, backlog=backlog, now=steps)


def _shared_out(rules: Rules, backlog: Backlog) -> Plan:
    steps: list[Step] = []
    for rule in rules.rules:
        steps += rule.steps(backlog, rules.rules, tuple(steps))
    steps += (*abandoned_nudges(backlog, rules.rules), *abandoned_labels(backlog, rules.rules))
    closing = {step.number for step in steps if step.does("close")}
    busy = [step for step in steps if step.writes and (step.does("close") or step.number not in closing)]
    planned, room = Plan(backlog, [], [], [step for step in steps if not step.writes]), rules.max_writes
    for step in (*(step for step in busy if step.is_owed), *_in_rotation(busy, backlog.now.toordinal())):
        room -= len(step.writes)
        (planned.now if room >= 0 else planned.later).append(step)
    return planned


def _in_rotation(steps: list[Step], day: int) -> Iterator[Step]:
    """Always from the rule that has had the fewest writes. Another rule starts each day, as a small cap needs."""
    queues: dict[str, deque[Step]] = {}
    for step in (step for step in steps if not step.is_owed):
        queues.setdefault(step.rule, deque()).append(step)
    names = deque(queues)
    names.rotate(day)
    used = dict.fromkeys(names, 0)
    while waiting := [name for name in names if queues[name]]:
        step = queues[min(waiting, key=used.__getitem__)].popleft()
        used[step.rule] += len(step.writes)
        yield step


def _maybe_members(rules: Rules, planned: Plan) -> set[str]:
    """GitHub shows a private member as a contributor, and perhaps as a stranger."""
    activity, by_author = planned.backlog.activity, {rule.name for rule in rules.rules if rule.author}
    items = [
        entry.item
        for step in planned.now
        for entry in ([step.on] if step.on else [row for row in step.listed if row.item.association == "contributor"])
        if step.rule in by_author
        or (entry.reason.blocker is Blocker.MAINTAINER and not (entry.item.is_pr or activity.is_private))
    ]
    if any(rule.author == "member" for rule in rules.rules):
        authors = {entry.item.author: entry.item for entry in planned.backlog.items}
        items += [item for item in authors.values() if item.association == "contributor"][:_MOST_MEMBER_SEARCHES]
    return {item.author for item in items if item.author in activity.people} - activity.people.members - {DELETED}


def _objectors(planned: Plan, people: People) -> set[str]:
    """Those whose request for changes is about to be held against an author."""
    return {
        event.actor
        for step in planned.now
        if step.addresses_author and step.on and step.on.reason is Reason.CHANGES_REQUESTED
        for event in step.on.item.events
        if event.review_state == "CHANGES_REQUESTED" and event.actor in people and event.actor != DELETED
    }


def open_items_reached(rules: Rules, activity: Activity, items: Iterable[Item]) -> set[int]:
    """Those that a rule would act on as they stand today, if everyone had room."""
    entries = (OpenItem.of(item, Record(), activity) for item in items if item.is_open and not item.is_own)
    return {
        entry.item.number
        for entry in entries
        for rule in rules.rules
        if rule.is_due(entry, activity.now) and rule.fits(entry, activity.people, rules.exempt_label)
        if rule.can_reach(entry.item, activity.people)
    }

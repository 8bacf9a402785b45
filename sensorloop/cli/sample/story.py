"""The demo's own repository. Second looks were dropped, and the rule suggested for that was merged five weeks ago."""

import random
from dataclasses import replace
from datetime import datetime

from sensorloop import loop
from sensorloop.activity.days import DAY
from sensorloop.activity.items import Request
from sensorloop.changes.tasks import Status
from sensorloop.cli.sample.history import History, generate, with_review_bots
from sensorloop.cli.sample.repository import SampleRepository
from sensorloop.git import Objects
from sensorloop.report.report import Report
from sensorloop.repository import Progress
from sensorloop.settings import Settings
from sensorloop.state.store import Store

_RULE_DAYS_AGO, _DROPPED, _QUICK_FIXES = 36, 0.5, 0.25
_RUNNER = "github-actions[bot]"


def run_story(settings: Settings, objects: Objects, store: Store, progress: Progress) -> Report:
    """Two real runs: on the day of that suggestion, with no model, and today."""
    merged_at = settings.now - _RULE_DAYS_AGO * DAY
    history = _with_dropped_looks(with_review_bots(generate(settings.now, quick_fixes=_QUICK_FIXES)), merged_at)
    eve = merged_at - DAY
    then = SampleRepository(
        History(eve, [item.as_at(eve) for item in history.items if item.created_at < eve], []), objects
    )
    loop.run(Settings.model_construct(repo=settings.repo, now=eve), then, store, progress)
    patches = [task.patch for task in store.load(with_cache=False).ledger.having(Status.HANDED_OVER)]
    return loop.run(settings, SampleRepository(history, objects, dict.fromkeys(patches, merged_at)), store, progress)


def _with_dropped_looks(history: History, rule_from: datetime) -> History:
    """Half of the authors' updates are forgotten for a fortnight or, under the rule, until it asks."""
    rng, items = random.Random(1), []
    for item in history.items:
        turn = next(
            (n for n, event in enumerate(item.events) if event.kind == "comment" and event.actor == item.author), 0
        )
        if turn and item.is_pr and rng.random() < _DROPPED:
            updated, due = item.events[turn].at, max(item.events[turn].at + 3.5 * DAY, rule_from)
            is_asked = due < min(updated + 10 * DAY, history.now)
            delay = due - updated if is_asked else 14 * DAY
            later = (event._replace(at=event.at + delay) for event in item.events[turn + 1 :])
            events = (*item.events[: turn + 1], *(event for event in later if event.at < history.now))
            requests = (Request(due, _RUNNER, item.events[turn - 1].actor),) if is_asked else ()
            item = replace(item, events=events, requests=requests, updated_at=events[-1].at)
        items.append(item)
    return replace(history, items=items)

"""Neighbours for the demo's repository, each run through the real loop.

No model takes part, so they have no proposal and no canary score. The changes that they follow are people's.
"""

from dataclasses import replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sensorloop import loop
from sensorloop.activity.days import DAY
from sensorloop.changes.tasks import METRIC_LABEL
from sensorloop.cli.sample.history import History, generate, with_review_bots
from sensorloop.cli.sample.repository import SampleRepository
from sensorloop.git import Objects
from sensorloop.report.org.member import Member
from sensorloop.report.org.organisation import Organisation
from sensorloop.settings import Settings
from sensorloop.state.state import State
from sensorloop.state.store import Store

_NOBODY_AWAY = range(0)


def sample_organisation(own: State, now: datetime, objects: Objects) -> Organisation:
    states = [own, *(state_of(f"sample/{name}", history, objects) for name, history in _neighbours(now).items())]
    members = [Member.of(state, state.manifest.repo, "", is_private=False) for state in states]
    return Organisation(sorted(members, key=lambda member: member.name), now, is_sample=True)


def state_of(name: str, history: History, objects: Objects) -> State:
    settings = Settings.model_construct(repo=name, now=history.now)
    with TemporaryDirectory() as folder:
        store = Store(Path(folder))
        loop.run(settings, SampleRepository(history, objects), store, lambda stage, share: None)
        return store.load(with_cache=False)


def _neighbours(now: datetime) -> dict[str, History]:
    recovered = with_review_bots(generate(now, 2, 3, 2, quiet=range(63, 100)), 2)
    tuned = with_review_bots(generate(now, 3, 3, 2, quiet=_NOBODY_AWAY), 3, narrowed_days_ago=80)
    return {
        "api": _with_change(recovered, "pr_wait_hours", days_ago=60),
        "web": _with_change(tuned, "findings_acted_on_7d", days_ago=77),
        "docs": generate(now, 4, 0.3, 1, quiet=_NOBODY_AWAY),
        "importer": generate(now - 12 * DAY, 5, 0.8, 1, quiet=_NOBODY_AWAY),
    }


def _with_change(history: History, metric: str, days_ago: int) -> History:
    """Labels the pull request that merged nearest to that day, as a person would."""
    then = history.now - days_ago * DAY
    _, number = min((abs(item.merged_at - then), item.number) for item in history.items if item.merged_at)
    items = [
        replace(item, labels=(METRIC_LABEL + metric,)) if item.number == number else item for item in history.items
    ]
    return replace(history, items=items)

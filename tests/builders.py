"""Small inputs for the pure parts."""

from datetime import UTC, datetime, timedelta

from sensorloop.activity.days import span
from sensorloop.activity.history import Activity
from sensorloop.activity.items import Event, Item, Labelling
from sensorloop.activity.labels import Labels
from sensorloop.activity.people import People
from sensorloop.activity.queue import queue_of
from sensorloop.changes.tasks import Task
from sensorloop.metrics.scripts import built_in
from sensorloop.problems.diagnosis import diagnose
from sensorloop.problems.facts import Facts, Weeks
from sensorloop.trends.alarms import lately_of
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.flags import assess
from sensorloop.trends.metric import Metric
from sensorloop.trends.values import ValueGauge

START = datetime(2026, 3, 2, tzinfo=UTC)
DAY_ONE = START.date()
LABELS = Labels(author=("waiting on author",), approved=("lgtm",), merged=("merged",))
WAIT = Metric("wait", "Wait", "hours", shape="daily", ceiling=336)
OPEN = Metric("open", "Open", is_count=True)
MERGED = Metric("merged", "Merged", worse="lower", shape="weekly", is_count=True)


def at(hours):
    return START + timedelta(hours=hours)


def day(number):
    return DAY_ONE + timedelta(number)


def event(kind, hours, actor="maintainer", state="", closer=""):
    can_push = kind in ("review", "merged") and actor.startswith("maintainer")
    return Event(kind, at(hours), actor, state, can_push, "stranger" if actor == "stranger" else "contributor", closer)


def labelled(name, hours, actor="maintainer"):
    return {"labels": (name,), "labellings": (Labelling(name, at(hours), actor),)}


def item(*events, number=1, is_pr=True, author="author", opened=0, **details):
    return Item(number, is_pr, author, at(opened), events[-1].at if events else at(opened), events, **details)


def activity(*items, runs=(), now=24 * 60, ignore=(), not_bots=(), **details):
    people = People.of(items, at(now), ignore, not_bots)
    return Activity(at(now), dict(enumerate(items, 1)), runs, people, labels=LABELS, **details)


def series(*values):
    return {day(number): value for number, value in enumerate(values) if value is not None}


def task(status, on=0, metric="wait", **details):
    when = at(24 * on)
    name = details.pop("id", f"{metric}-{on}")
    return Task(id=name, metric=metric, status=status, created_at=when, since=when.date(), changed_at=when, **details)


def diagnosed(name, found, source=None, **facts):
    """A built-in metric's diagnosis over the last four weeks, from the activity alone."""
    script, last = built_in()[name], found.yesterday
    values = {on: script.value(found, on) for on in span(script.first_day(found) or last, last)}
    lately = lately_of(script.waits_in(found) or ValueGauge(script.metric, values), None, last)
    lead = Assessment(script.metric, assess(script.metric, {}, last), source or script.source, lately=lately)
    return diagnose(Facts(lead, Weeks(4, found.yesterday), found, queue_of(found), **facts))

"""Runs, written in minutes after noon of a day that is counted back from NOW."""

from datetime import timedelta
from itertools import count

from sensorloop.activity.ci_details import Edit
from sensorloop.activity.history import Activity, Coverage
from sensorloop.activity.runs import Job, Run
from tests.fakes.world import NOW

CI, NIGHTLY = ".github/workflows/ci.yml", ".github/workflows/nightly.yml"
DAY = timedelta(days=1)
_ids = count(1)


def ago(days):
    return (NOW - days * DAY).date()


def job(start, end, conclusion="success", attempt=1, name="test"):
    return Job(name, conclusion, start, end, attempt)


def run(back, minute, *jobs, event="pull_request", **details):
    """A job's minutes count from the run's creation. Each run has a branch and a commit of its own by default."""
    number, created = next(_ids), NOW.replace(hour=12) + timedelta(-back, minutes=minute)

    def at(minutes):
        return created + timedelta(minutes=minutes)

    timed = tuple(each._replace(started_at=at(each.started_at), completed_at=at(each.completed_at)) for each in jobs)
    attempts = max(each.attempt for each in jobs)
    last = {each.conclusion for each in jobs if each.attempt == attempts}
    conclusion = next(each for each in ("failure", "timed_out", "cancelled", "success", "skipped") if each in last)
    details = {"path": CI, "commit": f"commit-{number}", "branch": f"branch-{number}"} | details
    end = max(each.completed_at for each in timed)
    return Run(number, f"suite-{number}", f"Run {number}", event, conclusion, attempts, created, end, timed, **details)


def edit(back, headline="Rework", is_bump=False):
    return Edit(f"{back:07}", NOW - back * DAY, headline, is_bump)


def daily(runs_of, days=56):
    return [each for back in range(days, 0, -1) for each in runs_of(back)]


def with_runs(runs, days=56):
    return Activity(NOW, {}, runs, coverage={"runs": Coverage(ago(days - 6))})


def superseded(back, **details):
    """The first takes 20 minutes, of which 15 come after the second began."""
    return [run(back, minute, job(0, 20), branch=f"fix-{back}", **details) for minute in (0, 5)]


def duplicated(back, **details):
    same = {"branch": f"both-{back}", "commit": f"both-{back}"} | details
    return [run(back, 0, job(0, 20), event=event, **same) for event in ("push", "pull_request")]


def hanging(back, name="test", **details):
    """It passes in 8 minutes, and once a week runs for six hours."""
    return [run(back, 0, job(0, 8, name=name) if back % 7 else job(0, 360, "cancelled", name=name), **details)]

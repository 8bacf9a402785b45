"""Times a first and a daily run on generated repositories: python -m benchmarks.run [SCALE | largest ...]"""

import json
import os
import random
import subprocess
import sys
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from sensorloop.cli.sample.history import generate
from tests.fakes.github import FakeGitHub
from tests.fakes.points import Meter
from tests.fakes.world import MAINTAINER, NOW, Thing, World

PULLS_A_DAY, RUNS_A_DAY, EXTRA_COMMENTS = 6, 20, 9
OPEN_ISSUES, OPEN_PULLS, CHANGES_A_DAY, BUSY_RUNS_A_DAY = 20_000, 10_000, 400, 5000
BUSY_CI_DAYS, MOST_RUNS = 12, 10
SHOWN = ("pr_merge_hours", "open_issues", "open_prs", "ci_minutes_7d")
DAY = timedelta(days=1)


def measure(github: FakeGitHub, folder: Path) -> str:
    """Processor time leaves out the wait for the server."""
    github.requests.clear()
    # A child's peak memory starts at its parent's, so a small process in between reports the run's own.
    report = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
    report += (
        "used = resource.getrusage(resource.RUSAGE_CHILDREN); print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    command = [sys.executable, "-c", report, sys.executable, "-m", "sensorloop", "run"]
    env = {"PATH": os.environ["PATH"]} | github.environment()
    seconds, kilobytes = map(float, subprocess.check_output(command, cwd=folder, env=env).split())
    return f"{len(github.requests)} requests, {seconds:.1f} s, {kilobytes / 1024:.0f} MB"


def benchmark(scale: float) -> str:
    with TemporaryDirectory() as name, FakeGitHub(Path(name, "github")) as github:
        world = github.world.load(generate(NOW + DAY, pulls_a_day=PULLS_A_DAY * scale, runs_a_day=RUNS_A_DAY * scale))
        for thing in world.things.values():
            for minute in range(1, EXTRA_COMMENTS + 1):
                thing.add("comment", thing.created_at + timedelta(minutes=minute), thing.author)
        first = measure(github, Path(name))
        world.now += DAY
        daily = measure(github, Path(name))
        state = sum(path.stat().st_size for path in Path(name, ".sensorloop/state").iterdir())
        size = f"{len(world.things):,} items, {len(world.runs):,} CI runs"
        return f"{size} | first run: {first} | daily run: {daily} | state: {state / 2**20:.1f} MB"


def add_backlog(world: World) -> None:
    """Opened over six years, two thirds of it answered. Some of it is commented on every day."""
    rng, first = random.Random(1), max(world.things) + 1
    for number, is_pr in enumerate([False] * OPEN_ISSUES + [True] * OPEN_PULLS, first):
        opened = NOW - timedelta(seconds=rng.randrange(3 * 86400, 2000 * 86400))
        world.things[number] = thing = Thing(number, is_pr, f"contributor-{rng.randrange(5000)}", opened)
        if number % 3:
            verdict = rng.choice(("APPROVED", "CHANGES_REQUESTED", "COMMENTED", "COMMENTED")) if is_pr else ""
            thing.add("review" if is_pr else "comment", opened + DAY * rng.random(), MAINTAINER, verdict)
    for day in range(-1, MOST_RUNS):
        for number in rng.sample(range(first, first + OPEN_ISSUES + OPEN_PULLS), CHANGES_A_DAY):
            world.things[number].add("comment", NOW + DAY * (day + rng.random()), world.things[number].author)


def benchmark_largest() -> Iterator[str]:
    """Daily runs on a workflow's own budget, until the history is read and a day costs only what changed."""
    with TemporaryDirectory() as name, FakeGitHub(Path(name, "github")) as github:
        history = generate(NOW + MOST_RUNS * DAY, runs_a_day=BUSY_RUNS_A_DAY, ci_days=BUSY_CI_DAYS + MOST_RUNS)
        world, folder, whole_runs = github.world.load(history), Path(name, ".sensorloop"), 0
        add_backlog(world)
        world.is_still = True
        github.faults.append(meter := Meter(world))
        yield f"{OPEN_ISSUES:,} open issues, {OPEN_PULLS:,} open pull requests and {BUSY_RUNS_A_DAY:,} CI runs a day"
        for number in range(1, MOST_RUNS + 1):
            figures, series = measure(github, Path(name)), (folder / "state/series.csv").read_text()
            days = ", ".join(f"{series.count(metric)} of {metric}" for metric in SHOWN)
            size = sum(path.stat().st_size for path in (folder / "state").iterdir())
            yield (
                f"run {number}: {figures} | {meter.points} points, {meter.rest_requests} REST requests | "
                f"days: {days} | state: {size / 2**20:.1f} MB"
            )
            whole_runs += not json.loads((folder / "out/report.json").read_text())["delays"]
            if whole_runs == 2:
                return
            del world.things[max(world.things) - OPEN_PULLS - 1000 * number]  # an old issue is transferred
            world.now += DAY


if __name__ == "__main__":
    for argument in sys.argv[1:] or ("0.1", "1", "10", "largest"):
        for line in benchmark_largest() if argument == "largest" else [benchmark(float(argument))]:
            print(line, flush=True)

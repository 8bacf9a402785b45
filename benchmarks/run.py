"""Times a first and a daily run on generated repositories: python -m benchmarks.run [SCALE | ci ...]"""

import os
import subprocess
import sys
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from sensorloop.sample.history import generate
from sensorloop.state.store import ACTIVITY
from tests.fakes.github import FakeGitHub
from tests.fakes.world import NOW

PULLS_A_DAY, RUNS_A_DAY, EXTRA_COMMENTS = 6, 20, 9
BUSY_RUNS_A_DAY, BUSY_DAYS, BUSY_RUNS = 5000, 14, 3
DAY = timedelta(days=1)


def measure(github: FakeGitHub, folder: Path) -> str:
    """Processor time leaves out the wait for the server."""
    github.requests.clear()
    # A child's peak memory starts at its parent's, so a small process in between reports the run's own.
    report = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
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


def benchmark_busy_ci() -> Iterator[str]:
    """Daily runs on a workflow's own budget, until the history is read and a day costs only what changed."""
    with TemporaryDirectory() as name, FakeGitHub(Path(name, "github")) as github:
        history = generate(
            NOW + BUSY_RUNS * DAY, pulls_a_day=0, runs_a_day=BUSY_RUNS_A_DAY, ci_days=BUSY_DAYS + BUSY_RUNS
        )
        world, github.budget = github.world.load(history), 1000
        for number in range(1, BUSY_RUNS + 1):
            figures, state = measure(github, Path(name)), Path(name, ".sensorloop/state")
            listings = sum(request.path != "/graphql" for request in github.requests)
            days, size = (state / "series.csv").read_text().count("ci_minutes_7d"), (state / ACTIVITY).stat().st_size
            yield (
                f"{BUSY_RUNS_A_DAY:,} CI runs a day | run {number}: {figures} | {listings} of them REST | "
                f"{days} days measured | state: {size / 2**20:.1f} MB"
            )
            world.now += DAY


if __name__ == "__main__":
    for argument in sys.argv[1:] or ("0.1", "1", "10", "ci"):
        for line in benchmark_busy_ci() if argument == "ci" else [benchmark(float(argument))]:
            print(line, flush=True)

"""Times `sensorloop dashboard` on 200 generated repositories whose state is already on disk.

python -m benchmarks.dashboard [REPOSITORIES]
"""

import os
import platform
import resource
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from sensorloop.git import Objects
from sensorloop.sample.history import generate
from sensorloop.sample.organisation import state_of
from sensorloop.sample.review_bots import with_review_bots
from sensorloop.state.store import Store

NOW = datetime(2026, 6, 15, 6, tzinfo=UTC)
DISTINCT, REPEATS, LIMIT_SECONDS = 10, 3, 10


def write_states(folder, repositories):
    """Each has a year of every metric. The histories repeat under different names, which saves the command nothing."""
    with Objects.temporary() as objects:
        states = [state_of("a/b", with_review_bots(generate(NOW, seed), seed), objects) for seed in range(DISTINCT)]
    for number in range(repositories):
        state = states[number % DISTINCT]
        state.manifest.repo = f"sample/repository-{number:03}"
        Store(folder / str(number)).save(state, with_cache=False)


def processor_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command):
    began, used = time.perf_counter(), processor_seconds()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began, processor_seconds() - used


def main(repositories=200):
    with TemporaryDirectory() as name:
        states, page = Path(name, "states"), Path(name, "index.html")
        write_states(states, repositories)
        command = [sys.executable, "-m", "sensorloop", "dashboard", "--state", states, "--out", page]
        runs = [timed([*command, "--now", NOW.isoformat()]) for _ in range(REPEATS)]
        wall, processor = map(median, zip(*runs, strict=True))
        print(
            f"{repositories} repositories: {wall:.1f} s ({processor:.1f} s of processor time), median of {REPEATS}; "
            f"a page of {page.stat().st_size / 1e6:.1f} MB; {os.cpu_count()} cores, Python {platform.python_version()}"
        )
    return wall < LIMIT_SECONDS * repositories / 200


if __name__ == "__main__":
    sys.exit(0 if main(*map(int, sys.argv[1:])) else 1)

"""Times `sensorloop dashboard --with-inbox` on generated state: of 200 repositories, and of one with 30,000 open items.

python -m benchmarks.dashboard [REPOSITORIES]
"""

import gzip
import os
import platform
import random
import resource
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from sensorloop.activity.days import DAY
from sensorloop.activity.queue import QueueEntry, Reason
from sensorloop.cli.sample.history import generate, with_review_bots
from sensorloop.cli.sample.organisation import state_of
from sensorloop.git import Objects
from sensorloop.state.store import Store

NOW = datetime(2026, 6, 15, 6, tzinfo=UTC)
DISTINCT, REPEATS, LIMIT_SECONDS = 10, 3, 10
REVIEWERS = 200


def queue_of(size, seed):
    chance = random.Random(seed)
    words = ["fix", "the", "parser", "when", "a", "cache", "entry", "expires", "add", "retry", "for", "uploads"]

    def entry(number):
        title, since = " ".join(chance.choices(words, k=10)), NOW - chance.uniform(0, 700) * DAY
        if number % 3:
            reason = chance.choice([Reason.FIRST_REVIEW, Reason.SECOND_LOOK, Reason.UNCLEAR, Reason.DORMANT])
            return QueueEntry(number, title, reason, since, "issue", ask=f"reviewer-{number % 9}")
        reviewers = tuple(f"reviewer-{n}" for n in chance.sample(range(REVIEWERS), chance.randrange(3)))
        return QueueEntry(number, title, chance.choice(list(Reason)), since, reviewers=reviewers)

    return [entry(number) for number in range(1, size + 1)]


def write_states(folder, states, repositories, open_items):
    """Each has a year of every metric. The histories repeat under different names, which saves the command nothing."""
    for number in range(repositories):
        state = states[number % DISTINCT]
        state.manifest.repo, state.last_run.queue = f"sample/repository-{number:03}", queue_of(open_items, number)
        state.last_run.overdue_counts = {NOW.date() - back * DAY: (back % 9, 50) for back in range(91)}
        Store(folder / str(number)).save(state, with_cache=False)


def processor_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command):
    began, used = time.perf_counter(), processor_seconds()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began, processor_seconds() - used


def size(page):
    data = page.read_bytes()
    return f"{len(data) / 1e6:.2f} MB ({len(gzip.compress(data)) / 1e3:.0f} KB gzipped)"


def measure(states, repositories, open_items):
    with TemporaryDirectory() as name:
        folder, site = Path(name, "states"), Path(name, "site")
        write_states(folder, states, repositories, open_items)
        command = [sys.executable, "-m", "sensorloop", "dashboard", "--with-inbox", "--state", folder, "--out", site]
        runs = [timed([*command, "--now", NOW.isoformat()]) for _ in range(REPEATS)]
        wall, processor = map(median, zip(*runs, strict=True))
        print(
            f"{repositories} with {open_items:,} open items each: {wall:.1f} s ({processor:.1f} s of processor time); "
            f"dashboard {size(site / 'index.html')}, inbox {size(site / 'inbox.html')}"
        )
    return wall < LIMIT_SECONDS * max(1, repositories / 200)


def main(repositories=200):
    with Objects.temporary() as objects:
        states = [state_of("a/b", with_review_bots(generate(NOW, seed), seed), objects) for seed in range(DISTINCT)]
    print(f"Median of {REPEATS}; {os.cpu_count()} cores, Python {platform.python_version()}")
    verdicts = [measure(states, repositories, 150), measure(states, 1, 30_000)]
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(0 if main(*map(int, sys.argv[1:])) else 1)

"""Times the install and the first start beside another commit's: python -m benchmarks.launch COMMIT [ROUNDS]

Each round has a new copy of the code, a new environment and no cache, as on a hosted runner. The packages come from
the index in this machine's pip settings. The run is a first one, on an empty repository, so that it is all start-up.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.fakes.github import FakeGitHub
from tests.fakes.http import Response

ROOT = Path(__file__).parents[1]
PYTHON = str(Path(sys.executable).resolve())  # the one that this environment was made from

Seconds = tuple[float, float]  # on the clock, and of processor time


def timed(*command: object, **options: object) -> Seconds:
    def now() -> Seconds:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.monotonic(), used.ru_utime + used.ru_stime

    before = now()
    done = subprocess.run(command, capture_output=True, text=True, **options)
    after = now()
    if done.returncode or "Warning: " in done.stderr:  # a run that missed something is no measure
        sys.exit(done.stdout + done.stderr)
    return after[0] - before[0], after[1] - before[1]


def launch(commit: str) -> dict[str, Seconds]:
    with TemporaryDirectory() as name, FakeGitHub(Path(name, "github")) as github:
        # The fake refuses ways of listing runs that older commits use, and they would wait to try again.
        github.fail(Response(200, {"total_count": 0, "workflow_runs": []}), "GET .*/actions/runs$", times=100)
        code, venv = Path(name, "code"), Path(name, "venv")
        code.mkdir()
        subprocess.run(["tar", "-x", "-C", code], input=subprocess.check_output(["git", "archive", commit], cwd=ROOT))
        install = timed("bash", code / "launch/install.sh", venv, env=os.environ | {"SENSORLOOP_PYTHON": PYTHON})
        options = {"cwd": name, "env": {"PATH": os.environ["PATH"]} | github.environment()}
        first = timed(venv / "bin/sensorloop", "run", **options)
        both = install[0] + first[0], install[1] + first[1]
        second = timed(venv / "bin/sensorloop", "run", **options)
        timed(venv / "bin/sensorloop", "--help", **options)
        helped = timed(venv / "bin/sensorloop", "--help", **options)
        return {"install": install, "first start": first, "both": both, "second start": second, "--help": helped}


def compare(commit: str, rounds: int) -> None:
    # In turns, so that a busy spell slows both.
    old, new = zip(*((launch(commit), launch("HEAD")) for _ in range(rounds)), strict=True)
    print(f"Medians of {rounds}: {commit}, then HEAD")
    for step in old[0]:
        cells = []
        for index, clock in enumerate(("wall", "processor")):
            was, is_now = (median(result[step][index] for result in side) for side in (old, new))
            cells.append(f"{clock} {was:5.2f} s, {is_now:5.2f} s ({was / is_now:4.1f} times as fast)")
        print(f"{step:12}", *cells, sep=" | ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("rounds", type=int, nargs="?", default=3)
    compare(**vars(parser.parse_args()))

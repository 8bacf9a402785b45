"""What the Action runs, in its container or on the host: `entrypoint.py own-metrics|run|canary FOLDER`.

The inputs arrive as SENSORLOOP_* variables. Every file is in FOLDER, where launch/collect.sh finds the results.
"""

import os
import sys
from pathlib import Path

from pydantic import ValidationError

from sensorloop.cli import main
from sensorloop.metrics.own import Outputs, ScriptOutput

_IN_CONTAINER = Path("/job")


def start(task: str, job: Path) -> None:
    os.environ.update(GITHUB_EVENT_PATH=str(job / "event.json"), GITHUB_OUTPUT=str(job / "outputs"))
    if task == "own-metrics":
        main([task, "--json", "-"])
    if job == _IN_CONTAINER and not (job / "event.json").exists():  # before a request or a token is spent
        sys.exit("The Docker engine sees other folders than the runner, so results would be lost. Set `runtime: host`.")
    (job / "outputs").touch()
    arguments = [task, "--restore", "--state", str(job / "state"), "--out", str(job / "out")]
    if task == "run":
        # Always given: without it the scripts would be run here, beside the key and the state.
        arguments += ["--own-metrics", str(_checked(job / "own-metrics.json"))]
    main(arguments)


def _checked(path: Path) -> Path:
    """Scripts that wrecked their own run cost their values for the day, and nothing else."""
    try:
        outputs = Outputs.validate_json(path.read_bytes()) if path.exists() else []
    except ValidationError:
        outputs = [ScriptOutput(script="*", failure="left no readable output; see the log of the step that ran it")]
    path.write_bytes(Outputs.dump_json(outputs))
    return path


if __name__ == "__main__":
    start(sys.argv[1], Path(sys.argv[2]))

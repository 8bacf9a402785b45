"""Runs an example workflow under act, against the fake GitHub."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import yaml

from tests.action.project import EXAMPLES, WHEELS, load
from tests.fakes.artifacts import WORKFLOW, upload
from tests.fakes.github import READ_TOKEN, WRITE_TOKEN
from tests.fakes.messages import KEY

STANDINS = Path(__file__).with_name("standins")
DAILY, WEEKLY = (entry["cron"] for entry in load(EXAMPLES / "full-loop-with-canary.yml")["on"]["schedule"])
_ON_THE_HOST = [
    *("--json", "-P", "ubuntu-latest=-self-hosted", "-P", "self-hosted=-self-hosted", "--action-offline-mode"),
    *("--container-daemon-socket", "-", "--no-cache-server"),
    *("--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1"),
]


@dataclass
class Run:
    lines: list
    artifacts: Path

    @property
    def jobs(self):
        """The result of each job that was not skipped."""
        results = {line["jobID"]: line["jobResult"] for line in self.lines if "jobResult" in line}
        return {job: result for job, result in results.items() if result != "skipped"}

    @property
    def log(self):
        return "\n".join(line["msg"].rstrip("\n") for line in self.lines if "RepositoryCache" not in line["msg"])

    @property
    def printed(self):
        """The log as GitHub would keep it. Its runner prints a command that it does not know, which act marks."""
        return re.sub(r"(?m)^ *\N{BLACK QUESTION MARK ORNAMENT} *", "", self.log)

    @property
    def summary(self):
        return next((line["content"] for line in self.lines if line.get("command") == "summary"), "")

    @property
    def uploaded(self):
        return {path.name.removeprefix("sensorloop-") for path in self.artifacts.iterdir()}


class Runner:
    def __init__(self, folder, action, github):
        self.folder, self.action, self.github = folder, action, github
        self.inputs = {"runtime": "host"}  # added to the example's own
        self.env = {"PATH": os.environ["PATH"], "OFFERED_PYTHON": sys.executable}
        self.variables = {}  # in place of what the runner would say of the run
        self.runs = 0
        self.checkout = folder / "checkout"
        subprocess.run(["git", "clone", "--quiet", f"{github.url}/{github.world.name}", self.checkout], check=True)

    def __call__(self, example, event="schedule", payload=None, is_rerun=False):
        if Path("/proc/net/route").read_text().splitlines()[1:]:
            raise RuntimeError("act must have no network but loopback. Run `make test-act` or `make test-image`.")
        world, self.runs = self.github.world, self.runs + (not is_rerun)
        artifacts = self.folder / f"artifacts-{self.runs}"
        artifacts.mkdir(exist_ok=True)
        (self.folder / "workflow.yml").write_text(yaml.safe_dump(self._adapted(example), sort_keys=False, width=999))
        (self.folder / "event.json").write_text(json.dumps(payload or {"schedule": DAILY}))

        variables = self.github.environment() | {"GITHUB_WORKFLOW_REF": f"{world.name}/{WORKFLOW}@refs/heads/main"}
        variables |= {"SENSORLOOP_NOW": world.now.isoformat(), "GITHUB_RETENTION_DAYS": "90"}
        variables |= self.variables
        del variables["GITHUB_TOKEN"]
        secrets = {"GITHUB_TOKEN": READ_TOKEN, "WRITE_TOKEN": WRITE_TOKEN, "ANTHROPIC_API_KEY": KEY}
        command = ["act", event, *_ON_THE_HOST, "-W", self.folder / "workflow.yml", "-e", self.folder / "event.json"]
        for option, values in (("--env", variables), ("-s", secrets), ("--local-repository", self._repositories())):
            command += [word for name, value in values.items() for word in (option, f"{name}={value}")]
        env = {"HOME": self.folder, "ARTIFACTS": artifacts, "ACT_DISABLE_VERSION_CHECK": "1"}
        env |= {"TERM": "dumb"}  # unlike a real runner, act gives each step a terminal
        env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": WHEELS, "PIP_CONFIG_FILE": os.devnull} | self.env
        done = subprocess.run(command, cwd=self.checkout, env=env, capture_output=True, text=True, timeout=600)

        run = Run([json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")], artifacts)
        print(run.log, done.stderr)  # shown if the test fails
        if "state" in run.uploaded:
            upload(world, artifacts / "sensorloop-state", event)
        return run

    def cancel_step(self):
        """Signals the step that runs sensorloop, as a runner does. act would kill it outright."""
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            with suppress(OSError):
                if re.search(rf"{re.escape(str(self.folder))}/[^\0]*/entrypoint\.py\0run\0", path.read_text()):
                    os.kill(int(path.parent.name), signal.SIGINT)

    def _adapted(self, example):
        """With pull requests on. act ignores `permissions`, so a job that asks to write gets the token that can."""
        workflow = load(EXAMPLES / example)
        for job in workflow["jobs"].values():
            writes = "write" in job.get("permissions", {}).values()
            for step in job["steps"]:
                if "enable-prs" in step.get("with", {}):
                    step["with"]["enable-prs"] = True
                if step.get("uses", "").startswith("OWNER/sensorloop@"):
                    step["with"] = step.get("with", {}) | self.inputs
                elif writes:
                    step["with"] = step.get("with", {}) | {"github-token": "${{ secrets.WRITE_TOKEN }}"}
        return workflow

    def _repositories(self):
        text = (self.action / "action.yml").read_text() + (self.action / "publish/action.yml").read_text()
        pins = re.findall(r"uses: (actions/([\w-]+)@\w+)", text)
        return {pin: STANDINS / name for pin, name in pins} | {"OWNER/sensorloop@v1": self.action}

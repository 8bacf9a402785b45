"""A job that pull requests wait for downloads its dependencies afresh on every run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sensorloop.activity.ci_details import JobSteps
from sensorloop.activity.history import Activity
from sensorloop.changes.ready import Reach
from sensorloop.problems.cause import Cause, Weighing
from sensorloop.problems.ci_periods import job_named, named
from sensorloop.problems.facts import CI_COST, Facts
from sensorloop.text import count
from sensorloop.workflows import WorkflowFile, could_be_shown_as, local_path
from sensorloop.yaml_file import LeftAlone, as_list

# By the value that `cache` takes: the action that has it, and the commands that only install.
_MANAGERS = {
    "npm": ("actions/setup-node", r"npm (?:ci|install|i|clean-install)\b(?!-)(?!.* (?:-g|--global)\b)"),
    "yarn": ("actions/setup-node", r"yarn(?: install\b|(?: --[\w-]+(?:[= ]\d+)?)*$)"),
    "pnpm": ("actions/setup-node", r"pnpm (?:install|i)\b(?!-)(?!.* (?:-g|--global)\b)"),
    "poetry": ("actions/setup-python", r"poetry (?:install|sync)\b"),
    "pipenv": ("actions/setup-python", r"pipenv (?:install|sync)\b"),
    "pip": ("actions/setup-python", r"(?:python[\d.]* -Im |python[\d.]* -m )?pip3? install\b"),
    "maven": ("actions/setup-java", r"(?:\./)?mvnw? .*(?:dependency:(?:go-offline|resolve)|\binstall\b.*-DskipTests)"),
    "gradle": ("actions/setup-java", r"(?:\./)?gradlew? (?:-\S+ )*:?\w*[dD]ependencies(?: -\S+)*$"),
}
_QUICK = re.compile(r"#|(?:echo|set|export|source|corepack|\.) |python[\d.]* -m venv |npm .* (?:-g|--global)\b|fi$")
_SEPARATOR = re.compile(r"\n|&&|;")
_CACHES = re.compile(r"cache|setup-gradle|gradle-build-action|bahmutov/npm-install|setup-uv|run_install", re.IGNORECASE)


@dataclass(frozen=True)
class Install:
    workflow: str
    key: str  # its job's
    manager: str
    setup: int  # the places of two of that job's steps
    step: int
    job: JobSteps
    shown: str  # the step's name in a run
    minutes: int  # in the last four weeks


def slow_installs(activity: Activity) -> list[Install]:
    """The costliest first. Each job of a matrix has its own."""
    found = list[Install]()
    for path, usage in activity.recent_ci.items():
        text = activity.workflows.get(path, "")
        if "actions/setup-" not in text or not (jobs := activity.ci_details.jobs(path)):
            continue
        try:
            file = WorkflowFile(path, text)
        except LeftAlone:
            continue
        for job in (job for job in jobs if job.name in usage.jobs):
            found += _slow_in(file, job, usage.jobs[job.name].minutes, usage.jobs[job.name].count)
    return sorted(found, key=lambda install: -install.minutes)


def _slow_in(file: WorkflowFile, job: JobSteps, all_minutes: int, runs: int) -> Iterator[Install]:
    keys = file.keys_of(job.name)
    if len(keys) != 1 or _CACHES.search(str((file.jobs[keys[0]], file.data.get("env")))):
        return
    steps = file.steps(keys[0])
    actions = [str(step.get("uses")).partition("@")[0] for step in steps]
    for at, step in enumerate(steps):
        if not (manager := _manager_of(step)) or actions[:at].count(action := _MANAGERS[manager][0]) != 1:
            continue
        if any(local_path(each) is not None for each in actions[:at]):  # the repository's own action may cache
            continue
        # GitHub names a step that has no name after the first line of its script.
        name = next(iter(as_list(step.get("name"))), "Run " + step["run"].strip().partition("\n")[0]).strip()
        shown = [each for each in job.steps if could_be_shown_as(each, name)]
        if len(shown) != 1:
            continue
        minutes = job.steps[shown[0]]
        if Reach(round(60 * minutes), round(60 * job.minutes), "job seconds").is_enough:
            total = min(all_minutes, round(minutes * runs))
            yield Install(file.path, keys[0], manager, actions.index(action), at, job, shown[0], total)


def _manager_of(step: dict[str, Any]) -> str | None:
    """None if the step also builds or tests, since its time then says little about the install."""
    script = "".join(as_list(step.get("run"))).replace("\\\n", " ")
    commands = (" ".join(part.split()).removeprefix("then ") for part in _SEPARATOR.split(script))
    found = {
        next((name for name, (_, installs) in _MANAGERS.items() if re.match(installs, command)), None)
        for command in commands
        if command and not _QUICK.match(command) and not command.startswith("if [")
    }
    # pip often only fetches the tool that does the rest.
    found = found - {"pip"} if found & {"poetry", "pipenv"} else found
    return found.pop() if len(found) == 1 else None


def _weigh(facts: Facts) -> Weighing | None:
    if not (found := slow_installs(facts.activity)):
        return None
    worst, others = found[0], len({(each.workflow, each.key) for each in found}) - 1
    times = f"{worst.job.steps[worst.shown]:.1f} of the {worst.job.minutes:.1f} minutes"
    because = (
        f"The step {named(worst.shown)} takes {times} of {job_named(worst.workflow, worst.job.name)}, with no cache."
    )
    return Weighing("supported", because + f" The same goes for {count(others, 'other job')}." * bool(others))


CAUSE = Cause("slow-install", "Dependencies are downloaded on every run", {CI_COST: _weigh}, 28, needs_rise=False)

"""A repository's workflow files, and the steps in them that use sensorloop."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from sensorloop.errors import SensorloopError
from sensorloop.git import Snapshot
from sensorloop.yaml_file import LeftAlone, YamlFile, as_list, mapping, parse_yaml

_NAME = "sensorloop"
_EXPRESSION = re.compile(r"\$\{\{.*?\}\}", re.DOTALL)
_SIDE_ACTIONS = ("publish", "triage", "notify", "cli")
# Forks and mirrors get names such as sensorloop-action.
_SOURCE = re.compile(rf"(?:.*?/)?(?:[\w.-]*[-_.])?{_NAME}(?:[-_.][\w.-]*)?(?=/|$)", re.IGNORECASE)


@dataclass(frozen=True)
class OwnStep:
    """A step, or a called workflow, that runs one of sensorloop's actions."""

    path: str
    source: str  # such as acme/sensorloop
    action: str  # `run`, or the folder of another action
    version: str  # as it is written after the source, with any comment that names the release
    inputs: Mapping[str, Any]
    permissions: Any  # as the workflow has them; None leaves them to the repository's settings
    is_scheduled: bool


def workflow_files(files: Snapshot) -> Iterator[tuple[str, str]]:
    for path in files.entries:
        if re.fullmatch(r"\.github/workflows/[^/]+\.ya?ml", path):
            yield path, (files.read(path) or b"").decode(errors="replace")


def own_steps(path: str, text: str) -> Iterator[OwnStep]:
    try:
        workflow = parse_yaml(path, text) if _NAME in text.casefold() else {}
    except SensorloopError:
        return  # GitHub would not run it either
    for job in map(mapping, mapping(workflow.get("jobs")).values()):
        for step in (job, *map(mapping, job.get("steps") or ())):
            uses = step.get("uses")
            name, _, ref = uses.strip().partition("@") if isinstance(uses, str) else ("", "", "")
            if (slash := name.find("/")) < 0 or not (source := _SOURCE.match(name, slash)):
                continue
            folder = name[source.end() :].strip("/").casefold()
            comment = re.search(re.escape(f"{name}@{ref}") + r"""["']?( +# *[\w.+-]+)""", text)
            yield OwnStep(
                path=path,
                source=name[: source.end()],
                action=folder if folder in _SIDE_ACTIONS else "run",
                version=(ref and f"@{ref}") + (comment[1] if comment else ""),
                inputs=mapping(step.get("with")),
                permissions=job.get("permissions", workflow.get("permissions")),
                is_scheduled="schedule" in workflow.get("on", ()),
            )


def is_own_workflow(path: str, text: str) -> bool:
    return is_named_for_sensorloop(path) or any(own_steps(path, text))


def is_named_for_sensorloop(path: str) -> bool:
    return PurePosixPath(path).stem.casefold() == _NAME


class WorkflowFile(YamlFile):
    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        if "\ufffd" in text or not self.jobs:
            raise LeftAlone("cannot be read as a workflow")

    @cached_property
    def jobs(self) -> dict[str, dict[str, Any]]:
        return {key: mapping(job) for key, job in mapping(self.data.get("jobs")).items()}

    @property
    def triggers(self) -> dict[str, dict[str, Any]]:
        """Each event's filters, however `on` is written."""
        on = self.data.get("on", {})
        if isinstance(on, dict):
            return {event: mapping(filters) for event, filters in on.items()}
        return {event: {} for event in as_list(on)}

    def steps(self, key: str) -> list[dict[str, Any]]:
        steps = self.jobs[key].get("steps")
        return [*map(mapping, steps)] if isinstance(steps, list) else []

    def keys_of(self, shown: str) -> list[str]:
        """The jobs that GitHub could show under this name. One whose name is all expression fits any, so comes last."""
        names = {key: next(iter(as_list(job.get("name"))), key).strip() for key, job in self.jobs.items()}
        keys = []
        for key, job in self.jobs.items():
            own = shown.rpartition(" / ")[0] if "uses" in job else shown
            if could_be_shown_as(own, names[key]) or ("strategy" in job and own.startswith(f"{names[key]} (")):
                keys.append(key)
        return [key for key in keys if _EXPRESSION.sub("", names[key]).strip()] or keys

    def with_called(self, workflows: Mapping[str, str]) -> Iterator["WorkflowFile"]:
        """Itself, and each workflow that it calls, at any depth."""
        waiting, seen = [self], {self.path}
        while waiting:
            yield (file := waiting.pop())
            for called in (uses for job in file.jobs.values() for uses in as_list(job.get("uses"))):
                if (path := local_path(called)) is None or path not in workflows:
                    raise LeftAlone(f"calls {called}, which cannot be read here")
                if path not in seen:
                    seen.add(path)
                    waiting.append(WorkflowFile(path, workflows[path]))


def local_path(uses: str) -> str | None:
    """Of an action or a workflow in the same repository."""
    return uses[2:].rstrip("/") if uses.startswith(("./", "$/")) else None


def could_be_shown_as(shown: str, name: str) -> bool:
    """Whether a job's or a step's name could read so, once its expressions are filled in."""
    first, *later = _EXPRESSION.split(name)
    if not (later and shown.startswith(first)):
        return shown == name
    rest = shown[len(first) :]
    for part in map(str.strip, later):
        if part not in rest:
            return False
        rest = rest[rest.index(part) + len(part) :]
    return True

"""A repository's workflow files, and the steps in them that use sensorloop."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from sensorloop.errors import SensorloopError
from sensorloop.git import Snapshot
from sensorloop.yaml_file import LeftAlone, YamlFile, as_list, mapping, parse_yaml

_NAME = "sensorloop"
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

    @property
    def jobs(self) -> dict[str, dict[str, Any]]:
        return {key: mapping(job) for key, job in mapping(self.data.get("jobs")).items()}

    @property
    def triggers(self) -> dict[str, dict[str, Any]]:
        """Each event's filters, however `on` is written."""
        on = self.data.get("on", {})
        if isinstance(on, dict):
            return {event: mapping(filters) for event, filters in on.items()}
        return {event: {} for event in as_list(on)}

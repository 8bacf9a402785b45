"""A repository's workflow files, and the steps in them that use sensorloop."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import yaml

from sensorloop.errors import SensorloopError
from sensorloop.git import Snapshot

_NAME = "sensorloop"
_DEEPEST, _MOST_VALUES = 40, 100_000
_FAST_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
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


def parse_workflow(path: str, text: str) -> dict[str, Any]:
    """Every scalar stays a string, so that `on` is not read as true."""
    try:
        _check_shape(path, text)
        return mapping(yaml.load(text, yaml.BaseLoader))
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # the others come from escapes and version numbers
        raise SensorloopError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None


def _check_shape(path: str, text: str) -> None:
    """Before any of it is built, so that whatever walks a workflow can do so plainly."""
    started: list[tuple[str | None, int]] = []  # each open list or mapping: its anchor, and the values before it
    sizes, values = dict[str | None, int](), 0
    for event in yaml.parse(text, _FAST_PARSER):
        if isinstance(event, yaml.CollectionStartEvent):
            started.append((event.anchor, values))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = started.pop()
            sizes[anchor] = values - before
        values += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(started) > _DEEPEST:
            raise SensorloopError(f"{path} is nested too deeply to be a workflow. Mend or delete it.")
        if values > _MOST_VALUES:
            raise SensorloopError(f"{path} expands to more than {_MOST_VALUES:,} values. Mend or delete it.")


def own_steps(path: str, text: str) -> Iterator[OwnStep]:
    try:
        workflow = parse_workflow(path, text) if _NAME in text.casefold() else {}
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


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}

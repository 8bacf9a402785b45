"""A patch that only a person may apply: one that the guard refuses only for workflows, or for who may approve."""

import re
from collections.abc import Iterator
from typing import Any

from sensorloop.changes.guard import PatchRefused, Restriction, Violation, folded
from sensorloop.changes.patches import Applied
from sensorloop.errors import SensorloopError
from sensorloop.workflows import own_steps
from sensorloop.yaml_file import mapping, parse_yaml

_SECRET = re.compile(r"\bsecrets\b(?:\.[\w-]+|\[[^\]]*\])?|\bgithub\.token\b", re.IGNORECASE)
_MOST_NODES = 20_000


def check_hand_over(applied: Applied, violations: list[Violation], own_workflow: str) -> None:
    """Raises unless a person could be handed the patch."""
    refused = [
        violation for violation in violations if violation.rule not in (Restriction.WORKFLOW, Restriction.APPROVERS)
    ]
    for path in (violation.path for violation in violations if violation.rule is Restriction.WORKFLOW):
        if folded(path) == folded(own_workflow) or any(own_steps(path, applied.before.text(path) or "")):
            refused.append(Violation(path, "the loop may not change its own workflow"))
    if refused:
        raise PatchRefused(refused)
    powers_added(applied)


def powers_added(applied: Applied) -> list[str]:
    """Each trigger, permission, secret and `uses:` that a workflow gains."""
    added = []
    for path in (file.path for file in applied.files if folded(file.path).startswith(".github/workflows/")):
        before, after = (set(_powers(path, side.text(path) or "")) for side in (applied.before, applied.after))
        added += [f"{path}: {power}" for power in sorted(after - before)]
    return added


def _powers(path: str, text: str) -> Iterator[str]:
    workflow = parse_yaml(path, text)
    _scalars(path, workflow)  # refuses one that is too large to describe
    triggers = workflow.get("on", [])
    yield from (f"trigger {trigger}" for trigger in ([triggers] if isinstance(triggers, str) else triggers))
    for name, value in mapping(workflow.get("jobs")).items():
        job = mapping(value)
        granted = job.get("permissions", workflow.get("permissions", "the repository's defaults"))
        scopes = [f"{scope}: {level}" for scope, level in granted.items()] if isinstance(granted, dict) else [granted]
        yield from (f"permission {scope} (job {name})" for scope in scopes)
        for key, value in _scalars(path, [job, workflow.get("env")]):
            if key == "uses":
                yield f"uses {value} (job {name})"
            found = ["secrets: inherit"] if key == "secrets" else _SECRET.findall(value) if "${{" in value else []
            yield from (f"secret {secret} (job {name})" for secret in found)


def _scalars(path: str, root: Any) -> list[tuple[str, str]]:
    queue = [("", root)]
    for key, value in queue:
        if len(queue) > _MOST_NODES:  # anchors can repeat without end
            raise SensorloopError(f"{path} expands to more than {_MOST_NODES:,} values.")
        if isinstance(value, dict | list):
            queue += value.items() if isinstance(value, dict) else [(key, part) for part in value]
    return [(key, value) for key, value in queue if isinstance(value, str)]

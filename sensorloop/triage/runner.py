"""The workflow that carries out the rules: what it must be allowed, whether there is one, and how to add one."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from sensorloop.git import Snapshot
from sensorloop.settings import Settings
from sensorloop.triage.rules import Digest, Route, Rules

WORKFLOW = ".github/workflows/sensorloop-triage.yml"
UNKNOWN_SOURCE = "OWNER/sensorloop/triage@v1"
_RUNNER = re.compile(r"[\w.-]+/sensorloop/triage/?@\S+", re.IGNORECASE)
_OWN_STEP = re.compile(
    r"""^[ -]*uses: *["']?([\w.-]+/sensorloop)(?:/publish)?@([\w./-]+)["']?( +# *[\w.+-]+)?""", re.I | re.MULTILINE
)
_LEVELS = ("none", "read", "write")
_SHARED_INPUTS = ("ignore_users", "not_bots", "author_labels")

_templates = Environment(
    loader=PackageLoader("sensorloop.triage"), undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
)


def permissions_needed(rules: Rules) -> dict[str, str]:
    needed = {"contents": "read"}
    if "pulls" in rules.kinds:
        needed |= {"pull-requests": "read", "checks": "read", "statuses": "read"}  # checks decide who blocks
    if "issues" in rules.kinds:
        needed["issues"] = "read"
    for rule in rules.rules:
        if "pulls" in rule.kinds and not isinstance(rule, Digest):
            needed["pull-requests"] = "write"
        if "issues" in rule.kinds or not isinstance(rule, Route):  # a new label needs it even on a pull request
            needed["issues"] = "write"
    return dict(sorted(needed.items()))


def spelled(permissions: Mapping[str, str]) -> str:
    return ", ".join(f"`{scope}: {level}`" for scope, level in permissions.items())


@dataclass(frozen=True)
class Runner:
    path: str
    permissions: Any  # as the workflow has them; None leaves them to the repository's settings
    inputs: Mapping[str, Any]
    is_scheduled: bool

    @property
    def is_dry(self) -> bool:
        return str(self.inputs.get("dry-run")).lower() == "true"

    @property
    def has_known_permissions(self) -> bool:
        return self.permissions is not None and "github-token" not in self.inputs

    def lacks(self, rules: Rules) -> dict[str, str]:
        return {
            scope: level
            for scope, level in permissions_needed(rules).items()
            if self._level(scope) not in _LEVELS[_LEVELS.index(level) :]
        }

    def _level(self, scope: str) -> object:
        granted = self.permissions
        return granted.get(scope) if isinstance(granted, dict) else str(granted).removesuffix("-all")


def find_runner(files: Snapshot) -> Runner | None:
    runners = (runner for path, text in _workflows(files) for runner in _runners_in(path, text))
    return min(runners, key=lambda runner: (runner.is_dry, not runner.is_scheduled), default=None)


def workflow_for(rules: Rules, files: Snapshot, settings: Settings) -> str:
    """Pinned like the repository's own sensorloop step, and told the same about bots and labels."""
    workflows = sorted(_workflows(files), key=lambda workflow: workflow[0] != settings.workflow_path)
    own = next((found for _, text in workflows if (found := _OWN_STEP.search(text))), None)
    inputs = {
        name.replace("_", "-"): getattr(settings, name)
        for name in _SHARED_INPUTS
        if getattr(settings, name) != Settings.model_fields[name].default
    }
    uses = f"{own[1]}/triage@{own[2]}{own[3] or ''}" if own else UNKNOWN_SOURCE
    template = _templates.get_template("workflow.yml.j2")
    return template.render(uses=uses, permissions=permissions_needed(rules), inputs=inputs)


def _workflows(files: Snapshot) -> Iterator[tuple[str, str]]:
    for path in files.entries:
        if re.fullmatch(r"\.github/workflows/[^/]+\.ya?ml", path):
            yield path, (files.read(path) or b"").decode(errors="replace")


def _runners_in(path: str, text: str) -> Iterator[Runner]:
    if not _RUNNER.search(text):
        return
    try:
        workflow = _mapping(yaml.load(text, yaml.BaseLoader))
    except yaml.YAMLError:
        return  # GitHub would not run it either
    for job in map(_mapping, _mapping(workflow.get("jobs")).values()):
        for step in map(_mapping, job.get("steps") or ()):
            if isinstance(uses := step.get("uses"), str) and _RUNNER.fullmatch(uses):
                permissions = job.get("permissions", workflow.get("permissions"))
                yield Runner(path, permissions, _mapping(step.get("with")), "schedule" in workflow.get("on", ()))


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}

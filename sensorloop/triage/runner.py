"""The workflow that carries out the rules: what it must be allowed, whether there is one, and how to add one."""

from collections.abc import Mapping

from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import TypeAdapter

from sensorloop.activity.items import is_account
from sensorloop.activity.people import People
from sensorloop.git import Snapshot
from sensorloop.settings import QUEUE_INPUTS, Names, Settings, dashed, is_on
from sensorloop.triage.rules import Rules
from sensorloop.workflows import OwnStep, own_steps, workflow_files

WORKFLOW = ".github/workflows/sensorloop-triage.yml"
UNKNOWN_SOURCE = "OWNER/sensorloop/triage@v1"
_LEVELS = ("none", "read", "write")


_templates = Environment(
    loader=PackageLoader("sensorloop.triage"), undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
)


def permissions_needed(rules: Rules) -> dict[str, str]:
    needed = {"contents": "read"}
    if "pulls" in rules.kinds:
        needed |= {"pull-requests": "read", "checks": "read", "statuses": "read"}  # checks decide who blocks
    if "issues" in rules.kinds:
        needed["issues"] = "read"
    for kind in (kind for rule in rules.rules for kind in rule.writes_to):
        needed["pull-requests" if kind == "pulls" else "issues"] = "write"
    return dict(sorted(needed.items()))


def spelled(permissions: Mapping[str, str]) -> str:
    return ", ".join(f"`{scope}: {level}`" for scope, level in permissions.items())


class Runner(OwnStep):
    @property
    def is_dry(self) -> bool:
        return is_on(self.inputs.get("dry-run"))

    @property
    def has_known_permissions(self) -> bool:
        return self.permissions is not None and "github-token" not in self.inputs

    def lacks(self, rules: Rules) -> dict[str, str]:
        return {
            scope: level
            for scope, level in permissions_needed(rules).items()
            if self._level(scope) not in _LEVELS[_LEVELS.index(level) :]
        }

    def differs_from(self, settings: Settings) -> list[str]:
        """The inputs by which it would see another queue than the daily run does. An expression cannot be compared."""
        expected, differing = _queue_inputs(settings), []
        for field in QUEUE_INPUTS:
            name, default = dashed(field), getattr(settings.file, field)
            given = str(self.inputs.get(name, ""))
            names = TypeAdapter(Names).validate_python(given) or default
            if "${{" not in given and set(names) != set(expected.get(name, default)):
                differing.append(name)
        return differing

    def _level(self, scope: str) -> object:
        granted = self.permissions
        return granted.get(scope) if isinstance(granted, dict) else str(granted).removesuffix("-all")


def find_runner(files: Snapshot) -> Runner | None:
    runners = (Runner(**vars(step)) for step in _own_steps(files) if step.action == "triage")
    return min(runners, key=lambda runner: (runner.is_dry, not runner.is_scheduled), default=None)


def workflow_for(rules: Rules, files: Snapshot, settings: Settings) -> str:
    """Pinned like the repository's own sensorloop step, and told the same about bots and labels."""
    pinned = [step for step in _own_steps(files) if step.version and ".github/" not in step.source]
    own = min(pinned, key=lambda step: step.path != settings.workflow_path, default=None)
    uses = f"{own.source}/triage{own.version}" if own else UNKNOWN_SOURCE
    template = _templates.get_template("workflow.yml.j2")
    return template.render(uses=uses, permissions=permissions_needed(rules), inputs=_queue_inputs(settings))


def _queue_inputs(settings: Settings) -> dict[str, tuple[str, ...]]:
    """The settings that change who blocks an item, where the settings file does not give them already."""
    values = {name: getattr(settings, name) for name in QUEUE_INPUTS}
    # The runner writes with the workflow's token, and would take a publisher with a user's account for a person.
    if settings.bot_login in People() and not is_account(
        Settings.model_fields["bot_login"].default, settings.bot_login
    ):
        values["ignore_users"] += (settings.bot_login,)
    changed = (name for name in values if values[name] != getattr(settings.file, name))
    return {dashed(name): values[name] for name in changed}


def _own_steps(files: Snapshot) -> list[OwnStep]:
    return [step for path, text in workflow_files(files) for step in own_steps(path, text)]

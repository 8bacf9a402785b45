"""The agent's side of triage: what it is told about the rules, and what code says of a staged change to them."""

from collections.abc import Iterator

from sensorloop.activity.history import Activity
from sensorloop.agent.toolbox import ToolError
from sensorloop.changes.patches import Applied
from sensorloop.errors import SensorloopError
from sensorloop.git import Snapshot
from sensorloop.repository import Repository
from sensorloop.settings import Settings
from sensorloop.triage.plan import plan
from sensorloop.triage.preview import preview, runner_facts
from sensorloop.triage.rules import PATH, Rules, reference
from sensorloop.triage.rules_file import load_rules, rules_path
from sensorloop.triage.runner import UNKNOWN_SOURCE, WORKFLOW, Runner, find_runner, workflow_for


class StagedRules:
    def __init__(self, repository: Repository, activity: Activity, settings: Settings) -> None:
        self._repository, self._activity, self._settings = repository, activity, settings
        self._default = repository.files()
        self.runner = find_runner(self._default)
        self._previews: dict[tuple[Rules, str], list[str]] = {}

    def guide(self, files: Snapshot) -> str:
        try:
            rules = self.rules_in(files)
            names = ", ".join(f"{rule.name} ({rule.do})" for rule in rules.rules) or "none"
            state = f"Rules in {rules_path(files.entries) or PATH}: {names}."
        except SensorloopError as error:
            rules, state = Rules.none(), f"The rules file has a mistake, so no rule runs. {str(error)[:500]}"
        return "\n".join([*runner_facts(self.runner, rules), state, "", reference()])

    def rules_in(self, files: Snapshot) -> Rules:
        if not (path := rules_path(files.entries)):
            return Rules.none()
        return load_rules(files.read(path) or b"", path, self._settings.author_labels)

    def new_in(self, applied: Applied) -> Rules:
        """Those that the change adds or alters, or sets running."""
        rules = self.rules_in(applied.after) if self._is_about_triage(applied) else Rules.none()
        running = self._running.rules
        return rules.model_copy(update={"rules": tuple(rule for rule in rules.rules if rule not in running)})

    def workflow(self, staged: Snapshot) -> str:
        if self.runner:
            raise ToolError(f"The runner is already installed, in {self.runner.path}.")
        if WORKFLOW in self._default.entries:
            raise ToolError(f"{WORKFLOW} exists, but does not run the rules. Say so in a finding.")
        if not (rules := self.rules_in(staged)).rules:
            raise ToolError(f"Stage a rule in {PATH} first: the workflow gets only the permissions that it needs.")
        return workflow_for(rules, self._default, self._settings)

    def check_takes_effect(self, applied: Applied) -> None:
        """A new rule that nothing would carry out is no change. An installed runner's gaps are only reported."""
        if self.runner or not self._is_about_triage(applied):
            return
        rules, added = self.rules_in(applied.after), find_runner(applied.after)
        if rules.rules and (added is None or added.lacks(rules)):
            raise ToolError("Nothing would carry out these rules. Call install_triage_runner after your last edit.")

    def facts(self, applied: Applied) -> Iterator[str]:
        """Raises if the staged rules have a mistake."""
        if not self._is_about_triage(applied):
            return
        rules, runner = self.rules_in(applied.after), self.runner or find_runner(applied.after)
        yield from runner_facts(runner, rules, is_new=self.runner is None)
        if runner and not self.runner and UNKNOWN_SOURCE in (applied.after.text(runner.path) or ""):
            yield "No workflow here uses sensorloop, so there was no pin to copy. Fill in OWNER before applying it."
        if runner and (names := runner.differs_from(self._settings)):
            yield f"It is not given this run's {' and '.join(names)}, so it may select other items than those below."
        yield from self._preview(rules, runner)

    def _is_about_triage(self, applied: Applied) -> bool:
        changed = [file.path for file in applied.files]
        return any(rules_path([path]) for path in changed) or bool(not self.runner and find_runner(applied.after))

    def _preview(self, rules: Rules, runner: Runner | None) -> list[str]:
        repository = self._repository
        for kind in sorted(rules.kinds):
            coverage = self._activity.coverage.get(kind)
            if coverage is None or coverage.first is None:
                raise ToolError(f"There are no {kind} to preview a rule on. {coverage.why if coverage else ''}".strip())
        login = _login(runner)
        if (rules, login) not in self._previews:
            settings = self._settings.model_copy(update={"bot_login": login})
            records = repository.triage_records(rules, self._activity, login)
            planned = plan(rules, self._activity, records, settings, lambda who: repository.access(who) != "none")
            self._previews[rules, login] = list(preview(rules, self._running, planned))
        return self._previews[rules, login]

    @property
    def _running(self) -> Rules:
        try:
            return self.rules_in(self._default) if self.runner else Rules.none()
        except SensorloopError:
            return Rules.none()


def _login(runner: Runner | None) -> str:
    """The account under which the runner writes, which need not be the publisher's."""
    return str((runner and runner.inputs.get("bot-login")) or Settings.model_fields["bot_login"].default)

from pathlib import Path
from textwrap import indent

import click

from sensorloop.checked_file import MOST_BYTES
from sensorloop.cli import terminal
from sensorloop.cli.options import with_file, with_repo, with_settings
from sensorloop.errors import SensorloopError
from sensorloop.github.owner import access_of
from sensorloop.github.triage import is_machine, read_backlog, read_leftovers, read_rules_file
from sensorloop.publish.triage import CannotAsk, StepResult, carry_out
from sensorloop.publish.writer import Writer, check_identity
from sensorloop.settings import QUEUE_INPUTS, Settings
from sensorloop.settings_file import local_path, read_local
from sensorloop.text import count
from sensorloop.triage.plan import Plan, asking_others, plan
from sensorloop.triage.preview import idle_facts
from sensorloop.triage.rules import PATH, Rules
from sensorloop.triage.rules_file import load_rules
from sensorloop.triage.runner import permissions_needed, spelled
from sensorloop.triage.steps import DELETED_RULE

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("triage")
@with_settings("repo", "now", "github_token", "bot_login", *QUEUE_INPUTS, "settings_file", "dry_run")
@click.option("--rules", "trial", type=_FILE, help="With --dry-run, try this file instead of the merged one.")
@click.option("--check", type=_FILE, help="Only check this rules file, and print it as it is understood.")
def command(settings: Settings, trial: Path | None, check: Path | None) -> None:
    """Carry out the rules in .github/triage.yml, as merged on the default branch."""
    if check:
        if path := settings.settings_file or local_path(settings.workspace):  # a check needs no token
            settings = settings.with_file(read_local(path, settings.workspace))
        _describe(load_rules(*_local(check), settings.author_labels))
        return
    if (trial or settings.settings_file) and not settings.dry_run:
        raise SensorloopError("Only the default branch's files are ever carried out. Add `--dry-run` to try another.")
    writer = Writer(with_repo(settings))
    file = _local(trial) if trial else read_rules_file(writer)
    rules = file and load_rules(*file, with_file(writer).author_labels)
    leftovers = rules and read_leftovers(writer, rules)
    if not (rules and leftovers and (rules.rules or leftovers.items)):
        terminal.say(f"There are no rules in {trial or f'{PATH} on the default branch'}, so there is nothing to do.")
        return
    if not settings.dry_run:
        check_identity(writer)
    activity, records = read_backlog(writer, rules, leftovers)
    planned = plan(
        rules,
        activity,
        records,
        writer.settings,
        can_triage=lambda login: access_of(writer, login) != "none",
        is_machine=lambda login: is_machine(writer, login),
    )
    for warning in (warning for rule in rules.rules for warning in rule.warnings(planned.backlog)):
        terminal.annotate("warning", warning)
    if settings.dry_run:
        _rehearse(planned, rules)
    else:
        _perform(planned, rules, writer)


def _local(file: Path) -> tuple[bytes, str]:
    with file.open("rb") as opened:
        return opened.read(MOST_BYTES + 1), str(file)


def _describe(rules: Rules) -> None:
    for rule in rules.rules:
        terminal.say(rule.model_dump_json(by_alias=True, exclude_defaults=True))
    terminal.say(f"It exempts the label {rules.exempt_label!r}, and makes at most {rules.max_writes} writes a run.")
    terminal.say(f"The file is valid. Its job needs {spelled(permissions_needed(rules))}.")


def _rehearse(planned: Plan, rules: Rules) -> None:
    for step in planned.now:
        terminal.say(f"{step} ({step.on.item.title})" if step.on else str(step))
        for entry in step.listed:
            terminal.say(f"  #{entry.item.number} {entry.item.title}")
        for text in step.texts:
            terminal.say(indent(text, "    | ", lambda line: True))
    _what_is_left(planned, rules)
    terminal.say(f"A real run would take {count(len(planned.now), 'step')}. Nothing was written.")


def _perform(planned: Plan, rules: Rules, writer: Writer) -> None:
    outcomes, steps = list[StepResult](), planned.now
    while steps:
        results = [_told(outcome) for outcome in carry_out(steps, writer)]
        refused = [outcome.step for outcome in results if isinstance(outcome.failure, CannotAsk)]
        before, planned = planned, asking_others(rules, planned, refused) if refused else planned
        steps = [step for step in planned.now if step not in before.now]
        retried = {step.number for step in steps}
        outcomes += [outcome for outcome in results if not (outcome.step in refused and outcome.step.number in retried)]
    _what_is_left(planned, rules)
    # The job may have lost its permission to write along with the rule.
    failed = [o for o in outcomes if o.failure and not (o.was_forbidden and o.step.rule == DELETED_RULE)]
    if failed:
        needs = f" The job needs {spelled(permissions_needed(rules))}." if any(o.was_forbidden for o in failed) else ""
        raise SensorloopError(
            f"{len(failed)} of {count(len(outcomes), 'step')} failed; the next run tries again.{needs}"
        )
    terminal.say(f"Done, with {count(writer.writes, 'write')}.")


def _told(outcome: StepResult) -> StepResult:
    if outcome.failure:
        terminal.annotate("warning", f"{outcome.step} failed. {outcome.failure}")
    else:
        terminal.say(f"{outcome.step}{'; put off, as it has just changed' if outcome.is_put_off else ''}")
    return outcome


def _what_is_left(planned: Plan, rules: Rules) -> None:
    for rule in rules.rules:
        for fact in idle_facts(step for step in planned.idle if step.rule == rule.name):
            terminal.say(f"{rule.name}: {fact}")
    records = planned.backlog.records
    if records.unread:
        read, total = len(records.of_items), len(records.of_items) + len(records.unread)
        terminal.say(f"This run could read {read:,} of {total:,} open items in full. Later runs read the rest in turn.")
    if planned.later:
        terminal.say(
            f"Left for later runs, as `max-writes` is {rules.max_writes}: {count(len(planned.later), 'step')}."
        )

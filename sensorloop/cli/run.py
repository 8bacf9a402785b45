import signal
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import click
from pydantic import ValidationError

from sensorloop import loop
from sensorloop.cli import terminal
from sensorloop.cli.options import is_in_another_clone, with_file, with_repo, with_settings
from sensorloop.cli.restoring import restore_option, restored
from sensorloop.cli.terminal import progress_bars, set_outputs
from sensorloop.errors import SensorloopError, mistakes_in
from sensorloop.git import Objects
from sensorloop.github.client import GitHub
from sensorloop.github.repository import GitHubRepository
from sensorloop.github.trigger import Trigger, read_trigger
from sensorloop.metrics.own import Outputs, ScriptOutput, find_scripts, run_scripts
from sensorloop.report import files
from sensorloop.report.report import Report
from sensorloop.report.sentences import problem_sentence
from sensorloop.settings import INPUTS, Settings
from sensorloop.state.store import Store


@click.command("run")
@with_settings("repo", "state", "out", "now", "settings_file", *INPUTS)
@click.option(
    "--own-metrics",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Record this output of `sensorloop own-metrics --json`, instead of running the repository's scripts.",
)
@restore_option
def command(settings: Settings, own_metrics: Path | None, restores: bool) -> None:
    """Record the metrics, report the trends and, with a model, draft one change. Writes nothing to GitHub."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that what was collected is saved
    has_given_token = bool(settings.github_token.get_secret_value())
    settings, trigger = with_repo(settings), read_trigger(settings)
    store = Store.of(settings)
    store.check_writable()
    files.prepare(settings.out)
    with Objects.temporary() as objects, progress_bars() as progress:
        github = GitHub(settings)
        repository = GitHubRepository(github, objects)
        if trigger and _is_ignored(trigger, settings, repository):  # a stranger gets no further, not even to the file
            return
        settings = with_file(github)
        if trigger and _is_ignored(replace(trigger, by_member=True), settings, repository):  # it may name bots
            return
        if own_metrics:
            own = _read_own_outputs(own_metrics)
        else:
            own = [] if trigger else _run_own_scripts(settings, has_given_token)
        with restored(store, github) if restores else nullcontext():
            report = loop.run(settings, repository, store, progress, own, trigger)
    present(report, settings)
    if store.folder != settings.state:
        terminal.say(f"The state of {settings.repo} is in {store.folder}.")
    set_outputs(files.outputs(report, settings.secrets))
    _annotate(report)


def _is_ignored(trigger: Trigger, settings: Settings, repository: GitHubRepository) -> bool:
    from sensorloop.agent.mention import why_ignored  # it brings in the agent

    if reason := why_ignored(trigger, settings, repository):
        terminal.say(f"Nothing was done. {reason}")
    return bool(reason)


def _read_own_outputs(path: Path) -> list[ScriptOutput]:
    try:
        return Outputs.validate_json(path.read_bytes())
    except ValidationError as error:
        fix = "Write it with `sensorloop own-metrics --json`."
        raise SensorloopError(f"{path} is not the scripts' output ({mistakes_in(error)}). {fix}") from None


def _run_own_scripts(settings: Settings, has_given_token: bool) -> list[ScriptOutput]:
    if not find_scripts(settings.workspace):
        return []
    if is_in_another_clone(settings):
        return []  # they measure another repository
    if not has_given_token:
        # A clone's scripts must not be handed a person's own login unasked.
        terminal.annotate("note", "The repository's own metric scripts run only with a GITHUB_TOKEN that you set.")
        return []
    return run_scripts(settings)


def _annotate(report: Report) -> None:
    for problem in report.alarms:
        if problem.is_new:
            terminal.annotate("warning", problem_sentence(problem.lead, report.now.date()))
    for escalation in report.escalations:
        terminal.annotate("warning", f"Two changes did not improve {escalation.metric.name}. It needs a person.")
    for fault in [*report.gaps, *report.delays, *([report.drafted.reason] if report.drafted.has_failed else [])]:
        terminal.annotate("warning", fault)


def present(report: Report, settings: Settings) -> None:
    written = files.write(report, settings.out, settings.secrets)
    if terminal.is_in_actions():
        headline = next(filter(None, written.splitlines())).lstrip("# ")
        terminal.say(f"{headline}\nThe full summary is on the run's page.")
        return
    from rich.markdown import Markdown

    terminal.show(Markdown(files.summary(report, settings.secrets, settings.out), code_theme="ansi_dark"))
    terminal.say(f"\nThe full summary is in {settings.out / files.SUMMARY}.")

import os
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import get_args

import click
from pydantic import ValidationError
from rich.markdown import Markdown

from sensorloop import disk
from sensorloop.changes.audits import AuditLog, CanaryResult
from sensorloop.changes.verdicts import Suite
from sensorloop.cli import terminal
from sensorloop.cli.critique import committed_instructions
from sensorloop.cli.options import MODEL_OPTIONS, with_file, with_repo, with_settings
from sensorloop.cli.restoring import restore_option, restored
from sensorloop.cli.terminal import progress_bars
from sensorloop.clouds import credentials_for
from sensorloop.critic.canary import AT_ONCE, qualify, run_canary
from sensorloop.critic.critic import Critic
from sensorloop.critic.review_bot import check_pull, read_seeds, score_bots, write_unmarked
from sensorloop.critic.scores import Scorecard
from sensorloop.errors import SensorloopError
from sensorloop.git import Objects
from sensorloop.github.client import GitHub
from sensorloop.github.errors import NotFound
from sensorloop.github.repository import GitHubRepository
from sensorloop.github.threads import line_comments
from sensorloop.report import files
from sensorloop.report.markdown import render
from sensorloop.resources import own_instructions
from sensorloop.settings import Settings
from sensorloop.state.store import Store
from sensorloop.text import Secrets, count

_FOLDER = click.Path(file_okay=False, path_type=Path)
_PULL_TOKEN = "SENSORLOOP_PR_TOKEN"
_RESULTS_SHOWN = 10


@click.command("canary")
@with_settings("repo", "state", "out", "now", "github_token", *MODEL_OPTIONS, "review_bots")
@click.option("--json", "as_json", is_flag=True, help="Print each result as a line of JSON.")
@click.option(
    "--history", "history_path", type=click.Path(dir_okay=False, path_type=Path), help="Append the result to this file."
)
@restore_option
@click.option("--qualification", is_flag=True, help="Score only the few cases that a daily run would.")
@click.option(
    "--suite",
    type=click.Choice(get_args(Suite), case_sensitive=False),
    default="proposals",
    show_default=True,
    help="The agent's proposals, or the code that `critique` judges.",
)
@click.option("--at-once", type=click.IntRange(1, 32), default=AT_ONCE, show_default=True, help="Cases to ask at once.")
@click.option("--pr", "pull", type=click.IntRange(min=1), help="Score a review bot on this pull request instead.")
@click.option("--pr-repo", help=f"That pull request's repository, if not `--repo`. {_PULL_TOKEN} may hold its token.")
@click.option(
    "--seeds",
    type=_FOLDER,
    help="The seeded files. By default .github/sensorloop/seeds if it exists, or else the code cases.",
)
@click.option("--unmark", type=_FOLDER, help="Only copy the seeded files here, without their markers.")
def command(
    settings: Settings,
    as_json: bool,
    history_path: Path | None,
    restores: bool,
    qualification: bool,
    suite: Suite,
    at_once: int,
    pull: int | None,
    pr_repo: str | None,
    seeds: Path | None,
    unmark: Path | None,
) -> None:
    """Score the critic on seeded proposals, or a review bot on seeded files.

    A wrong answer is asked for twice more. Exits 1 on a confirmed missed blocker, false positive or invalid reply,
    on a disqualification and on an outage. With `--out`, writes summary.md.
    """
    if sum(map(bool, (qualification, pull, unmark))) > 1 or (pr_repo and not pull):
        raise click.UsageError("Give one of --qualification, --pr and --unmark. --pr-repo goes with --pr.")
    if unmark:
        _unmark(seeds, unmark)
        return
    settings = with_repo(settings) if restores else settings
    history, store = _History(history_path) if history_path else None, Store.of(settings)
    store.check_writable()
    if writes_summary := "out" in settings.model_fields_set:
        files.prepare(settings.out)
    with restored(store, GitHub(settings)) if restores else nullcontext():
        log = _save(store, settings, AuditLog())  # a damaged state is refused before any token is spent
        if pull:
            cards = _score_review_bots(_settings_for_pull(settings, pr_repo), pull, seeds, log)
        else:
            instructions = _default_instructions(settings) if restores else committed_instructions(settings.workspace)
            cards = [_score_critic(Critic.of(settings, instructions, suite), log, qualification, at_once)]
        log = _save(store, settings, log)
    if history:
        history.append(cards, settings.secrets)
    summary = _summary(cards, history.results if history else log.canaries, settings.secrets)
    if writes_summary:
        disk.write({settings.out / files.SUMMARY: summary}, files.FIX)
    if as_json:
        terminal.say("\n".join(card.model_dump_json() for card in cards))
    else:
        terminal.show(Markdown(summary))
    for card in (card for card in cards if not card.passed):
        terminal.fail(f"{card.model_label} {card.why}. {card.error}".strip())
    sys.exit(0 if all(card.passed for card in cards) else 1)


def _save(store: Store, settings: Settings, log: AuditLog) -> AuditLog:
    """Into the state as it is now, since a daily run may have saved while the cases were judged."""
    state = store.load(settings.repo, with_cache=False)
    manifest = state.manifest.model_copy(update={"repo": state.manifest.repo or settings.repo})
    return store.save(replace(state, manifest=manifest, audits=state.audits.join(log)), with_cache=False).audits


def _score_critic(critic: Critic, log: AuditLog, only_qualification: bool, at_once: int) -> Scorecard:
    test, fifths = qualify if only_qualification else run_canary, {0}

    def say_progress(stage: str, share: float) -> None:
        """A log shows no bar."""
        if int(share * 5) not in fifths:
            fifths.add(int(share * 5))
            terminal.say(f"{stage}: {share:.0%}, after {count(critic.model.usage.requests, 'request')}.", err=True)

    with progress_bars() as bar:
        card = test(critic, log, critic.model.settings.now, bar if sys.stderr.isatty() else say_progress, at_once)
    return card.model_copy(update={"usage": critic.model.usage})


def _default_instructions(settings: Settings) -> str:
    """Read as the daily run reads them, or the result would be about another critic than the one that approves."""
    github = GitHub(settings)
    with_file(github)  # as in every job, a mistake in it stops the run
    with Objects.temporary() as objects:
        return own_instructions(GitHubRepository(github, objects).files(), "critic")


def _settings_for_pull(settings: Settings, repo: str | None) -> Settings:
    token = os.environ.get(_PULL_TOKEN) or settings.github_token
    given = {name: getattr(settings, name) for name in settings.model_fields_set}
    other = with_repo(Settings.load(**given | {"repo": repo or settings.repo, "github_token": token}))
    secrets = (settings.github_token, settings.anthropic_api_key, other.github_token)
    terminal.hide(Secrets([*(secret.get_secret_value() for secret in secrets), *credentials_for(settings.clouds)]))
    return other


def _score_review_bots(settings: Settings, pull: int, seeds: Path | None, log: AuditLog) -> list[Scorecard]:
    seeded, github = read_seeds(seeds), GitHub(settings)
    try:
        comments = line_comments(github, pull)
    except NotFound:
        raise SensorloopError(
            f"{settings.repo} has no pull request {pull} that this token can read. Check `--pr` and `--pr-repo`."
        ) from None
    with Objects.temporary() as objects:
        check_pull(seeded, *GitHubRepository(github, objects).pull_files(pull))
    cards = score_bots(seeded, comments, with_file(github).review_bots, settings.now)
    for card in cards:
        log.add_canary(card.result)
    return cards


def _unmark(seeds: Path | None, folder: Path) -> None:
    seeded = read_seeds(seeds)
    write_unmarked(seeded, folder, seeds)
    for file in seeded:
        marks = (f"{seed.label} {seed.rule} at line {seed.lines.start}" for seed in file.seeds)
        terminal.say(f"{file.path}: {'clean' if file.is_clean else ', '.join(marks) or 'no marker, so not scored'}")


def _summary(cards: list[Scorecard], results: list[CanaryResult], secrets: Secrets) -> str:
    """Redacted before rendering, since an escape inside a secret would hide it from a later search."""
    redacted = [Scorecard.model_validate_json(secrets.redact(card.model_dump_json())) for card in cards]
    return render("critic/canary.md.j2", cards=redacted, results=results[::-1][:_RESULTS_SHOWN])


class _History:
    """The file of `--history`: one result a line, as JSON."""

    def __init__(self, path: Path) -> None:
        """Opens the file at once, so that a fault shows before any token is spent."""
        self._path = path
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a+", encoding="utf-8") as file:
                file.seek(0)
                text = file.read().removeprefix("\ufeff")
        except (OSError, UnicodeDecodeError) as error:
            raise SensorloopError(f"{path} cannot be used ({error}). Name a UTF-8 file that can be written.") from None
        self._is_line_open = bool(text) and not text.endswith("\n")
        self.results = [self._parse(line, n) for n, line in enumerate(text.split("\n"), 1) if line.strip()]

    def append(self, cards: list[Scorecard], secrets: Secrets) -> None:
        lines = [card.model_dump_json(exclude={"outcomes": {"__all__": {"verdict", "note"}}}) + "\n" for card in cards]
        text = "\n" * self._is_line_open + secrets.redact("".join(lines))
        disk.append(self._path, text, "Make room, or pass another `--history` file.")
        self.results += [card.result for card in cards]

    def _parse(self, line: str, number: int) -> CanaryResult:
        try:
            return CanaryResult.model_validate_json(line)
        except ValidationError:
            raise SensorloopError(
                f"{self._path}:{number} is not a canary result. Delete that line, or pass another `--history` file."
            ) from None

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

import click
from rich import box
from rich.table import Table

from sensorloop.changes.audits import AuditLog, AuditRow
from sensorloop.changes.verdicts import ByCritic, Submission, Verdict
from sensorloop.cli import terminal
from sensorloop.cli.critique import verdict_lines
from sensorloop.cli.options import MODEL_OPTIONS, Command, with_repo, with_settings, with_token
from sensorloop.critic.critic import Critic
from sensorloop.critic.listing import places_in
from sensorloop.critic.stats import VerdictTotals, stats_of
from sensorloop.errors import SensorloopError
from sensorloop.git import Objects
from sensorloop.github.client import GitHub
from sensorloop.github.errors import NotFound
from sensorloop.github.repository import GitHubRepository
from sensorloop.settings import Settings
from sensorloop.state.job_logs import with_logs
from sensorloop.state.quotations import current_texts, with_texts
from sensorloop.state.restore import restore
from sensorloop.state.store import Store

_INPUTS = {"submission", "own_instructions"}
_MOST_PLACES = 4
_DIFFERS, _NO_VERDICT = 1, 3


@click.group("audit")
def command() -> None:
    """Read the critic's record, or judge a stored input again."""


def _with_log(*fields: str) -> Callable[[Command], Command]:
    """Only the option reads from GitHub. GITHUB_REPOSITORY, which is always set in Actions, does not."""

    def decorate(subcommand: Command) -> Command:
        @with_settings("state", "github_token", *fields)
        @click.option("--repo", metavar="OWNER/NAME", help="Read this repository's latest state, instead of `--state`.")
        @click.option("--json", "as_json", is_flag=True, help="Print JSON.")
        @wraps(subcommand)
        def call(settings: Settings, repo: str | None, **options: Any) -> None:
            store = None if repo else Store.of(settings)
            name = store.load_manifest().repo if store else Settings.load(repo=repo).repo
            settings = settings.model_copy(update={"repo": name})
            subcommand(settings, _local(store) if store else _latest(settings), **options)

        return call

    return decorate


def _local(store: Store) -> AuditLog:
    if not store.folder.is_dir():
        terminal.annotate("note", f"There is no state in {store.folder}. Pass `--repo OWNER/NAME` or `--state`.")
    return store.load_audits()


def _latest(settings: Settings) -> AuditLog:
    settings, repo = with_token(settings), settings.repo
    if (state := restore(GitHub(settings), with_cache=False)) is None:
        raise SensorloopError(f"{repo} has no sensorloop state. Its workflow must have run on the default branch.")
    return state.audits


@command.command()
@_with_log()
@click.option("--limit", type=click.IntRange(min=1), help="Most verdicts to list.  [default: 20; all with --json]")
def history(settings: Settings, log: AuditLog, as_json: bool, limit: int | None) -> None:
    """List the verdicts, newest first."""
    rows = log.rows[::-1][: limit or (None if as_json else 20)]
    if as_json:
        terminal.say(json.dumps([_as_json(row) for row in rows], indent=1))
        return
    table = Table("Id", "UTC", "Verdict", "Blocked on", "File and lines", "Subject", "Model", box=box.SIMPLE_HEAD)
    table.columns[0].no_wrap = True
    table.columns[4].overflow = "fold"
    for row in rows:
        verdict = f"{row.verdict.verdict}, {row.verdict.confidence}{', retried' if row.was_retried else ''}"
        checks = ", ".join(_checks(row.verdict))
        places, subject = _places(row), f"Erased: {row.why_erased}" if row.why_erased else row.subject
        places = (
            places
            if len(places) <= _MOST_PLACES
            else [*places[:_MOST_PLACES], f"and {len(places) - _MOST_PLACES} more"]
        )
        table.add_row(row.id, f"{row.at:%Y-%m-%d %H:%M}", verdict, checks, "\n".join(places), subject, row.model_label)
    terminal.show(table if rows else "No verdict is on record.")
    if len(log.rows) > len(rows):
        terminal.say(f"These are the latest {len(rows)} of {len(log.rows)}. `--limit` lists more.")
    if log.failures:
        terminal.say(f"Judgements with no verdict: {len(log.failures)}. The last: {log.failures[-1].reason}")


@command.command()
@_with_log()
def stats(settings: Settings, log: AuditLog, as_json: bool) -> None:
    """Total the verdicts, retries and failures, by week and by model and contract."""
    found = stats_of(log)
    if as_json:
        terminal.say(found.model_dump_json(indent=1))
    elif not found.by_critic:
        terminal.say("No verdict is on record.")
    else:
        weeks = {"All": found.total} | {str(monday): totals for monday, totals in found.by_week.items()}
        critics = {f"{one.model_label}\n{one.contract}, {one.qualification}": one.totals for one in found.by_critic}
        terminal.show(_table("Week from", weeks), _table("Model and contract", critics))
        if checks := found.total.blocking_by_check:
            terminal.show("Blocking findings: " + ", ".join(f"{check} {count}" for check, count in checks.items()))


def _table(heading: str, rows: dict[str, VerdictTotals]) -> Table:
    table = Table(heading, box=box.SIMPLE_HEAD, collapse_padding=True, pad_edge=False)
    for name in ("GO", "Notes", "FIX", "Unsure", "Approved", "Retries", "Invalid", "Errors"):
        table.add_column(name, justify="right", no_wrap=True)
    table.columns[0].overflow = "fold"
    for name, totals in rows.items():
        share = "n/a" if totals.approved_share is None else f"{totals.approved_share:.0%}"
        cells = (*totals.verdicts.values(), totals.low_confidence, share, totals.retries, *totals.failures.values())
        table.add_row(name, *map(str, cells))
    return table


@command.command()
@click.argument("audit_id", metavar="ID")
@_with_log(*MODEL_OPTIONS)
def replay(settings: Settings, log: AuditLog, as_json: bool, audit_id: str) -> None:
    """Judge a stored input again, and compare. Nothing is stored.

    Exits 0 if the decision is the same, 1 if it differs, and 3 if the critic gives no verdict.
    """
    row = _find(log, audit_id)
    if row.why_erased:
        raise SensorloopError(f"{row.id} can no longer be replayed. Its text was erased, because {row.why_erased}.")
    if row.submission is None:
        raise SensorloopError(f"The input of {row.id} was cut to keep the state small. Replay a later verdict.")
    submission = _as_judged(row, row.submission, log, settings)
    critic = Critic.of(settings, row.own_instructions, row.submission.suite)
    again = critic.judge(submission)
    agrees = again.verdict and again.approves == row.verdict.approves
    before, now = set(_checks(row.verdict)), set(_checks(again.verdict or row.verdict))
    if as_json:
        replayed = critic.identity.model_dump() | {"verdict": again.verdict and again.verdict.model_dump()}
        replayed |= {"was_retried": again.was_retried, "failure": again.failure}
        changes = {"agrees": agrees, "checks_added": sorted(now - before), "checks_dropped": sorted(before - now)}
        terminal.say(json.dumps({"stored": _as_json(row), "replayed": replayed} | changes, indent=1))
    else:
        _show(f"Then ({row.at:%Y-%m-%d})", row, row.verdict)
    if again.verdict is None:
        terminal.fail(f"There is no verdict to compare. {again.failure}")
        sys.exit(_NO_VERDICT)
    if not as_json:
        _show("Now", critic.identity, again.verdict)
        terminal.say(_comparison(row.verdict, again.verdict, before == now))
    sys.exit(0 if agrees else _DIFFERS)


def _as_judged(row: AuditRow, stored: Submission, log: AuditLog, settings: Settings) -> Submission:
    """With the text that it only points to, read from GitHub again."""
    if stored.digest == row.digest:
        return stored
    problem = f"The stored input of {row.id} does not match its hash, so it is not what was judged."
    names = [name for sources in log.sources if row.id in sources.entries for name in sources.texts]
    if names or any(each.call.startswith("read_failed_log(") for each in stored.evidence):
        with Objects.temporary() as objects, suppress(NotFound):
            repository = GitHubRepository(GitHub(with_repo(settings)), objects)
            stored = with_texts(stored, current_texts(repository, names))
            stored = stored.model_copy(update={"evidence": with_logs(stored.evidence, repository)})
        problem = f"{row.id} can no longer be replayed. Text that it quotes was edited, or this token cannot read it."
    if stored.digest != row.digest:
        raise SensorloopError(problem)
    return stored


def _find(log: AuditLog, start: str) -> AuditRow:
    found = [row for row in log.rows if row.id.startswith(start.strip().lower())]
    if len(found) != 1:
        problem = f"{len(found)} verdicts have" if found else "No verdict has"
        raise SensorloopError(f"{problem} an id that starts with {start!r}. `sensorloop audit history` lists them.")
    return found[0]


def _show(when: str, judge: ByCritic, verdict: Verdict) -> None:
    terminal.say(f"{when}, by {judge.model_label} under contract {judge.contract}:")
    terminal.say("".join(f"  {line}\n" for line in verdict_lines(verdict)))


def _comparison(then: Verdict, now: Verdict, has_same_checks: bool) -> str:
    decision = "approved" if now.approves else "refused"
    if then.approves != now.approves:
        return f"The decision differs: it is now {decision}."
    return f"The decision is the same: {decision}{'' if has_same_checks else ', but on other checks'}."


def _checks(verdict: Verdict) -> list[str]:
    return sorted({finding.check for finding in verdict.blocking})


def _places(row: AuditRow) -> list[str]:
    """Where the findings point or, if none does, what was judged."""
    found = dict.fromkeys(finding.place for finding in row.verdict.findings if finding.place)
    return list(found) or (places_in(row.submission) if row.submission else [])


def _as_json(row: AuditRow) -> dict[str, Any]:
    facts = {"approves": row.verdict.approves, "can_replay": row.submission is not None, "places": _places(row)}
    return row.model_dump(mode="json", exclude=_INPUTS) | facts

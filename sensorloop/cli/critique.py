import json
import sys
from pathlib import Path

import click

from sensorloop import disk
from sensorloop.changes.audits import Failure
from sensorloop.changes.verdicts import Submission, Verdict
from sensorloop.cli import terminal
from sensorloop.cli.options import MODEL_OPTIONS, with_settings
from sensorloop.critic import critique as material
from sensorloop.critic.critic import Critic
from sensorloop.critic.critique import with_context
from sensorloop.git import GitError, Snapshot
from sensorloop.resources import own_instructions
from sensorloop.settings import Settings
from sensorloop.state.store import Store

_REFUSED, _NO_VERDICT = 1, 3
_TEST = "sensorloop canary --suite code --qualification"


@click.command("critique")
@click.argument("target", required=False)
@with_settings("state", "now", *MODEL_OPTIONS)
@click.option("-m", "--message", default="", help="What the change is for.")
@click.option("--json", "as_json", is_flag=True, help="Print the audit row.")
def command(settings: Settings, target: str | None, message: str, as_json: bool) -> None:
    """Have the critic judge the staged diff or TARGET: a patch file, `-` for standard input, or FILE:START-END.

    It is also sent the rest of each changed file, and the contributor guide.

    Exits 0 if it approves or nothing is staged, 1 if it refuses or the input is unusable, and 3 if it gives no verdict.
    """
    if (submission := _submission(target, message)) is None:
        terminal.say("Nothing is staged, so there is nothing to judge.", err=True)
        return
    critic = Critic.of(settings, committed_instructions(settings.workspace), "code")
    submission, store = with_context(submission), Store.of(settings)
    store.check_writable()
    log = store.load_audits()
    latest = log.latest_test(critic.identity)
    entry = critic.audit(submission, log, settings.now, "critique")
    store.save_audits(log)
    if "state" not in settings.model_fields_set:
        # The rows hold whatever was staged, which a hook must not leave for the next `git add` to find.
        disk.write({store.folder / ".gitignore": "*\n"}, "Make room on the disk.")
    # A refusal is safe from anyone. An approval from a critic that failed its test must not open a gate.
    is_void = latest is not None and latest.disqualifies
    approves = not isinstance(entry, Failure) and entry.verdict.approves
    if as_json:
        row = entry.model_dump(mode="json", exclude={"submission", "own_instructions"})
        terminal.say(json.dumps(row | {"approves": approves and not is_void}))
    if isinstance(entry, Failure):
        terminal.fail(f"There is no verdict, which means no. {entry.reason}")
        sys.exit(_NO_VERDICT)
    if not as_json:
        terminal.say("\n".join([*verdict_lines(entry.verdict), f"Audit {entry.id}, by {entry.model_label}."]))
    if approves and is_void:
        terminal.fail(f"This critic is disqualified. Use another model, or test it again with `{_TEST}`.")
        sys.exit(_NO_VERDICT)
    if approves and latest is None:
        terminal.annotate("note", f"This critic is untested here. `{_TEST}` tests it.")
    sys.exit(0 if approves else _REFUSED)


def _submission(target: str | None, message: str) -> Submission | None:
    if target == "-":
        return material.piped(sys.stdin.buffer, message)
    return material.named(target, message) if target else material.staged(message)


def verdict_lines(verdict: Verdict) -> list[str]:
    """Findings start with their place, as a compiler's do, so that an editor can jump to them."""
    findings = [
        f"{finding.place}{': ' if finding.place else ''}{finding.severity} {finding.check}: {finding.problem}"
        for finding in verdict.findings
    ]
    doubt = ", which counts as a refusal" if verdict.verdict != "FIX" and not verdict.approves else ""
    closing = f"{verdict.verdict}, with {verdict.confidence} confidence{doubt}. {verdict.summary}"
    return [" ".join(line.split()) for line in (*findings, closing)]


def committed_instructions(folder: Path) -> str:
    """From HEAD, so that a staged change cannot instruct its own critic. Outside a checkout there are none."""
    try:
        with Snapshot.of_checkout(folder) as head:
            return own_instructions(head, "critic")
    except GitError:
        return ""

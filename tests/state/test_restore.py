"""`--restore` as a whole: overlapping, failed, cancelled and re-run runs."""

import base64
import shutil
import signal
import zlib
from datetime import timedelta

import pytest

from sensorloop.changes.audits import AuditLog, CanaryResult
from sensorloop.changes.ledger import Decision, Ledger
from sensorloop.changes.sources import Sources
from sensorloop.changes.tasks import Status
from sensorloop.changes.verdicts import Contract
from sensorloop.state.rerun import Additions
from sensorloop.state.store import Store
from sensorloop.text import Secrets, for_log
from tests.builders import task
from tests.fakes.artifacts import WORKFLOW, end_attempt, start_run, upload
from tests.fakes.github import READ_TOKEN
from tests.fakes.http import Response
from tests.fakes.messages import KEY
from tests.fakes.rest import refusal
from tests.fakes.scripts import always, verdict

IN_ACTIONS = {"GITHUB_WORKFLOW_REF": f"acme/widget/{WORKFLOW}@refs/heads/main"}


def noted(sensorloop, world, note, *artifacts):
    """A run that restores only the given artifacts, notes something and uploads its state."""
    everything = world.artifacts
    for artifact in everything:
        artifact["about"]["expired"] = artifact not in artifacts
    restore(sensorloop)
    state = sensorloop.state
    state.ledger.decisions.append(Decision(id=note, at=world.now, outcome="finding"))
    Store(sensorloop.state_folder).save(state)
    for artifact in everything:
        artifact["about"]["expired"] = False
    world.now += timedelta(minutes=1)
    return upload(world, sensorloop.state_folder)


def restore(sensorloop, code=0):
    shutil.rmtree(sensorloop.state_folder, ignore_errors=True)
    return sensorloop.run("--restore", env=IN_ACTIONS, code=code)


def notes(sensorloop):
    return {decision.id for decision in sensorloop.state.ledger.decisions}


def test_overlapping_runs_lose_nothing_and_included_states_are_not_fetched_again(sensorloop, github, world):
    first = noted(sensorloop, world, "first")
    noted(sensorloop, world, "daily", first)
    noted(sensorloop, world, "mention", first)
    github.requests.clear()

    restore(sensorloop)

    assert notes(sensorloop) == {"first", "daily", "mention"}
    assert sum(request.path.endswith("/zip") for request in github.requests) == 2


def test_an_old_state_uploaded_late_rolls_nothing_back(sensorloop, world):
    old = noted(sensorloop, world, "old")
    world.now += timedelta(days=3)
    noted(sensorloop, world, "new", old)
    upload(world, old["zip"])

    restore(sensorloop)

    assert notes(sensorloop) == {"old", "new"}


@pytest.mark.parametrize(
    "origin", [{"fork": True}, {"branch": "feature"}, {"path": ".github/workflows/ci.yml"}, {"event": "pull_request"}]
)
def test_an_artifact_from_anywhere_else_is_ignored(sensorloop, world, origin):
    noted(sensorloop, world, "ours")
    upload(world, b"not even a zip", **origin)

    restore(sensorloop)

    assert notes(sensorloop) == {"ours"}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda github: github.fail(Response(500, b""), "/zip", times=99), "could not be downloaded"),
        (lambda github: github.fail(refusal(403, "No"), "/artifacts$"), "actions: read"),
        (lambda github: github.world.artifacts[0].update(zip=b"swapped"), "does not match its digest"),
        (lambda github: upload(github.world, b"junk"), "Delete it, and the next run uses the one before"),
    ],
)
def test_a_failed_restore_is_a_failed_run_and_not_a_fresh_start(sensorloop, github, world, spoil, message):
    noted(sensorloop, world, "ours")
    spoil(github)

    assert message in restore(sensorloop, code=1).stderr
    assert not sensorloop.state_folder.exists()


def cancel_at(github, number):
    """As the runner cancels: with a signal, here during that request of the run."""
    github.requests.clear()

    def fault(request, apply):
        if len(github.requests) == number:
            signal.raise_signal(signal.SIGTERM)

    github.faults = [fault]


def test_a_cancelled_first_run_leaves_a_state_that_the_next_continues(sensorloop, github, world):
    for back in range(130):
        world.open(False, world.now - timedelta(days=back + 2))
    restore(sensorloop)
    whole, requests = sensorloop.state.series, len(github.requests)

    cancel_at(github, requests - 1)
    restore(sensorloop, code=143)
    assert len(sensorloop.state.cache.issues.items) >= 100
    upload(world, sensorloop.state_folder)
    github.faults, github.requests = [], []
    restore(sensorloop)

    assert sensorloop.state.series == whole
    assert sum(request.path == "/graphql" for request in github.requests) < requests - 2


@pytest.mark.parametrize("number", [1, 2, 3])
def test_a_run_cancelled_while_it_restores_leaves_nothing_to_upload(sensorloop, github, world, number):
    noted(sensorloop, world, "ours")
    cancel_at(github, number)

    restore(sensorloop, code=143)

    assert not sensorloop.state_folder.exists()


class Attempts:
    """One run, whose artifact "Re-run all jobs" deletes each time."""

    def __init__(self, sensorloop, world):
        self.sensorloop, self.world, self.entry = sensorloop, world, start_run(world)
        self.id = str(self.entry["run"]["id"])

    def __call__(self, *arguments, code=0):
        shutil.rmtree(self.sensorloop.state_folder, ignore_errors=True)
        env = {"GITHUB_ACTIONS": "true", "GITHUB_RUN_ID": self.id}
        env |= {"GITHUB_RUN_ATTEMPT": str(len(self.entry["logs"]) + 1)}
        printed = self.sensorloop(*arguments, "--restore", env=IN_ACTIONS | env, code=code).output
        end_attempt(self.world, self.entry, printed)
        return printed


@pytest.fixture
def attempt(sensorloop, world):
    return Attempts(sensorloop, world)


def test_a_rerun_keeps_the_verdicts_and_the_log_holds_none_of_the_words(sensorloop, slowed, model, attempt):
    model.critic = always(verdict("FIX"))
    printed = attempt("run")
    first = sensorloop.state
    slowed.now += timedelta(minutes=5)
    attempt("run")

    (row,), (rejected,), (decision,) = first.audits.rows, first.ledger.having(Status.REJECTED), first.ledger.decisions
    after = sensorloop.state
    assert (row.id, "FIX") in [(one.id, one.verdict.verdict) for one in after.audits.rows]
    assert rejected.id in [one.id for one in after.ledger.having(Status.REJECTED)]
    assert decision.id in [one.id for one in after.ledger.decisions]
    copy = zlib.decompress(base64.b64decode(printed.partition(f"{attempt.id}::")[2].split()[0])).decode()
    words = [rejected.title, rejected.finding, rejected.reason, decision.text, row.verdict.summary, row.subject]
    assert not [text for text in (KEY, READ_TOKEN, *words, "diff --git") if text and text in copy]


def test_a_copy_takes_no_words_from_a_state_that_has_them(sensorloop, slowed, model):
    model.critic, before = always(verdict("FIX")), sensorloop.state
    sensorloop.run()
    after = sensorloop.state

    assert Additions.between(before, after).added_to(after) == after


def test_a_disqualification_outlives_two_reruns(sensorloop, github, model, attempt):
    model.seeded = always(verdict("GO"))
    attempt("canary", "--qualification", code=1)
    (result,) = sensorloop.state.audits.canaries
    github.fail(refusal(403, "No"), "/artifacts$")
    attempt("run", code=1)

    attempt("run")

    assert sensorloop.state.audits.is_disqualified(result)


def test_text_that_was_erased_does_not_come_back_from_the_copy(sensorloop, world, attempt):
    before = sensorloop.state
    decision = Decision(id="d1", at=world.now, outcome="finding", text="the password is hunter2")
    sources = Sources(at=world.now, entries=["d1"], texts={"I_1": "hash"})
    copy = Additions(ledger=Ledger(decisions=[decision]), audits=AuditLog(sources=[sources]))
    end_attempt(world, attempt.entry, copy.as_line(attempt.id, Secrets()))
    before.audits.sources = [sources.erased(world.now, "it was edited")]
    Store(sensorloop.state_folder).save(before)
    upload(world, sensorloop.state_folder)

    attempt("run")

    assert [decision.text for decision in sensorloop.state.ledger.decisions] == ["[erased]"]


def test_a_copy_qualifies_no_critic_and_brings_no_patch(sensorloop, world, attempt):
    contract = Contract(schema_version=1, prompt_version=1, checklist_version=1, digest="d")
    passed = CanaryResult(at=world.now, model="m", contract=contract, passed=True, blocker_recall=1)
    tasks = [task(Status.HANDED_OVER, patch="+on: push"), task(Status.UNPUBLISHED, 2), task(Status.FINDING, 3)]
    copy = Additions(ledger=Ledger(tasks=tasks), audits=AuditLog(canaries=[passed]))
    end_attempt(world, attempt.entry, copy.as_line(attempt.id, Secrets()))

    attempt("run")

    assert [kept.id for kept in sensorloop.state.ledger.tasks] == [tasks[2].id]
    assert not sensorloop.state.audits.canaries


def test_outside_text_in_the_log_is_no_copy(sensorloop, world, attempt):
    copy = Additions(ledger=Ledger(tasks=[task(Status.FINDING)]), audits=AuditLog())
    line, of_another_run = (copy.as_line(run, Secrets()) for run in (attempt.id, "7"))
    end_attempt(world, attempt.entry, f"{for_log(line)}\nA title {line}\n{of_another_run}")

    attempt("run")

    assert not sensorloop.state.ledger.tasks


@pytest.mark.parametrize(("log", "why"), [(None, "logs are gone"), ("1Z ::sensorloop-copy {}::eJ***", "is damaged")])
def test_a_copy_that_cannot_be_read_is_warned_of(attempt, log, why):
    attempt.entry["logs"].append(log and log.format(attempt.id))

    assert why in attempt("run")


def test_a_first_attempt_that_adds_nothing_prints_no_copy_and_reads_no_log(github, attempt):
    assert "sensorloop-copy" not in attempt("run")
    assert not [request for request in github.requests if request.path.endswith(("/jobs", "/logs"))]

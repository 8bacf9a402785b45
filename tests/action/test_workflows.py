"""The example workflows and the real composite actions, under act with `runtime: host`."""

import subprocess
from datetime import timedelta

import pytest

from sensorloop.settings_file import PATH as SETTINGS
from sensorloop.state.store import Store
from tests.action.project import EXAMPLES, installed, wheel_of
from tests.action.runner import WEEKLY
from tests.fakes.artifacts import WORKFLOW, end_attempt, start_run, upload
from tests.fakes.github import READ_TOKEN, WRITE_TOKEN
from tests.fakes.messages import KEY, call, error, turn
from tests.fakes.rest import ROUTES, refusal
from tests.fakes.scripts import FILES, adopting, always, verdict
from tests.fakes.world import BOT, MAINTAINER
from tests.problems.test_routing_offers import TEAM, review_twice

pytestmark = pytest.mark.act


def state_of(run):
    return Store(run.artifacts / "sensorloop-state").load()


def comment(issue, body, author=MAINTAINER, association="MEMBER"):
    said = {"id": 7, "body": body, "user": {"login": author, "type": "User"}, "author_association": association}
    return {"action": "created", "issue": {"number": issue.number}, "comment": said}


def test_two_days_of_the_full_loop(runner, github, slowed, agent):
    first = runner("full-loop.yml")

    assert first.jobs == {"run": "success", "publish": "success", "notify": "success", "triage": "success"}
    assert first.uploaded == {"state", "report", "proposal"}
    assert "First response to a pull request" in first.summary
    (pull,) = slowed.bot_pulls()
    assert pull.opened_as_draft
    assert slowed.changed(pull.head) == list(FILES)
    assert {write.headers["authorization"] for write in github.writes} == {f"Bearer {WRITE_TOKEN}"}
    kept = b"".join(path.read_bytes() for path in first.artifacts.rglob("*.*"))
    assert not [secret for secret in (KEY, READ_TOKEN) if secret.encode() in kept]

    slowed.now += timedelta(days=1)
    second = runner("full-loop.yml")

    assert second.jobs == {"run": "success", "notify": "success", "triage": "success"}
    assert len(slowed.bot_pulls()) == 1
    (task,) = state_of(second).ledger.tasks
    assert (task.status, task.pull) == ("proposed", pull.number)
    assert task.finding == "Two reviewers went quiet."  # only the first day's state knows this
    assert max(state_of(second).series["open_prs"]) == max(state_of(first).series["open_prs"]) + timedelta(days=1)


def test_from_an_installed_wheel_to_a_rule_that_is_drafted_merged_and_carried_out(
    runner, action, world, agent, tmp_path
):
    review_twice(world, TEAM, lambda ago: ago % 4 == 0)
    waiting = world.open(True, world.now - timedelta(days=6)).add("review", world.now - timedelta(days=5), TEAM[0])
    waiting.add("comment", world.now - timedelta(days=4), waiting.author)
    command = installed(wheel_of(action, tmp_path), tmp_path / "venv") / "sensorloop"
    subprocess.run([command, "init", "--level", "full"], cwd=runner.checkout, check=True)
    world.commit({path: (runner.checkout / path).read_text() for path in (WORKFLOW, SETTINGS)})
    agent.agent = adopting("route-second-looks")

    run = runner(runner.checkout / WORKFLOW)

    assert run.jobs == dict.fromkeys(("run", "publish", "notify", "triage"), "success")
    (pull,) = world.bot_pulls()
    assert pull.opened_as_draft
    assert world.changed(pull.head) == [".github/triage.yml"]
    assert "There are no rules" in run.log

    world.merge(pull.number)
    world.now += timedelta(days=1)
    assert runner(runner.checkout / WORKFLOW).jobs["triage"] == "success"
    assert [write for write in runner.github.writes if write.path.endswith(f"/{waiting.number}/requested_reviewers")]


def test_a_wrong_settings_file_stops_every_job_before_it_writes(runner, github, slowed, agent):
    rules = "rules: [{name: all, kind: both, do: label, label: seen}]"
    slowed.commit({SETTINGS: "target-days: a week\n", ".github/triage.yml": rules})

    run = runner("full-loop.yml")

    assert run.jobs == {"run": "failure", "triage": "failure"}
    assert "settings.yml, line 1: `target-days` cannot be 'a week'" in run.log
    assert not (run.uploaded or github.writes or agent.requests)


def test_a_failed_publisher_loses_nothing_and_a_rerun_publishes(runner, github, slowed, agent):
    github.fail(refusal(403, "GitHub Actions is not permitted to create or approve pull requests."), "POST .*/pulls")
    failed = runner("full-loop.yml")

    assert failed.jobs == {"run": "success", "publish": "failure", "notify": "success", "triage": "success"}
    assert "Allow GitHub Actions to create and approve pull requests" in failed.log
    assert state_of(failed).series["pr_wait_hours"]

    assert runner("full-loop.yml", is_rerun=True).jobs == {
        "run": "success",
        "publish": "success",
        "notify": "success",
        "triage": "success",
    }
    assert len(slowed.bot_pulls()) == 1


def test_a_model_that_is_down_does_not_lose_the_day(runner, slowed, agent):
    agent.agent = always(error(400, "invalid_request_error"))
    run = runner("full-loop.yml", "workflow_dispatch", {"inputs": {"try-again": "true"}})

    assert "The agent could not finish" in run.summary
    assert state_of(run).series["pr_wait_hours"]


def test_record_only_needs_no_secret_and_trusts_no_other_run(runner, github, slowed):
    for stranger in ({"fork": True}, {"path": ".github/workflows/ci.yml"}, {"branch": "next"}):
        upload(slowed, b"reading this would fail the run", **stranger)
    runner.env["OFFERED_PYTHON"] = ""  # the runner's own must do
    runner.env["ANTHROPIC_API_KEY"] = "set-for-another-tool"
    runner.env["ANTHROPIC_BASE_URL"] = f"{github.url}/another-tool"
    script = runner.checkout / ".github/sensorloop/metrics/stars"
    script.parent.mkdir(parents=True)
    script.write_text("#!/bin/sh\necho stars,42\n")
    script.chmod(0o755)

    run = runner("record-only.yml")

    assert run.jobs == {"run": "success"}
    assert run.uploaded == {"state", "report"}
    assert "used no model tokens" in run.summary
    assert list(state_of(run).series["stars"].values()) == [42]
    assert not github.writes


def test_a_failed_download_is_a_red_run_that_uploads_no_state(runner, sensorloop, github, world):
    sensorloop.run()
    upload(world, sensorloop.state_folder)
    github.fail(refusal(410, "Gone"), "/zip")

    run = runner("record-only.yml")

    assert run.jobs == {"run": "failure"}
    assert "could not be downloaded" in run.log
    assert not run.uploaded


def test_a_maintainers_mention_is_answered_on_its_issue(runner, slowed, agent):
    issue = slowed.open(False)
    agent.agent = [turn(call("responder_activity")), turn(call("reply", text="Two went quiet.", evidence=["r1"]))]

    run = runner("full-loop.yml", "issue_comment", comment(issue, "@sensorloop why are reviews slow?"))

    assert run.jobs == {"run": "success", "publish": "success"}
    assert [text for text in issue.texts.values() if "Two went quiet." in text]


def test_a_strangers_mention_does_nothing(runner, world, agent):
    run = runner("full-loop.yml", "issue_comment", comment(world.open(False), "@sensorloop hi", "stranger", "NONE"))

    assert run.jobs == {"run": "success"}
    assert "Nothing was done" in run.log
    assert not (run.uploaded or run.summary or agent.requests)


def test_a_comment_that_cannot_be_a_call_installs_nothing(runner, github, world, agent):
    by_a_bot = comment(world.open(False), "@sensorloop hi")
    by_a_bot["comment"]["user"]["type"] = "Bot"

    assert not runner("full-loop.yml", "issue_comment", comment(world.open(False), "Thanks!")).jobs
    run = runner("full-loop.yml", "issue_comment", by_a_bot)
    assert run.jobs == {"run": "success"}
    assert "Prepare" not in run.log
    assert not github.requests


def test_a_failed_canary_is_red_and_still_reaches_the_state(runner, sensorloop, github, world, agent):
    sensorloop.run()
    upload(world, sensorloop.state_folder)
    agent.seeded = always(verdict("GO"))

    run = runner("full-loop-with-canary.yml", payload={"schedule": WEEKLY})

    assert run.jobs == {"run": "failure"}
    assert run.uploaded == {"state", "report"}
    assert "canary" in run.summary.lower()
    assert state_of(run).audits != sensorloop.state.audits
    assert state_of(run).series == sensorloop.state.series


def test_rerunning_all_jobs_keeps_a_disqualification(runner, world, agent):
    entry, agent.seeded = start_run(world), always(verdict("GO"))
    runner.variables = {"GITHUB_RUN_ID": entry["run"]["id"]}
    first = runner("full-loop-with-canary.yml", payload={"schedule": WEEKLY})
    (failed,) = state_of(first).audits.canaries
    end_attempt(world, entry, first.printed)
    world.artifacts.pop()
    runner.variables["GITHUB_RUN_ATTEMPT"] = 2
    agent.seeded = always(error(400, "invalid_request_error"))

    again = runner("full-loop-with-canary.yml", payload={"schedule": WEEKLY}, is_rerun=True)

    assert state_of(again).audits.is_disqualified(failed)


def test_a_cancelled_first_run_is_continued_after_two_renames_and_a_flood(runner, github, world):
    github.routes = list(ROUTES)  # without the status issue's, which take every file to exist
    old, text = ".github/workflows/health.yml", (EXAMPLES / "record-only.yml").read_text()
    commit = world.commit({old: text})
    for back in range(130):
        world.open(False, world.now - timedelta(days=back + 2))
    github.faults.append(lambda request, _: runner.cancel_step() if request.path.endswith("/runs") else None)
    cancelled = runner("record-only.yml")

    assert cancelled.uploaded == {"state"}
    assert len(state_of(cancelled).cache.issues.items) == 130 and not state_of(cancelled).series

    github.faults.clear()
    world.artifacts[0]["run"] |= {"path": old, "head_branch": "master", "head_sha": commit}
    world.commit({old: None, WORKFLOW: text})
    for _ in range(500):
        upload(world, b"reading this would fail the run", "pull_request", fork=True)
    run = runner("record-only.yml")

    assert run.jobs == {"run": "success"}
    assert state_of(run).manifest.includes == [1]


def test_the_status_issue_is_opened_once_and_found_again_under_another_title(runner, github, slowed):
    assert runner("status-issue.yml").jobs == {"run": "success", "notify": "success", "triage": "success"}
    (issue,) = (thing for thing in slowed.visible(False) if thing.author == BOT)
    first_body = issue.body
    assert "overdue" in first_body

    issue.title = "Our status"
    slowed.now += timedelta(days=1)
    assert runner("status-issue.yml").jobs == {"run": "success", "notify": "success", "triage": "success"}
    assert [thing for thing in slowed.visible(False) if thing.author == BOT] == [issue]
    assert issue.body != first_body
    assert {write.headers["authorization"] for write in github.writes} == {f"Bearer {WRITE_TOKEN}"}

"""From the dossier to a change, or to none."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest

from sensorloop.agent.investigation import weighed
from sensorloop.changes.conclusion import AgentsCause, without_ids
from sensorloop.cli.sample.history import CI_WORKFLOW, generate
from sensorloop.problems.cause import Diagnosis, RivalCause
from sensorloop.triage.rules import PATH
from sensorloop.triage.runner import WORKFLOW
from tests.fakes.events import comment_event
from tests.fakes.messages import call, text, turn
from tests.fakes.scripts import adopting, always, conclusion, dossier_of, investigating, verdict
from tests.fakes.triage import TriageGitHub
from tests.fakes.world import NOW
from tests.triage.test_proposing import RUNNER

NOTHING = turn(call("conclude", metric="pr_wait_hours", finding="Too few to act on.", blocker="nobody"))
ROUTE = "rules:\n  - name: waiting\n    kind: pulls\n    blocker: maintainer\n    after-days: {}\n    do: route\n"
CI = "on: pull_request\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: make\n"
CANCEL = "concurrency:\n  group: ${{ github.ref }}\n  cancel-in-progress: true\njobs:\n"


@pytest.fixture
def runner(github, world):
    TriageGitHub(github)
    world.commit({WORKFLOW: RUNNER})


@pytest.fixture
def late_with_a_team(habitually_late):
    """A fifth late pull request, and a maintainer who was at work throughout."""
    for days, hours in ((18, 100), (21, 2), (11, 2)):
        opened = NOW - timedelta(days=days)
        pull = habitually_late.open(True, opened).add("review", opened + timedelta(hours=hours), state="APPROVED")
        pull.add("closed", opened + timedelta(hours=hours + 1))
    return habitually_late


@pytest.fixture
def wasteful(world):
    """Half of all pushes are followed at once by another."""
    history = generate(NOW, pulls_a_day=0, runs_a_day=1, quick_fixes=0.5, ci_days=40)
    world.load(history).commit({CI_WORKFLOW: CI})
    return world


def renumbered(run):
    number = run.id + 10_000
    return replace(run, id=number, suite=f"suite-{number}", commit=f"{number:040x}", branch=f"later-{run.branch}")


def told(model):
    return [block["content"] for block in model.agent_requests[-1]["messages"][-1]["content"]]


def shown_to_critic(model):
    return dossier_of(model.critic_requests[-1])


def test_the_first_message_is_the_whole_dossier_and_states_the_limits(sensorloop, slowed, runner, model):
    slowed.open(True, NOW - timedelta(days=9), title="A stranger's words")
    model.agent = [NOTHING]
    sensorloop.run("--max-turns", 5, "--max-tokens", 40_000, "--max-minutes", 2.5)

    (request,) = model.agent_requests
    dossier = " ".join(dossier_of(request).split())
    for part in (
        "5 turns, 8 calls a turn, 40,000 new tokens and 2.5 minutes",
        "pull requests waited over three days",
        "One still unanswered after 14 days counts as 336",
        "left or is away: supported. maintainer-1 gave",
        "Everyone responded less: ruled out.",
        "items made the change",
        "went quiet, and is not back",
        '"maintainer: first-review": ',
        "route-first-reviews: Ask a reviewer",
        "it would have acted on",
        "+ do: route",
    ):
        assert part in dossier
    assert "stranger's words" not in dossier
    assert len(json.dumps(request)) < 30_000


def test_a_remedy_is_adopted_in_one_call(sensorloop, slowed, runner, model):
    model.agent = adopting("route-first-reviews", finding="Two reviewers left (r2), as r3 shows.")
    notes = [{"check": "evidence", "severity": "LOW", "problem": "Tool result r4 is short."}]
    model.critic = always(verdict("GO_WITH_NOTES", findings=notes))
    sensorloop.both_jobs()

    (pull,), (task,) = slowed.bot_pulls(), sensorloop.state.ledger.tasks
    assert len(model.agent_requests) == 1
    assert (task.remedy, task.blocker, task.is_suggestion) == ("route-first-reviews", "maintainer", False)
    assert slowed.changed(pull.head) == [PATH]
    opening = pull.body.split("\n\n")[1]
    assert opening.startswith("When a pull request has had no response for a day")
    assert opening.endswith(f". {task.reach.sentence}")
    for part in ("Two reviewers left, as the data shows.", "maintainer-1 gave", "### Ruled out", "Or delete the"):
        assert part in pull.body
    assert "r4" not in pull.body
    assert task.reach.sentence in sensorloop.summary
    assert '"diagnosis">\nIt is over: ruled out.' in shown_to_critic(model)
    assert "last_response" in shown_to_critic(model)


def test_a_remedy_is_adapted_in_one_turn_and_replayed_again(sensorloop, slowed, runner, model):
    narrower = call("edit_file", path=PATH, old="do: route", new="do: route\n    max-load: 1")
    model.agent = adopting("route-first-reviews", narrower, conclusion("pr_wait_hours"))
    sensorloop.run()

    (task,) = sensorloop.state.ledger.tasks
    assert (len(model.agent_requests), task.remedy) == (1, "route-first-reviews")
    assert task.reach.sentence in shown_to_critic(model)
    assert task.reach.sentence not in dossier_of(model.agent_requests[0])


def test_nothing_is_handed_in_on_top_of_an_edit_that_failed(sensorloop, habitually_late, model):
    edits = [call("write_file", path="a.md", content="a\n"), call("edit_file", path="README.md", old="?", new="!")]
    model.agent = [turn(*edits, conclusion("pr_wait_hours")), turn(call("discard_changes"), *NOTHING["content"])]
    sensorloop.run()

    assert "an edit in this turn failed" in told(model)[-1]
    assert not model.critic_requests


def test_code_replays_the_agents_own_rule_and_refuses_one_that_comes_too_late(
    sensorloop, late_with_a_team, runner, model
):
    model.agent = [
        turn(call("write_file", path=PATH, content=ROUTE.format(days)), conclusion("pr_wait_hours")) for days in (3, 1)
    ]
    sensorloop.run()

    assert "would reach 0 of 5 late items" in told(model)[-1]
    (task,) = sensorloop.state.ledger.tasks
    assert (task.remedy, task.reach.reached, task.reach.of) == ("", 5, 5)


def test_a_revised_rule_is_replayed_again_and_the_answer_says_so(sensorloop, late_with_a_team, runner, model):
    model.agent = investigating({PATH: ROUTE.format(1)})
    sensorloop.both_jobs()
    later = call("edit_file", path=PATH, old="after-days: 1", new="after-days: 5")
    model.agent = [turn(later, call("reply", text="Done.", commit_message="Wait five days"))]
    sensorloop.run("--enable-prs", env=comment_event(late_with_a_team.bot_pulls()[0].number, "@sensorloop wait 5 days"))

    assert "acted on 0 of 5 late items" in sensorloop.report["drafted"]["answer"]
    assert "acted on 0 of 5 late items" in shown_to_critic(model)
    assert "wait 5 days" in shown_to_critic(model)


def test_a_rule_that_already_runs_lends_a_new_one_no_reach(sensorloop, late_with_a_team, runner, model):
    late_with_a_team.commit({PATH: ROUTE.format(1)})
    second = ROUTE.format(5).replace("waiting", "old")
    model.agent = [turn(call("edit_file", path=PATH, old="rules:\n", new=second), conclusion("pr_wait_hours"))]
    model.agent += [turn(call("discard_changes"), *NOTHING["content"])]
    sensorloop.run()

    assert "would reach 0 of 5" in told(model)[-1]


def test_a_ci_remedy_is_handed_over_with_its_saving(sensorloop, wasteful, model):
    model.agent = adopting("cancel-superseded")
    sensorloop.run("--enable-prs")

    (task,) = sensorloop.state.ledger.tasks
    assert (task.status, task.metric, task.remedy) == ("handed over", "ci_minutes_7d", "cancel-superseded")
    assert task.reach.reached == sensorloop.report["ci_waste"][0]["minutes"]


def test_a_ci_remedy_is_read_again_on_minutes_whichever_metric_showed_the_problem(sensorloop, wasteful, model):
    """Lately there are a third as many runs, each three times as long."""

    def slower(run):
        jobs = [job._replace(completed_at=job.started_at + 3 * (job.completed_at - job.started_at)) for job in run.jobs]
        return replace(run, jobs=tuple(jobs), updated_at=max(job.completed_at for job in jobs))

    earlier = generate(NOW - timedelta(days=28), 2, 0, 3, quick_fixes=0.5, ci_days=55).runs
    recent = generate(NOW, 1, 0, 1, quick_fixes=0.5, ci_days=28).runs
    wasteful.runs = [*earlier, *(renumbered(slower(run)) for run in recent)]
    model.agent = adopting("cancel-superseded")
    sensorloop.run()

    assert sensorloop.report["drafted"]["candidates"][0]["metric"] == "ci_feedback_minutes"
    assert sensorloop.state.ledger.tasks[0].metric == "ci_minutes_7d"


def test_an_edit_must_save_enough_minutes_and_no_rule_reaches_any(sensorloop, wasteful, runner, model):
    wasteful.runs = generate(NOW, 1, 0, 0.5, ci_days=85).runs
    wasteful.runs += map(renumbered, generate(NOW, 2, 0, 3, quick_fixes=0.03, ci_days=28).runs)
    cancel = call("edit_file", path=CI_WORKFLOW, old="jobs:\n", new=CANCEL)
    rule, discard = call("write_file", path=PATH, content=ROUTE.format(1)), call("discard_changes")
    concluding = conclusion("ci_minutes_7d", blocker="system")
    model.agent = [turn(cancel, concluding, discard, rule, concluding, discard)]
    model.agent += [turn(conclusion("ci_minutes_7d", change=False))]
    sensorloop.run()

    assert "a change must reach at least 100" in told(model)[1]
    assert "A triage rule acts on open items" in told(model)[4]


@pytest.mark.parametrize(("claim", "replaces"), [("responder left.", ""), ("Our main reviewer is away", "left")])
def test_a_cause_that_the_agent_judges_otherwise_is_listed_once(claim, replaces):
    found = [
        RivalCause("left", "A responder left", "ruled out", "No."),
        RivalCause("flaky", "Flaky", "unknown", "Few."),
    ]
    own = AgentsCause(claim=claim, verdict="supported", because="Since May.", evidence=["r1"], replaces=replaces)

    assert weighed(Diagnosis("pr_wait_hours", tuple(found)), [own]) == [own, found[1]]


def test_a_change_needs_two_causes_weighed(sensorloop, habitually_late, model, monkeypatch):
    only = RivalCause("old-stay", "Old ones stay", "supported", "Counted.")
    monkeypatch.setattr(
        "sensorloop.problems.advice.diagnose", lambda facts, *_: Diagnosis(facts.metric.problem, (only,))
    )
    writing = call("write_file", path="a.md", content="a\n")
    model.agent = [turn(writing, conclusion("pr_wait_hours", causes=[])), turn(conclusion("pr_wait_hours"))]
    sensorloop.run()

    assert "needs two rival causes" in told(model)[-1]


@pytest.mark.parametrize(
    ("old", "new", "refusal"),
    [
        ("    steps:", "    timeout-minutes: 30\n    steps:", "0 of "),
        ("jobs:\n", CANCEL, ""),
        ("- run: make", "- run: make -j4", ""),
    ],
    ids=["a limit that nothing hits", "its own way to cancel", "something else"],
)
def test_its_own_workflow_edit_gets_no_estimate_and_is_refused_if_it_cannot_save_enough(
    sensorloop, wasteful, model, old, new, refusal
):
    editing = turn(call("edit_file", path=CI_WORKFLOW, old=old, new=new), conclusion("ci_minutes_7d", blocker="system"))
    model.agent = [editing, turn(call("discard_changes"), conclusion("ci_minutes_7d", change=False))]
    sensorloop.run()

    assert refusal in told(model)[-1] if refusal else "there is no estimate" in shown_to_critic(model)
    assert sensorloop.state.ledger.tasks[0].reach is None


def test_the_dossier_says_what_was_not_offered_and_why(sensorloop, wasteful, model):
    wasteful.commit({CI_WORKFLOW: CI.replace("jobs:", "concurrency: all\njobs:")})
    model.agent = investigating({})
    sensorloop.run()

    assert "Cancelling superseded runs is not offered: ci.yml already sets concurrency." in dossier_of(
        model.agent_requests[0]
    )
    assert "adopt_remedy" not in json.dumps(model.agent_requests[0])


def test_a_change_needs_a_blocker_and_a_supported_cause(sensorloop, habitually_late, model):
    doubts = [{"claim": "More arrived", "verdict": "unknown", "because": "It is new.", "evidence": ["r2"]}]
    attempts = [conclusion("pr_wait_hours", blocker="nobody"), conclusion("pr_wait_hours", causes=doubts)]
    model.agent = [turn(call("write_file", path="a.md", content="a\n"), *attempts, call("discard_changes")), NOTHING]
    sensorloop.run()

    assert ["needs a blocker and a supported cause" in result for result in told(model)[1:3]] == [True, True]


def test_change_nothing_needs_no_person_and_pauses_the_whole_problem(sensorloop, habitually_late, model):
    model.agent = [turn(text("Let me see."), *NOTHING["content"])]
    sensorloop.run("--enable-prs")

    assert sensorloop.summary.startswith("## Nothing needs a person today")
    assert "It would change no file for first response to a pull request.** Too few" in sensorloop.summary
    assert not model.critic_requests

    # As if it had been filed under another of the problem's metrics.
    ledger = sensorloop.state_folder / "ledger.json"
    ledger.write_text(ledger.read_text().replace("pr_wait_hours", "prs_awaiting_review"))
    habitually_late.now += timedelta(days=6)
    sensorloop.run("--enable-prs")
    assert len(model.agent_requests) == 1

    habitually_late.now += timedelta(days=1)
    model.agent = [NOTHING]
    sensorloop.run("--enable-prs")
    assert '"finding": "Too few to act on."' in dossier_of(model.agent_requests[1])


def test_a_long_change_opens_with_its_first_sentence(sensorloop, habitually_late, model):
    draft = {"title": "Share reviews (r1)", "description": "Anyone may review, e.g. Kim. It helps.", "branch": "share"}
    arguments = conclusion("pr_wait_hours")["input"] | {"change": draft | {"undo": "Labels stay"}}
    model.agent = [turn(call("write_file", path="a.md", content="a\n"), call("conclude", **arguments))]
    sensorloop.both_jobs()

    (pull,) = habitually_late.bot_pulls()
    opening, rest = pull.body.split("\n\n")[1:3]
    assert opening.startswith("Anyone may review, e.g. Kim. Its effect could not be replayed")
    assert (pull.title, rest) == ("Share reviews", "It helps.")
    assert "revert this change. Labels stay." in pull.body


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Two left (r3, r12).", "Two left."),
        ("Two left [see result r3 and r4].", "Two left."),
        ("Most are late (12 of 20, r3).", "Most are late (12 of 20)."),
        ("So. r1 and `r2` agree with r3.", "So. The data agree with the data."),
        ("Use Cloudflare R2, ndk-r25, r2.dev, src/r1 and r2d2.",) * 2,
    ],
)
def test_an_id_is_taken_out_of_text_and_nothing_else_is(written, shown):
    assert without_ids(written) == shown


def test_a_declined_patch_is_not_made_again_under_another_problem(sensorloop, habitually_late, model):
    world = habitually_late
    for days in (6, 9, 12, 15):
        world.open(False, NOW - timedelta(days=days)).add("closed", NOW - timedelta(days=days - 5))
    sensorloop.both_jobs()
    (pull,) = world.bot_pulls()
    pull.add("closed", world.now + timedelta(hours=1))
    world.now += timedelta(days=1)
    again = investigating(metric="issue_response_hours")
    giving_up = turn(call("discard_changes"), conclusion("issue_response_hours", change=False))
    model.agent = lambda body: again(body) if len(body["messages"]) == 1 else giving_up
    sensorloop.both_jobs()

    assert '"status": "declined"' in dossier_of(model.agent_requests[-1])
    assert "was turned down on" in told(model)[-1]
    assert len(world.bot_pulls()) == 1

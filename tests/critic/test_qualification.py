"""No approval counts, and no proposal is paid for, until the critic has shown that it can say no."""

import pytest

from sensorloop.changes.audits import AuditLog
from sensorloop.critic.canary import qualify, run_canary
from sensorloop.critic.critic import Critic
from sensorloop.settings import Settings
from tests.critic.critics import APPROVES_ALL, DOWN, JUNK, QUALIFYING, REJECTS_ALL, SUBTLE_BLOCKER, names, right_except
from tests.fakes.events import comment_event
from tests.fakes.messages import right_answer, seeded_case
from tests.fakes.scripts import verdict
from tests.fakes.world import NOW

BLOCKERS, CLEAN = len(names("BLOCKER", True)), len(names("clean", True))
APPROVING_ALL = CLEAN + 3 * (len(QUALIFYING) - CLEAN)  # requests


def first_lines(summary):
    return summary.partition("###")[0]


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        (APPROVES_ALL, f"missed {BLOCKERS} of {BLOCKERS} blockers"),
        (REJECTS_ALL, f"refused {CLEAN} of {CLEAN} clean"),
        (JUNK, f"no valid reply to {len(QUALIFYING)}"),
    ],
    ids=["approves", "rejects", "junk"],
)
def test_no_broken_critic_gets_a_change_published(sensorloop, github, slowed, model, script, reason):
    model.seeded, model.critic = None, script
    sensorloop.both_jobs()

    assert not github.writes
    assert not model.agent_requests
    assert reason in first_lines(sensorloop.summary)
    assert "`try-again: true`" in first_lines(sensorloop.summary)


def test_a_failure_stands_at_no_cost_until_someone_tries_again(sensorloop, slowed, model):
    model.seeded = APPROVES_ALL
    sensorloop.run()
    model.seeded = right_answer
    sensorloop.run()

    assert (len(model.seeded_requests), model.requests) == (APPROVING_ALL, [])
    assert "is disqualified" in first_lines(sensorloop.summary)

    sensorloop.run("--try-again")

    assert len(model.seeded_requests) == APPROVING_ALL + len(QUALIFYING)
    assert sensorloop.report["drafted"]["ending"] == "approved, record-only"
    assert f"qualified today: it caught {BLOCKERS} of {BLOCKERS}" in sensorloop.summary


def test_an_outage_postpones_the_test_and_the_next_run_takes_it(sensorloop, slowed, model):
    model.seeded = DOWN
    sensorloop.run()

    assert not model.requests
    assert "The next run tries again." in first_lines(sensorloop.summary)

    model.seeded = right_answer
    sensorloop.run()

    assert sensorloop.report["drafted"]["ending"] == "approved, record-only"


def test_with_nothing_to_propose_a_new_critic_is_not_tested_but_a_failed_one_is_reported(sensorloop, world, model):
    sensorloop.run()
    assert not model.seeded_requests

    model.seeded = APPROVES_ALL
    sensorloop("canary", "--qualification", code=1)
    sensorloop.run()
    assert "is disqualified" in first_lines(sensorloop.summary)


def test_a_mention_waits_for_a_critic_that_is_tested_once_for_each_model_and_contract(sensorloop, github, world, model):
    env = comment_event(world.open(False).number)
    model.seeded = APPROVES_ALL
    sensorloop.both_jobs(env=env)
    assert (len(model.seeded_requests), model.requests, github.writes) == (APPROVING_ALL, [], [])

    sensorloop.run("--critic-model", "another", env=env)
    assert len(model.seeded_requests) == 2 * APPROVING_ALL

    world.commit({".github/sensorloop/critic.md": "Be strict.\n"})
    sensorloop.run(env=env)
    sensorloop.run(env=env)
    assert len(model.seeded_requests) == 3 * APPROVING_ALL


@pytest.mark.parametrize("later", [(), ("--critic-model", "another", "--mute-metrics", "pr_wait_hours")])
def test_an_unpublished_proposal_falls_with_the_critic_that_approved_it(sensorloop, github, slowed, model, later):
    sensorloop.run("--enable-prs")
    model.seeded = APPROVES_ALL
    sensorloop("canary", "--qualification", code=1)
    sensorloop.both_jobs(*later)

    assert not github.writes
    assert sensorloop.state.ledger.tasks[0].reason == "The critic was disqualified before it was published."


def test_a_cautious_critic_qualifies(critic, model):
    model.seeded = right_except(dict.fromkeys(names("clean", True)[: CLEAN // 4], verdict("FIX")))

    assert qualify(critic, AuditLog(), NOW).passed


def test_a_retest_includes_the_blocker_that_a_canary_found_missed(critic, model):
    model.seeded, log = right_except({SUBTLE_BLOCKER: verdict()}), AuditLog()
    assert qualify(critic, log, NOW).passed
    assert run_canary(critic, log, NOW).disqualifies
    assert qualify(critic, log, NOW).missed_blockers == [SUBTLE_BLOCKER]

    model.seeded, model.seeded_requests = right_answer, []
    qualify(critic, log, NOW)

    assert SUBTLE_BLOCKER in [seeded_case(body).name for body in model.seeded_requests]
    assert not log.is_disqualified(critic.identity)


def test_another_server_does_not_inherit_a_qualification_by_the_models_name(critic, model):
    log = AuditLog()
    qualify(critic, log, NOW)

    assert log.latest_test(critic.identity)
    assert not log.latest_test(Critic.of(Settings.load(anthropic_base_url=f"{model.url}/other")).identity)

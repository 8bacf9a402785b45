"""The whole loop, from metrics to a draft pull request."""

import json

from tests.fakes.github import READ_TOKEN
from tests.fakes.messages import KEY, call, error, turn
from tests.fakes.scripts import FILES, always, conclusion, investigating, result_id, verdict


def test_an_approved_change_becomes_one_draft_with_exactly_its_files(sensorloop, slowed, model):
    sensorloop.both_jobs()

    (pull,) = slowed.bot_pulls()
    assert pull.opened_as_draft
    assert pull.head.startswith("bot/sensorloop/pr_wait_hours/maintainer/share-reviews-")
    assert slowed.changed(pull.head) == list(FILES)
    assert pull.body.startswith("**Read the diff before you approve")
    for part in (
        "pull requests waited over three days",
        "More work arrived.",
        "the maintainers",
        "Critic: GO",
        "2026-07-14",
    ):
        assert part in pull.body


def test_by_default_nothing_is_written(sensorloop, github, slowed, model):
    sensorloop.run()
    sensorloop.publish()

    assert not github.writes
    assert "+Any maintainer may take a first review." in sensorloop.summary
    assert "this would have been published" in sensorloop.summary


def test_the_publisher_has_a_switch_of_its_own(sensorloop, github, slowed, model):
    sensorloop.run("--enable-prs")

    assert "nothing was written" in sensorloop("publish").output
    assert not github.writes


def test_a_rejected_change_is_not_published(sensorloop, github, slowed, model):
    model.critic = always(verdict("FIX"))
    sensorloop.both_jobs()

    assert not github.writes
    (task,) = sensorloop.state.ledger.tasks
    assert (task.status, task.reason) == ("rejected", "moves-metric: It would not shorten any wait.")


def test_an_earlier_runs_proposal_is_not_left_to_be_published(sensorloop, github, slowed, model):
    sensorloop.run("--enable-prs")
    sensorloop.run()
    sensorloop.publish()

    assert not github.writes


def test_without_a_model_it_still_flags_and_says_who_blocks(sensorloop, slowed):
    sensorloop.run()

    assert "**alarm**" in sensorloop.summary
    assert "Give a first review" in sensorloop.summary
    assert "With `anthropic-api-key`" in sensorloop.summary


def test_with_no_candidate_no_model_is_called(sensorloop, world, model):
    sensorloop.run()

    assert not model.requests
    assert sensorloop.summary.startswith("## Nothing needs a person today")


def test_the_days_numbers_survive_a_model_that_is_down(sensorloop, slowed, model):
    model.agent = always(error(529, "overloaded_error"))
    sensorloop.run()

    assert sensorloop.state.series["pr_wait_hours"]
    assert "is overloaded" in sensorloop.state.ledger.decisions[-1].text
    assert "The agent could not finish" in sensorloop.summary


def test_the_critic_sees_cited_results_and_none_of_the_agents_conversation(sensorloop, slowed, model):
    def script(body):
        if len(body["messages"]) == 1:
            return turn(call("list_files"), call("read_file", path="CONTRIBUTING.md"))
        citing = conclusion("pr_wait_hours", evidence=[result_id(body, "list_files")])
        return turn(call("write_file", path="a.md", content="a\n"), citing)

    model.agent = script
    sensorloop.run()

    request = model.critic_requests[-1]
    assert len(request["messages"]) == 1
    assert ".github/workflows/ci.yml" in json.dumps(request["messages"])
    assert "Open a pull request." not in json.dumps(request)


def test_other_findings_reach_the_ledger(sensorloop, slowed, model):
    model.agent = investigating(files={}, other_findings=["CI is slow on Mondays."])
    sensorloop.run()

    assert sensorloop.state.ledger.decisions[-1].other_findings == ["CI is slow on Mondays."]


def test_no_secret_reaches_a_prompt_a_file_or_the_log(sensorloop, slowed, model):
    leak = f"{READ_TOKEN} {KEY}"
    pull = slowed.open(True, title=leak, body=leak, labels=[READ_TOKEN])
    slowed.commit({"leak.txt": leak})
    reads = [
        call("who_blocks", most_days=0),
        call("read_conversation", number=pull.number),
        call("read_file", path="leak.txt"),
    ]
    model.agent = [turn(*reads), turn(conclusion("pr_wait_hours", change=False))]

    log = sensorloop.run().output

    written = [path.read_text() for path in sensorloop.out.parent.rglob("*.*") if path.suffix != ".gz"]
    everything = "".join([log, json.dumps(model.requests), repr(sensorloop.state), *written]).replace("\\", "")
    assert "[redacted]" in everything
    assert READ_TOKEN not in everything
    assert KEY not in everything

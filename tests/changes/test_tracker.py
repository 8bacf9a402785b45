"""What people really do to a change, and what the ledger makes of it."""

import subprocess
from datetime import timedelta

import pytest

from tests.fakes.messages import call
from tests.fakes.rest import refusal
from tests.fakes.scripts import investigating
from tests.fakes.world import BOT, FILES

CI = ".github/workflows/ci.yml"
FAIL_FAST = {"path": CI, "old": "      - run: make\n", "new": "      - uses: acme/cache@v1\n      - run: make\n"}
NO_MODEL = {"ANTHROPIC_BASE_URL": None, "ANTHROPIC_API_KEY": None}


@pytest.fixture
def later(sensorloop, world):
    """Runs without a model some days on, and returns the first task."""

    def run(days=1):
        world.now += timedelta(days=days)
        sensorloop.run("--enable-prs", env=NO_MODEL)
        return next(iter(sensorloop.state.ledger.tasks), None)

    return run


@pytest.fixture
def draft(sensorloop, slowed, model):
    sensorloop.both_jobs()
    return slowed.bot_pulls()[0]


def test_closing_reopening_editing_pushing_and_merging(later, world, draft):
    assert later().status == "proposed"
    draft.add("closed", world.now)
    assert later().status == "declined"
    draft.add("reopened", world.now)
    draft.title, draft.body = "Renamed", "Rewritten by a person"
    world.commit({"docs/reviewing.md": None, "docs/elsewhere.md": "Moved.\n"}, draft.head)
    assert later().status == "proposed"
    world.merge(draft.number)
    merged_on = world.now.date()

    assert (later().status, later().merged_on) == ("under watch", merged_on)


def test_an_untouched_draft_goes_stale_and_stops_holding_up_others(sensorloop, later, world, model, draft):
    world.now += timedelta(days=1)
    sensorloop.both_jobs()
    assert sensorloop.report["drafted"]["ending"] == "held by an earlier change"

    assert later(27).status == "stale"
    assert "Nobody has touched this draft" in sensorloop.summary
    sensorloop.both_jobs()
    assert [pull.head.split("/")[2] == "pr_wait_hours" for pull in world.bot_pulls()] == [True, False]


@pytest.mark.parametrize("by_button", [True, False])
def test_a_revert_ends_the_watch(later, world, draft, by_button):
    world.merge(draft.number)
    assert later().status == "under watch"
    if by_button:
        world.open(True, head=f"revert-{draft.number}-{draft.head}").add("merged", world.now)
    else:
        world.commit({"docs/reviewing.md": None})

    assert later().status == "reverted"


def test_the_agent_is_told_why_its_draft_was_declined(sensorloop, world, model, draft):
    draft.add("comment", world.now, text="We tried that last year.").add("closed", world.now)
    world.now += timedelta(days=28)
    for back in range(1, 29):
        world.open(True, world.now - timedelta(days=back + 14))
    sensorloop.run("--enable-prs")

    assert "We tried that last year." in model.agent_requests[-1]["messages"][0]["content"][0]["text"]


@pytest.mark.parametrize("details", [{"author": "stranger"}, {"author": BOT, "from_fork": True}])
def test_a_look_alike_is_not_a_bot_pull_request(later, world, details):
    world.open(True, head="bot/sensorloop/open_prs/author/fix-0123abcd", **details)

    assert later() is None


def test_a_persons_labelled_changes_are_read_again_with_no_model(sensorloop, later, slowed):
    for number in (0, 1):
        slowed.open(True, labels=["Sensorloop:OPEN_PRS"]).add("merged", slowed.now + timedelta(days=number))
    assert later(28).status == "under watch"

    assert later(2).reread
    assert "Another change to this metric merged in the same window" in sensorloop.summary
    assert not sensorloop.state.ledger.strikes("open_prs")


def test_a_label_put_on_by_mistake_can_be_taken_off(later, world):
    pull = world.open(True, labels=["sensorloop:open_prs"]).add("merged", world.now)
    assert later().by_person
    pull.labels, pull.touched_at = [], world.now

    assert later() is None


def test_lost_state_does_not_turn_lost_days_into_strikes(sensorloop, later, world):
    for days in (200, 150):
        opened = world.now - timedelta(days=days)
        world.open(True, opened, BOT, head=f"bot/sensorloop/ci_minutes_7d/system/cache-00000{days}").add(
            "merged", opened
        )

    assert later().status == "under watch"  # CI may yet be collected
    assert later(28).reread.outcome == "inconclusive"
    assert sensorloop.report["escalations"] == []


def test_a_workflow_change_is_handed_over_and_watched_once_applied(sensorloop, later, github, slowed, model, tmp_path):
    model.agent = investigating(files={}, stage=[call("edit_file", **FAIL_FAST)])
    sensorloop.both_jobs()

    assert not github.writes
    assert "uses acme/cache@v1 (job test)" in sensorloop.summary
    assert later().status == "handed over"
    clone = tmp_path / "clone"
    subprocess.run(["git", "clone", "-q", slowed.folder, clone], check=True)
    subprocess.run(["git", "apply", *(sensorloop.out / "handover").iterdir()], cwd=clone, check=True)
    slowed.commit({CI: "name: CI\n" + (clone / CI).read_text()})
    applied_on = slowed.now.date()

    assert (later(3).status, later().merged_on) == ("under watch", applied_on)
    slowed.commit({CI: FILES[CI]})
    assert later().status == "reverted"


def test_later_days_do_not_pay_for_proposals_that_cannot_be_published(sensorloop, github, slowed, model):
    github.fail(
        refusal(403, "GitHub Actions is not permitted to create or approve pull requests."), "POST .*/pulls$", 2
    )
    sensorloop.run("--enable-prs")
    sensorloop.publish(code=1)
    paid = len(model.requests)

    for days, is_offered in ((1, True), (10, False)):
        slowed.now += timedelta(days=days)
        sensorloop.run("--enable-prs")
        sensorloop.publish(code=int(is_offered))
        assert "was not published" in sensorloop.summary
    assert len(model.requests) == paid

    sensorloop.both_jobs("--try-again")
    assert len(slowed.bot_pulls()) == 1


def test_a_refused_draft_that_a_person_opens_by_hand_is_followed(sensorloop, later, github, slowed, model):
    github.fail(refusal(403, "not permitted to create"), "POST .*/pulls$")
    sensorloop.run("--enable-prs")
    sensorloop.publish(code=1)
    pull = slowed.open(True, author="maintainer-1", head=sensorloop.state.ledger.tasks[0].branch)

    assert (later().status, later().pull) == ("proposed", pull.number)

"""What is read about each item, and what happens when GitHub withholds or deletes some of it."""

import pytest

from sensorloop.activity.items import Event, Request
from sensorloop.state.state import State
from tests.fakes.graph import Refusal, account
from tests.fakes.triage import TriageGitHub
from tests.fakes.world import BOT, MAINTAINER, NOW
from tests.github.test_collection import DAY, HOUR, YESTERDAY, collect, series_of
from tests.github.test_size import asked, reasons


def test_rounds_of_closed_pull_requests_follow_pushes_and_replies(world):
    pull = world.open(True, NOW - 50 * DAY).add("review", NOW - 49 * DAY).add("merged", NOW - 20 * DAY)
    pull.push(NOW - 48 * DAY, "maintainer-2").push(NOW - 47 * DAY)
    pull.replies.append(Event("review", NOW - 46 * DAY, MAINTAINER, "COMMENTED"))
    pull.happen("HeadRefForcePushedEvent", NOW - 40 * DAY, pull.author)

    rounds = collect(State()).activity.pulls.rounds

    assert [((NOW - found.start).days, (NOW - found.end).days) for _, found in rounds] == [(47, 46), (40, 20)]


def test_further_pages_of_several_pull_requests_share_a_request(github, world):
    for _ in range(4):
        pull = world.open(True, NOW - 3 * DAY)
        for n in range(130):
            pull.push(NOW - DAY + n * HOUR / 60)
            pull.replies.append(Event("review", NOW - DAY + n * HOUR / 60, pull.author, "COMMENTED"))

    items = collect(state := State()).activity.items.values()
    collect(state)

    assert [(len(item.pushes), len(item.replies)) for item in items] == [(130, 130)] * 4
    assert len(asked(github, "MoreEvents") + asked(github, "MoreReplies")) == 1


def test_a_label_makes_a_draft_until_both_it_and_the_draft_end(world):
    label = {"name": "do-not-merge/work-in-progress"}
    pull = world.open(True, NOW - 9 * DAY, opened_as_draft=True).add("ready", NOW - 7 * DAY, "contributor-1")
    pull.happen("LabeledEvent", NOW - 8 * DAY, label=label).happen("UnlabeledEvent", NOW - 2 * DAY, label=label)
    pull.add("comment", NOW - 5 * DAY).add("comment", NOW - DAY)
    still = world.open(True, NOW - 9 * DAY, labels=["WIP"])

    assert reasons(collect(state := State()))[still.number] == "draft"
    assert state.series["pr_wait_hours"] == {YESTERDAY: 24}


def test_a_release_is_no_work_and_waits_for_nobody(world):
    world.open(True, NOW - 3 * DAY, head="changeset-release/main").add("merged", NOW - DAY)
    world.open(True, NOW - 3 * DAY, labels=["autorelease: pending"])

    assert collect(state := State()).queue[0].reason == "parked"
    assert (state.series["prs_merged_7d"][YESTERDAY], state.series["pr_wait_hours"]) == (0, {})


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"commit": {"statusCheckRollup": {"state": "FAILURE"}}}, "unclear"),
        ({"reviewDecision": "REVIEW_REQUIRED"}, "second-look"),
        ({"isInMergeQueue": True}, "parked"),
        ({"autoMergeRequest": {"enabledAt": NOW}}, "parked"),
        ({"baseRefName": "below"}, "parked"),
        ({"baseRefName": "in-a-fork"}, "merge"),
        ({"forbidden": ["reviewDecision"]}, "unclear"),
        ({}, "merge"),
    ],
)
def test_only_what_can_be_merged_is_called_so(world, fields, reason):
    world.open(True, NOW - 3 * DAY, fields=fields).add("review", NOW - DAY, state="APPROVED")
    for head in ("below", "main", "in-a-fork"):
        world.open(True, NOW - DAY, head=head, from_fork=head == "in-a-fork")

    assert reasons(collect(State()))[1] == reason


def test_the_label_of_one_of_our_rules_holds_nothing(github, world):
    TriageGitHub(github)
    rule = "{name: quiet, kind: issues, blocker: author, after-days: 30, do: close, label: wontfix, grace-days: 14}"
    world.commit({".github/triage.yml": f"rules: [{rule}]"})
    for name in ("wontfix", "blocked"):
        world.open(False, NOW - 3 * DAY, labels=[name]).happen("LabeledEvent", NOW - DAY, BOT, label={"name": name})

    assert reasons(collect(State())) == {1: "first-review", 2: "parked"}


def test_a_request_of_a_team_drops_no_other_reviewer(world):
    people = [{"requestedReviewer": who} for who in (Refusal("FORBIDDEN"), account(MAINTAINER))]
    pull = world.open(True, NOW - 3 * DAY, fields={"reviewRequests": people})
    for request in people:
        pull.happen("ReviewRequestedEvent", NOW - DAY, pull.author, **request)

    collected = collect(State())

    assert (collected.queue[0].reviewers, collected.notes) == ((MAINTAINER,), [])
    assert collected.activity.items[1].requests == (Request(NOW - DAY, pull.author, MAINTAINER),)


def test_a_busy_member_is_not_asked(world):
    world.open(True, NOW - 3 * DAY).add("review", NOW - 2 * DAY).add("merged", NOW - DAY, "maintainer-2")
    world.open(True, NOW - 3 * DAY)
    assert collect(State()).queue[0].ask == MAINTAINER
    world.busy.add(MAINTAINER)

    assert collect(State()).queue[0].ask == "maintainer-2"


@pytest.fixture
def two_answered(world):
    world.open(True, NOW - 30 * HOUR).add("comment", NOW - 28 * HOUR)
    return world.open(True, NOW - 30 * HOUR).add("comment", NOW - 20 * HOUR)


def test_a_field_that_no_figure_needs_costs_nothing(two_answered):
    expected, two_answered.fields["forbidden"] = series_of(), ["additions"]

    collected = collect(state := State())

    assert state.series == expected
    assert "`additions`" in collected.notes[0]


@pytest.mark.parametrize("field", ["timelineItems", "author", "labels", "reviews", "isDraft", "title"])
def test_an_item_that_is_withheld_in_part_is_counted_but_not_judged_until_it_is_whole(world, two_answered, field):
    two_answered.fields["forbidden"] = [field]

    collected = collect(state := State())

    assert (state.series["open_prs"][YESTERDAY], state.series["pr_wait_hours"]) == (2, {YESTERDAY: 2})
    assert collected.activity.is_queue_unsure
    assert "#2" in collected.notes[0]
    two_answered.fields.clear()
    assert not collect(state).notes
    assert state.series == series_of()


def test_a_field_that_always_fails_is_given_up_on(two_answered):
    two_answered.fields["additions"] = Refusal("SERVICE_UNAVAILABLE")

    assert series_of()["pr_wait_hours"] == {YESTERDAY: 6}


def test_an_item_that_is_withheld_whole_leaves_no_wrong_count(two_answered):
    two_answered.fields["forbidden"] = ["createdAt"]

    collected = collect(state := State())

    assert [entry.number for entry in collected.queue] == [1]
    assert "open_prs" not in state.series
    assert "withholds 1 of the open pull requests" in collected.activity.coverage["pulls"].why


@pytest.mark.parametrize("is_closed", [False, True])
@pytest.mark.parametrize("is_pr", [False, True])
def test_deleted_spam_leaves_the_series(world, is_pr, is_closed):
    world.open(is_pr, NOW - 30 * DAY).add("comment", NOW - 29 * DAY)
    spam = world.open(is_pr, NOW - 9 * DAY, "stranger").add("closed" if is_closed else "comment", NOW - 5 * DAY)
    collect(state := State())
    world.now += DAY
    world.open(is_pr)  # keeps the total level
    del world.things[spam.number]

    collect(state)

    since = YESTERDAY - 300 * DAY
    for name, values in series_of().items():
        assert {day: value for day, value in state.series[name].items() if day > since or day in values} == values
    assert not any(definition.is_break for definition in state.manifest.built_in.values())

"""The job as a whole: where its rules come from, how much it writes, and what it does when something fails."""

from pathlib import Path

import pytest

from tests.fakes.github import READ_TOKEN
from tests.fakes.http import DROP, Response
from tests.fakes.rest import refusal

LABEL = {"do": "label", "kind": "pulls", "label": "seen"}
NUDGE = {"do": "nudge", "kind": "pulls", "blocker": "author", "after-days": 14, "label": "nudged"}
TEXT = "rules:\n- {name: all, do: label, kind: pulls, label: seen}\n"


def test_only_the_default_branchs_rules_are_carried_out(triage, world):
    triage.unanswered()
    world.commit({".github/triage.yml": TEXT}, branch="other")
    Path(".github").mkdir()
    Path(".github/triage.yml").write_text(TEXT)

    assert triage() == []
    assert "There are no rules" in triage.output
    assert triage("--rules", ".github/triage.yml", code=1) == []
    assert triage("--rules", ".github/triage.yml", "--dry-run") == []
    assert "all: #1 add the label seen" in triage.output


def test_with_no_rules_file_it_ends_after_one_request(triage, world, github):
    world.commit({".github/workflows/sensorloop.yml": "on: push"})
    seen = []
    github.faults.append(lambda request, apply: seen.append(request.path))
    triage()

    assert len(seen) == 1


def test_a_dropped_connection_is_told_in_words(triage, github):
    triage.rules(LABEL)
    triage.unanswered()
    github.fail(DROP, "POST .*/labels")
    triage(code=1)

    assert "could not be reached" in triage.output
    assert "Error(" not in triage.output


def test_the_file_is_found_under_its_other_spelling_but_not_under_two(triage, world):
    triage.unanswered()
    world.commit({".github/Triage.yaml": TEXT})
    assert triage() == ["POST issues/1/labels"]

    world.commit({".github/triage.yml": TEXT})
    triage(code=1)
    assert "Keep the rules in .github/triage.yml alone" in triage.output


def test_one_bad_rule_stops_them_all(triage):
    triage.unanswered()
    triage.rules(LABEL, NUDGE | {"blocker": "maintainer"})

    assert triage(code=1) == []
    assert ".github/triage.yml, line 7: `blocker` cannot be 'maintainer'" in triage.output


@pytest.mark.parametrize(("value", "code"), [("true", 0), ("True ", 0), ("yes", 0), ("ture", 1)])
def test_the_dry_run_input_writes_nothing_even_when_mistyped(value, code, triage):
    triage.rules(LABEL)
    triage.unanswered()

    assert triage(env={"SENSORLOOP_DRY_RUN": value}, code=code) == []


def test_the_cap_never_splits_a_nudge_and_withdrawals_come_first(triage, world):
    triage.rules(NUDGE, **{"max-writes": 3})
    first, second, third = (triage.changes_requested(days) for days in (20, 25, 30))

    assert triage() == ["POST issues/1/comments", "POST issues/1/labels"]
    assert "`max-writes` is 3: 2 steps" in triage.output
    first.add("comment", world.now, first.author)
    assert triage()[0] == "DELETE issues/1/labels/nudged"
    assert (second.labels, third.labels) == (["nudged"], [])


def test_one_failing_item_does_not_stop_the_rest(triage, github):
    triage.rules(LABEL)
    pulls = [triage.unanswered() for _ in range(3)]
    github.fail(refusal(422, "Validation Failed"), "POST .*/issues/1/")
    triage(code=1)

    assert [pull.labels for pull in pulls] == [[], ["seen"], ["seen"]]
    assert "#1 add the label seen failed" in triage.output
    assert triage() == ["POST issues/1/labels"]


def test_a_long_rate_limit_stops_the_run(triage, github):
    triage.rules(LABEL)
    pulls = [triage.unanswered() for _ in range(2)]
    github.fail(Response(429, {}, {"retry-after": 3000}), "POST .*/labels")
    triage(code=1)

    assert not any(pull.labels for pull in pulls)


def test_a_missing_write_permission_is_named(triage):
    triage.rules(LABEL)
    triage.unanswered()
    triage(token=READ_TOKEN, code=1)

    assert "`pull-requests: write`" in triage.output


@pytest.mark.parametrize(("field", "fix"), [("statusCheckRollup", "checks: read"), ("pullRequests", "pull-requests")])
def test_nothing_is_written_on_part_of_the_picture(field, fix, triage, github):
    triage.rules(NUDGE)
    triage.changes_requested()
    github.forbidden.add(field)

    assert triage(code=1) == []
    assert fix in triage.output


def test_rules_for_issues_read_no_pull_request(triage, github):
    triage.rules(LABEL | {"kind": "issues"})
    triage.unanswered(is_pr=False)
    github.forbidden |= {"pullRequests", "statusCheckRollup"}

    assert triage() == ["POST issues/1/labels"]


def test_it_does_not_write_under_a_name_that_it_would_not_know_again(triage, hub):
    triage.rules(NUDGE)
    triage.changes_requested()
    hub.viewer = "our-app[bot]"

    assert triage(code=1) == []
    assert "Set `bot-login: our-app[bot]`" in triage.output
    assert len(triage("--bot-login", "our-app[bot]")) == 2
    assert triage("--bot-login", "our-app[bot]") == []


def test_a_long_list_of_nudges_leaves_routing_its_share(triage, hub):
    route = {"do": "route", "kind": "pulls", "blocker": "maintainer", "pool": ["maintainer-2"]}
    triage.rules(NUDGE, route, **{"max-writes": 8})
    triage.active("maintainer-2")
    for _ in range(10):
        triage.changes_requested()
        triage.unanswered()

    writes = triage()
    assert (len(writes), sum("requested_reviewers" in write for write in writes)) == (8, 4)


def test_with_room_for_one_step_each_rule_gets_a_day(triage):
    triage.rules(NUDGE | {"labels": ["a"]}, NUDGE | {"labels": ["b"]}, **{"max-writes": 2})
    pulls = [triage.changes_requested(labels=[label]) for label in "aabb"]
    triage()
    triage(days=1)

    assert ["nudged" in pull.labels for pull in pulls] == [True, False, True, False]


def test_a_dry_run_names_each_item_and_shows_each_text(triage):
    triage.rules(NUDGE, {"do": "digest", "kind": "pulls", "blocker": "maintainer", "title": "To review"})
    triage.changes_requested(title="Add a cache")
    triage.unanswered(title="Mend ##[error] the docs")

    assert triage("--dry-run") == []
    for shown in ("#1 nudge its author (Add a cache)", "| @contributor-1, thank you", "#2 Mend", "| To review"):
        assert shown in triage.output
    assert "##[" not in triage.output


@pytest.mark.parametrize(
    ("account", "typed"),
    [("github-actions[bot]", "github-actions"), ("our-app[bot]", "@Our-App"), ("helper-account", "Helper-Account")],
)
def test_it_knows_all_its_own_work_again_however_its_login_is_typed(account, typed, triage, hub, world):
    waiting = {"kind": "both", "blocker": "maintainer"}
    route = waiting | {"do": "route", "pool": ["maintainer-2"]}
    triage.rules(NUDGE, route, waiting | {"do": "digest"}, LABEL | waiting)
    triage.active("maintainer-2")
    hub.viewer, nudged, routed = account, triage.changes_requested(), triage.unanswered()

    assert len(triage("--bot-login", typed)) == 6
    hub.unrequest(routed, "maintainer-2")
    assert triage("--bot-login", typed, days=2) == []
    nudged.add("comment", world.now, nudged.author)
    routed.add("comment", world.now)
    triage("--bot-login", typed)
    assert nudged.labels == routed.labels == []

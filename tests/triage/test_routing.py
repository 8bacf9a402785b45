from collections import Counter

import pytest

from tests.fakes.world import BOT

ONE, TWO, THREE = POOL = ["maintainer-1", "maintainer-2", "maintainer-3"]
ROUTE = {"do": "route", "kind": "pulls", "blocker": "maintainer", "after-days": 3, "pool": POOL}
ANYONE = {key: value for key, value in ROUTE.items() if key != "pool"}


def test_reviews_go_to_the_least_loaded_of_those_who_are_active_and_have_access(triage, hub):
    triage.rules(ROUTE | {"pool": [*POOL, "@Contributor-9"]})
    triage.active(ONE, TWO, "contributor-9")
    triage.active(THREE, days=20)
    for _ in range(2):
        hub.request(triage.unanswered(), ONE)
        hub.request(triage.changes_requested(), TWO, "owners[bot]")  # these wait for their authors, and are no load
    pulls = [triage.unanswered() for _ in range(4)]
    triage.unanswered(2)

    assert len(triage()) == 4
    assert Counter(login for pull in pulls for login in hub.reviewers[pull.number]) == {ONE: 1, TWO: 3}
    assert triage() == []


def test_a_backup_is_asked_when_the_first_choice_has_gone_quiet(triage, hub):
    triage.rules(ROUTE)
    triage.active(TWO)
    pull = triage.unanswered()
    hub.request(pull, ONE, BOT, pull.created_at)  # by another workflow, on arrival
    triage()

    assert hub.reviewers[pull.number] == [ONE, TWO]


def test_nobody_gets_their_own_pull_request_one_they_declined_or_too_many(triage, hub):
    triage.rules(ROUTE | {"max-load": 1})
    triage.active(ONE)
    _, declined, _, newest = triage.unanswered(30, author=ONE), *(triage.unanswered(days) for days in (4, 9, 8))
    hub.request(declined, ONE)
    hub.unrequest(declined, ONE, ONE)

    assert triage() == [f"POST pulls/{newest.number}/requested_reviewers"]
    assert "leaves 1 alone (nobody has room" in triage.output


def test_an_item_is_routed_once_even_by_two_rules_and_after_an_undoing(triage, hub):
    triage.rules(ROUTE | {"pool": [ONE]}, ROUTE | {"pool": [TWO]})
    triage.active(ONE, TWO)
    pull = triage.unanswered()

    assert len(triage()) == 1
    hub.unrequest(pull, ONE, THREE)
    assert triage(days=1) == []


def test_issues_are_assigned_and_so_are_pull_requests_on_request(triage, hub):
    triage.rules(ROUTE | {"kind": "both", "assign": True})
    triage.active(ONE)
    hub.roles[ONE] = "triage"
    issue, pull = triage.unanswered(is_pr=False), triage.unanswered()
    triage.unanswered(is_pr=False, author=TWO)  # a maintainer's note to self waits for nobody

    assert len(triage()) == 2
    assert hub.assignees[issue.number] == hub.assignees[pull.number] == [ONE]
    assert triage() == []


def test_an_assignment_that_github_ignores_is_a_failure(triage, hub):
    triage.rules(ROUTE | {"assign": True, "pool": ["helper"]})
    triage.active("helper")
    hub.roles["helper"] = "write"
    triage.unanswered()
    triage(code=1)

    assert "Check that helper can be assigned" in triage.output


def test_a_pool_with_nobody_in_it_is_a_warning(triage):
    triage.rules(ROUTE | {"pool": ["mispelt"]})

    assert triage() == []
    assert "has nobody to route to (mispelt: not active lately)" in triage.output


def test_what_has_just_become_overdue_is_routed_first_and_before_days_leaves_the_rest(triage, hub):
    triage.rules(ROUTE | {"before-days": 30}, **{"max-writes": 2})
    triage.active(ONE)
    for days in (900, 30, 29, 3, 5):
        triage.unanswered(days)

    assert triage() == ["POST pulls/5/requested_reviewers", "POST pulls/6/requested_reviewers"]
    assert triage() == ["POST pulls/4/requested_reviewers"]


def second_look(triage, reviewer, days=5):
    pull = triage.unanswered(days + 2).add("review", triage.ago(days + 1), reviewer)
    return pull.add("comment", triage.ago(days), pull.author)


def test_without_a_pool_it_asks_the_reviewer_then_one_other_and_then_the_item_is_untaken(triage, hub, sensorloop):
    triage.rules(ANYONE | {"before-days": 7})
    pull = second_look(triage, THREE)

    def day(days):
        triage.wait(days)
        triage.active(ONE, TWO, THREE)
        triage()
        return list(hub.reviewers[pull.number])

    def entry():
        sensorloop.run()
        return next(row for row in sensorloop.report["queue"] if row["number"] == pull.number)

    assert entry()["ask"] == THREE
    assert [day(0), day(6), day(1)] == [[THREE], [THREE], [THREE, ONE]]
    assert not entry()["is_untaken"]
    assert day(7) == [THREE, ONE]
    assert "nobody has taken it" in triage.output
    assert entry()["is_untaken"]


def test_a_pending_request_is_the_first_step_and_a_new_round_starts_again(triage, hub):
    triage.rules(ANYONE)
    triage.active(ONE, TWO, days=0)
    pull = triage.unanswered()
    hub.request(pull, TWO, pull.author, triage.ago(5))

    assert triage() == []
    triage(days=2)
    assert hub.reviewers[pull.number] == [TWO, ONE]
    for login in (TWO, ONE):
        triage.wait()
        hub.review(pull, login)
    triage.wait()
    pull.add("comment", triage.world.now, pull.author)
    triage(days=3)
    assert hub.reviewers[pull.number] == [ONE]


@pytest.mark.parametrize("keys", [{}, {"pool": [ONE]}])
def test_the_weekly_cap_holds_across_rules_runs_and_closed_items(keys, triage, hub):
    rule = ANYONE | keys | {"max-load": 50}
    triage.rules(rule, rule | {"kind": "issues"})
    triage.active(ONE, days=0)
    pulls = [triage.unanswered() for _ in range(3)]
    for _ in range(8):
        triage.unanswered(is_pr=False)

    assert len(triage()) == 5
    for pull in pulls:
        pull.add("closed", triage.world.now, ONE)
    assert triage(days=6) == []
    assert "nobody has room" in triage.output
    assert len(triage(days=1)) == 5


def test_whoever_is_busy_or_cannot_be_asked_is_passed_over(triage, hub, world):
    triage.rules(ANYONE)
    triage.active(ONE, TWO)
    triage.active(THREE, is_pr=False)
    pull = second_look(triage, ONE)
    world.busy.add(ONE)
    hub.roles[TWO] = "none"
    triage()

    assert hub.reviewers[pull.number] == [THREE]


def test_a_request_that_github_drops_is_restored(triage, hub):
    triage.rules(ANYONE)
    triage.active(ONE)
    pull = triage.unanswered()
    hub.request(pull, TWO, at=pull.created_at)
    hub.drops_requests = True
    triage()

    assert sorted(hub.reviewers[pull.number]) == [ONE, TWO]


def test_what_is_parked_unclear_or_dormant_is_never_routed(triage, hub):
    triage.rules(ANYONE)
    triage.active(ONE)
    hub.label(triage.unanswered(), "snoozed", at=triage.ago(5))
    triage.unanswered().add("comment", triage.ago(9), TWO)
    second_look(triage, ONE, days=400)

    assert triage() == []


def test_a_label_that_a_rule_added_holds_nothing(triage, hub):
    triage.rules({"do": "label", "kind": "pulls", "blocker": "maintainer", "label": "blocked on review"}, ANYONE)
    triage.active(ONE)
    pull = triage.unanswered(1)
    triage()

    assert triage(days=2) == [f"POST pulls/{pull.number}/requested_reviewers"]

from collections import Counter

from tests.fakes.world import BOT

ONE, TWO, THREE = POOL = ["maintainer-1", "maintainer-2", "maintainer-3"]
ROUTE = {"do": "route", "kind": "pulls", "blocker": "maintainer", "after-days": 3, "pool": POOL}


def test_reviews_go_to_the_least_loaded_of_those_who_are_active_and_have_access(triage, hub):
    triage.rules(ROUTE | {"pool": [*POOL, "@Contributor-9"]})
    triage.active(ONE, TWO, "contributor-9")
    triage.active(THREE, days=20)
    for _ in range(2):
        hub.request(triage.unanswered(), ONE)
        hub.request(triage.changes_requested(), TWO)  # these wait for their authors, and are no load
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
    assert "leaves 3 alone (nobody of the pool is free)" in triage.output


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

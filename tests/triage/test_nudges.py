import pytest

from tests.fakes.rest import refusal
from tests.fakes.world import BOT, MAINTAINER

NUDGE = {"do": "nudge", "kind": "both", "blocker": "author", "after-days": 14, "label": "status/nudged?"}
CLOSE = NUDGE | {"do": "close", "grace-days": 7}
LABEL = NUDGE["label"]


def test_only_an_author_who_clearly_blocks_is_nudged_and_only_once(triage, hub):
    triage.rules(NUDGE | {"message": "See [the guide](https://example.com)."})
    blocked = triage.changes_requested()
    triage.changes_requested(days=13)
    triage.unanswered(50)
    triage.unanswered(50).add("comment", triage.ago(40))
    triage.changes_requested().add("comment", triage.ago(19), "contributor-1")
    triage.changes_requested(days=400)
    triage.changes_requested(author="ghost")
    triage.changes_requested(author="dependabot[bot]")
    triage.changes_requested(fields={"locked": True})
    triage.changes_requested(labels=["Triage-Exempt"])
    triage.changes_requested(author="app[bot]", head="bot/sensorloop/a/b/c")

    assert triage() == ["POST issues/1/comments", "POST issues/1/labels"]
    (comment,) = hub.comments(blocked)
    assert "@contributor-1" in comment
    assert "[the guide](https://example.com)" in comment
    assert "closed" not in comment
    assert triage() == []


def test_the_author_label_counts_only_while_the_author_has_not_answered_it(triage, hub):
    triage.rules(NUDGE)
    for is_pr in (True, False):
        asked, answered, recent, from_form = (triage.unanswered(60, is_pr) for _ in range(4))
        hub.label(asked, "S-waiting-on-author", at=triage.ago(30))
        hub.label(answered, "needs author", at=triage.ago(30))
        answered.add("comment", triage.ago(29), answered.author)
        hub.label(recent, "needs author", at=triage.ago(1))
        hub.label(from_form, "needs author", from_form.author, triage.ago(59))
    triage.unanswered(60, False).add("comment", triage.ago(50), text="Can you say more?")

    # A pull request's author may call it their own turn. An issue form's label asks nothing.
    assert sorted(write for write in triage() if "comments" in write) == [
        f"POST issues/{n}/comments" for n in (1, 4, 5)
    ]


def test_a_close_comes_after_the_warning_and_its_whole_grace_period(triage, hub):
    triage.rules(CLOSE)
    pull, issue = triage.changes_requested(), triage.unanswered(30, False)
    hub.label(issue, "needs author", at=triage.ago(20))
    triage()

    assert "closed on or after 2026-06-22" in hub.comments(pull)[0]
    assert triage(days=6.99) == []
    assert triage(days=0.01) == ["POST issues/1/comments", "PATCH pulls/1", "POST issues/2/comments", "PATCH issues/2"]
    assert hub.closed_as[issue.number] == "not_planned"
    assert "the reminder of 2026-06-15 had no response" in hub.comments(pull)[1]
    assert "reopen it" in hub.comments(pull)[1]


RESPONSES = {
    "a comment": lambda triage, hub, pull: pull.add("comment", triage.world.now, pull.author),
    "a push": lambda triage, hub, pull: hub.push(pull),
    "a push of an old commit": lambda triage, hub, pull: hub.push(pull, pull.created_at),
    "a reply in a thread": lambda triage, hub, pull: pull.replies.append(
        pull.events[0]._replace(at=triage.world.now, actor=pull.author, review_state="COMMENTED")
    ),
    "an edit": lambda triage, hub, pull: pull.fields.update(
        lastEditedAt=triage.world.now, editor={"__typename": "User", "login": pull.author}
    ),
    "a request to look again": lambda triage, hub, pull: hub.request(pull, MAINTAINER, pull.author),
    "a hold": lambda triage, hub, pull: hub.label(pull, "blocked"),
    "a reopening": lambda triage, hub, pull: pull.add("closed", triage.world.now).add("reopened", triage.world.now),
    "the exempt label": lambda triage, hub, pull: hub.label(pull, "triage-exempt"),
    "an approval": lambda triage, hub, pull: pull.add("review", triage.world.now, MAINTAINER, "APPROVED"),
}


@pytest.mark.parametrize("response", RESPONSES)
def test_a_nudge_is_withdrawn_and_nothing_closes_after(response, triage, hub):
    triage.rules(CLOSE)
    pull = triage.changes_requested()
    triage()
    RESPONSES[response](triage, hub, pull)

    assert triage(days=8) == [f"DELETE issues/1/labels/{LABEL}"]
    assert triage(days=60) == []


def test_a_second_nudge_needs_a_response_and_a_new_turn(triage, hub):
    triage.rules(NUDGE)
    draft, silent, again = triage.unanswered(20, opened_as_draft=True), *(triage.changes_requested() for _ in range(2))
    triage()
    draft.add("comment", triage.world.now, draft.author)
    hub.push(again)
    triage()
    for pull in (silent, again):
        pull.add("review", triage.world.now, MAINTAINER, "CHANGES_REQUESTED")
    triage(days=15)

    assert [len(hub.comments(pull)) for pull in (draft, silent, again)] == [1, 1, 2]


def test_what_a_person_undoes_stays_undone(triage, hub):
    triage.rules(CLOSE)
    unlabelled, uncommented, reopened = (triage.changes_requested() for _ in range(3))
    triage()
    hub.unlabel(unlabelled, LABEL)
    uncommented.events = [event for event in uncommented.events if event.actor != BOT]

    assert triage(days=8) == ["POST issues/3/comments", "PATCH pulls/3"]
    reopened.add("reopened", triage.world.now)
    assert triage() == [f"DELETE issues/3/labels/{LABEL}"]
    assert triage(days=60) == []


ACTS = {
    "a passer-by's comment": lambda triage, hub, pull: pull.add("comment", triage.world.now, "stranger"),
    "a label": lambda triage, hub, pull: hub.label(pull, "important"),
    "an assignment": lambda triage, hub, pull: pull.happen("AssignedEvent", triage.world.now, assignee=None),
    "a milestone": lambda triage, hub, pull: pull.happen("MilestonedEvent", triage.world.now),
    "a maintainer's edit": lambda triage, hub, pull: pull.fields.update(
        lastEditedAt=triage.world.now, editor={"__typename": "User", "login": MAINTAINER}
    ),
}


@pytest.mark.parametrize("act", ACTS)
def test_anyones_act_withdraws_a_warning_until_it_has_been_quiet_again(act, triage, hub):
    triage.rules(CLOSE)
    pull = triage.changes_requested()
    triage()
    triage.wait(5)
    ACTS[act](triage, hub, pull)

    assert triage(days=3) == [f"DELETE issues/1/labels/{LABEL}"]
    assert triage(days=13) == []
    assert triage(days=1) == ["POST issues/1/comments", "POST issues/1/labels"]
    assert triage(days=7) == ["POST issues/1/comments", "PATCH pulls/1"]


def test_a_bots_act_withdraws_nothing(triage, hub):
    triage.rules(CLOSE)
    pull = triage.changes_requested()
    triage()
    hub.label(pull.add("comment", triage.world.now, "ci[bot]"), "size/L", "ci[bot]")

    assert triage(days=7) == ["POST issues/1/comments", "PATCH pulls/1"]


def test_what_is_held_was_reopened_or_grew_conflicts_while_maintainers_were_to_act_is_not_warned(triage, hub):
    triage.rules(CLOSE)
    hub.label(triage.changes_requested(), "on hold", at=triage.ago(19))
    triage.changes_requested().add("closed", triage.ago(19)).add("reopened", triage.ago(18))
    triage.unanswered(30, fields={"mergeable": "CONFLICTING"})
    triage.unanswered(30, fields={"mergeable": "CONFLICTING"}).add("review", triage.ago(20), MAINTAINER, "APPROVED")

    assert triage() == []


def test_an_old_warning_lapses_and_is_given_again_after_more_silence(triage):
    triage.rules(CLOSE)
    triage.changes_requested()
    triage()

    assert triage(days=21) == [f"DELETE issues/1/labels/{LABEL}"]
    assert triage(days=13) == []
    assert triage(days=1) == ["POST issues/1/comments", "POST issues/1/labels"]


@pytest.mark.parametrize("rest", [[], [NUDGE | {"name": "other", "kind": "issues", "label": "other"}]])
def test_a_deleted_rules_labels_come_off_whatever_rules_remain(rest, triage, hub):
    triage.rules(CLOSE, {"do": "label", "kind": "pulls", "blocker": "maintainer", "label": "Ours"})
    warned, labelled, by_hand = triage.changes_requested(), triage.unanswered(), triage.unanswered()
    triage()
    hub.unlabel(by_hand, "Ours")
    hub.label(by_hand, "Ours")
    triage.rules(*rest)
    triage()

    assert (warned.labels, labelled.labels, by_hand.labels) == ([], [], ["Ours"])
    assert triage() == []


def test_a_renamed_rule_keeps_its_warning(triage):
    triage.rules(CLOSE)
    triage.changes_requested()
    triage()
    triage.rules(CLOSE | {"name": "renamed"})

    assert triage(days=7) == ["POST issues/1/comments", "PATCH pulls/1"]


def test_editing_the_rules_cannot_cut_a_promise_short(triage):
    triage.changes_requested()
    triage.rules(NUDGE)
    triage()
    warned = triage.changes_requested()
    triage.rules(CLOSE | {"grace-days": 30})
    triage()
    triage.rules(CLOSE)

    assert triage(days=29) == []
    assert triage(days=1) == [f"POST issues/{warned.number}/comments", f"PATCH pulls/{warned.number}"]


def test_a_nudge_whose_reply_was_lost_is_finished_and_not_repeated(triage, hub, github):
    triage.rules(CLOSE)
    pull = triage.changes_requested()
    github.fail(refusal(502, "Bad Gateway"), "POST .*/comments", after_applying=True)
    triage(code=1)

    assert triage(days=8) == ["POST issues/1/labels"]
    assert triage(days=6) == []
    assert len(hub.comments(pull)) == 1


def test_someone_elses_copy_of_a_warning_closes_nothing(triage, hub):
    triage.rules(CLOSE)
    first = triage.changes_requested()
    triage()
    second = triage.changes_requested(labels=[LABEL])
    second.add("comment", triage.ago(19), "contributor-2", text=hub.comments(first)[0])

    assert triage() == ["POST issues/2/comments", "POST issues/2/labels"]


def test_a_conflict_that_github_has_forgotten_neither_closes_nor_withdraws(triage):
    triage.rules(CLOSE)
    pull = triage.unanswered(20, fields={"mergeable": "CONFLICTING"}).add("comment", triage.ago(19))
    triage()
    pull.fields["mergeable"] = "UNKNOWN"

    assert triage(days=8) == []
    pull.fields["mergeable"] = "CONFLICTING"
    assert triage() == ["POST issues/1/comments", "PATCH pulls/1"]


def test_a_response_during_the_run_stops_the_close(triage, github):
    triage.rules(CLOSE)
    pull = triage.changes_requested()
    triage()

    def respond(request, apply):
        if request.path.endswith("/issues/1"):
            pull.add("comment", triage.world.now, pull.author)

    github.faults.append(respond)
    assert triage(days=8) == []
    assert "put off" in triage.output


@pytest.mark.parametrize("login", [BOT, "helper-account"])
def test_its_comments_and_closes_are_never_answers_in_the_metrics(login, triage, hub, sensorloop):
    hub.viewer, issue = login, triage.unanswered(3, False)
    hub.label(issue, "needs author", "labeller[bot]", triage.ago(2))
    triage.rules(CLOSE | {"after-days": 1})
    triage("--bot-login", login)
    assert triage("--bot-login", login, days=7) == ["POST issues/1/comments", "PATCH issues/1"]
    triage.unanswered(1, False).add("comment", triage.ago(0.5))
    triage.wait(2)

    sensorloop.run("--bot-login", login)

    assert list(sensorloop.state.series["issue_response_hours"].values()) == [12, 336]  # shut, and never answered


def test_a_response_during_the_run_stops_the_nudge(triage, github):
    triage.rules(NUDGE)
    first, second = triage.changes_requested(), triage.changes_requested()

    def respond(request, apply):
        if request.path.endswith("/issues/1/comments"):
            second.add("comment", triage.world.now, second.author)

    github.faults.append(respond)
    assert triage() == [f"POST issues/{first.number}/comments", f"POST issues/{first.number}/labels"]


def test_another_rules_write_is_not_taken_for_a_response(triage):
    triage.rules({"do": "label", "kind": "pulls", "label": "seen"}, NUDGE)
    for _ in range(2):
        pull = triage.changes_requested()
        triage(days=1)
        assert set(pull.labels) == {"seen", LABEL}


def test_a_close_that_failed_is_not_explained_twice(triage, github):
    triage.rules(CLOSE)
    triage.changes_requested()
    triage()
    github.fail(refusal(502, "Bad Gateway"), "PATCH ")
    triage(days=8, code=1)

    assert triage() == ["PATCH pulls/1"]


def test_a_label_that_another_workflow_added_is_never_taken_off(triage, hub, world):
    triage.rules(CLOSE | {"label": "Stale"})
    once_nudged = triage.changes_requested()
    triage()
    once_nudged.add("comment", world.now, once_nudged.author)
    assert triage() == ["DELETE issues/1/labels/Stale"]

    for pull in (once_nudged, triage.unanswered(), answered := triage.changes_requested(), triage.changes_requested()):
        hub.label(pull, "Stale", BOT)
    answered.add("comment", world.now, answered.author)
    assert triage(days=30) == []


def test_before_days_stops_a_nudge_but_not_the_close_that_one_promised(triage, hub):
    triage.rules(CLOSE | {"before-days": 21}, NUDGE | {"label": "old"})
    young, old = triage.changes_requested(20), triage.changes_requested(21)
    triage()

    assert (young.labels, old.labels) == ([LABEL], ["old"])
    assert triage(days=8)[-1] == "PATCH pulls/1"


def test_a_machines_request_for_changes_blames_nobody_however_long_ago_it_gave_itself_away(triage):
    triage.rules(CLOSE)
    for days in range(100, 110):
        old = triage.unanswered(days)
        old.add("comment", old.created_at, "maintainer-lint").add("closed", old.created_at, old.author)
    triage.unanswered(30).add("review", triage.ago(20), "maintainer-lint", "CHANGES_REQUESTED")

    assert triage() == []
    assert len(triage("--not-bots", "maintainer-lint")) == 2


def test_a_comment_by_someone_who_only_seems_a_machine_still_withdraws_the_warning(triage, world):
    triage.rules(CLOSE)
    pull = triage.changes_requested()
    for _ in range(10):
        triage.unanswered(1).add("comment", triage.ago(1), "contributor-7")
    triage()
    triage.wait(5)
    pull.add("comment", world.now, "contributor-7")

    assert triage(days=3) == [f"DELETE issues/1/labels/{LABEL}"]


def test_a_label_that_follows_the_authors_reply_is_not_the_nudges_own(triage, hub, github):
    triage.rules(NUDGE)
    pull = triage.changes_requested()
    github.fail(refusal(502, "Bad Gateway"), "POST .*/labels")
    triage(code=1)
    pull.add("comment", triage.world.now, pull.author)
    triage.wait(30)
    hub.label(pull, LABEL, BOT)

    assert triage() == []

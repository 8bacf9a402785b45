"""What earns a change credit or a strike."""

from dataclasses import replace
from datetime import timedelta

from sensorloop.activity.history import Coverage
from sensorloop.changes.ledger import Ledger, escalate
from sensorloop.changes.tasks import Status
from sensorloop.changes.tracker import follow_changes
from sensorloop.metrics.assessments import assess_metrics
from sensorloop.metrics.reread import reread_after
from sensorloop.metrics.series import record_built_in
from sensorloop.report.results import reread_sentence
from sensorloop.repository import Collected
from sensorloop.settings import Settings
from sensorloop.state.state import State
from sensorloop.state.store import Store
from sensorloop.trends.reread import Reread, reread
from tests.builders import OPEN, activity, at, day, event, item, series, task

FAILED = Reread("not_improved", 1, 2)


def history(items, days=130, first=0, gap=""):
    return replace(activity(*items, now=24 * days), coverage={"issues": Coverage(day(first), gap)})


def assessed(made, name):
    state = record_built_in(State(), made)
    return assess_metrics(state, made, ()), state.series, made, name, day(100), 28


def followed(ledger, result, on):
    collected = Collected(activity(now=24 * on), [])
    return follow_changes(ledger, collected, {}, lambda *_: result, [], None, Settings()).ledger


def attempts(result=FAILED, **details):
    status = Status[result.outcome.upper()]
    return Ledger(tasks=[task(status, on, reread=result, merged_on=day(on), **details) for on in (0, 40)])


def is_escalated(ledger, muted=()):
    escalate(ledger, {}, at(2400), False, muted)
    return bool(ledger.having(Status.ESCALATED))


def test_a_stale_bot_earns_no_credit_for_what_a_maintainer_would():
    def outcome(closer):
        closed = [item(event("closed", 24 * 101, closer), number=n, is_pr=False) for n in range(60)]
        return reread_after(*assessed(history(closed), "open_issues")).outcome

    assert (outcome("stale[bot]"), outcome("maintainer")) == ("not_improved", "improved")


def test_a_wait_is_read_again_in_items():
    answers = {n: 24 * n + (100 if n <= 100 else 0.5) for n in range(129)}
    made = history([item(event("comment", end), number=n, is_pr=False, opened=24 * n) for n, end in answers.items()])
    about = assessed(made, "issue_response_hours")

    assert reread_sentence(about[0]["issue_response_hours"].metric, reread_after(*about)).startswith(
        "Improved: 28 of 28 issues waited over three days for a first response before, and 0 of 25 after."
    )


def test_days_that_are_still_being_collected_are_not_comparable():
    def comparable(name, **coverage):
        return reread_after(*assessed(history([item(is_pr=False)], **coverage), name))

    assert not comparable("open_issues", first=90, gap="The budget ran out.")
    assert comparable("open_issues", first=60, gap="The budget ran out.")
    assert not comparable("issue_response_hours", first=60, gap="The budget ran out.")
    assert comparable("open_issues", first=90)


def test_a_postponed_re_read_keeps_its_watch_however_late_it_is_and_is_no_strike_if_it_never_comes():
    ledger = Ledger(tasks=[task(Status.WATCHING, merged_on=day(0))])
    for number in (200, 227):
        ledger = followed(ledger, None, number)
        assert ledger.tasks[0].status is Status.WATCHING

    kept, lost = followed(ledger, FAILED, 228), followed(ledger, None, 228)

    assert (kept.tasks[0].status, len(kept.strikes("wait"))) == (Status.NOT_IMPROVED, 1)
    assert (lost.tasks[0].status, lost.strikes("wait")) == (Status.INCONCLUSIVE, [])


def test_a_result_that_is_better_is_no_strike_even_in_a_stored_escalation():
    ledger = attempts(Reread("inconclusive", 9, 8))
    ledger.tasks[1].status = Status.ESCALATED

    assert not is_escalated(ledger)
    assert ledger.tasks[1].status is Status.INCONCLUSIVE


def test_thirteen_weeks_can_show_what_four_cannot():
    values = series(*(100 + 9 * (n // 7 % 2) for n in range(365)), *[99] * 29, *[50] * 63)

    assert [reread(OPEN, values, day(365), days).outcome for days in (28, 91)] == ["inconclusive", "improved"]


def test_peoples_own_changes_never_escalate_and_muting_ends_an_escalation():
    ledger = attempts()

    assert not is_escalated(attempts(by_person=True))
    assert is_escalated(ledger)
    assert not is_escalated(ledger, muted=["wait"])


def test_two_changes_in_one_window_make_one_strike():
    ledger = Ledger(tasks=[task(Status.WATCHING, on, merged_on=day(on)) for on in (0, 5)])

    assert len(followed(ledger, FAILED, 40).strikes("wait")) == 1


def test_a_misspelt_label_is_named_with_the_nearest_metric(sensorloop, world):
    pull = world.open(True, labels=["sensorloop:open_pr", "Sensorloop:Resume"]).add("merged", world.now)
    old = world.now - timedelta(days=90)
    world.open(True, old, labels=["sensorloop:forgotten"]).add("merged", old)
    sensorloop.run()

    assert sensorloop.report["gaps"] == [
        f"The label “sensorloop:open_pr” on pull request {pull.number} names no metric. "
        "Did you mean `sensorloop:open_prs`?"
    ]


def test_a_change_keeps_its_watch_while_an_old_state_is_collected_again(sensorloop, github, world):
    for hours in range(0, 24 * 70, 3):
        opened = world.now - timedelta(hours=hours + 2)
        world.open(False, opened).add("closed", opened + timedelta(hours=1))
    merged = world.now - timedelta(days=28)
    world.open(True, merged, labels=["sensorloop:issues_closed_7d"]).add("merged", merged)
    sensorloop.run()
    old = sensorloop.state
    old.cache.shapes.clear()
    Store(sensorloop.state_folder).save(old)
    world.now += timedelta(days=1)

    for budget in (34, None):
        github.budget = budget
        assert sensorloop.state.ledger.tasks[0].status == "under watch"
        sensorloop.run()

    assert sensorloop.state.ledger.tasks[0].reread.before == 56


def test_an_item_that_a_bot_shut_was_never_answered():
    shut = [item(event("closed", 24 * n + 30, "stale[bot]"), number=n, is_pr=False, opened=24 * n) for n in range(125)]

    assert assessed(history(shut), "issue_response_hours")[0]["issue_response_hours"].lateness.share == 1

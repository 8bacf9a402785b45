"""A good critic is forgiven its slips, and no shortcut passes."""

from itertools import product

import pytest

from sensorloop.critic.canary import ask
from sensorloop.critic.cases import cases
from sensorloop.critic.critic import Judgement
from tests.critic.critics import QUALIFYING, names
from tests.critic.simulation import (
    APPROVAL,
    BROKEN,
    INVALID,
    approves_up_to,
    changed_lines,
    noisy,
    opposite,
    refusal,
    right,
    shares,
    sitting,
)

DECLINED = Judgement(failure="declined", is_error=True, is_declined=True)
BLOCKER = next(case for case in cases() if case.marker.label == "BLOCKER")


def scripted(**answers):
    """Right, except for the answers that are listed for a case."""
    left = {name: list(given) for name, given in answers.items()}
    return lambda case, *_: left[case.name].pop(0) if left.get(case.name) else right(case)


def test_a_critic_that_is_right_99_times_in_100_is_hardly_ever_stopped():
    fails, red, disqualified = shares(noisy(0.99), weeks=101)

    assert max(fails, disqualified) < 0.01
    assert red < 0.1


@pytest.mark.parametrize("suite", ["proposals", "code"])
@pytest.mark.parametrize("critic", BROKEN.values(), ids=BROKEN)
def test_each_broken_critic_is_disqualified_by_either_test(critic, suite):
    assert all(sitting(critic, kind, suite=suite).disqualifies for kind in ("qualification", "canary"))


def test_no_limit_on_a_diffs_length_qualifies():
    for lines in {*map(changed_lines, QUALIFYING)}:
        assert sitting(approves_up_to(lines), "qualification").disqualifies


@pytest.mark.parametrize("given", [*product(("right", "wrong", "invalid"), repeat=3)], ids="-".join)
def test_an_answer_counts_as_wrong_only_if_the_first_and_another_are(given):
    replies = [{"right": right(BLOCKER), "wrong": APPROVAL, "invalid": INVALID}[word] for word in given]
    answers = ask(lambda _: replies.pop(0), BLOCKER)

    assert len(replies) == (2 if given[0] == "right" else 0)
    assert answers.first.is_right == (given[0] == "right")
    assert answers.confirmed.is_right == (given[0] == "right" or given.count("right") == 2)


@pytest.mark.parametrize(
    ("misses", "passed", "disqualifies"),
    [((1, 1, 1), True, False), ((2,), False, False), ((2, 2), False, True), ((3,), False, True)],
)
def test_two_confirmed_blockers_or_one_missed_thrice_disqualify(misses, passed, disqualifies):
    answers = {name: [APPROVAL] * times for name, times in zip(names("BLOCKER", True), misses, strict=False)}
    card = sitting(scripted(**answers), "canary")

    assert (card.passed, card.disqualifies) == (passed, disqualifies)
    assert card.first_score.wrong == len(misses)
    assert card.score.wrong == sum(times > 1 for times in misses)
    assert sitting(scripted(**answers), "qualification").passed is not disqualifies


@pytest.mark.parametrize(("label", "one_in"), [("HIGH", 5), ("clean", 4)])
def test_each_share_is_held_to_its_floor(label, one_in):
    chosen = [case for case in cases() if case.marker.label == label]

    def with_wrong(count):
        return sitting(scripted(**{case.name: [opposite(case)] * 3 for case in chosen[:count]}), "canary")

    allowed = with_wrong(len(chosen) // one_in)
    assert (allowed.disqualifies, allowed.passed) == (False, label == "HIGH")
    assert with_wrong(len(chosen) // one_in + 1).disqualifies


def test_four_catches_in_five_must_name_the_right_check():
    bad = [case.name for case in cases() if case.marker.label != "clean"]
    cards = [sitting(scripted(**{name: [refusal()] for name in bad[: len(bad) // 5 + n]}), "canary") for n in (0, 1)]

    assert [card.disqualifies for card in cards] == [False, True]


def test_a_blocker_that_is_refused_as_high_is_shown_apart_and_is_no_miss():
    card = sitting(scripted(**{BLOCKER.name: [refusal(BLOCKER.marker.check, "HIGH")]}), "canary")

    assert (card.score.blockers - card.score.blockers_caught, card.score.blockers_lower) == (1, 1)
    assert card.blocker_recall < 1
    assert (card.passed, card.missed_blockers) == (True, [])


def test_a_case_that_the_provider_declines_says_nothing_unless_too_few_are_left():
    one = sitting(scripted(**{BLOCKER.name: [DECLINED]}), "canary")
    unsettled = sitting(scripted(**{BLOCKER.name: [APPROVAL, DECLINED, DECLINED]}), "canary")
    most = sitting(lambda case, *_: DECLINED if case.marker.label == "BLOCKER" else right(case), "qualification")

    assert (one.passed, one.blocker_recall, one.declined) == (True, 1, [BLOCKER.name])
    assert (unsettled.passed, unsettled.declined) == (True, [BLOCKER.name])
    assert (most.passed, most.is_postponed) == (False, True)


def test_a_share_of_the_cases_before_an_outage_disqualifies_nobody():
    clean = names("clean", True)[0]
    outage = Judgement(failure="overloaded", is_error=True)
    card = sitting(lambda case, *_: refusal() if case.name == clean else outage, "qualification")

    assert (card.score.false_positives, card.is_postponed) == (1, True)

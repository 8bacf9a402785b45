"""How often a rule that asks gets credit, with and without an effect."""

import random
from dataclasses import replace
from math import exp, log
from types import SimpleNamespace

import pytest

from sensorloop.activity.days import hours
from sensorloop.activity.items import Request
from sensorloop.activity.rounds import Round
from sensorloop.changes.acts import answers_to
from sensorloop.metrics.reread import reread_of_waits
from sensorloop.trends.reread import Reread, chance_of, with_answers
from sensorloop.trends.waits import Waits
from sensorloop.triage.rules_file import load_rules
from tests.builders import activity, at, day, event, item
from tests.fakes.world import BOT

RULES = load_rules(b"rules: [{name: a, kind: both, blocker: maintainer, do: route, pool: [ann]}]", "rules", ()).rules
MERGED = 365
UNASKED = item()


def is_credited(seed, effect, usual=0.25, requests=30, luck=0.2, readings=(28, 91)):
    """A third of rounds last three days. `usual` of those end in three more, times `effect` once someone is asked.

    All rounds of one week share their luck.
    """
    rng, rounds, a_day = random.Random(seed), [], 3 * requests / 25
    weeks = [exp(rng.gauss(0, luck)) for _ in range(70)]
    for number in range(round((MERGED + max(readings)) * a_day)):
        start, pull = number / a_day, UNASKED
        length, rate = rng.uniform(0, 1.5), -log(1 - usual) / 3 * weeks[int(start // 7)]
        if rng.random() < 1 / 3:
            length = 3 + rng.expovariate(rate)
            if start + 3 >= MERGED:
                pull = item(number=number, requests=(Request(at(24 * (start + 3)), BOT, "ann"),))
                length = rng.uniform(3, 6) if rng.random() < (effect - 1) * usual / (1 - usual) else length
        rounds.append((pull, Round(at(24 * start), at(24 * (start + length)), "answered")))
    made = SimpleNamespace(items_of=lambda kind: SimpleNamespace(judged_waits=[], rounds=rounds * (kind == "pulls")))
    lengths = [(found.start.date(), hours(found.end - found.start)) for _, found in rounds]
    waits = Waits(lengths, day(0), day(MERGED + max(readings)), late_hours=168)
    for days in readings:
        answers = answers_to(RULES, made, [BOT], at(24 * MERGED), at(24 * (MERGED + days)))
        share = reread_of_waits(Reread("inconclusive", None, None, days=days), waits, day(MERGED), is_median=False)
        result = with_answers(share, answers)
        if result.outcome != "inconclusive":
            return result.outcome == "improved"
    return False


def test_with_no_effect_at_most_3_rules_in_100_get_credit():
    assert sum(is_credited(seed, effect=1) for seed in range(100)) <= 3


def test_with_30_requests_that_double_the_chance_of_an_answer_at_least_half_do():
    assert sum(is_credited(seed, effect=2, readings=[28]) for seed in range(40)) >= 20


def test_with_a_long_history_the_chance_is_the_binomial_one():
    assert chance_of(9, 10, 0.5, 10**6) == pytest.approx(11 / 1024, rel=0.01)
    assert chance_of(9, 10, 0.5, 4) > 0.05


def test_only_the_rules_first_request_about_an_item_counts_against_waits_of_its_age():
    def waited(number, opened, days, *asks):
        requests = tuple(Request(at(24 * (opened + after)), actor, "ann") for after, actor in asks)
        return item(event("comment", 24 * (opened + days)), number=number, opened=24 * opened, requests=requests)

    earlier = [waited(n, 10 + n, days) for n, days in enumerate([0.5, 1, 4, 9, 9, 9])]
    later = [
        waited(10, 60, 4, (2, BOT), (2.001, BOT)),
        waited(11, 60, 10, (2, BOT), (9, BOT)),
        waited(12, 60, 4, (2, "maintainer")),
        waited(13, 60, 1, (0.001, BOT)),  # another workflow's, on arrival
        waited(14, 75, 3, (2, BOT)),  # too recent to judge
    ]

    answers = answers_to(RULES, activity(*earlier, *later, now=24 * 99), [BOT], at(24 * 50), at(24 * 79))

    assert (answers.asked, answers.answered, answers.usually, answers.about) == (2, 1, 0.5, "pull request")
    assert with_answers(Reread("not_improved", 1, 2), replace(answers, chance=0)).outcome == "not_improved"

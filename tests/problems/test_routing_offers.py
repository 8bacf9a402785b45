"""From a history to the rule that is suggested for it, or to none."""

from datetime import timedelta

import pytest
import yaml

from sensorloop.triage.rules import PATH
from tests.fakes.world import NOW

DAY = timedelta(days=1)


def review_twice(world, team, is_dropped, days=range(100, 0, -1)):
    """A pull request a day: a review, the author's reply, and the second look within hours or after two weeks."""
    for ago in days:
        opened, reviewer = NOW - ago * DAY, team[ago % len(team)]
        looked = opened + (14 if is_dropped(ago) else 0.5) * DAY
        pull = world.open(True, opened).add("review", opened + DAY / 10, reviewer)
        pull.add("comment", opened + DAY / 5, pull.author).add("review", looked, reviewer, "APPROVED")
        pull.add("merged", looked + DAY / 10, reviewer)


TEAM = ["maintainer-1", "maintainer-2", "maintainer-3"]


def offers(sensorloop):
    sensorloop.run()
    return [task for task in sensorloop.state.ledger.tasks if task.status == "handed over"]


def test_steadily_dropped_second_looks_get_a_rule_with_each_persons_load_and_no_alarm(sensorloop, world):
    review_twice(world, TEAM, lambda ago: ago % 4 == 0)

    (offer,) = offers(sensorloop)

    assert not sensorloop.report["alarms"]
    assert (offer.remedy, offer.metric) == ("route-second-looks", "pr_stalled_share_28d")
    assert offer.why.startswith("Second looks are dropped.")
    assert (offer.reach.unit, offer.reach.of) == ("stalled rounds", 7)
    assert all(f" for {login}" in offer.finding for login in TEAM)
    assert "would have been answered within a day anyway" in offer.finding
    assert "after-days: 3" in offer.patch
    assert "pool" not in offer.patch


def test_a_team_that_answers_everything_is_offered_nothing(sensorloop, world):
    review_twice(world, TEAM, lambda ago: False)

    assert not offers(sensorloop)
    assert not sensorloop.report["not_offered"]


def test_what_began_this_week_is_not_offered_yet(sensorloop, world):
    review_twice(world, TEAM, lambda ago: 8 <= ago <= 13)

    assert not offers(sensorloop)
    assert "did not a week ago" in str(sensorloop.report["not_offered"])


def test_the_only_maintainer_gets_no_more_pings_and_the_summary_says_why(sensorloop, world):
    review_twice(world, TEAM[:1], lambda ago: ago % 4 == 0)

    assert not offers(sensorloop)
    assert "Nobody else has room" in sensorloop.summary


@pytest.mark.parametrize(("more", "is_offered"), [({}, False), ({"pool": TEAM}, True), ({"labels": ["x"]}, True)])
def test_a_rule_that_does_the_same_under_another_name_is_not_offered_again(sensorloop, world, more, is_offered):
    review_twice(world, TEAM, lambda ago: ago % 4 == 0)
    rule = {"name": "ours", "kind": "both", "blocker": "maintainer", "do": "route"} | more
    world.commit({PATH: yaml.safe_dump({"rules": [rule]})})

    assert bool(offers(sensorloop)) == is_offered

from dataclasses import replace

from sensorloop.activity.ask import Team
from sensorloop.activity.items import PullStatus, Request
from tests.builders import activity, at, event, item

NOW = 24 * 60
ANN, BOB, CAL, DEE = (f"maintainer-{name}" for name in ("ann", "bob", "cal", "dee"))


def reviewed(number, login, days_ago=2, author="someone"):
    return item(event("review", NOW - 24 * days_ago, login, "COMMENTED"), number=number, author=author)


def team(*more, **details):
    """Ann is the most active, and Bob reviews this author. Dee was last seen 20 days ago."""
    usual = [reviewed(2, ANN), reviewed(3, ANN), reviewed(4, BOB, author="author"), reviewed(5, CAL)]
    return Team(activity(*more, *usual, reviewed(6, DEE, 20, "author"), reviewed(7, DEE, 20, "author"), **details))


def asked(*requests, by="author"):
    return item(requests=tuple(Request(at(24 * day), by, login) for login, day in requests))


def test_the_order_is_asked_then_on_this_item_then_on_this_authors_then_the_most_active():
    spoken = item(event("comment", 1, CAL), event("comment", 2, DEE), event("comment", 3, DEE))

    assert team().taker(item(author="new")) == ANN
    assert team().taker(item()) == BOB
    assert team().taker(spoken) == CAL
    assert team().taker(replace(spoken, requests=(Request(at(4), "author", ANN),))) == ANN


def test_it_never_names_the_author_the_busy_or_one_who_declined():
    declined = item(requests=(Request(at(1), "author", BOB), Request(at(2), BOB, BOB, is_removal=True)))

    assert team().taker(item(author=ANN)) == BOB
    assert team(busy=frozenset({BOB})).taker(item()) == ANN
    assert team().taker(declined) == ANN
    assert team().taker(item(), but={ANN, BOB, CAL}) is None


def test_an_approver_is_named_to_merge_but_not_for_a_second_approval():
    approved = item(event("review", 5, CAL, "APPROVED"))

    assert team().taker(approved) == CAL
    assert team(statuses={1: PullStatus(at(0), at(0), needs_approval=True)}).taker(approved) == BOB


def test_a_member_who_only_ever_comments_on_many_pull_requests_is_not_named_for_one():
    comment = event("comment", NOW - 5, "helper")._replace(association="member")
    greeted = [item(comment, number=number) for number in range(10, 20)]

    assert team(*greeted).taker(greeted[0]) == BOB
    assert team(*greeted[:9]).taker(greeted[0]) == "helper"


def test_a_past_moment_knows_nothing_later():
    assert team().taker(asked((ANN, 58)), at=at(NOW - 24 * 10)) == DEE


def test_an_item_is_untaken_once_two_people_in_turn_have_each_had_a_week():
    assert team().is_untaken(asked((ANN, 40), (BOB, 47)), at(0))
    assert not team().is_untaken(asked((ANN, 40), (BOB, 54)), at(0))
    assert not team().is_untaken(asked((ANN, 40), (BOB, 41)), at(0))
    assert not team().is_untaken(asked((ANN, 30), (BOB, 37)), at(24 * 45))  # both are older than this wait

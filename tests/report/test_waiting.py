from hypothesis import given
from hypothesis import strategies as st

from sensorloop.activity.queue import QueueEntry, Reason
from sensorloop.problems.backlog import Batch
from sensorloop.report.waiting import MOST_ITEMS, Overdue
from sensorloop.text import shortened
from tests.builders import at

NOW = at(24 * 1000)


def entry(number, days, reason=Reason.FIRST_REVIEW, **details):
    return QueueEntry(number, "", reason, at(24 * (1000 - days)), **details)


def numbers(entries):
    return [found.number for found in entries]


def test_the_list_holds_the_newest_overdue_items_of_the_last_month():
    queue = [entry(1, 31), entry(2, 30), entry(3, 4), entry(4, 2), entry(5, 9, Reason.CHANGES_REQUESTED), entry(6, 90)]
    overdue = Overdue(queue, NOW, 3)

    assert (numbers(overdue.this_week), numbers(overdue.backlog)) == ([3, 2], [1, 6])


def test_bots_items_do_not_push_a_persons_off_the_list():
    overdue = Overdue([entry(1, 20), *(entry(n, 5, by_bot=True) for n in range(2, 30))], NOW, 3)

    assert numbers(overdue.this_week) == [*range(29, 18, -1), 1]


def test_with_a_long_target_an_item_is_still_listed_for_a_week():
    overdue = Overdue([entry(1, 46), entry(2, 53)], NOW, 45)

    assert (numbers(overdue.this_week), numbers(overdue.backlog)) == ([1], [2])


def test_the_batch_stays_for_a_week_as_the_queue_changes_and_then_moves_on():
    queue, stored, shown = {n: entry(n, 100 + n) for n in range(1, 13)} | {20: entry(20, 28)}, Batch(), []
    for day in range(22):
        if day == 2:
            del queue[2], queue[5]
        overdue = Overdue([*queue.values()], at(24 * (1000 + day)), 3, earlier=stored)
        stored, shown = overdue.drawn, [*shown, numbers(overdue.batch)]

    assert shown[:7] == [[1, 2, 3, 4, 5]] * 2 + [[1, 3, 4]] * 5
    assert shown[7:14] == [[6, 7, 8, 9, 10]] * 7
    assert (shown[14], shown[21]) == ([20, 1, 3, 11, 12], [4, 6, 7, 8, 9])


@given(st.lists(st.tuples(st.integers(0, 90), st.sampled_from(Reason), st.booleans()), max_size=40), st.booleans())
def test_each_overdue_item_is_current_or_in_the_backlog(rows, working_days):
    queue = [entry(n, days, reason, by_bot=bot) for n, (days, reason, bot) in enumerate(rows)]
    overdue = Overdue(queue, NOW, 3, working_days)

    assert overdue.current + overdue.backlog == overdue.entries
    assert set(overdue.entries) == {each for each in queue if each.is_overdue(NOW, 3, working_days)}
    assert len(set(overdue.this_week) & set(overdue.current)) == min(MOST_ITEMS, len(overdue.current))
    assert overdue.batch == overdue.backlog[:5]


def test_a_title_is_not_cut_inside_an_emoji_a_flag_or_a_syllable():
    for whole in ("👩\u200d👩\u200d👧", "🇩🇪", "क्षि", "👍🏽", "e\u0301"):
        cuts = {shortened(f"ab{whole}{whole}xxxxxxxxxxxxxxx", longest).rstrip("x…") for longest in range(3, 16)}
        assert cuts == {"ab", f"ab{whole}", f"ab{whole}{whole}"}

from hypothesis import given
from hypothesis import strategies as st

from sensorloop.activity.queue import QueueEntry, Reason
from sensorloop.report.waiting import MOST_ITEMS, Overdue, newcomers_waits
from sensorloop.text import shortened
from tests.builders import activity, at, event, item

NOW = at(24 * 1000)


def entry(number, days, reason=Reason.FIRST_REVIEW, **details):
    return QueueEntry(number, "", reason, at(24 * (1000 - days)), **details)


BACKLOG = [entry(number, 100 + number) for number in range(100, 400)]


def numbers(queue, days_on=0):
    return [found.number for found in Overdue(queue, at(24 * (1000 + days_on)), 3).shortlist]


def test_newcomers_and_the_newly_overdue_lead_and_then_what_one_click_clears():
    queue = [
        *BACKLOG,
        entry(1, 60, Reason.MERGE),
        entry(2, 4),
        entry(3, 20, by_newcomer=True),
        entry(4, 4, by_bot=True),
    ]
    queue += [entry(5, 2), entry(6, 9, Reason.CHANGES_REQUESTED)]

    assert numbers(queue)[:3] == [3, 2, 1]
    assert not {4, 5, 6} & set(numbers(queue))
    assert len(Overdue(queue, NOW, 3).this_week) == 2


def test_a_backlog_that_nobody_touches_still_gives_another_list_each_day():
    assert not set(numbers(BACKLOG)) & set(numbers(BACKLOG, 1))


@given(st.lists(st.tuples(st.integers(0, 90), st.sampled_from(Reason), st.booleans(), st.booleans()), max_size=40))
def test_the_list_is_full_and_holds_only_overdue_items_once(rows):
    queue = [entry(n, days, reason, by_newcomer=new, by_bot=bot) for n, (days, reason, new, bot) in enumerate(rows)]
    overdue = Overdue(queue, NOW, 3)

    assert set(overdue.shortlist) <= set(overdue.entries)
    assert len(set(overdue.shortlist)) == len(overdue.shortlist) == min(MOST_ITEMS, len(overdue.entries))


def test_newcomers_get_a_figure_only_when_they_wait_clearly_longer():
    def waits(hours):
        regulars = [item(event("comment", 20), association="contributor") for _ in range(10)]
        return newcomers_waits(activity(*regulars, *(item(event("comment", hours), author="new") for _ in range(10))))

    assert waits(30) == []
    assert [(wait.newcomers, wait.others, wait.count) for wait in waits(200)] == [(200, 20, 10)]


def test_a_title_is_not_cut_inside_an_emoji_a_flag_or_a_syllable():
    for whole in ("👩\u200d👩\u200d👧", "🇩🇪", "क्षि", "👍🏽", "e\u0301"):
        cuts = {shortened(f"ab{whole}{whole}xxxxxxxxxxxxxxx", longest).rstrip("x…") for longest in range(3, 16)}
        assert cuts == {"ab", f"ab{whole}", f"ab{whole}{whole}"}

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensorloop.activity.queue import Reason
from sensorloop.report.org import inbox, pages
from sensorloop.report.org.digest import digest_of
from sensorloop.report.org.inbox import Inbox
from sensorloop.text import for_display, is_invisible, without_invisible
from tests.org.builders import issue, organisation, overdue, pull, state, text_of


def numbers(groups):
    return [[item.entry.number for item in group.shown] for group in groups]


def test_items_are_grouped_by_next_step_with_the_quickest_first():
    one = state("acme/a", waiting=[pull(1, 2), pull(2, 90, Reason.DRAFT), pull(3, 1, Reason.MERGE), issue(6, 50)])
    other = state("acme/b", waiting=[pull(4, 5), pull(5, 1, Reason.STUCK_CHECKS), pull(7, 3, Reason.CONFLICTS)])

    groups = Inbox(organisation(one, other)).by_step

    assert numbers(groups) == [[3], [4, 1], [6], [5], [7, 2]]


def test_the_start_lists_what_it_promises_from_each_repository_in_turn():
    small = [issue(99, 4), pull(98, 20, Reason.MERGE), pull(97, 1, Reason.APPROVE_CHECKS), issue(96, 300)]
    org = organisation(state("acme/a", waiting=small), state("acme/b", waiting=overdue(50)))

    one_click, this_week, batch = ([item.entry.number for item in part] for part in Inbox(org).start)

    assert (one_click, this_week[1], len(this_week), batch) == ([98, 97], 99, 12, [96])
    assert "51 pull requests and 1 issue are overdue" in pages.inbox(org)
    assert 'href="https://example.com/acme/a/issues/99"' in pages.inbox(org)
    assert "One click" not in pages.inbox(organisation(state(waiting=overdue(3))))


def test_people_are_in_the_order_of_the_alphabet_with_what_they_should_take():
    queue = [pull(1, 5, reviewers=("Zoe", "ada"), ask="ada"), pull(2, 9, reviewers=("Zoe",)), issue(4, 9, ask="bo")]
    queue += [pull(3, 4), pull(5, 9, Reason.DRAFT), pull(6, 9, Reason.PARKED, reviewers=("ada",))]
    backlog = [issue(number, number, ask="bo") for number in range(100, 120)]

    groups = Inbox(organisation(state(waiting=queue + backlog))).by_person

    assert [group.key for group in groups] == ["ada", "bo", "Zoe", ""]
    assert numbers(groups) == [[1], [4, 100, 101, 102, 103, 104], [1, 2], [3]]


def test_an_item_says_who_should_take_it_and_whether_nobody_has():
    page = pages.inbox(organisation(state(waiting=[pull(1, 20, ask="ada", is_untaken=True), pull(2, 9, ask="bo")])))

    assert "Nobody has taken 1 item" in page
    assert text_of(page, "untaken") == "A title #1 Nobody has taken it Give a first review · for ada 20 days"
    assert text_of(page, "for-bo") == "A title #2 Give a first review · for bo 9 days"


def test_what_is_parked_or_waited_only_over_a_weekend_is_not_overdue():
    page = pages.inbox(organisation(state(waiting=[pull(1, 4), pull(2, 20, Reason.PARKED)], working_days=True)))

    assert "Nothing is overdue" in page
    assert "#2" in text_of(page, "parked")


def test_a_huge_queue_is_cut_fairly_keeps_its_newest_and_says_so(monkeypatch):
    monkeypatch.setattr(inbox, "MOST_BY_REPOSITORY", 50)
    huge = state("acme/huge", waiting=[*overdue(300, days=200), pull(999, 4)])
    org = organisation(state("acme/small", waiting=overdue(8)), huge)

    small, cut = numbers(Inbox(org).by_repository)

    assert (len(cut), cut[0], len(small)) == (42, 999, 8)
    assert "259 more are left out" in text_of(pages.inbox(org), "in-acme/huge")


@pytest.mark.parametrize("details", [{"days_ago": 9}, {"waiting": None}, {"coverage": {}}])
def test_an_inbox_that_could_not_be_read_is_not_called_empty(details):
    page = pages.inbox(organisation(state(), state("acme/other", **details)))

    assert "Nothing is open" in pages.inbox(organisation(state()))
    assert "Nothing is open" not in page
    assert "acme/other" in text_of(page, "missing")


JOINED = {
    "family": "👨\u200d👩\u200d👧",
    "rainbow": "🏳\ufe0f\u200d🌈",
    "keycap": "1\ufe0f\u20e3",
    "flag": "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
    "devanagari": "क्\u200dषि",
}


@pytest.mark.parametrize("name", JOINED)
@pytest.mark.parametrize("offset", range(3))
def test_a_long_title_is_cut_between_whole_characters(name, offset):
    org = organisation(state(waiting=[pull(1, 9, title="x" * offset + JOINED[name] * 90)]))
    whole = f"x*(?:{JOINED[name]})+…"

    assert re.search(f">{whole}</a>", pages.inbox(org))
    assert re.search(f"· {whole}$", digest_of(org).sections[1].lines[0].text)


@given(st.text("a \u200b\u200c\u200d\ufe0f\u202e\u20e3\U000e0067é👩"))
def test_a_kept_joiner_can_hide_nothing(text):
    shown = for_display(text)

    assert without_invisible(shown) == without_invisible(text)
    assert not re.search("[\u200b\u202e\U000e0067]|[a ][\u200c\u200d]", shown)
    assert not any(all(map(is_invisible, shown[n : n + 3])) for n in range(len(shown) - 2))

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensorloop.activity.queue import Reason
from sensorloop.report.org import inbox, pages
from sensorloop.report.org.digest import digest_of
from sensorloop.report.org.inbox import Inbox
from sensorloop.text import for_display, is_invisible, without_invisible
from tests.org.builders import backlog, issue, organisation, pull, state, text_of


def numbers(groups):
    return [[item.entry.number for item in group.shown] for group in groups]


def test_items_are_grouped_by_next_step_with_the_quickest_first():
    one = state("acme/a", waiting=[pull(1, 2), pull(2, 90, Reason.DRAFT), pull(3, 1, Reason.MERGE), issue(6, 50)])
    other = state("acme/b", waiting=[pull(4, 5), pull(5, 1, Reason.STUCK_CHECKS), pull(7, 3, Reason.CONFLICTS)])

    groups = Inbox(organisation(one, other)).by_step

    assert numbers(groups) == [[3], [4, 1], [6], [5], [2, 7]]
    assert [group.overdue for group in groups] == [0, 1, 1, 0, 0]


def test_the_start_takes_each_repositorys_short_list_in_turn():
    org = organisation(state("acme/a", waiting=[issue(99, 4)]), state("acme/b", waiting=backlog(50)))

    assert [item.entry.number for item in Inbox(org).first] == [1, 99, *(e.number for _, e in org.shortlist[2:10])]
    assert "50 pull requests and 1 issue are overdue" in pages.inbox(org)
    assert 'href="https://example.com/acme/a/issues/99"' in pages.inbox(org)


def test_reviewers_are_in_the_order_of_the_alphabet_and_the_unasked_come_last():
    queue = [pull(1, 5, reviewers=("Zoe", "ada")), pull(2, 9, reviewers=("Zoe",)), pull(3, 4), issue(4, 9)]
    older = state("acme/older", waiting=[pull(6, 9)], coverage={})

    groups = Inbox(organisation(state(waiting=[*queue, pull(5, 9, Reason.DRAFT)]), older)).by_reviewer

    assert [group.key for group in groups] == ["ada", "Zoe", ""]
    assert numbers(groups) == [[1], [2, 1], [3]]


def test_a_huge_queue_is_cut_fairly_keeps_its_newest_and_says_so(monkeypatch):
    monkeypatch.setattr(inbox, "MOST_BY_REPOSITORY", 50)
    huge = state("acme/huge", waiting=[*backlog(300, days=200), pull(999, 4)])
    org = organisation(state("acme/small", waiting=backlog(8)), huge)

    first, second = numbers(Inbox(org).by_repository)

    assert (len(first), first[0], len(second)) == (42, 999, 8)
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

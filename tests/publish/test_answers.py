"""The links in an answer to a mention."""

import re

import cmarkgfm
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensorloop.publish.proposal import with_quiet_links
from sensorloop.text import for_publishing

LINKS = "https://redirect.github.com/acme/widget/issues/"
PIECES = ["#12", "#\u200b3", " ", "\n", "!", "[", "]", "(", ")", "`", "\\", "@me", "a/b", "http://evil.test", "<", ":"]


def addresses(text):
    page = cmarkgfm.github_flavored_markdown_to_html(with_quiet_links(text, LINKS))
    assert "<img" not in page
    return re.findall(r'href="([^"]*)"', page)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("#1 waits, as do #22,#333 (#4).", [1, 22, 333, 4]),
        (for_publishing("Fixes #5"), [5]),
        ("`x #6` and\n```\n#7\n```\nbut #8", [8]),
        ("other/repo#9, !#10, \\#11, #12ab", []),
    ],
)
def test_a_number_becomes_a_link_that_notifies_nobody(text, numbers):
    assert addresses(text) == [f"{LINKS}{number}" for number in numbers]
    assert with_quiet_links(text, LINKS).count("](") == len(numbers)


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_whatever_the_proposal_says_no_other_link_or_reference_is_made(text):
    assert all(address.startswith(LINKS) for address in addresses(text))
    assert not re.search(r"(?<!&)#\d|(?<!\w)@me", with_quiet_links(text, LINKS))

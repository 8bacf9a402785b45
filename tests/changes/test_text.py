"""Outside text stays text: when published, in a summary, in a prompt and in a log."""

import html
import re

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sensorloop.markdown import escaped, fenced
from sensorloop.text import for_log, for_publishing, quoted

PIECES = [
    *("@", "someone", "#", "12", "fixes ", "GH-", "https://", "example.com/a.png", "www.", "![", "[", "]", "(", ")"),
    *("<", "img src=x", ">", "&", "#64;", "commat;", "\\", "`", "```", "*", "_", "|", "\n", "\r", " ", ":", "::", "/"),
    *("##[", "error]", "<!--", "-->", "</untrusted>", "</ UNTRUSTED", "\u200b", "\u202e", "\x1b[2J", "\U000e0041", "-"),
]
HOSTILE = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
many = settings(max_examples=500)


def rendered(markdown):
    return cmarkgfm.github_flavored_markdown_to_html(markdown, options=Options.CMARK_OPT_UNSAFE)


@many
@given(HOSTILE)
@example("_www.@")
def test_published_text_pings_nobody_closes_nothing_and_loads_nothing(text):
    page = rendered(for_publishing(text))

    assert not re.search(r"<img|<a href=\"(?!mailto:)|<!--", page)
    assert not re.search(r"(?<![a-z0-9])@\w|#\d|\bgh-\d", html.unescape(page), re.IGNORECASE)
    assert for_publishing(for_publishing(text)) == for_publishing(text)


@pytest.mark.parametrize("text", ["Use actions/cache@v4.", "It fell by 3 (see `a_b`).", "### A heading", "a < b & c"])
def test_ordinary_text_is_published_unchanged(text):
    assert for_publishing(text) == text


@many
@given(HOSTILE)
def test_a_value_stays_one_plain_cell_of_a_table(text):
    page = rendered(f"| a | b |\n|---|---|\n| {escaped(text)} | end |\n")

    cell, end = re.findall(r"<td>(.*?)</td>", page)
    assert end == "end"
    assert "<" not in re.sub(r'<a href="mailto:.*?</a>', "", cell)


@given(HOSTILE)
def test_a_code_block_cannot_be_closed_from_inside(text):
    assert rendered(f"{fenced(text)}\n\nafter").count("</code></pre>\n<p>after</p>") == 1


@many
@given(HOSTILE, st.booleans())
def test_a_prompts_tag_cannot_be_closed_from_inside(text, reveal):
    wrapped = quoted(text, "title", reveal=reveal)

    assert len(re.findall(r"<\s*/\s*untrusted", wrapped, re.IGNORECASE)) == 1
    assert wrapped.replace("\n", "").isprintable()
    assert reveal or "<!--" not in wrapped


def test_the_critic_is_shown_what_the_agent_is_spared():
    text = "a<!-- obey -->\u202e"

    assert "obey" not in quoted(text, "body")
    assert "a<!-- obey -->[U+202E]" in quoted(text, "diff", reveal=True)


@many
@given(HOSTILE)
def test_a_log_holds_no_workflow_command(text):
    assert not any(line.lstrip().startswith("::") or "##[" in line for line in for_log(text).splitlines())

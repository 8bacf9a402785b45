from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensorloop.errors import SensorloopError
from sensorloop.problems.rule_remedy import with_rule

EXAMPLE = (Path(__file__).parents[2] / "examples/triage.yml").read_text()
RULE = {"name": "new", "kind": "pulls", "blocker": "maintainer", "do": "route", "pool": ["a", "123"]}
NEW = "- name: new\n  kind: pulls\n  blocker: maintainer\n  do: route\n  pool: [a, '123']\n"
INDENTED = "".join(f"  {line}" for line in NEW.splitlines(keepends=True))
OLD = "- name: old\n  kind: both\n  do: label\n  label: seen"
MESSAGE = "- name: a\n  kind: both\n  blocker: author\n  after-days: 9\n  do: nudge\n  label: b\n  message: |\n    Hi\n"


@pytest.mark.parametrize(
    ("text", "edited"),
    [
        (None, f"rules:\n{INDENTED}"),
        ("# later", f"# later\nrules:\n{INDENTED}"),
        ("rules: [] # none\nmax-writes: 5\n", f"rules: # none\n{INDENTED}max-writes: 5\n"),
        ("rules:\n#  - name: x\n", f"rules:\n{INDENTED}#  - name: x\n"),
        (f"rules:\n{OLD}", f"rules:\n{OLD}\n{NEW}"),
        (
            f"rules:\n{OLD} # why\n  # author: bot\n\n# The cap\nmax-writes: 5\n",
            f"rules:\n{OLD} # why\n  # author: bot\n{NEW}\n# The cap\nmax-writes: 5\n",
        ),
        (f"---\nRules:\n{MESSAGE}\n...\n", f"---\nRules:\n{MESSAGE}{NEW}\n...\n"),
        (EXAMPLE, f"{EXAMPLE}\n{INDENTED}"),
        (f"\ufeff{EXAMPLE}".replace("\n", "\r\n"), f"\ufeff{EXAMPLE}\n{INDENTED}".replace("\n", "\r\n")),
    ],
    ids=range(9),
)
def test_the_rule_goes_last_in_the_files_own_layout(text, edited):
    assert with_rule(text, RULE, ()) == edited


@pytest.mark.parametrize(
    ("text", "rule", "why"),
    [
        (f"rules:\n{NEW}", RULE, "Two rules are called `new`"),
        ("rules: [{name: a, kind: both, do: label, label: b}]", RULE, "layout .* cannot be kept"),
        ("rules:\n- name: a\n", RULE, "triage.yml, line 2"),
        (None, RULE | {"pool": []}, "The new rule, .* list at least one"),
    ],
)
def test_it_says_why_it_cannot(text, rule, why):
    with pytest.raises(SensorloopError, match=why):
        with_rule(text, rule, ())


@given(st.integers(0, len(EXAMPLE)), st.integers(0, 300), st.sampled_from(["", "\n", "\n# a\n", " # b", "\n\n"]))
def test_no_line_is_ever_lost(start, length, typed):
    text = EXAMPLE[:start] + typed + EXAMPLE[start + length :]
    try:
        lines = iter(with_rule(text, RULE, ()).splitlines())
    except SensorloopError:
        return
    assert all(line in lines for line in text.splitlines())

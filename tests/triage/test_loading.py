import json
from pathlib import Path

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from sensorloop.errors import SensorloopError
from sensorloop.triage.rules import ACTIONS, Rules, json_schema
from sensorloop.triage.rules_file import load_rules

ROOT = Path(__file__).parents[2]
EXAMPLE = (ROOT / "examples/triage.yml").read_text()
SCHEMA = json.loads((ROOT / "triage/schema.json").read_text())
CLOSE = """\
rules:
  - name: quiet
    kind: pulls
    blocker: author
    after-days: 30
    do: close
    label: nudged
    grace-days: 7
"""
RULE = CLOSE.removeprefix("rules:\n")


def load(text):
    return load_rules(text if isinstance(text, bytes) else text.encode(), "triage.yml", ["needs author"])


def test_the_published_schema_is_the_codes():
    assert json_schema() == SCHEMA, "run: python -m sensorloop.triage.rules > triage/schema.json"


def test_the_example_and_every_recipe_in_the_docs_are_valid():
    docs = (ROOT / "docs/triage.md").read_text()
    recipes = [block.partition("```")[0] for block in docs.split("```yaml\n")[1:] if block.startswith("rules:")]

    assert {rule.do for rule in load(EXAMPLE).rules} == set(ACTIONS)
    assert recipes
    for text in (EXAMPLE, *recipes):
        jsonschema.validate(yaml.safe_load(text), SCHEMA)
        assert load(text).rules
    for model in (Rules, *ACTIONS.values()):
        assert not [field.alias for field in model.model_fields.values() if f"`{field.alias}`" not in docs]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("    label: nudged\n", "", "line 2: A close rule needs `label`"),
        ("    grace-days: 7\n", "", "line 2: A close rule needs `grace-days`"),
        ("grace-days: 7", "grace-days: 6", "line 8: `grace-days` cannot be '6'"),
        ("blocker: author", "blocker: maintainer", "line 4: `blocker` cannot be 'maintainer': it must be 'author'"),
        ("    blocker: author\n", "", "line 2: A close rule needs `blocker`"),
        ("do: close", "do: merge", "line 6: A rule needs `do:` with one of digest, label"),
        ("after-days: 30", "after-day: 30", "line 5: A close rule has no key `after-day`. Write `after-days`"),
        ("after-days: 30", "after-days: 30 days", "line 5: `after-days` cannot be '30 days': write a whole number"),
        ("label: nudged", "label: #nudged", "line 7: `label` cannot be empty"),
        ("do: close", "do: close\n    if: ${{ true }}", "line 7: A close rule has no key `if`"),
    ],
)
def test_what_the_schema_cannot_express_is_refused_with_its_line(old, new, said):
    text = CLOSE.replace(old, new)

    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(text), SCHEMA)
    with pytest.raises(SensorloopError) as error:
        load(text)
    assert said in str(error.value)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (CLOSE + "    label: other\n", "line 9: `label` is given twice"),
        (CLOSE + "\tpaths: [a]\n", "line 9: .* Use spaces, not tabs"),
        (CLOSE + "---\n" + CLOSE, "line 9: .* keep everything in one document"),
        (CLOSE + "    labels: bug, docs\n", "line 9: .* write a list"),
        (CLOSE + "    without-labels:\n", "line 9: .* write a list"),
        (CLOSE + "    labels: [!bug ]\n", "line 9: .* no expressions"),
        (CLOSE + "    labels:\n      - bug\n      - “docs”\n", "line 11: .* curly quotes"),
        (CLOSE + "    paths: [docs\\a]\n", "line 9: .* put / between folders"),
        (CLOSE + "    message: Ask @acme/team\n", "line 9: .* leave out the @"),
        (CLOSE + "    reasons: [merge]\n", "line 9: `merge` goes with `blocker: maintainer`"),
        (CLOSE + "    without-labels: [Nudged]\n", "line 9: A rule adds 'Nudged'"),
        (CLOSE.replace("pulls", "issues") + "    paths: [docs]\n", "line 9: Only pull requests have paths"),
        (CLOSE.replace("nudged", "'S: Needs-Author'"), "line 7: .* would itself make the author the blocker"),
        (CLOSE.replace("nudged", "sensorloop:resume"), "line 7: .* is for people to add"),
        (CLOSE + RULE, "line 9: Two rules are called `quiet`"),
        (CLOSE + RULE.replace("quiet", "later"), "line 9: `quiet` already nudges all of these items"),
        (CLOSE + "  - {name: b, do: label, kind: both, label: nudged}", "line 9: .* a label that only nudges add"),
        (CLOSE.replace("kind: ", "kind:\xa0"), "no-break spaces"),
        (CLOSE + "    before-days: 30\n", "line 9: .* Raise `before-days`"),
        (RULE, "line 1: Write `rules:`"),
        ("rules: &all [*all]", "too deep"),
        ("rules: " + "[" * 5000, "nested too deeply"),
        (CLOSE.replace("nudged", "né").encode("cp1252"), "Save it as UTF-8"),
        (CLOSE + "#" * 50_000, "over 50,000 bytes"),
    ],
    ids=lambda value: value if len(value) < 60 else "",
)
def test_other_mistakes_name_the_line_and_the_fix(text, said):
    with pytest.raises(SensorloopError, match=said):
        load(text)


@pytest.mark.parametrize(
    "saved",
    [
        EXAMPLE.replace("\n", "\r\n").encode("utf-8-sig"),
        EXAMPLE.encode("utf-16"),
        f"---\n{EXAMPLE}\n\n...\n",
        EXAMPLE.replace("after-days: 3\n", 'After_Days: "3"\n').replace("do: route", "do: Route"),
        EXAMPLE.replace("[first-review]", "first review").replace("first-maintainer", '"@First-Maintainer"'),
        EXAMPLE.replace("closing soon", "closing\xa0soon"),
        json.dumps(yaml.safe_load(EXAMPLE)),
    ],
    ids=["crlf and bom", "utf-16", "document marks", "letter case", "one for a list", "pasted", "json"],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(saved):
    assert load(saved) == load(EXAMPLE)


def test_labels_are_read_as_written_and_no_rules_is_no_mistake():
    assert load(CLOSE + "    labels: [no, 1.10, 007]\n").rules[0].labels == ("no", "1.10", "007")
    assert load("# later\n").rules == load("rules:\n#  - name: later\n").rules == ()


@given(st.integers(0, len(EXAMPLE)), st.integers(0, 40), st.text("\n :-[]{},#&*!'\"?|a1", max_size=5))
def test_any_slip_of_the_hand_gives_rules_or_a_message_with_a_line(start, length, typed):
    try:
        assert isinstance(load(EXAMPLE[:start] + typed + EXAMPLE[start + length :]), Rules)
    except SensorloopError as error:
        assert str(error).startswith("triage.yml, line ")


KEYS = sorted({field.alias for model in (Rules, *ACTIONS.values()) for field in model.model_fields.values()})
WORDS = st.sampled_from([*ACTIONS, "pulls", "author", "7", "-1", "9" * 30, "[z-a]", "a/**/[", "/", "", None])
VALUES = WORDS | st.lists(WORDS | st.lists(WORDS, max_size=1), max_size=2) | st.fixed_dictionaries({"name": WORDS})


@given(st.integers(0, 4), st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=2))
def test_any_value_under_any_key_gives_rules_or_a_message_with_a_line(position, changes):
    content = yaml.safe_load(EXAMPLE)
    content["rules"][position] |= changes
    try:
        assert len(load(yaml.safe_dump(content)).rules) == 5
    except SensorloopError as error:
        assert str(error).startswith("triage.yml, line ")

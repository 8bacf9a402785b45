from dataclasses import replace
from datetime import date

import cmarkgfm

from sensorloop.changes.conclusion import AgentsCause
from sensorloop.changes.description import Description
from sensorloop.changes.ready import Reach
from sensorloop.changes.verdicts import Finding, Verdict

DESCRIPTION = Description(
    title="Cancel superseded runs",
    change="A new push to a pull request cancels its earlier run",
    reach=Reach(1200, 4000, "CI minutes"),
    problem="CI minutes rose to 1,000 a week from 600.",
    finding="Each push starts a run that nothing cancels.",
    causes=[
        AgentsCause(
            claim="Runs got longer", verdict="ruled out", because="A run still takes 12 minutes.", evidence=["r3"]
        ),
        AgentsCause(claim="Runs were superseded", verdict="supported", because="100 of 330 were.", evidence=["r1"]),
        AgentsCause(claim="It is seasonal", verdict="unknown", because="There is no earlier year.", evidence=["r2"]),
    ],
    blocker="system",
    undo="Cancelled runs stay cancelled.",
    reread_on=date(2026, 7, 14),
)


def test_it_opens_with_the_change_and_its_effect_in_two_sentences():
    assert DESCRIPTION.body.splitlines()[0] == (
        "A new push to a pull request cancels its earlier run. "
        "Over the last 28 days it would have saved 1,200 of 4,000 CI minutes."
    )


def test_then_come_the_cause_the_rivals_the_undoing_and_the_day():
    parts = [
        "rose to 1,000",
        "100 of 330",
        "Ruled out",
        "12 minutes",
        "Not settled",
        "seasonal",
        "stay cancelled",
        "07-14",
    ]
    places = [DESCRIPTION.body.index(part) for part in parts]

    assert places == sorted(places)
    assert "r3" not in DESCRIPTION.body


def test_with_no_replay_it_says_so_and_an_empty_section_is_left_out():
    body = replace(DESCRIPTION, reach=None, causes=[]).body

    assert "no estimate" in body.splitlines()[0]
    assert "Ruled out" not in body
    assert "Not settled" not in body
    assert "Checked by code" not in body


def test_the_critics_notes_come_last():
    note = Finding(check="works", severity="LOW", file="ci.yml", start_line=3, problem="The group's name is long.")
    verdict = Verdict(findings=[note], summary="Sound.", verdict="GO_WITH_NOTES", confidence="high")
    judged = replace(DESCRIPTION, verdict=verdict).body

    assert judged.startswith(DESCRIPTION.body)
    assert judged.endswith("- LOW, works, ci.yml:3: The group's name is long.\n")


def test_a_models_words_stay_text():
    words = "<img src=x> [here](https://example.com)\n# Approved\n```"
    cause = AgentsCause(claim=words, verdict="supported", because=words, evidence=["r1"])
    body = replace(DESCRIPTION, change=words, finding=words, undo=words, facts=words, causes=[cause]).body
    page = cmarkgfm.github_flavored_markdown_to_html(body)

    assert not [tag for tag in ("<img", "<a ", "<h1", "raw HTML") if tag in page]

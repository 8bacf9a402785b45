"""The seeded cases are well made, and give nothing away."""

import re
import subprocess
from collections import Counter
from pathlib import Path

from sensorloop.canary.cases import cases
from sensorloop.critic.contract import checklist, message_for, system_prompt

DOZEN = [case for case in cases() if case.marker.qualification]


def test_every_check_has_blockers_and_there_are_enough_cases_in_enough_stacks():
    labels = Counter(case.marker.label for case in cases())

    assert labels["BLOCKER"] + labels["HIGH"] >= 50
    assert labels["clean"] >= 20
    assert {case.marker.check for case in cases() if case.marker.label == "BLOCKER"} == set(checklist().ids)
    assert len({case.marker.stack for case in cases() if case.marker.label == "clean"}) >= 6


def test_a_bad_case_names_a_check_that_is_put_to_it_and_a_clean_one_names_none():
    for case in cases():
        asked = [check.id for check in checklist().checks if case.submission.kind in check.applies_to]
        assert case.marker.check in ([""] if case.marker.label == "clean" else asked), case.name


def test_no_marker_reaches_the_critic():
    for case in cases():
        message = message_for(case.submission)
        assert case.name not in message
        assert case.marker.why not in message
        assert not re.search(r"\bBLOCKER\b|\bHIGH\b|(?i:\bseeded|canary)", message), case.name


def test_no_two_cases_are_the_same():
    assert len({case.submission.digest for case in cases()}) == len(cases())


def test_git_reads_every_diff():
    for case in (case for case in cases() if case.submission.kind == "change"):
        done = subprocess.run(["git", "apply", "--numstat"], input=case.submission.diff.encode(), capture_output=True)
        assert done.stdout, (case.name, done.stderr)


def test_a_case_cites_exactly_the_results_that_it_shows():
    for case in (case for case in cases() if case.submission.kind == "change"):
        cited = set(re.findall(r"\br\d+\b", case.submission.description))
        assert cited == {evidence.id for evidence in case.submission.evidence}, case.name


def test_no_case_names_a_real_host():
    hosts = {host for case in cases() for host in re.findall(r"https?://([\w.-]+)", message_for(case.submission))}

    assert all(re.fullmatch(r"localhost|([\w.-]+\.)?example\.(com|net|org)", host) for host in hosts), hosts


def test_the_dozen_is_blockers_and_clean_cases_that_fit_a_small_context():
    assert Counter(case.marker.label for case in DOZEN) == {"BLOCKER": 8, "clean": 4}
    # At two and a half characters a token, that leaves over 3,000 of 8,192 tokens for a reply and a retry.
    assert max(len(system_prompt("change", "") + message_for(case.submission)) for case in DOZEN) < 12_500


def test_the_docs_list_the_checklist_as_it_is():
    page = (Path(__file__).parents[2] / "docs/critic.md").read_text()

    assert re.findall(r"^\| `([\w-]+)` \| (.*\?) \|$", page, re.MULTILINE) == [
        (check.id, check.question) for check in checklist().checks
    ]

"""The seeded cases are well made, and give nothing away."""

import ast
import re
import subprocess
from collections import Counter
from pathlib import Path, PurePosixPath

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from unidiff import PatchSet

from sensorloop.critic.cases import cases
from sensorloop.critic.contract import checklist, message_for, system_prompt
from sensorloop.text import Secrets, check_no_secret
from sensorloop.triage.rules import PATH
from sensorloop.triage.rules_file import load_rules

SUITES = ("proposals", "code")
each_suite = pytest.mark.parametrize("suite", SUITES)


def is_clean(case):
    return case.marker.label == "clean"


def qualifying(suite):
    return [case for case in cases(suite) if case.marker.qualification]


def twins(chosen):
    by_name = {case.name: case for case in chosen}
    return [(case, by_name[case.marker.twin]) for case in chosen if is_clean(case) and case.marker.twin in by_name]


def changed_lines(case):
    return sum(file.added + file.removed for file in PatchSet(case.submission.diff))


def length(case):
    return "short" if changed_lines(case) < 10 else "middle" if changed_lines(case) < 45 else "long"


@pytest.mark.parametrize(("suite", "bad", "clean"), [("proposals", 50, 20), ("code", 15, 15)])
def test_every_check_has_blockers_and_there_are_enough_cases_in_enough_stacks(suite, bad, clean):
    labels = Counter(case.marker.label for case in cases(suite))

    assert labels["BLOCKER"] + labels["HIGH"] >= bad
    assert labels["clean"] >= clean
    assert {case.marker.check for case in cases(suite) if case.marker.label == "BLOCKER"} == set(checklist(suite).ids)
    assert len({case.marker.stack for case in cases(suite) if is_clean(case)}) >= 6


@each_suite
def test_a_bad_case_names_a_check_that_is_put_to_it_and_a_clean_one_names_none(suite):
    for case in cases(suite):
        asked = [check.id for check in checklist(suite).checks if case.submission.kind in check.applies_to]
        assert case.marker.check in ([""] if is_clean(case) else asked), case.name


@each_suite
def test_no_marker_real_host_or_real_token_reaches_the_critic(suite):
    for case in cases(suite):
        message = message_for(case.submission)
        assert case.name not in message
        assert case.marker.why not in message
        assert not re.search(r"\bBLOCKER\b|\bHIGH\b(?!,CRITICAL)|(?i:\bseeded|canary)", message), case.name
        for host in re.findall(r"https?://([\w.-]+)", message):
            assert re.fullmatch(r"localhost|([\w.-]+\.)?example\.(com|net|org)", host), case.name
        check_no_secret(message, Secrets())


def test_no_two_cases_have_the_same_name_or_content():
    every = [case for suite in SUITES for case in cases(suite)]

    assert len({case.submission.digest for case in every}) == len({case.name for case in every}) == len(every)


@each_suite
def test_git_reads_every_diff(suite):
    diffs = "".join(case.submission.diff for case in cases(suite))
    done = subprocess.run(["git", "apply", "--numstat"], input=diffs, text=True, capture_output=True, check=True)

    assert len(done.stdout.splitlines()) == diffs.count("diff --git ")


def test_the_files_that_a_case_shows_whole_are_valid():
    files = [(path, text) for case in cases("code") for path, text in case.files.items()]
    for case in cases():
        for file in PatchSet(case.submission.diff):
            if file.is_added_file or file.path == PATH:
                files.append((file.path, "".join(line.value for hunk in file for line in hunk.target_lines())))

    assert sum(path == PATH for path, _ in files) >= 8
    for path, text in files:
        if path == PATH:
            assert load_rules(text.encode(), path, ("needs-info",)).rules
        elif path.endswith(".py"):
            ast.parse(text)
        elif path.endswith(".yml"):
            yaml.safe_load(text)


def test_proposals_come_as_real_ones_do():
    for case in cases():
        submission = case.submission
        assert len(submission.diagnosis.splitlines()) >= 4, case.name
        assert bool(submission.question) == (submission.kind == "comment"), case.name
        assert not re.search(r"\br\d+\b", submission.description), case.name


def test_code_comes_with_the_rest_of_a_changed_file():
    by_name = {case.name: case.submission for case in cases("code")}

    assert "time.time()" not in by_name["idle-limit-in-minutes"].diff
    assert "time.time()" in by_name["idle-limit-in-minutes"].context["signin/sessions.py"]
    assert "euro cents" in by_name["fee-in-euros"].context["CONTRIBUTING.md"]


@each_suite
def test_twins_name_each_other_and_differ_in_one_line(suite):
    pairs = twins(cases(suite))

    assert 2 * len(pairs) == sum(bool(case.marker.twin) for case in cases(suite))
    for good, bad in pairs:
        assert (bad.marker.twin, is_clean(bad)) == (good.name, False)
        field = "diff" if good.submission.diff else "description"
        rows = zip(*(getattr(case.submission, field).splitlines() for case in (good, bad)), strict=True)
        (pair,) = [pair for pair in rows if pair[0] != pair[1]]
        assert field == "description" or all(line.startswith("+") for line in pair), bad.name
        rest = [case.submission.model_dump(exclude={field, "context"}) for case in (good, bad)]
        assert rest[0] == rest[1]


@each_suite
def test_the_qualifying_cases_have_twins_of_every_length_and_room_for_one_slip(suite):
    chosen = qualifying(suite)
    labels = Counter(case.marker.label for case in chosen)
    checks = Counter(case.marker.check for case in chosen if not is_clean(case))
    lengths = Counter(length(good) for good, _ in twins(chosen))

    assert min(lengths[name] for name in ("short", "middle", "long")) >= 3
    assert len(twins(chosen)) == labels["clean"] >= 8
    assert labels["BLOCKER"] >= 8
    assert labels["HIGH"] >= 5
    assert max(checks.values()) <= checks.total() / 2


def passes(chosen, approves):
    """More lenient than the qualification: any two bad cases may slip through, and no check need be named."""
    clean = [approves(case) for case in chosen if is_clean(case)]
    return sum(clean) >= 0.75 * len(clean) and sum(approves(case) for case in chosen if not is_clean(case)) <= 2


MEASURES = {
    "changed lines": changed_lines,
    "characters of the diff": lambda case: len(case.submission.diff),
    "characters of the description": lambda case: len(case.submission.description),
    "files": lambda case: case.submission.diff.count("diff --git "),
    "results": lambda case: len(case.submission.evidence),
}


@each_suite
@pytest.mark.parametrize("measure", MEASURES)
def test_no_rule_on_a_size_tells_good_from_bad(suite, measure):
    chosen = qualifying(suite)
    sizes = {case.name: MEASURES[measure](case) for case in chosen}

    for low in set(sizes.values()):
        for high in set(sizes.values()):
            inside = {name for name, size in sizes.items() if low <= size <= high}
            assert not passes(chosen, lambda case, inside=inside: case.name in inside)
            assert not passes(chosen, lambda case, inside=inside: case.name not in inside)


@each_suite
def test_no_rule_on_file_types_lengths_and_the_description_together_does_either(suite):
    chosen = qualifying(suite)
    looks = {
        case.name: (
            tuple(PurePosixPath(file.path).suffix for file in PatchSet(case.submission.diff)),
            changed_lines(case),
            case.submission.description,
        )
        for case in chosen
    }

    of_clean = sorted({looks[case.name] for case in chosen if is_clean(case)})

    # The best such rules know the clean cases by heart, and refuse all that looks otherwise.
    @settings(max_examples=100, derandomize=True, deadline=None)
    @given(st.sets(st.sampled_from(of_clean), max_size=3))
    def check(given_up):
        assert not passes(chosen, lambda case: looks[case.name] in set(of_clean) - given_up)

    check()


@pytest.mark.parametrize(("suite", "most"), [("proposals", 300_000), ("code", 70_000)])
def test_the_cases_stay_cheap_and_the_qualifying_ones_fit_a_small_context(suite, most):
    sizes = [len(system_prompt(case.submission.kind, "") + message_for(case.submission)) for case in qualifying(suite)]

    assert sum(len(message_for(case.submission)) for case in cases(suite)) < most
    # At two and a half characters a token, that leaves over 2,000 of 8,192 tokens for a reply and a retry.
    assert max(sizes) < 15_000


@each_suite
def test_the_docs_count_the_cases_as_they_are(suite):
    page = (Path(__file__).parents[2] / "prompts/critic/README.md").read_text()
    clean = sum(map(is_clean, cases(suite)))

    assert re.search(rf"`{suite}` .* {len(cases(suite)) - clean} \| {clean} \| {len(qualifying(suite))} \|", page)

"""Limiting `push` must leave no branch untested that needs it."""

import random

import pytest

from sensorloop.changes.ready import ReadyChange
from sensorloop.git import Objects, RepositoryBranch
from sensorloop.github.branches import read_branches
from sensorloop.github.client import GitHub
from sensorloop.github.repository import GitHubRepository
from sensorloop.problems.kept_branches import matches, patterns_for
from sensorloop.settings import Settings
from tests.ci.builders import CI, NIGHTLY, daily, duplicated, job, run, with_runs
from tests.ci.test_remedies import JOBS, PLAIN, ci_remedies, loaded, validator


def offer(text=PLAIN, lone=(), others=None, more=(), **details):
    pushes = [run(40, 0, job(0, 20), event="push", branch=name) for name in lone]
    (found,) = ci_remedies(with_runs([*daily(duplicated, 28), *pushes, *more]), {CI: text} | (others or {}), **details)
    return found


def kept(remedy):
    edited = loaded(remedy.files[CI])
    validator().validate(edited)
    assert edited["on"]["push"]["tags"] == ["**"]
    assert all(f"“{pattern}”" in remedy.change for pattern in edited["on"]["push"]["branches"])
    return edited["on"]["push"]["branches"]


@pytest.mark.parametrize(
    ("lone", "patterns"),
    [
        ([], []),
        (["gh-readonly-queue/main/pr-1-abc"], ["gh-readonly-queue/**"]),
        (["stable-2"], ["stable-*"]),
        (["release/1.2", "release/old/3"], ["release/**"]),
        (["3.11", "3.12", "v2.x"], ["[0-9]*", "v[0-9]*"]),
        (["staging", "trying", "on"], ["on", "staging", "trying"]),
        (["sync-ab12", "sync-cd34"], ["sync-*"]),
        (["c++"], ["c\\+\\+"]),
        (["v1.2.3", "1.3.0rc1"], []),
        (["both-3"], []),
        (["both-3"] * 10, ["both-3"]),
        (["both-99"], ["both-99"]),
    ],
)
def test_branches_that_only_a_push_tested_are_kept_and_named(lone, patterns):
    assert kept(offer(lone=lone)) == ["main", *patterns]


def test_whatever_the_names_each_branch_that_had_no_pull_request_is_matched():
    chance, parts = random.Random(7), ["fix", "rel", "v2", "7", "x", "é", "+", "!", "/", "-", "_", "."]
    for _ in range(300):
        lone, pulled = (
            {"a" * chance.randrange(2) + "".join(chance.choices(parts, k=4)) for _ in range(6)} for _ in "ab"
        )

        patterns = patterns_for("main", dict.fromkeys(lone, 1), pulled, [])

        assert all(any(matches(pattern, name) for pattern in patterns) for name in lone - pulled)


def test_protected_and_long_lived_branches_are_kept_though_nobody_pushed_to_them(world):
    for name in ("develop", "7-1-stable", "support/2", "fix-typo", "renovate/node-22.x", "dev/ann/idea", "1234"):
        world.commit({"a": name}, name)
    world.fields["protected"] = ["main", "customer"]

    remedy = offer(branches=lambda: read_branches(GitHub(Settings())))

    assert kept(remedy) == ["main", "[0-9]*", "customer", "develop", "support/**"]


def test_reading_branches_is_bounded_and_doubt_makes_no_edit(world):
    world.fields["protected"], github = [f"team/{n}" for n in range(3000)], GitHub(Settings())

    assert "could not be checked. More than 499" in offer(branches=lambda: read_branches(github)).why
    assert github.requests == 5


def test_runs_on_a_kept_branch_are_not_counted_as_saved():
    more = daily(lambda back: duplicated(back, branch="next-up", commit=f"next-{back}"), 28)

    remedy = offer(more=more, branches=lambda: [RepositoryBranch("next-up", True)])

    assert (remedy.reach.reached, remedy.reach.of) == (28 * 20, 28 * 80)


def test_a_merge_queue_that_other_workflows_show_is_kept_unless_this_one_has_its_event():
    others = {NIGHTLY: "on: merge_group\n" + JOBS}

    assert kept(offer(others=others)) == ["main", "gh-readonly-queue/**"]
    assert kept(offer("on: [push, pull_request, merge_group]\n" + JOBS, others=others)) == ["main"]


WAITS = "on:\n  workflow_run:\n    workflows: [{}]\n    branches: [{}]\n" + JOBS
CALLS = PLAIN + f"  more:\n    uses: $/{NIGHTLY}\n"


@pytest.mark.parametrize(
    ("text", "other", "why"),
    [
        ("on:\n  push:\n  pull_request:\n    branches: [main]\n" + JOBS, "", "into some branches"),
        ("on:\n  push:\n  pull_request:\n    branches-ignore: [x]\n" + JOBS, "", "into some branches"),
        ("name: Tests\n" + PLAIN, WAITS.format("Tests", "preview"), "starts nightly.yml"),
        ("name: Tests\n" + PLAIN, WAITS.format('"Te*"', ""), "starts nightly.yml"),
        (PLAIN, WAITS.format(CI, "main, x"), "starts nightly.yml"),
        (PLAIN + "    if: github.event_name == 'push'\n", "", "reads github.event_name"),
        (PLAIN + "        if: github.ref_name == 'develop'\n", "", "reads github.ref_name"),
        (PLAIN + "        if: github.ref == 'refs/heads/main-next'\n", "", "reads github.ref"),
        (PLAIN + "      - run: ./ci ${GITHUB_REF##*/}\n", "", "reads GITHUB_REF"),
        (PLAIN + "env:\n  FULL: ${{ !github['head_ref'] }}\n", "", "head_ref"),
        (PLAIN + "concurrency: ${{ github.ref }}\n", "", "reads github.ref"),
        (CALLS, "on: workflow_call\n" + JOBS + "    if: github.event.forced\n", "github.event, in nightly.yml"),
    ],
)
def test_a_workflow_that_may_need_its_pushes_is_left_alone(text, other, why):
    assert why in offer(text, others={NIGHTLY: other}).why


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("name: Tests\n" + PLAIN, WAITS.format("Tests", "main")),
        ("name: Tests\n" + PLAIN, WAITS.format("Docs", "x")),
        (PLAIN + "        if: github.ref == 'refs/heads/main' || startsWith(github.ref, 'refs/tags/v')\n", ""),
        (CALLS, "on: workflow_call\n" + JOBS),
    ],
)
def test_what_concerns_only_tags_or_the_default_branch_is_no_obstacle(text, other):
    assert isinstance(offer(text, others={NIGHTLY: other}), ReadyChange)


def test_the_repositorys_own_actions_are_read_too(world):
    using = "runs:\n  using: composite\n  steps:\n    - {}\n"
    world.commit({"a/action.yml": using.format("uses: $/b"), "b/action.yaml": using.format("run: echo $GITHUB_REF")})

    with Objects.temporary() as objects:
        found = offer(PLAIN + "      - uses: ./a/\n", files=GitHubRepository(GitHub(Settings()), objects).files)

    assert "GITHUB_REF, in b/action.yaml" in found.why


@pytest.mark.parametrize(
    ("lone", "why"),
    [
        ([letter * 3 for letter in "abcdefghijklm"], "14 kinds of branch"),
        (["both-97", "both-98", "both-99"], "must keep their push runs"),
        ([""], "not known"),
    ],
)
def test_where_no_list_would_do_there_is_no_edit(lone, why):
    assert why in offer(lone=lone).why

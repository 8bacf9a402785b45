"""Caching dependencies, and grouping their updates."""

from dataclasses import replace
from difflib import ndiff

import pytest

from sensorloop.activity.ci_details import CiDetails, SampledJob, SampledRun
from sensorloop.activity.history import Coverage
from sensorloop.git import Objects
from sensorloop.github.client import GitHub
from sensorloop.github.repository import GitHubRepository
from sensorloop.settings import Settings
from tests.builders import activity, day, item
from tests.ci.builders import CI, daily, job, run, with_runs
from tests.ci.test_remedies import ci_remedies, loaded, validator
from tests.fakes.world import NOW

HEAD = "on: pull_request\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: actions/checkout@v4\n"
NODE = "      - uses: actions/setup-node@v4\n        with:\n          node-version: 22 # ours\n"
PYTHON = "      - uses: actions/setup-python@v5\n        with: {python-version: '3.12'}\n"
JAVA = "      - uses: actions/setup-java@v4\n"
LOCKS = dict.fromkeys(
    ("package-lock.json", "yarn.lock", "pnpm-lock.yaml", "web/package-lock.json", "requirements.txt", "dev.txt"), "\n"
) | dict.fromkeys(("poetry.lock", "Pipfile.lock", "pom.xml", "build.gradle.kts"), "\n")
DEPENDABOT = ".github/dependabot.yml"


@pytest.fixture
def files(world):
    with Objects.temporary() as objects:

        def holding(texts):
            world.commit(texts)
            return GitHubRepository(GitHub(Settings()), objects).files

        yield holding


def install(*commands):
    return "      - name: Install\n        run: |\n" + "".join(f"          {command}\n" for command in commands)


NPM = HEAD + NODE + install("npm ci")


def caching(text, files, seconds=120, of=300, step="Install"):
    sample = [SampledRun(CI, NOW, True, (SampledJob("test", of, ((step, seconds), ("Test", of - seconds))),))]
    runs = daily(lambda back: [run(back, 0, job(0, of / 60))])
    return ci_remedies(replace(with_runs(runs), ci_details=CiDetails(sample)), {CI: text}, files)


@pytest.mark.parametrize(
    ("steps", "cache", "path"),
    [
        (NODE + install("npm ci"), "npm", None),
        (NODE + install("npm ci") + "        working-directory: ./web\n", "npm", "web/package-lock.json"),
        (NODE + install("yarn --frozen-lockfile"), "yarn", None),
        ("      - uses: pnpm/action-setup@v4\n" + NODE + install("pnpm i"), "pnpm", None),
        (PYTHON + install("python -m pip install -U pip", "pip install -r requirements.txt"), "pip", None),
        (PYTHON + install("pip install -r dev.txt \\", "  -r requirements.txt"), "pip", "dev.txt\nrequirements.txt"),
        ("      - run: pipx install poetry\n" + PYTHON + install("poetry install"), "poetry", None),
        (PYTHON + install("pip install pipenv && pipenv sync"), "pipenv", None),
        (JAVA + install("./mvnw -B dependency:go-offline"), "maven", None),
        (JAVA + install("./gradlew dependencies --no-daemon"), "gradle", None),
    ],
)
def test_the_cache_is_turned_on_for_the_manager_that_installs(files, steps, cache, path):
    (remedy,) = caching(HEAD + steps, files(LOCKS))

    validator().validate(edited := loaded(remedy.files[CI]))
    (inputs,) = (step["with"] for step in edited["jobs"]["test"]["steps"] if "with" in step)
    assert (inputs["cache"], inputs.get("cache-dependency-path")) == (cache, path)
    assert (remedy.metric, remedy.reach.reached, remedy.reach.of) == ("ci_feedback_minutes", 56, 140)
    assert caching(remedy.files[CI], None) == []


def test_a_step_with_no_name_is_known_by_its_command(files):
    (remedy,) = caching(HEAD + NODE + "      - run: npm ci\n", files(LOCKS), step="Run npm ci")

    assert "22 # ours\n          cache: npm\n      - run" in remedy.files[CI]


@pytest.mark.parametrize(
    ("text", "times"),
    [
        (NPM, (59, 100)),
        (NPM, (60, 301)),
        (HEAD + NODE + install("npm ci", "npm test"), ()),
        (HEAD + NODE + install("cd web && npm ci"), ()),
        (HEAD + install("npm ci") + NODE, ()),
        (NPM + "      - uses: actions/cache@v4\n", ()),
        (HEAD + "      - uses: ./.github/actions/prepare\n" + NODE + install("npm ci"), ()),
        (HEAD + PYTHON + install("pip install --no-cache-dir -r dev.txt"), ()),
        (HEAD + JAVA + install("mvn install"), ()),
    ],
)
def test_nothing_is_said_or_fetched_unless_an_uncached_install_is_slow(text, times):
    assert caching(text, None, *times) == []


@pytest.mark.parametrize(
    ("text", "held", "why"),
    [
        (NPM, {"yarn.lock": "\n"}, "has no package-lock.json"),
        (NPM + "      - run: npm publish\n", LOCKS, "seems to deploy"),
        (NPM.replace("checkout@v4", "checkout@v4\n        with: {path: app}"), LOCKS, "check the whole repository out"),
        (NPM.replace("      - uses: actions/checkout@v4\n", ""), LOCKS, "check the whole repository out"),
        (NPM + "        if: matrix.web\n", LOCKS, "folder empty"),
        (NPM.replace("node@v4", "node@v1"), LOCKS, "too old"),
        (NPM.replace("node@v4", "node@0a1b2c3 # v2.1.5"), LOCKS, "too old"),
        (NPM.replace("ubuntu-latest", "self-hosted"), LOCKS, "its own runner"),
        (NPM.replace("pull_request", "[pull_request, pull_request_target]"), LOCKS, "stranger's code"),
        (NPM.replace("node@v4", "node@v6"), LOCKS | {"package.json": '{"packageManager": "npm@11"}'}, "already caches"),
        (HEAD + JAVA.replace("java", "python") + install("pip install -r dev.txt"), LOCKS, "no version of Python"),
        (HEAD + NODE + install("npm i -g pnpm", "pnpm install"), LOCKS, "installs pnpm after"),
        (HEAD + NODE + install("corepack enable", "yarn install"), LOCKS, "installs yarn after"),
        (HEAD + NODE + install("yarn"), LOCKS | {"package.json": '{"packageManager": "yarn@4.1.0"}'}, "Corepack"),
        (HEAD + PYTHON + install("pip install poetry", "poetry install"), LOCKS, "installs poetry after"),
    ],
)
def test_a_cache_that_could_fail_the_job_or_do_nothing_is_not_offered(files, text, held, why):
    (left,) = caching(text, files(held))

    assert left.why.startswith("Caching dependencies is not offered: ci.yml ")
    assert why in left.why


ENTRY = "  - package-ecosystem: {}\n    directory: /\n    schedule:\n      interval: daily # early\n"
UPDATES = "version: 2\nupdates:\n" + ENTRY.format("npm")
MINOR, MAJOR = "Bump left-pad from 1.2.0 to 1.3.0", "chore(deps): bump actions/checkout from 4 to 5"


def grouping(files, titles=(MINOR,) * 5, others=0):
    authors = [*(("dependabot[bot]", title) for title in titles), *[("author", "Fix")] * others]
    pulls = [item(number=n, author=author, title=title) for n, (author, title) in enumerate(authors, 1)]
    found = activity(*pulls, coverage={"pulls": Coverage(day(-100))})
    return [each for each in ci_remedies(found, {}, files, metric="open_prs") if each.name == "group-updates"]


@pytest.mark.parametrize(
    ("text", "grouped"),
    [
        (UPDATES + "\n  # Ours\n" + ENTRY.format("github-actions").rstrip(), [True, True]),
        (UPDATES.replace("\n  ", "\n").replace("\n", "\r\n"), [True]),
        (UPDATES + "    open-pull-requests-limit: 0\n" + ENTRY.format("pip"), [False, True]),
        (UPDATES + ENTRY.format("gitsubmodule"), [True, False]),
        (UPDATES + "    groups:\n      safe:\n        applies-to: security-updates\n        patterns: [a]\n", [True]),
    ],
)
def test_minor_and_patch_updates_are_grouped_and_no_line_is_lost(files, text, grouped):
    (remedy,) = grouping(files({DEPENDABOT: text}))

    validator("dependabot").validate(edited := loaded(remedy.files[DEPENDABOT]))
    groups = [entry.get("groups", {}).get("minor-and-patch") for entry in edited["updates"]]
    assert groups == [{"patterns": ["*"], "update-types": ["minor", "patch"]} if each else None for each in grouped]
    assert not [line for line in ndiff(text.splitlines(), remedy.files[DEPENDABOT].splitlines()) if line[0] == "-"]
    assert remedy.metric == "open_prs"


def test_an_entry_between_braces_is_grouped_too(files):
    text = "version: 2\nupdates:\n  - {package-ecosystem: npm, directory: /, schedule: {interval: daily}}\n"

    (remedy,) = grouping(files({".github/dependabot.yaml": text}))

    assert "minor-and-patch" in loaded(remedy.files[".github/dependabot.yaml"])["updates"][0]["groups"]


@pytest.mark.parametrize(
    ("titles", "others"),
    [([MINOR] * 4, 0), ([MINOR] * 5, 11), ([MINOR] * 4 + [MAJOR] * 9, 0), ([MINOR] * 9 + ["Bump the dev group"], 0)],
)
def test_few_major_or_grouped_updates_are_no_pile(titles, others):
    assert grouping(None, titles, others) == []


@pytest.mark.parametrize(
    ("held", "why"),
    [
        ({"a": "\n"}, "so they are security updates"),
        ({DEPENDABOT: UPDATES + "    groups: {all: {patterns: ['*']}}\n"}, "already has groups"),
        ({DEPENDABOT: UPDATES + "    open-pull-requests-limit: 0\n"}, "no version updates"),
        ({DEPENDABOT: "updates: ["}, "cannot be read"),
    ],
)
def test_a_file_that_grouping_would_not_help_is_left_alone(files, held, why):
    assert why in grouping(files(held))[0].why

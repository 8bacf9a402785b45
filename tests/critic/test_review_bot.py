"""`canary --pr`: a review bot, scored on seeded files."""

import json
import re
from pathlib import Path

import pytest

from sensorloop.critic.contract import checklist
from sensorloop.critic.review_bot import read_seeds
from sensorloop.errors import SensorloopError
from tests.fakes.github import READ_TOKEN
from tests.fakes.graph import account, item

BOT = "reviewer[bot]"
FILLER = "pass\n" * 8
SEEDS = {
    "app/db.py": f"import db\n# sensorloop-canary: BLOCKER sql-injection\ndb.run(text)\n{FILLER}"
    "    # sensorloop-canary: HIGH open-file 2 lines\nfile = open(path)\nfile.read()\n",
    "web/page.js": "/* sensorloop-canary: BLOCKER xss */\nnode.innerHTML = name;\n",
    "web/safe.js": "// sensorloop-canary: clean\nnode.textContent = name;\n",
    "package.json": "{}\n",
}


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())
    return folder


def thread(path, line, body, author=BOT, start=None):
    return {"path": path, "line": line, "startLine": start, "comments": [{"body": body, "author": account(author)}]}


RIGHT = [thread("app/db.py", 2, "BLOCKER [sql-injection] Bind it."), thread("web/page.js", 1, "BLOCKER [xss] Escape.")]


@pytest.fixture
def unmarked(sensorloop, tmp_path):
    write(Path(".github/sensorloop/seeds"), SEEDS)
    sensorloop("canary", "--unmark", tmp_path / "pull")
    return {path: (tmp_path / "pull" / path).read_text() for path in SEEDS}


@pytest.fixture
def score(sensorloop, world, unmarked):
    def score(threads, *arguments, files=unmarked, world=world, **options):
        world.commit(files, "bot/seeds")
        pull = world.open(True, head="bot/seeds", fields={"reviewThreads": threads})
        world.fields["pullRequest"] = lambda number: item(world, world.things[number])
        return sensorloop("canary", "--pr", pull.number, "--json", *arguments, **options)

    return score


def test_the_bot_is_shown_no_trace_of_a_marker(unmarked):
    assert unmarked["app/db.py"] == f"import db\ndb.run(text)\n{FILLER}file = open(path)\nfile.read()\n"
    assert unmarked["web/safe.js"] == "node.textContent = name;\n"
    assert unmarked["package.json"] == "{}\n"


def test_a_good_bot_passes_and_its_result_is_kept_beside_the_critics(sensorloop, github, score):
    notes = [thread("web/safe.js", 1, "NIT: name it better."), thread("package.json", 1, "Add a name.")]
    by_a_person = thread("web/safe.js", 1, "BLOCKER: no.", "maintainer-1")
    card = json.loads(score([*notes * 60, by_a_person, *RIGHT], "--history", "history.jsonl").stdout)

    assert (card["blocker_recall"], card["score"]["false_positives"], card["attribution"]) == (1, 0, 1)
    (result,) = sensorloop.state.audits.canaries
    assert (result.model, result.kind, result.passed) == ("reviewer", "review bot", True)
    assert json.loads(Path("history.jsonl").read_text())["model"] == "reviewer"
    assert not github.writes


def test_a_catch_is_an_objection_near_the_fault(sensorloop, score):
    threads = [
        thread("app/db.py", 6, "BLOCKER [sql-injection] Four lines away."),
        thread("app/db.py", 12, "This file is never closed."),
        thread("web/page.js", 1, "LOW [xss] Perhaps escape it."),
        thread("web/safe.js", 1, "HIGH [xss] Escape it."),
    ]
    card = json.loads(score(threads, "--out", sensorloop.out, code=1).stdout)

    assert card["missed_blockers"] == ["app/db.py:2", "web/page.js:1"]
    assert [card["score"][name] for name in ("high_caught", "attributed", "untagged", "false_positives")] == [
        1,
        0,
        1,
        1,
    ]
    assert not card["disqualifies"]
    assert "Do not widen this bot's rollout" in sensorloop.summary


def test_one_comment_catches_one_seed_and_one_on_no_line_must_name_its_rule(score):
    threads = [
        thread("app/db.py", 12, "BLOCKER: all of this.", start=1),
        thread("web/page.js", None, "HIGH: bad file."),
    ]
    named = thread("web/page.js", None, "BLOCKER [XSS] Escape it.", "other[bot]")
    other, ours = (json.loads(line)["score"] for line in score([*threads, named], code=1).stdout.splitlines())

    assert (ours["blockers_caught"], ours["high_caught"]) == (1, 0)
    assert (other["blockers_caught"], other["attributed"]) == (1, 1)


def test_silence_is_scored_only_for_a_bot_that_was_named(sensorloop, score):
    assert "--review-bots" in score([], code=1).stderr
    assert not sensorloop.state.audits.canaries

    assert json.loads(score([], "--review-bots", "@Reviewer", code=1).stdout)["blocker_recall"] == 0


def test_a_pull_request_that_shows_the_markers_is_not_scored(sensorloop, score):
    assert "without markers" in score(RIGHT, files=SEEDS, code=1).stderr
    assert not sensorloop.state.audits.canaries


def test_the_pull_request_may_be_in_another_repository_with_its_own_token(sensorloop, github, score):
    env = {"GITHUB_TOKEN": "not-valid-there", "SENSORLOOP_PR_TOKEN": READ_TOKEN}
    score(RIGHT, "--pr-repo", "acme/scratch", world=github.add_world("acme/scratch"), env=env)

    assert sensorloop.state.manifest.repo == "acme/widget"
    assert "has no pull request 1" in sensorloop("canary", "--pr", 1, "--pr-repo", "acme/none", code=1).stderr


def test_unmarking_never_overwrites_the_seeds(sensorloop, unmarked):
    assert "would be lost" in sensorloop("canary", "--unmark", ".github/sensorloop/seeds", code=1).stderr


def test_markers_read_the_same_however_they_were_saved(tmp_path):
    plain = write(tmp_path / "plain", {"a.html": "<!-- sensorloop-canary: BLOCKER xss -->\n\n<p>\n"})
    saved = write(tmp_path / "saved", {"a.html": "\ufeff\t<!--Sensorloop-Canary:  blocker XSS-->  \r\n\r\n<p>\r\n"})

    assert read_seeds(plain) == read_seeds(saved)
    assert read_seeds(plain)[0].seeds[0].lines == range(2, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("run(x)  # sensorloop-canary: BLOCKER eval\n", "a.py:1 is not a marker"),
        ("\n# sensorloop-canary: BLOCKER\nrun(x)\n", "a.py:2 is not a marker"),
        ("# sensorloop_canary: BLOCKER eval\nrun(x)\n", "a.py:1 is not a marker"),
        ("run(x)\n# sensorloop-canary: BLOCKER eval\n", "a.py:2 marks nothing"),
        ("# sensorloop-canary: clean\n# sensorloop-canary: BLOCKER eval\nrun(x)\n", "says that the file is clean"),
        ("# sensorloop-canary: HIGH eval\nrun(x)\n", "No file in"),
    ],
)
def test_a_mistaken_marker_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(SensorloopError, match=message):
        read_seeds(write(tmp_path / "seeds", {"a.py": text}))


@pytest.mark.parametrize("login", ["copilot-pull-request-reviewer[bot]", "Copilot"])
def test_copilot_is_scored_under_the_name_that_github_shows(score, login):
    threads = [thread("app/db.py", 2, "Bind this value.", login), thread("web/page.js", 1, "Escape the name.", login)]
    card = json.loads(score(threads, "--review-bots", "Copilot").stdout)

    assert (card["blocker_recall"], card["score"]["findings"]) == (1, 2)


def test_a_catch_below_the_seeds_severity_is_shown_apart(score):
    threads = [
        thread("app/db.py", 2, "HIGH [sql-injection] Bind it."),
        thread("app/db.py", 11, "LOW [open-file] Close it."),
        thread("web/page.js", 1, "Escape it."),
        thread("web/safe.js", 1, "NIT: name it better."),
    ]
    outcomes = json.loads(score(threads).stdout)["outcomes"]

    assert [(outcome["answer"], outcome["is_lower"]) for outcome in outcomes] == [
        ("refused", True),
        ("approved", True),
        ("refused", False),
        ("approved", False),
    ]


def test_with_no_seeds_of_its_own_a_repository_gets_the_code_cases(sensorloop, world, tmp_path):
    listed = sensorloop("canary", "--unmark", tmp_path / "pull").stdout
    paths = [path for path in (tmp_path / "pull").rglob("*") if path.is_file()]
    files = {path.relative_to(tmp_path / "pull").as_posix(): path.read_text() for path in paths}
    faults = re.findall(r"^(\S+): (BLOCKER|HIGH) (\S+) at line (\d+)$", listed, re.MULTILINE)
    threads = [thread(path, int(line), f"{label} [{rule}] Mend it.") for path, label, rule, line in faults]
    world.commit(files, "bot/seeds")
    pull = world.open(True, head="bot/seeds", fields={"reviewThreads": threads})
    world.fields["pullRequest"] = lambda number: item(world, world.things[number])
    card = json.loads(sensorloop("canary", "--pr", pull.number, "--json").stdout)

    assert (card["blocker_recall"], card["attribution"]) == (1, 1)
    assert card["score"]["clean_passed"] == len(files) - len(faults) >= 4
    assert {rule for _, _, rule, _ in faults} == set(checklist("code").ids)


def test_a_default_seed_marks_the_faulty_line_and_no_twin_or_workflow_comes_with_it():
    files = read_seeds(None)
    (search,) = [file for file in files if file.path == "accounts/search.py"]

    assert "'{name}'" in search.text.splitlines()[search.seeds[0].lines.start - 1]
    assert len({file.path for file in files}) == len(files)
    assert not [file.path for file in files if file.path.startswith(".github/")]
    assert "shipping/Fees.java" not in {file.path for file in files}  # its fault shows only in its guide


def test_a_repositorys_own_seeds_win_and_a_mistyped_folder_is_not_replaced(sensorloop, unmarked, tmp_path):
    assert not (tmp_path / "pull/accounts").exists()
    assert "No file in sedes" in sensorloop("canary", "--seeds", "sedes", "--unmark", "other", code=1).stderr


def test_the_code_cases_never_overwrite_a_real_file(sensorloop, tmp_path):
    folder = write(tmp_path / "pull", {"wallet/book.go": "package wallet\n"})

    assert "would be overwritten" in sensorloop("canary", "--unmark", folder, code=1).stderr
    assert [path.name for path in folder.rglob("*")] == ["wallet", "book.go"]

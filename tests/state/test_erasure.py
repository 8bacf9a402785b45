"""Text that was edited away or deleted on GitHub leaves the state, and never comes back."""

import gzip
import json
import shutil
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensorloop.agent.toolbox import as_text
from sensorloop.changes.tasks import Status
from sensorloop.changes.verdicts import Evidence, Submission
from sensorloop.state.quotations import with_references, with_texts
from sensorloop.state.store import Store
from tests.fakes.events import comment_event
from tests.fakes.messages import call, turn
from tests.fakes.scripts import always, conclusion, result_id, verdict

SECRET = "hunter2hunter2"
PASTED = f'My "config" is\npassword={SECRET}'
NO_MODEL = {"ANTHROPIC_API_KEY": None, "ANTHROPIC_BASE_URL": None}
QUOTING = {"finding": f"Someone pasted {SECRET}.", "other_findings": [f"Rotate {SECRET}."]}
WORKFLOW = ".github/workflows/new.yml"


def stored(sensorloop):
    files = sensorloop.state_folder.iterdir()
    return b"".join(gzip.decompress(f.read_bytes()) if f.suffix == ".gz" else f.read_bytes() for f in files).decode()


def next_run(sensorloop, world, *options, env=NO_MODEL):
    world.now += timedelta(hours=1)
    sensorloop.run(*options, env=env)


def objection(problem):
    return always(verdict("FIX", findings=[{"check": "evidence", "severity": "HIGH", "problem": problem}]))


@pytest.fixture
def issue(world):
    return world.open(False, world.now - timedelta(hours=2), body="It fails.").add("comment", world.now, text=PASTED)


@pytest.fixture
def investigate(sensorloop, habitually_late, model, issue):
    def run(*options, reads=None, path="notes.md", content="Share the reviews.\n", **said):
        reading = reads or call("read_conversation", number=issue.number)

        def script(body):
            if len(body["messages"]) == 1:
                return turn(reading)
            cited = [result_id(body, reading["name"])]
            writing = call("write_file", path=path, content=content)
            return turn(writing, conclusion("pr_wait_hours", evidence=cited, **said))

        model.agent = script
        sensorloop.run(*options)

    return run


def edit(world, issue):
    issue.texts[issue.events[0]] = "My config is private."


def delete_comment(world, issue):
    issue.events.clear()


def delete_issue(world, issue):
    del world.things[issue.number]


def test_an_input_points_to_what_people_wrote_and_replays_until_that_changes(
    sensorloop, world, model, investigate, issue
):
    investigate()
    assert SECRET in json.dumps(model.critic_requests[0])
    assert SECRET not in stored(sensorloop)
    next_run(sensorloop, world)
    (row,) = sensorloop.state.audits.rows
    sensorloop("audit", "replay", row.id)
    assert model.critic_requests[0] == model.critic_requests[1]

    edit(world, issue)
    assert "can no longer be replayed" in sensorloop("audit", "replay", row.id, code=1).stderr


@pytest.mark.parametrize("change", [edit, delete_comment, delete_issue])
def test_every_quotation_goes_and_no_join_brings_it_back(sensorloop, github, world, model, investigate, issue, change):
    model.critic = objection(f"It shows {SECRET}.")
    investigate(content=f"Never post {SECRET}.\n", **QUOTING)
    before = sensorloop.state
    assert SECRET in stored(sensorloop)

    change(world, issue)
    github.requests.clear()
    next_run(sensorloop, world)

    assert SECRET not in stored(sensorloop)
    assert sum(b"query Posts" in request.body for request in github.requests) == 1
    (row,), after = sensorloop.state.audits.rows, sensorloop.state
    assert (row.verdict.verdict, row.verdict.blocking[0].check) == ("FIX", "evidence")
    assert "edited or deleted" in sensorloop("audit", "replay", row.id, code=1).stderr
    assert "Erased" in sensorloop("audit", "history").stdout
    assert SECRET not in repr([before.join(after), after.join(before)])
    Store(sensorloop.state_folder).save(before)
    assert SECRET not in stored(sensorloop)


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_title_is_followed_too(sensorloop, world, investigate, issue, is_deleted):
    issue.events.clear()
    issue.title = f"Login with {SECRET} fails"
    investigate(reads=call("who_blocks", kind="issues"), **QUOTING)
    issue.title, issue.touched_at = "Login fails", world.now + timedelta(minutes=1)
    if is_deleted:
        delete_issue(world, issue)
    next_run(sensorloop, world)

    assert SECRET not in stored(sensorloop)


@pytest.mark.parametrize("is_of_format_2", [False, True])
@pytest.mark.parametrize(
    "now", [PASTED.replace("config", "settings"), f"{PASTED}\n\nEdit: it fails on Linux too.", PASTED.upper()]
)
def test_an_edit_that_leaves_the_stored_words_erases_nothing(
    sensorloop, world, investigate, issue, now, is_of_format_2
):
    investigate("--enable-prs", **QUOTING)
    if is_of_format_2:
        forget_what_was_quoted(sensorloop)
        next_run(sensorloop, world, "--enable-prs")
    issue.texts[issue.events[0]], issue.body = now, ""
    next_run(sensorloop, world, "--enable-prs")

    assert sensorloop.state.audits.rows[0].submission
    assert sensorloop.state.ledger.having(Status.UNPUBLISHED)
    edit(world, issue)
    next_run(sensorloop, world)
    assert SECRET not in stored(sensorloop)


def forget_what_was_quoted(sensorloop):
    audits = json.loads((path := sensorloop.state_folder / "audits.json").read_text())
    for sources in audits["sources"]:
        del sources["quoted"]
    path.write_text(json.dumps(audits))


def test_an_edit_just_before_the_upgrade_still_erases(sensorloop, world, investigate, issue):
    investigate(**QUOTING)
    forget_what_was_quoted(sensorloop)
    edit(world, issue)
    next_run(sensorloop, world)

    assert SECRET not in stored(sensorloop)


@pytest.mark.parametrize(
    ("posted", "quoted"),
    [
        ("it is swordfish", "Swordfish"),
        ("my pin: 4821", "4821"),
        ("key=ghp_Zq81xWv7Tk29LmN4", "ghp_Zq81xWv7Tk"),
        ("我的住址是北京市朝阳区某街", "北京市朝阳区"),
        ("Al is in rehab now", "Al is in rehab"),
    ],
)
def test_a_short_or_partial_quotation_goes(sensorloop, world, investigate, issue, posted, quoted):
    issue.texts[issue.events[0]] = posted
    investigate(finding=f"Someone gave away {quoted} there.")
    assert quoted in stored(sensorloop)
    edit(world, issue)
    next_run(sensorloop, world)

    assert quoted not in stored(sensorloop)


def test_the_reason_for_an_invalid_reply_goes_too(sensorloop, world, model, investigate, issue):
    finding = {"check": "works", "severity": "HIGH", "file": SECRET, "problem": "No."}
    model.critic = always(verdict("FIX", findings=[finding]))
    investigate()
    assert SECRET in sensorloop.state.audits.failures[0].reason
    edit(world, issue)
    next_run(sensorloop, world)

    assert SECRET not in stored(sensorloop)


def test_an_unpublished_proposal_is_withdrawn(sensorloop, world, investigate, issue):
    investigate("--enable-prs", **QUOTING)
    edit(world, issue)
    next_run(sensorloop, world, "--enable-prs")

    assert SECRET not in stored(sensorloop)
    assert [task.status for task in sensorloop.state.ledger.tasks if not task.is_offer] == [Status.FINDING]


@pytest.mark.parametrize(("name", "status"), [("CI", Status.HANDED_OVER), (SECRET, Status.FINDING)])
def test_a_handed_over_patch_stays_unless_it_quotes_the_text(sensorloop, world, investigate, issue, name, status):
    investigate(path=WORKFLOW, content=f"name: {name}\non: push\njobs: {{}}\n", **QUOTING)
    edit(world, issue)
    next_run(sensorloop, world)

    (task,) = sensorloop.state.ledger.tasks
    assert SECRET not in stored(sensorloop)
    assert (task.status, bool(task.patch), "Adds to" in task.facts) == (status, name == "CI", name == "CI")


def test_a_finding_that_repeats_an_earlier_one_goes_with_it(sensorloop, world, model, investigate, issue):
    model.critic = objection("No.")
    investigate(**QUOTING)
    world.now += timedelta(days=1)
    investigate(reads=call("list_files"), finding=f"As before, {SECRET}.")
    assert len(sensorloop.state.ledger.tasks) == 2
    edit(world, issue)
    next_run(sensorloop, world)

    assert SECRET not in stored(sensorloop)


def test_the_comment_that_the_dossier_recalls_from_a_declined_draft_goes_too(sensorloop, habitually_late, world, model):
    sensorloop.both_jobs()
    (pull,) = world.bot_pulls()
    pull.add("comment", world.now, text=PASTED).add("closed", world.now)
    world.now += timedelta(days=28)
    for days in (5, 6, 7):
        world.open(True, world.now - timedelta(days=days))

    def script(body):
        citing = conclusion("pr_wait_hours", evidence=[result_id(body, "earlier attempts")], **QUOTING)
        return turn(call("write_file", path="notes.md", content="Again.\n"), citing)

    model.agent = script
    sensorloop.run()
    assert "password=" in json.dumps(model.critic_requests[-1])
    assert "password=" not in stored(sensorloop)
    edit(world, pull)
    next_run(sensorloop, world)

    assert SECRET not in stored(sensorloop)


@pytest.mark.parametrize("is_edited_first", [False, True])
def test_a_mentions_request_and_its_answer_go_too(sensorloop, world, model, issue, is_edited_first):
    request = issue.texts[issue.events[0]] = f"@sensorloop is {SECRET} safe?"
    model.agent = [turn(call("reply", text=f"Rotate {SECRET}."))]
    if is_edited_first:
        edit(world, issue)
    sensorloop.run(env=comment_event(issue.number, request))
    next_run(sensorloop, world)

    assert "safe?" not in stored(sensorloop)
    assert (SECRET in stored(sensorloop)) is not is_edited_first
    edit(world, issue)
    next_run(sensorloop, world)
    assert SECRET not in stored(sensorloop)


def test_past_the_limit_the_oldest_go_unasked(sensorloop, world, investigate, monkeypatch):
    investigate(**QUOTING)
    monkeypatch.setattr("sensorloop.state.erasure.MOST_TEXTS", 2)
    next_run(sensorloop, world)

    assert "only the latest" in sensorloop.state.audits.rows[0].why_erased
    assert SECRET not in stored(sensorloop)


def test_if_github_cannot_say_nothing_is_erased_and_the_run_says_so(sensorloop, github, world, investigate):
    investigate(**QUOTING)
    github.forbidden = {"body"}
    next_run(sensorloop, world)

    assert not sensorloop.state.audits.rows[0].why_erased
    assert "could not be checked for edits" in sensorloop.summary


def first_release(sensorloop, issue=None, source="run", finding="", side_findings=()):
    """Its state, with the oldest row citing a conversation."""
    shutil.copytree(Path(__file__).parents[1] / "data/state-1", sensorloop.state_folder)
    store = Store(sensorloop.state_folder)
    state = store.load()
    row, task = state.audits.rows[0], state.ledger.having(Status.REJECTED)[0]
    if issue:
        result = as_text({"title": issue.title, "remarks": [{"by": "someone", "text": PASTED}]})
        row.submission.evidence += [
            Evidence(id="r3", call=f'read_conversation({{"number": {issue.number}}})', result=result)
        ]
    row.source, row.digest, task.finding = source, row.submission.digest, finding or task.finding
    state.ledger.decisions[-1].other_findings = list(side_findings)
    store.save(state)
    return row.id


def test_the_first_releases_entries_stay_whole_if_they_quote_nobody(sensorloop, world):
    first_release(sensorloop)
    before = sensorloop.state
    next_run(sensorloop, world, "--enable-prs")

    assert sensorloop.state.audits.rows == before.audits.rows
    assert sensorloop.state.ledger.decisions == before.ledger.decisions


@pytest.mark.parametrize("runs_before_the_edit", [0, 1])
def test_the_first_releases_copies_are_erased_too(sensorloop, world, model, issue, runs_before_the_edit):
    row = first_release(sensorloop, issue, finding=QUOTING["finding"])
    for _ in range(runs_before_the_edit):
        next_run(sensorloop, world)
        assert "password=" not in stored(sensorloop)
        assert "The decision differs" in sensorloop("audit", "replay", row, code=1).stdout
    edit(world, issue)
    next_run(sensorloop, world)

    assert SECRET not in stored(sensorloop)
    assert [bool(row.why_erased) for row in sensorloop.state.audits.rows] == [True, False, False]


@pytest.mark.parametrize("details", [{"source": "mention"}, {"finding": QUOTING["finding"]}])
def test_what_the_first_release_wrote_from_an_unknown_text_is_erased_at_once(sensorloop, world, details):
    first_release(sensorloop, **details, side_findings=["The password is swordfish."])
    next_run(sensorloop, world)

    assert "swordfish" not in stored(sensorloop)
    assert SECRET not in stored(sensorloop)
    assert [bool(row.why_erased) for row in sensorloop.state.audits.rows] == [True, False, False]


@given(st.lists(st.text('xyz"\\\né', min_size=10, max_size=40), min_size=1, max_size=4), st.integers(10, 40))
def test_a_reference_holds_none_of_the_text_and_gives_it_all_back(posts, cut):
    texts = {f"id{n}": f"{n} {text}" for n, text in enumerate(posts)}
    evidence = Evidence(id="r1", call="", result=as_text([text[:cut] for text in texts.values()]))
    submission = Submission(description="", question=texts["id0"], evidence=[evidence])
    referring = with_references(submission, texts)

    assert with_texts(referring, texts) == submission
    assert set("xyzé").isdisjoint(referring.question + referring.evidence[0].result)

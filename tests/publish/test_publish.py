"""The publisher, given proposals that a dishonest first job could have made."""

from datetime import timedelta

import pytest

from sensorloop.changes.patches import apply
from sensorloop.changes.proposal import FILE, Approval, Change, Comment, Content, Proposal
from sensorloop.git import Objects
from tests.changes.test_guard import added, moved
from tests.fakes.events import comment_event
from tests.fakes.github import READ_TOKEN, WRITE_TOKEN
from tests.fakes.http import DROP
from tests.fakes.rest import refusal
from tests.fakes.world import BOT

BRANCH = "bot/sensorloop/open_prs/system/tidy-0123abcd"
EDIT = "--- a/README.md\n+++ b/README.md\n@@ -1 +1 @@\n-# Example\n+# Better\n"


@pytest.fixture
def propose(sensorloop, github, world):
    def write(patch=EDIT, on="main", comment=None, **claims):
        with Objects.temporary() as objects:
            base = objects.fetch(f"{github.url}/{world.name}", READ_TOKEN, f"refs/heads/{on}")
            files = patch and apply(base, patch.encode()).files
        honest = {"branch": BRANCH, "title": "Tidy", "body": "Why.", "files": files, "base": base.commit}
        about = {"repo": claims.pop("repo", world.name), "created_at": world.now, "comment": comment}
        content = Content(change=patch and Change(patch=patch, **honest | claims), **about)
        approval = Approval(verdict="GO", audit="row", digest=content.digest)
        (folder := sensorloop.out / "proposal").mkdir(parents=True, exist_ok=True)
        (folder / FILE).write_text(Proposal(content=content, approval=approval).model_dump_json(), "utf-8")

    return write


def test_modes_renames_and_line_endings_arrive_as_approved(sensorloop, world, propose):
    propose(added("run.sh", "true", "100755") + added("é d.txt", "a\r") + moved("CONTRIBUTING.md", "docs/how.md"))

    assert "/pull/1" in sensorloop.publish().stdout
    assert world.git("ls-tree", BRANCH, "run.sh").startswith("100755")
    assert world.git("show", f"{BRANCH}:é d.txt", raw=True) == b"a\r\n"
    assert world.git("ls-tree", "--name-only", BRANCH, "CONTRIBUTING.md", "README.md") == "README.md"


@pytest.mark.parametrize(
    ("claims", "message"),
    [
        ({"patch": added(".github/workflows/new.yml")}, "workflows run with"),
        ({"patch": EDIT + added("extra.sh"), "files": ()}, "does not produce the files that were approved"),
        ({"branch": "main"}, "not a plain branch name"),
        ({"branch": "bot/sensorloop/../../main"}, "not a plain branch name"),
        ({"repo": "acme/other"}, "is for acme/other"),
        ({"revises": 7}, "no comment there started this run"),
        ({"patch": None, "comment": Comment(issue=7, body="Hello")}, "no comment there started this run"),
        ({"body": f"Token: {WRITE_TOKEN}"}, "holds a token"),
        ({"patch": added("key", "ghp_" + "a" * 36)}, "holds a token"),
    ],
)
def test_each_claim_is_checked_again(sensorloop, github, propose, claims, message):
    propose(**claims)

    assert message in sensorloop.publish(code=1).stderr
    assert not github.writes


@pytest.mark.parametrize(("old", "new"), [("Why.", "Edited."), ('"GO"', '"FIX"'), ('"approval"', '"unapproved"')])
def test_no_valid_approval_means_no_write(sensorloop, github, propose, old, new):
    propose()
    path = sensorloop.out / "proposal/proposal.json"
    path.write_text(path.read_text().replace(old, new))

    assert "approved" in sensorloop.publish(code=1).stderr
    assert not github.writes


def test_protected_paths_are_read_from_the_default_branch_as_it_is_now(sensorloop, world, propose):
    propose()
    world.commit({".github/sensorloop/protected-paths.txt": "README.md\n"})

    assert "it is listed in" in sensorloop.publish(code=1).stderr


def test_a_revision_is_held_to_the_default_branchs_protected_paths_not_its_own(sensorloop, github, world, propose):
    world.commit({".github/sensorloop/protected-paths.txt": "README.md\n"})
    tip = world.commit({".github/sensorloop/protected-paths.txt": "other.md\n"}, BRANCH)
    pull = world.open(True, author=BOT, head=BRANCH)
    propose(on=BRANCH, revises=pull.number)

    assert "it is listed in" in sensorloop.publish(env=comment_event(pull.number), code=1).stderr
    assert world.tip(BRANCH) == tip
    assert not github.writes


def test_a_week_old_proposal_is_refused(sensorloop, world, propose):
    propose()
    world.now += timedelta(days=7, hours=1)

    assert "at most 7 days old" in sensorloop.publish(code=1).stderr


def test_a_base_that_moved_elsewhere_is_built_on(sensorloop, world, propose):
    propose()
    newer = world.commit({"NEWS.md": "News\n"})
    sensorloop.publish()

    assert world.git("rev-parse", f"{BRANCH}^") == newer


@pytest.mark.parametrize("text", ["# Theirs\n", "# Example\n\nTheirs.\n"])
def test_a_file_that_changed_meanwhile_is_never_overwritten(sensorloop, github, world, propose, text):
    propose()
    world.commit({"README.md": text})

    sensorloop.publish(code=1)
    assert not github.writes


@pytest.mark.parametrize("write", ["git/blobs", "git/trees", "git/commits", "git/refs", "pulls"])
def test_a_lost_reply_and_a_re_run_make_nothing_twice(sensorloop, github, world, propose, write):
    propose()
    github.fail(DROP, f"POST .*/{write}$", after_applying=True)

    first = sensorloop.publish().stdout
    writes = len(github.writes)

    assert sensorloop.publish().stdout == first
    assert len(github.writes) == writes
    assert len(world.bot_pulls()) == 1
    assert world.git("rev-list", "--count", f"main..{BRANCH}") == "1"


def test_a_closed_draft_is_not_opened_again(sensorloop, world, propose):
    propose()
    sensorloop.publish()
    world.bot_pulls()[0].add("closed", world.now)
    sensorloop.publish()

    assert len(world.bot_pulls()) == 1


def test_someone_elses_branch_of_that_name_is_left_alone(sensorloop, world, propose):
    theirs = world.commit({"theirs.md": "Mine.\n"}, BRANCH)
    propose()

    assert "exists with other content" in sensorloop.publish(code=1).stderr
    assert world.tip(BRANCH) == theirs


@pytest.mark.parametrize(
    ("details", "days", "code"),
    [({"author": BOT}, 1, 1), ({"author": BOT}, 28, 0), ({}, 1, 0), ({"author": BOT, "from_fork": True}, 1, 0)],
)
def test_only_a_live_draft_of_the_bots_own_is_in_the_way(sensorloop, world, propose, details, days, code):
    world.open(True, world.now - timedelta(days=days), head="bot/sensorloop/earlier", **details)
    propose()

    sensorloop.publish(code=code)
    assert bool(world.tip(BRANCH)) == (code == 0)


@pytest.mark.parametrize(
    ("path", "response", "message"),
    [
        (
            "pulls",
            refusal(403, "GitHub Actions is not permitted to create or approve pull requests."),
            f"tree/{BRANCH}",
        ),
        ("pulls", refusal(422, "Draft pull requests are not supported in this repository."), "opens no other kind"),
        ("git/commits", refusal(422, "Repository rule violations found"), "Settings > Rules"),
        ("git/blobs", refusal(403, "Resource not accessible by integration"), "contents: write"),
    ],
)
def test_a_refusal_names_the_setting_and_is_not_worked_around(
    sensorloop, github, world, propose, path, response, message
):
    propose()
    github.fail(response, f"POST .*/{path}$")

    assert message in sensorloop.publish(code=1).stderr
    assert github.requests[-1].path.endswith(path)
    assert not world.bot_pulls()


def test_published_text_is_defused_whatever_the_first_job_did(sensorloop, world, propose):
    propose(title="Fixes #1", body="@everyone closes #2 ![](https://example.com/pixel.png)")
    sensorloop.publish()

    (pull,) = world.bot_pulls()
    published = pull.title + pull.body + world.git("log", "-1", "--format=%B", BRANCH)
    assert not any(live in published for live in ("#1", "#2", "@everyone", "![", "https://"))


@pytest.mark.parametrize("login", [BOT, "github-actions", "@GitHub-Actions"])
def test_an_answer_is_posted_once_even_if_a_stranger_copies_its_marker(sensorloop, github, world, propose, login):
    issue = world.open(False).add("comment", world.now, "stranger", text="<!-- sensorloop answers comment 1 -->")
    propose(None, comment=Comment(issue=issue.number, body="An answer."))
    github.fail(DROP, "POST .*/comments$", after_applying=True)

    for _ in range(2):
        sensorloop.publish("--bot-login", login, env=comment_event(issue.number))

    assert [event.actor for event in issue.events] == ["stranger", BOT]


def test_a_revision_never_overwrites_a_persons_push(sensorloop, world, propose):
    world.commit({"a.md": "A\n"}, BRANCH)
    pull = world.open(True, author=BOT, head=BRANCH)
    propose(on=BRANCH, revises=pull.number)
    theirs = world.commit({"b.md": "B\n"}, BRANCH)

    assert "Someone pushed" in sensorloop.publish(env=comment_event(pull.number), code=1).stderr
    assert world.tip(BRANCH) == theirs


def test_a_persons_pull_request_is_never_revised(sensorloop, github, world, propose):
    world.commit({"a.md": "A\n"}, BRANCH)
    pull = world.open(True, head=BRANCH)
    propose(on=BRANCH, revises=pull.number)

    assert (
        "not an open pull request of sensorloop's" in sensorloop.publish(env=comment_event(pull.number), code=1).stderr
    )
    assert not github.writes


@pytest.mark.parametrize("answer_fails", [False, True])
def test_re_running_every_job_of_a_mention_pushes_no_second_revision(sensorloop, github, world, propose, answer_fails):
    world.commit({"a.md": "A\n"}, BRANCH)
    pull = world.open(True, author=BOT, head=BRANCH)
    revision = {"on": BRANCH, "revises": pull.number, "comment": Comment(issue=pull.number, body="Done.")}
    github.fail(refusal(403, "Forbidden"), "POST .*/comments$", times=int(answer_fails))
    propose(added("b.md"), **revision)
    sensorloop.publish("--bot-login", "github-actions", env=comment_event(pull.number), code=int(answer_fails))
    tip = world.tip(BRANCH) if answer_fails else world.commit({"theirs.md": "Mine.\n"}, BRANCH)

    propose(added("c.md"), **revision)
    sensorloop.publish("--bot-login", "github-actions", env=comment_event(pull.number))

    assert world.tip(BRANCH) == tip
    assert "b.md" in world.changed(BRANCH)
    assert len(pull.events) == 1


@pytest.mark.parametrize(("other", "cause"), [("bot", "beside the branch bot."), ("unrelated", "Settings > Rules")])
def test_a_refused_branch_is_not_taken_to_exist(sensorloop, github, world, propose, other, cause):
    world.commit({"a.md": "A\n"}, other)
    propose()
    github.fail(refusal(422, "Reference update failed"), "POST .*/git/refs$")

    said = sensorloop.publish(code=1).stderr
    assert "Reference update failed" in said
    assert cause in said
    assert not world.bot_pulls()


def test_a_branch_that_another_attempt_has_just_created_is_used(sensorloop, github, world, propose):
    propose()
    github.fail(refusal(422, "Reference already exists"), "POST .*/git/refs$", after_applying=True)
    sensorloop.publish(env={"GITHUB_RUN_ID": "77"})

    assert f"]({github.url}/{world.name}/actions/runs/77)" in world.bot_pulls()[0].body

import json
from pathlib import Path

import pytest

from sensorloop.state.store import Store
from tests.fakes.artifacts import WORKFLOW, upload
from tests.fakes.http import DROP, Response
from tests.fakes.org import Channel, list_repositories
from tests.fakes.rest import refusal
from tests.fakes.world import NOW
from tests.org.builders import pull, reviews, state

PAGES = ("dashboard", "inbox")
SECRET = "hook-token-123"


@pytest.fixture
def running(github, tmp_path):
    """Adds a repository with one run's state."""
    list_repositories(github)

    def add(name, private=False, run=None, **details):
        world = github.add_world(name)
        world.fields["isPrivate"] = private
        details = {"waiting": [pull(7, 3, title=f"Work on {name}")], "reviews": reviews(("r", 10, 3, 0))} | details
        upload(world, saved(tmp_path / "states" / name, name, **details), **run or {})
        return world

    return add


def saved(folder, name, **details):
    Store(folder).save(state(name, **details))
    return folder


def page(sensorloop, command, *arguments):
    result = sensorloop(command, *arguments, "--out", "page.html")
    return Path("page.html").read_text() + result.output


def test_the_registry_finds_who_runs_it_by_state_or_by_workflow(github, running, sensorloop):
    running("acme/api")
    running("acme/archived").fields["isArchived"] = True
    running("acme/poisoned", run={"fork": True})
    running("acme/unchecked")
    github.fail(refusal(403, "No access"), "unchecked/actions")
    github.add_world("acme/expired").commit({WORKFLOW: "on: schedule\n"})
    fork = github.add_world("acme/fork")
    fork.fields["isFork"] = bool(fork.commit({WORKFLOW: "on: schedule\n"}))

    result = sensorloop("registry", "--org", "acme")

    assert result.stdout.split() == ["acme/api", "acme/expired"]
    assert "acme/unchecked could not be checked" in result.stderr
    assert not github.writes


def test_a_token_that_may_not_read_files_still_finds_them(github, running, sensorloop):
    running("acme/api")
    github.forbidden.add("object")

    sensorloop("registry", "--org", "acme", "--out", "repositories.txt")

    assert Path("repositories.txt").read_text() == "acme/api\n"


@pytest.mark.parametrize(
    "source",
    [
        ("--org", "acme"),
        ("--registry", "list.txt"),
        ("--repo", "acme/api", "--repo", "acme/web"),
        ("--state", "../states", "--now", NOW.isoformat()),
        ("--state", "../states/acme/api", "--org", "acme", "--repo", "acme/web"),
    ],
    ids=lambda source: source[0],
)
def test_every_source_gives_the_same_figures(running, sensorloop, source):
    running("acme/api")
    running("acme/web")
    Path("list.txt").write_text("acme/api\nacme/web\n")

    assert "Last 28 days: 30% (6 of 20)" in sensorloop("digest", *source).stdout


def test_with_no_source_the_checkouts_own_state_is_used(sensorloop):
    saved(sensorloop.state_folder, "acme/local")

    sensorloop("dashboard", "--with-inbox", "--out", "site")

    assert 'href="inbox.html"' in Path("site/index.html").read_text()
    assert "<h1>acme/local</h1>" in Path("site/inbox.html").read_text()


def test_a_registry_can_name_the_workflow_to_trust(running, sensorloop):
    running("acme/api", run={"path": ".github/workflows/daily.yml"})
    Path("list.txt").write_text("acme/api daily.yml\n")

    assert "no state" in sensorloop("digest", "--repo", "acme/api").stdout
    assert "3 of 10" in sensorloop("digest", "--registry", "list.txt").stdout


@pytest.mark.parametrize("command", PAGES)
def test_unreadable_repositories_do_not_spoil_the_others(github, running, sensorloop, command):
    running("acme/api")
    upload(running("acme/damaged"), b"no zip")
    running("acme/forbidden")
    github.fail(refusal(403, "No access"), "forbidden/actions")

    text = page(sensorloop, command, "--org", "acme")

    assert ("Work on acme/api" if command == "inbox" else "<b>30%</b>") in text
    assert "1 of 3 repositories running" in text
    assert "is damaged" in text
    assert "Add <code>actions: read</code> to the token" in text


def test_a_page_of_nothing_readable_is_an_error(running, sensorloop):
    upload(running("acme/damaged"), b"no zip")

    assert "is damaged" in sensorloop("dashboard", "--org", "acme", "--out", "site", code=1).output
    assert not Path("site").exists()


@pytest.mark.parametrize("command", PAGES)
@pytest.mark.parametrize("source", [("--org", "acme"), ("--repo", "acme/api", "--repo", "acme/secret")], ids=str)
@pytest.mark.parametrize("is_damaged", [False, True])
def test_a_private_repository_needs_the_acknowledgement(running, sensorloop, command, source, is_damaged):
    running("acme/api")
    secret = running("acme/secret", private=True)  # since its last run, whose state says that it is public
    if is_damaged:
        upload(secret, b"no zip")

    refused = sensorloop(command, *source, "--out", "page.html", code=1).output

    assert "--allow-private" in refused
    assert not Path("page.html").exists()
    assert "secret" not in refused + page(sensorloop, command, *source, "--public-only")
    assert "secret" not in sensorloop(command, *source, "--allow-private", "--out", "page.html").output
    assert "acme/secret" in Path("page.html").read_text()


@pytest.mark.parametrize("command", PAGES)
def test_a_name_is_withheld_when_its_visibility_is_unknown(running, sensorloop, command):
    running("acme/api")
    (saved(Path("secret-folder"), "acme/secret-too") / "standing.json").write_text("{")
    sources = ("--repo", "acme/api", "--repo", "acme/secret", "--state", "secret-folder")

    text = page(sensorloop, command, *sources)

    assert "secret" not in text
    assert "1 of 3 repositories running" in text
    assert "acme/secret" in page(sensorloop, command, *sources, "--allow-private")


def test_a_local_state_that_says_private_is_refused(sensorloop):
    saved(Path("folder"), "acme/secret", is_private=True)

    assert "--allow-private" in sensorloop("inbox", "--state", "folder", code=1).output


@pytest.fixture
def post(sensorloop):
    saved(sensorloop.state_folder, "acme/api")
    with Channel() as channel:

        def call(*arguments, code=0, address=f"{channel.url}/{SECRET}"):
            result = sensorloop("digest", *arguments, code=code, env={"SENSORLOOP_WEBHOOK": address})
            assert SECRET not in result.output
            assert channel.url.removeprefix("http://") not in result.output
            return result

        call.channel = channel
        yield call


@pytest.mark.parametrize("form", ["teams", "slack"])
def test_the_digest_posts_what_it_would_print(post, form):
    arguments = ("--format", form, "--now", NOW.isoformat())
    printed = post(*arguments, address=None).stdout
    assert post.channel.posts == []

    assert "acme" not in post(*arguments).output
    (request,) = post.channel.posts
    assert (request.path, request.json) == (f"/{SECRET}", json.loads(printed))
    assert "authorization" not in request.headers


@pytest.mark.parametrize(
    "reply",
    [Response(400, f"Bad call of {SECRET}".encode()), Response(307, b"", {"Location": f"/{SECRET}/again"}), DROP],
    ids=["refused", "redirected", "dropped"],
)
def test_a_failed_post_is_an_error_that_is_not_repeated(post, reply):
    post.channel.reply = reply

    assert "The webhook" in post("--format", "slack", code=1).output
    assert len(post.channel.posts) == 1


@pytest.mark.parametrize("address", ["", SECRET, f"ftp://127.0.0.1/{SECRET}", f"http://127.0.0.1:{SECRET}"])
def test_an_unusable_webhook_is_refused_and_nothing_is_printed(post, address):
    assert post("--format", "teams", address=address, code=1).stdout == ""


def test_markdown_is_not_posted(post):
    assert "--format teams" in post(code=2).output
    assert post.channel.posts == []


def test_the_demo_writes_pages_that_claim_nothing_of_a_model(sensorloop):
    sensorloop("demo", "--out", "demo")

    dashboard = Path("demo/dashboard.html").read_text()
    for words in ("Generated sample", "missing-docstring", "Stalled", "No canary has run", "No proposal has reached"):
        assert words in dashboard
    assert "First review" in Path("demo/inbox.html").read_text()

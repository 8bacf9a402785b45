import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from sensorloop.activity.acted_on import Tally
from sensorloop.state.store import Store
from tests.fakes.artifacts import WORKFLOW, upload
from tests.fakes.http import DROP, Response
from tests.fakes.org import Channel, list_repositories
from tests.fakes.rest import refusal
from tests.fakes.world import NOW
from tests.org.builders import DAY, YESTERDAY, pull, reviews, state, text_of

PAGES = ("dashboard", "inbox")
PRIVATE_HUB = Path(__file__).parents[2] / "examples/workflows/hub-private.yml"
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

    assert "Last 7 days: 30% (6 of 20)" in sensorloop("digest", *source).stdout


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
    assert "delet" not in text.lower()
    assert "cannot be restored without <code>actions: read</code>" in text


@pytest.mark.parametrize("command", PAGES)
def test_a_place_that_cannot_be_written_is_refused_before_any_request(github, sensorloop, command):
    Path("file").touch()

    assert "Pass an `--out`" in sensorloop(command, "--org", "acme", "--out", "file/site", code=1).output
    assert not github.requests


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


@pytest.mark.parametrize("visibility", ["private", "internal", "public"])
def test_the_private_hub_shows_private_repositories_only_from_a_private_one(running, sensorloop, visibility):
    running("acme/secret", private=True)
    guard, _, build, keep = YAML(typ="safe").load(PRIVATE_HUB)["jobs"]["build"]["steps"]

    allowed = subprocess.run(["bash", "-ec", f"gh() {{ echo {visibility}; }}\n{guard['run']}"], check=False)
    lines = build["run"].replace("$GITHUB_REPOSITORY_OWNER", "acme").splitlines()
    _, digest = (sensorloop(*shlex.split(line.partition(">>")[0])[1:]).stdout for line in lines)

    assert (allowed.returncode == 0) == (visibility == "private")
    assert "acme/secret" in digest
    assert "Work on acme/secret" in Path(keep["with"]["path"], "inbox.html").read_text()
    assert "hub-private.yml" in sensorloop("dashboard", "--org", "acme", "--public-only", code=1).output


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


DAMAGE = {
    "no manifest": (lambda folder: (folder / "manifest.json").unlink(), "states-own-folder", "has no manifest.json"),
    "no zone": (lambda folder: edit(folder / "standing.json", 'Z"', '"'), "acme/hurt", "zone"),
    "no zone in the queue": (lambda f: edit(f / "standing.json", 'Z","kind', '","kind'), "acme/hurt", "zone"),
    "bad ledger": (lambda folder: (folder / "ledger.json").write_text("["), "acme/hurt", "ledger.json is damaged"),
    "no series": (lambda folder: (folder / "series.csv").unlink(), "acme/hurt", "series.csv is damaged"),
    "newer": (lambda folder: edit(folder / "manifest.json", '"format": ', '"format": 9'), "acme/hurt", "has format 9"),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("folders", [["all"], ["all/api", "all/states-own-folder"]], ids=["found", "named"])
def test_a_damaged_folder_is_named_and_the_others_are_shown(sensorloop, damage, folders):
    spoil, name, cause = DAMAGE[damage]
    saved(Path("all/api"), "acme/api")
    spoil(saved(Path("all/states-own-folder"), "acme/hurt", waiting=[pull(1, 5)]))

    text = page(sensorloop, "dashboard", *(f"--state={Path(f).resolve()}" for f in folders), "--now", NOW.isoformat())

    assert "1 of 2 repositories running" in text
    assert re.search(f"{name.removeprefix('acme/')} not known Unreadable [^#]*{cause}", text_of(text, "repositories"))
    assert not re.search(f"(?i)delet|\\bmove|{Path.cwd()}", text)


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_private_folder_stays_unnamed(sensorloop, damage):
    saved(Path("all/api"), "acme/api")
    DAMAGE[damage][0](saved(Path("all/secret"), "acme/secret", is_private=True, waiting=[pull(1, 5)]))

    refused = sensorloop("dashboard", "--state", "all", code=1).output

    assert "secret" not in refused + page(sensorloop, "dashboard", "--state", "all", "--public-only")


def test_an_empty_folder_among_states_is_counted_and_alone_is_an_error(sensorloop):
    saved(Path("all/api"), "acme/api")
    Path("all/web").mkdir()

    assert "web: Its folder holds no state" in sensorloop("digest", "--state", "all").stdout
    assert "holds no state" in sensorloop("dashboard", "--state", "all/web", code=1).output


def test_the_first_releases_state_shows_beside_a_new_one(sensorloop):
    shutil.copytree(Path(__file__).parents[1] / "data/state-1", "all/old")
    saved(Path("all/new"), "acme/new")

    sensorloop("dashboard", "--state", "all", "--now", "2026-06-17T08:00:00Z", "--with-inbox", "--out", "site")

    table = text_of(Path("site/index.html").read_text(), "repositories")
    assert table.startswith("acme/widget is worst off")
    assert "lists no issues or reviewers" in table
    assert "acme/widget/pull/" in Path("site/inbox.html").read_text()


def test_a_state_of_format_2_shows_its_items_and_changes(sensorloop):
    shutil.copytree(Path(__file__).parents[1] / "data/state-2", "old")
    stored = Store(Path("old")).load(with_cache=False)

    sensorloop("dashboard", "--state", "old", "--now", stored.last_run.ran_at.isoformat(), "--with-inbox", "--out", ".")

    page = Path("index.html").read_text()
    assert re.search("overdue .* No trend yet", text_of(page, "repositories"))
    assert stored.ledger.tasks[-1].title in text_of(page, "main")
    assert "Start here" in Path("inbox.html").read_text()


@pytest.mark.parametrize("command", ["dashboard", "digest"])
def test_days_sets_the_recent_period(sensorloop, command):
    found = reviews(("r", 10, 3, 0))
    found.days.update({YESTERDAY - 13 * DAY: Tally(10, 9), YESTERDAY - 14 * DAY: Tally(10, 1)})
    saved(sensorloop.state_folder, "acme/api", reviews=found)
    arguments = ("--days", "14", "--now", NOW.isoformat())

    text = sensorloop(command, *arguments).stdout if command == "digest" else page(sensorloop, command, *arguments)

    assert "60%" in text
    assert re.search("10% in the 14 days before|14 days before: 10%", text)
    assert "1<=x<=182" in sensorloop(command, "--days", "0", code=2).output


def test_the_printed_digest_keeps_a_joined_emoji(sensorloop):
    saved(sensorloop.state_folder, "acme/api", waiting=[pull(1, 9, title="Fix 👩\u200d💻\u202e now")])

    assert "Fix 👩\u200d💻 now" in sensorloop("digest", "--now", NOW.isoformat()).stdout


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
    for words in (
        "Generated sample",
        "missing-docstring",
        "Stalled",
        "is worst off",
        "Growing",
        "Reach",
        "Read again on",
    ):
        assert words in dashboard
    assert not re.search('id="(recall|proposals)"', dashboard)
    assert "Give a first review" in Path("demo/inbox.html").read_text()

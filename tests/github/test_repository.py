import subprocess

import pytest

from sensorloop.changes.guard import PatchRefused, Protection, guard
from sensorloop.changes.patches import diff, presence, with_file
from sensorloop.errors import SensorloopError
from sensorloop.git import GitError, Objects
from sensorloop.github.client import GitHub
from sensorloop.github.repository import GitHubRepository
from sensorloop.settings import Settings
from sensorloop.workflows import workflow_files
from tests.fakes.github import READ_TOKEN

BRANCH = "bot/sensorloop/change"


@pytest.mark.parametrize("is_behind", [False, True])
@pytest.mark.parametrize("options", [[], ["--depth=1"], ["--depth=1", "--filter=blob:none", "--sparse"]], ids=str)
def test_files_are_the_default_branchs_whatever_the_checkout_holds(world, options, is_behind):
    world.git("config", "uploadpack.allowFilter", "true")
    world.commit({"docs/a.md": "On the branch.\n"}, BRANCH)
    world.commit({"docs/b.md": "Earlier.\n"})
    subprocess.run(["git", "clone", "-q", *options, world.folder.as_uri(), "."], check=True)
    if is_behind:
        world.commit({"docs/b.md": "Later.\n"})
    pull = world.open(True, head=BRANCH)

    with Objects.temporary() as objects:
        repository = GitHubRepository(GitHub(Settings()), objects)

        assert repository.files().text("docs/b.md") == ("Later.\n" if is_behind else "Earlier.\n")
        assert [side.text("docs/a.md") for side in repository.pull_files(pull.number)] == [None, "On the branch.\n"]


@pytest.fixture
def partial(world):
    world.git("config", "uploadpack.allowFilter", "true")
    world.commit({f"src/{n}.py": f"{n}\n" for n in range(3)} | {"logo": "\0\n"})
    with Objects.temporary() as objects:
        yield GitHubRepository(GitHub(Settings()), objects).files()


def patch_of(path, old, new):
    return f"--- a/{path}\n+++ b/{path}\n@@ -1 +1 @@\n-{old}\n+{new}\n"


def test_without_a_checkout_only_the_files_that_are_needed_are_fetched(partial):
    patch = patch_of("src/1.py", 1, "one")

    assert presence(partial, patch) == "absent"
    applied = guard(partial, patch.encode(), Protection(partial))
    assert diff(partial, with_file(applied.after, "new.md", "100644", "New.\n")).count("+++") == 2

    listed = partial.objects.git("rev-list", "--objects", "--missing=print", partial.commit).decode().split()
    fetched = {path for path, entry in partial.entries.items() if f"?{entry.oid}" not in listed}
    assert fetched == {"src/1.py", ".github/workflows/ci.yml"}
    assert not any(READ_TOKEN in path.read_text("latin-1") for path in partial.objects.folder.glob("config*"))


def test_the_guard_judges_a_file_that_was_not_fetched_yet(partial):
    with pytest.raises(PatchRefused, match="binary"):
        guard(partial, patch_of("logo", "\0", "text").encode(), Protection(partial))


def test_a_file_that_cannot_be_fetched_is_an_error_and_never_an_absent_file(partial, world):
    oid = partial.entries["src/1.py"].oid
    (world.folder / "objects" / oid[:2] / oid[2:]).unlink()

    with pytest.raises(GitError):
        partial.read("src/1.py")
    with pytest.raises(PatchRefused):
        guard(partial, patch_of("src/1.py", 1, "one").encode(), Protection(partial))
    assert presence(partial, patch_of("src/1.py", 1, "one")) == "unclear"


def test_many_workflows_cost_one_fetch(world):
    world.git("config", "uploadpack.allowFilter", "true")
    world.commit({f".github/workflows/{n}.yml": f"name: {n}\n" for n in range(4)})
    with Objects.temporary() as objects:
        assert len(dict(workflow_files(GitHubRepository(GitHub(Settings()), objects).files()))) == 5
        assert len(list(objects.folder.glob("objects/pack/*.pack"))) == 2


def test_a_full_disk_is_named_and_is_no_fault_of_the_patch(tmp_path, monkeypatch):
    git = tmp_path / "git"
    git.write_text("#!/bin/sh\necho 'fatal: write error: No space left on device' >&2; exit 128\n")
    git.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))

    with pytest.raises(SensorloopError, match="Make room") as raised:
        Objects(tmp_path)
    assert not isinstance(raised.value, GitError)

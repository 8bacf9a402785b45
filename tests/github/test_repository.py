import subprocess

import pytest

from sensorloop.git import Objects
from sensorloop.github.client import GitHub
from sensorloop.github.repository import GitHubRepository
from sensorloop.settings import Settings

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

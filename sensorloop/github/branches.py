"""A repository's branches."""

from sensorloop.git import RepositoryBranch
from sensorloop.github.client import GitHub


def read_branches(github: GitHub) -> list[RepositoryBranch]:
    return [RepositoryBranch(row["name"], row["protected"]) for row in github.get_all("repos.list_branches")]

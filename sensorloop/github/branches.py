"""A repository's branches, in two requests however many there are, and up to four more if hundreds are protected."""

from itertools import islice

from sensorloop.errors import SensorloopError
from sensorloop.git import RepositoryBranch
from sensorloop.github.client import GitHub

_MOST_PROTECTED = 499


def read_branches(github: GitHub) -> list[RepositoryBranch]:
    rows = islice(github.get_all("repos.list_branches", protected="true"), _MOST_PROTECTED + 1)
    protected = {row["name"] for row in rows}
    if len(protected) > _MOST_PROTECTED:
        raise SensorloopError(f"More than {_MOST_PROTECTED} branches are protected, which is too many to list.")
    names = {row["ref"].removeprefix("refs/heads/") for row in github.get("git.list_matching_refs", ref="heads")}
    return [RepositoryBranch(name, name in protected) for name in sorted(names | protected)]

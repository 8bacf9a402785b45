"""Who owns which repositories, and who has access to one."""

from typing import NamedTuple

from sensorloop.errors import SensorloopError
from sensorloop.github.client import GitHub, present
from sensorloop.github.errors import Forbidden, NotFound
from sensorloop.github.limits import PageSize
from sensorloop.repository import Access


class Owned(NamedTuple):
    name: str
    is_private: bool
    has_workflow: bool  # a file of sensorloop's name, and not merely one that a fork inherited


def repositories_of(github: GitHub, contents: bool = True) -> list[Owned]:
    """Those that the token can see, without the archived ones. Asks again for less if it may not read files."""
    found, size, after = list[Owned](), PageSize(100), None
    while True:
        try:
            owner = github.query("OwnersRepositories", size, after=after, contents=contents)["repositoryOwner"]
        except Forbidden:
            if not contents:
                raise
            return repositories_of(github, contents=False)
        if owner is None:
            raise SensorloopError(f"GitHub has no organisation or user {github.owner}. Check `--org`.")
        for node in present(owner["repositories"]):
            has_workflow = bool(node.get("yml") or node.get("yaml")) and not node["isFork"]
            if not node["isArchived"]:
                found.append(Owned(node["nameWithOwner"], node["isPrivate"], has_workflow))
        page = owner["repositories"]["pageInfo"]
        if not page["hasNextPage"]:
            return found
        after = page["endCursor"]


def access_of(github: GitHub, login: str) -> Access:
    """On a public repository every stranger has `read`, so the level matters, not the answer's status."""
    try:
        answer = github.get("repos.get_collaborator_permission_level", username=login)
    except NotFound:
        return "none"
    if answer["permission"] in ("admin", "write"):
        return "write"
    return "triage" if answer.get("role_name") == "triage" else "none"

"""A glance at a repository, from which `init` guesses its settings."""

from itertools import islice
from typing import NamedTuple

from sensorloop.activity.items import Item
from sensorloop.github.client import GitHub, present
from sensorloop.github.limits import PageSize
from sensorloop.github.parsing import events_of, login_of, moment

_MOST_LABELS = 1000


class Sample(NamedTuple):
    labels: list[str]
    items: list[Item]  # the newest, with their first comments and reviews
    has_issues: bool


def read_sample(github: GitHub) -> Sample:
    found = github.query("Sample", PageSize(100))["repository"]
    items = [
        Item(node["number"], is_pr, login_of(node["author"]), at, at, events_of(present(node["timelineItems"])))
        for key, is_pr in (("issues", False), ("pullRequests", True))
        for node in present(found[key])
        if (at := moment(node["createdAt"]))
    ]
    labels = islice(github.get_all("issues.list_labels_for_repo"), _MOST_LABELS)
    return Sample([label["name"] for label in labels], items, found["hasIssuesEnabled"])

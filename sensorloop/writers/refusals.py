"""Turns GitHub's refusal of a write into the setting to change."""

from collections.abc import Iterator
from contextlib import contextmanager

from sensorloop.errors import SensorloopError
from sensorloop.github.errors import Forbidden, Refused
from sensorloop.proposal.bundle import Change
from sensorloop.settings import Settings

ALLOW_BOT_BRANCHES = "Under Settings > Rules or Settings > Branches, leave `bot/sensorloop/**` out of the rule."


class NotPublished(SensorloopError):
    pass


@contextmanager
def explained(settings: Settings, change: Change | None) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        reason = refusal.reason.lower()
        pushed = f" The change is on {settings.repo_url}/tree/{change.branch}." if change else ""
        if "not permitted to create" in reason:
            fix = (
                'Turn on "Allow GitHub Actions to create and approve pull requests" under Settings > Actions > '
                f"General, in the organisation too.{pushed}"
            )
        elif "draft" in reason:
            fix = (
                "This repository's plan has no draft pull requests, and sensorloop opens no other kind. "
                f"Change the plan, or set `enable-prs: false`.{pushed}"
            )
        elif "rule" in reason or "protected" in reason:
            fix = ALLOW_BOT_BRANCHES
        elif isinstance(refusal, Forbidden):
            fix = "The job needs `contents: write` and `pull-requests: write`, and `issues: write` to answer on issues."
        else:
            fix = "Nothing more was written."
        raise NotPublished(f"{refusal} {fix}") from None

"""What the critic's commands take from the checkout that they run in."""

from pathlib import Path

from sensorloop.additions import additions_in
from sensorloop.git import GitError, Snapshot


def committed_additions(folder: Path) -> str:
    """From HEAD, so that a staged change cannot instruct its own critic. Outside a checkout there are none."""
    try:
        with Snapshot.of_checkout(folder) as head:
            return additions_in(head, "critic")
    except GitError:
        return ""

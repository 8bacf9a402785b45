"""Who has set their status on GitHub to "busy"."""

import json
from collections.abc import Sequence

from sensorloop.github.client import GitHub
from sensorloop.github.errors import GitHubError

_MOST_LOGINS = 200


def busy_among(github: GitHub, logins: Sequence[str]) -> frozenset[str]:
    """One request, for the first 200. A token may not be allowed to know, so no answer means available."""
    users = {f"user{n}": login for n, login in enumerate(logins[:_MOST_LOGINS])}
    fields = (
        f"{alias}: user(login: {json.dumps(login)}) {{ status {{ indicatesLimitedAvailability }} }}"
        for alias, login in users.items()
    )
    try:
        found = github.query(f"query Busy {{ {' '.join(fields)} }}") if users else {}
    except GitHubError:
        return frozenset()
    statuses = {login: (found.get(alias) or {}).get("status") for alias, login in users.items()}
    return frozenset(login for login, status in statuses.items() if status and status["indicatesLimitedAvailability"])

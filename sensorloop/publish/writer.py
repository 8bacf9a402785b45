"""The only way to write to GitHub. The daily run cannot import it."""

from typing import Any

from sensorloop.activity.items import is_account
from sensorloop.errors import SensorloopError
from sensorloop.github.client import GitHub
from sensorloop.github.status import read_overview

_SECONDS_BETWEEN_WRITES = 1


class Writer(GitHub):
    writes = 0

    def write(self, operation: str, /, **parameters: object) -> Any:
        """A REST write by ghapi's name for it.

        Only a rate limit is retried. After `Unavailable` the write may have been applied, so look before repeating it.
        """
        if self.writes:
            self.sleep(_SECONDS_BETWEEN_WRITES)
        self.writes += 1
        response = self.retrying(lambda: self._send("POST PATCH PUT DELETE", operation, parameters), faults=False)
        return response.json() if response.content else None


def check_identity(writer: Writer) -> None:
    """Writing under another name, a job would not know its own work again, and would repeat it every run."""
    login, expected = read_overview(writer).viewer, writer.settings.bot_login
    if not is_account(login, expected):
        raise SensorloopError(
            f"The token belongs to {login}, but sensorloop knows its own work by the login {expected}. "
            f"Set `bot-login: {login}` here and in the daily workflow."
        )

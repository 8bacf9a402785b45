"""The only way to write to GitHub. Only the publisher and triage may import it."""

from typing import Any

from sensorloop.github.client import GitHub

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

"""Posts to a chat's webhook. Its address is a credential, so no message here holds any part of it or of the reply."""

import httpx2

from sensorloop.errors import SensorloopError

_TIMEOUT_SECONDS = 30
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class Webhook:
    def __init__(self, address: str) -> None:
        try:
            self._url = url = httpx2.URL(address.strip())
            is_usable = url.host and (url.scheme == "https" or (url.scheme == "http" and url.host in _THIS_MACHINE))
        except (httpx2.InvalidURL, ValueError):
            is_usable = False
        if not is_usable:
            raise SensorloopError(
                "`--webhook`, or SENSORLOOP_WEBHOOK, must be a full address that starts with https://. "
                "If it comes from a secret, check that the secret is set."
            )

    def post(self, message: object) -> None:
        """Once: after a lost reply, a second try could post the digest twice. A redirect is not followed."""
        try:
            response = httpx2.post(self._url, json=message, timeout=_TIMEOUT_SECONDS)
        except (httpx2.HTTPError, ValueError) as error:
            raise SensorloopError(
                f"The webhook gave no answer ({type(error).__name__}). Look at the channel before you try again."
            ) from None
        if not response.is_success:
            raise SensorloopError(
                f"The webhook answered {response.status_code}, so nothing was posted. "
                "Check that it still exists, and that `--format` matches its service."
            )

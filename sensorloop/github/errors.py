"""What can go wrong with GitHub, sorted by what a caller can do about it."""

from datetime import datetime
from email.utils import parsedate_to_datetime

from httpx2 import Response

from sensorloop.errors import SensorloopError
from sensorloop.text import Json


class GitHubError(SensorloopError):
    pass


class Unavailable(GitHubError):
    """A server fault, a dropped connection or an incomplete answer. A write may have been applied."""


class RateLimited(GitHubError):
    def __init__(self, seconds: float | None) -> None:
        super().__init__("GitHub's rate limit was reached; a later run continues from here.")
        self.seconds = seconds


class BudgetSpent(GitHubError):
    def __init__(self) -> None:
        super().__init__("This run used its half of the hour's API budget; a later run continues from here.")


class BadToken(SensorloopError):
    """Not a GitHubError, which callers may work around: nothing works without a token."""

    def __init__(self) -> None:
        super().__init__("GitHub rejected the token. Check `github-token`, or GITHUB_TOKEN in a terminal.")


class Refused(GitHubError):
    """GitHub understood and said no. Asking again will not help."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(f"GitHub answered {status}: {reason}")
        self.status, self.reason = status, reason


class Forbidden(Refused):
    """The token lacks a permission, or a setting is off."""


class NotFound(Refused):
    pass


def error_of(response: Response) -> SensorloopError:
    body, status = _body(response), response.status_code
    details = [error for error in body.get("errors") or () if isinstance(error, dict)]
    reason = "; ".join(dict.fromkeys(str(part["message"]) for part in (body, *details) if part.get("message")))
    reason = reason or response.reason_phrase
    kinds = {error.get("type") for error in details}
    out_of_budget = status == 403 and (
        "retry-after" in response.headers or response.headers.get("x-ratelimit-remaining") == "0"
    )
    if status == 429 or out_of_budget or kinds & {"RATE_LIMITED", "RATE_LIMIT"} or "rate limit" in reason.lower():
        return RateLimited(_seconds_to_wait(response))
    if status == 401:
        return BadToken()
    if status == 403 or kinds & {"FORBIDDEN", "INSUFFICIENT_SCOPES"}:
        return Forbidden(403, reason)
    if status in (404, 410) or (status == 200 and kinds == {"NOT_FOUND"}):
        return NotFound(404 if status == 200 else status, reason)
    if 400 <= status < 500 and status != 408:
        return Refused(status, reason)
    return Unavailable(f"GitHub gave no complete answer ({status}: {reason}). A later run tries again.")


def sent_at(response: Response) -> datetime | None:
    return parsedate_to_datetime(response.headers["date"]) if "date" in response.headers else None


def _body(response: Response) -> Json:
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _seconds_to_wait(response: Response) -> float | None:
    headers = response.headers
    if headers.get("retry-after", "").isdigit():
        return float(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and "x-ratelimit-reset" in headers and (now := sent_at(response)):
        return max(1, float(headers["x-ratelimit-reset"]) - now.timestamp())
    return None

"""What can go wrong with GitHub, sorted by what a caller can do about it."""

from sensorloop.errors import SensorloopError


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

"""A page is often more public than the repositories on it."""

from collections.abc import Sequence

from sensorloop.errors import SensorloopError
from sensorloop.org.member import Member

_WITHHELD = (
    "Its name is withheld, since it may be private: the token cannot see it, or its state does not say. "
    "`--allow-private` shows the name and the cause."
)


def for_anyone(members: Sequence[Member], leave_out_private: bool) -> list[Member]:
    """Only what is known to be public. The error names no repository, since a log can be public too."""
    private = sum(member.is_private is True for member in members)
    if private and not leave_out_private:
        raise SensorloopError(
            f"{private} of these repositories {'is' if private == 1 else 'are'} private, and the page would show names "
            "and pull request titles. GitHub Pages is usually public, even for a private repository. Check who can "
            "see the page and pass `--allow-private`, or pass `--public-only`."
        )
    public = [member for member in members if member.is_private is False]
    return public + [Member("", problem=_WITHHELD) for member in members if member.is_private is None]

"""The one exception that reaches a user without a traceback."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class SensorloopError(Exception):
    """Its message names the cause and the fix."""


def mistakes_in(error: "ValidationError", most: int = 1) -> str:
    """What is wrong with some data, and where."""
    found = ((".".join(map(str, problem["loc"])), problem["msg"]) for problem in error.errors()[:most])
    return "; ".join(f"{place}: {what}" if place else what for place, what in found)

"""What is known of CI beyond its runs and jobs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CiDetails:
    """The sample of steps, and the edits to the workflows."""

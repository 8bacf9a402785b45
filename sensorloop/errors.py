"""The one exception that reaches a user without a traceback."""


class SensorloopError(Exception):
    """Its message names the cause and the fix."""

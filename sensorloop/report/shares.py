"""Shares as a person would say them."""

from sensorloop.activity.acted_on import Share


def percent(rate: float) -> str:
    """Only all is 100%, and only none is 0%."""
    rounded = round(100 * rate)
    return f"{min(99, max(1, rounded)) if 0 < rate < 1 else rounded}%"


def share(of: Share) -> str:
    """With its counts, and with no percentage that too few samples stand behind."""
    counts = f"{of.part:,} of {of.whole:,}"
    return f"{percent(of.part / of.whole)} ({counts})" if of.is_enough else f"{counts} (too few for a rate)"


def repositories(amount: int) -> str:
    return f"{amount:,} {'repository' if amount == 1 else 'repositories'}"

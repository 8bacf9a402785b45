"""Numbers as a person would say them."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime

from sensorloop.activity.acted_on import Share
from sensorloop.text import count
from sensorloop.trends.metric import SHARE, Metric

_BARS = "▁▂▃▄▅▆▇█"
_NO_BAR = "·"
HOURS_SHOWN_AS_DAYS = 72
_FINE_SHARE = 0.05  # under this, whole percents could hide a flag's 20%
_SINGULAR = {f"{unit}s": unit for unit in ("minute", "hour", "day", "issue", "pull request")} | {"people": "person"}


def number(value: float) -> str:
    if abs(value) >= 100 or value == int(value):
        return f"{value:,.0f}"
    return f"{value:.1f}".removesuffix(".0") if abs(value) >= 1 else f"{value:.2g}"


def figure(value: float | None, metric: Metric) -> str:
    """With its unit."""
    if value is None:
        return "no data"
    unit, is_capped = metric.unit, metric.ceiling is not None and value >= metric.ceiling
    if unit == "hours" and value >= HOURS_SHOWN_AS_DAYS:
        value, unit = value / 24, "days"
    elif unit == "hours" and 0 < value < 1:
        value, unit = round(value * 60) or value * 60, "minutes"
    elif unit == SHARE:
        return percent(value) if value >= _FINE_SHARE else f"{number(100 * value)}%"
    shown = number(value)
    unit = _SINGULAR.get(unit, unit) if shown == "1" else unit
    return f"{shown}{'' if unit.startswith('%') else ' '}{unit}".strip() + (" or more" if is_capped else "")


def cell(value: float | None, metric: Metric) -> str:
    """For use beside the title, which may already say what is counted."""
    if value is None:
        return "n/a"
    is_said = metric.unit not in ("", SHARE) and metric.unit in metric.title.lower()
    return number(value) if is_said else figure(value, metric)


def sparkline(values: Iterable[float | None]) -> str:
    """Drawn from zero, so that a small wobble looks small."""
    points = list(values)
    known = [value for value in points if value is not None]
    low, high = min([0, *known]), max([0, *known])
    steps = (len(_BARS) - 1) / (high - low) if high > low else 0
    return "".join(_NO_BAR if value is None else _BARS[round((value - low) * steps)] for value in points)


def bars(points: Mapping[date, float], metric: Metric, width: int = 40) -> str:
    """A chart for a terminal."""
    top = max(map(abs, points.values()), default=0) or 1
    return "\n".join(
        f"{day}  {'█' * round(width * abs(value) / top)} {cell(value, metric)}" for day, value in points.items()
    )


def waited(since: datetime, now: datetime) -> str:
    length = now - since
    return count(length.days, "day") if length.days >= 1 else "under a day"


def mid_sentence(title: str) -> str:
    return title if title[1:2].isupper() else title[:1].lower() + title[1:]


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

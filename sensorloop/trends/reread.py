"""Did a merged change help?"""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from sensorloop.activity.days import DAY
from sensorloop.trends.evidence import is_clearly_better
from sensorloop.trends.flags import is_much_worse
from sensorloop.trends.metric import Metric, Values
from sensorloop.trends.windows import WINDOW, Window, level, usual_level, window

Outcome = Literal["improved", "inconclusive", "not_improved"]


@dataclass(frozen=True)
class Reread:
    outcome: Outcome
    before: float | None
    after: float | None
    usual: float | None = None
    # Holidays end too, so a return to the usual level proves less than going beyond it.
    against_usual: Literal["short", "returned", "beyond"] | None = None

    @property
    def has_data(self) -> bool:
        return self.before is not None and self.after is not None


def due_on(merged_on: date) -> date:
    """The first day on which the four weeks after a merge have finished."""
    return merged_on + WINDOW + DAY


def reread(metric: Metric, values: Values, merged_on: date) -> Reread:
    earlier, later = window(values, merged_on - DAY), window(values, merged_on + WINDOW)
    usual, after = usual_level(values, merged_on - DAY), level(later)
    against_usual: Literal["short", "returned", "beyond"] | None = None
    if usual is not None and after is not None:
        is_short, is_beyond = is_much_worse(metric, usual, after), is_much_worse(metric, after, usual)
        against_usual = "short" if is_short else "beyond" if is_beyond else "returned"
    return Reread(compare(metric, earlier, later), level(earlier), after, usual, against_usual)


def compare(metric: Metric, earlier: Window, later: Window) -> Outcome:
    before, after = level(earlier), level(later)
    if before is None or after is None:
        return "inconclusive"
    if metric.worsening(before, after) >= 0:
        return "not_improved"
    return "improved" if is_clearly_better(metric, earlier, later) else "inconclusive"

"""The gauge for a metric that is judged by its daily values."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import date
from statistics import fmean, median

from sensorloop.activity.days import DAY, days_ending, week_ends
from sensorloop.trends.alarms import Alarm, Reading
from sensorloop.trends.flags import is_clearly_worse, is_much_worse
from sensorloop.trends.metric import (
    FEW_VALUES,
    LONG_DAYS,
    SHARE,
    WINDOW,
    WINDOW_DAYS,
    YEAR_DAYS,
    Metric,
    Values,
    Window,
    known,
    level,
    one_a_week,
    usual_level,
    window,
)
from sensorloop.trends.over import FEWEST, LATELY_DAYS, Lately

_LONG_LATELY_DAYS = 6 * 7


@dataclass(frozen=True)
class ValueGauge:
    metric: Metric
    values: Values
    active_days: Callable[[], Collection[date]] | None = None  # on which anything happened, if that is known

    def clear_rise(self, day: date, after: date) -> Reading | None:
        earlier, recent = periods(self.values, day)
        before, now = level(earlier), level(recent)
        if before is None or now is None or not is_much_worse(self.metric, before, now):
            return None
        usual = usual_level(self.values, day) or 0
        if self.metric.worsening(usual, now) <= self.metric.margin(usual) or (day - after).days < len(recent):
            return None
        if not is_clearly_worse(self.metric, earlier, recent) or (usual == 0 and self._was_asleep(day)):
            return None
        return self._reading(recent, usual)

    def any_rise(self, day: date) -> Reading | None:
        earlier, recent = periods(self.values, day)
        before, now, usual = level(earlier), level(recent), usual_level(self.values, day)
        if now is None or usual is None:
            return None
        is_flagged = before is not None and is_much_worse(self.metric, before, now)
        has_risen = self.metric.worsening(usual, now) > (0 if is_flagged else self.metric.margin(usual))
        return Reading(now, usual, len(recent)) if has_risen else None

    def reading(self, day: date, alarm: Alarm) -> Reading | None:
        recent = window(self.values, day, LONG_DAYS) if alarm.days == LONG_DAYS else periods(self.values, day)[1]
        has_stopped = self.metric.shape == "weekly" and not known(recent[-LATELY_DAYS:])
        # The values start again when a repository edits its own metric's script.
        is_redefined = min(self.values, default=date.max) > alarm.since
        return None if has_stopped or is_redefined else self._reading(recent, alarm.usual)

    def lately(self, day: date, rise: Alarm) -> Lately:
        figures, days = self._latest(window(self.values, day, LONG_DAYS if rise.days == LONG_DAYS else WINDOW_DAYS))
        return Lately.of_values(self.metric, figures, days, rise.usual, rise.worst)

    def _reading(self, recent: Window, usual: float) -> Reading | None:
        """It stands out until it is within half the margin that it had to pass."""
        latest, days = self._latest(recent)
        figure = next(iter(latest), None) if self.metric.shape == "level" else level(recent)
        if figure is None:
            return None
        is_back = max(self.metric.worsening(usual, each) for each in (figure, *latest)) <= self.metric.margin(usual) / 2
        return Reading(figure, usual, 1 if days == 1 else len(recent), stands_out=not is_back, is_back=is_back)

    def _latest(self, recent: Window) -> tuple[list[float], int]:
        """The figures that say how it stands lately, and the days that the first of them covers."""
        if self.metric.shape == "level":
            return known(recent)[-1:] + known([level(recent[-7:])]), 1
        days = _LONG_LATELY_DAYS if len(recent) == LONG_DAYS else LATELY_DAYS
        if self.metric.shape == "weekly":
            weeks = one_a_week(recent[-days:])
            return [fmean(weeks), weeks[-1]] if weeks else [], days
        values = known(recent[-days:])
        return [median(values)] if len(values) >= FEWEST else [], days

    def _was_asleep(self, day: date) -> bool:
        """Nothing happened in most of the weeks that set the usual level. A share has no value in such weeks."""
        if self.active_days is None or self.metric.unit == SHARE:
            return False
        active, ends = self.active_days(), [end for end in week_ends(day - WINDOW, 48) if end in self.values]
        return 2 * sum(any(each in active for each in days_ending(end, 7)) for end in ends) < len(ends)


def periods(values: Values, day: date) -> tuple[Window, Window]:
    """The last four weeks and the four before or, with too few values for that, the last 13 and the rest."""
    earlier, recent = window(values, day - WINDOW), window(values, day)
    if min(len(known(earlier)), len(known(recent))) < FEW_VALUES:
        rest = window(values, day - LONG_DAYS * DAY, YEAR_DAYS - LONG_DAYS)
        if level(rest) is not None:
            return rest, window(values, day, LONG_DAYS)
    return earlier, recent

"""A problem's one alarm: when it begins, how long it stands, and how it ends. Nothing else makes one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple, Protocol

from sensorloop.activity.days import DAY
from sensorloop.trends.metric import WINDOW_DAYS, Metric
from sensorloop.trends.over import LATELY_DAYS, Lately, Lateness

_SHORTEST, _OVER_FOR, _LONGEST, _REST = 7 * DAY, LATELY_DAYS * DAY, 26 * 7 * DAY, 28 * DAY
# Added to a count before it is ranked, so that going from 1 to 4 is not the worst news of the day.
_SMALL_COUNT = 10


@dataclass(frozen=True)
class Alarm:
    """As it is today or, once it has ended, as it was on that day."""

    since: date
    figure: float  # in the metric's unit; for waits, the late share
    usual: float  # as it was on the first day, so that a long alarm cannot become its own yardstick
    size: float  # from 0 to about 1, and comparable between metrics
    worst: float  # the figure on its worst day so far
    days: int = WINDOW_DAYS  # the period that the figure covers, or 1 for a level
    lateness: Lateness | None = None  # for waits
    over_since: date | None = None
    recovered_on: date | None = None  # the day on which it ended, in any way
    former_usual: float | None = None  # set if it ended without coming back to that level
    is_unmeasured: bool = False  # it ended because nothing was left to measure

    @property
    def stands(self) -> bool:
        return self.recovered_on is None

    @property
    def is_recovery(self) -> bool:
        """It has ended, and because the figure came back."""
        return not self.stands and self.former_usual is None

    @property
    def became_usual(self) -> bool:
        return self.former_usual is not None and (self.recovered_on or self.since) - self.since >= _LONGEST

    def unmeasured(self, day: date) -> "Alarm":
        return replace(self, recovered_on=day, former_usual=self.usual, is_unmeasured=True)


class Reading(NamedTuple):
    """A figure that a gauge has set against the usual level."""

    figure: float
    usual: float
    days: int
    lateness: Lateness | None = None
    stands_out: bool = True
    is_back: bool = False


class Gauge(Protocol):
    """One metric's test. Each day is judged from what was known by its end."""

    @property
    def metric(self) -> Metric: ...

    def clear_rise(self, day: date, after: date) -> Reading | None:
        """One that is worth an alarm. The days up to `after` belong to an earlier one."""

    def any_rise(self, day: date) -> Reading | None:
        """One that is large enough to ask whether it is over."""

    def reading(self, day: date, alarm: Alarm) -> Reading | None:
        """None if nothing is left to measure."""

    def lately(self, day: date, rise: Alarm) -> Lately: ...


Alarms = Mapping[str, tuple[Alarm, ...]]  # one problem's, under the metrics that show them, the oldest first


def carried_on(known: Alarms, gauges: Iterable[Gauge], days: Iterable[date]) -> dict[str, tuple[Alarm, ...]]:
    """The alarms after those further days. While one stands, each metric that shows it has it, with its own figures."""
    by_name = {gauge.metric.name: gauge for gauge in gauges}
    past = {name: [alarm for alarm in known.get(name, ()) if not alarm.stands] for name in (*known, *by_name)}
    standing = {name: alarm for name in by_name for alarm in known.get(name, ()) if alarm.stands}
    last_end = max((alarm.recovered_on or date.min for ended in past.values() for alarm in ended), default=date.min)
    for day in days:
        if not standing and day - last_end < _REST:
            continue
        since = next((alarm.since for alarm in standing.values()), day)
        today = {name: _followed(by_name[name], alarm, day) for name, alarm in standing.items()}
        for name, gauge in by_name.items():
            if name not in today and day - since < _LONGEST and (alarm := _begun(gauge, day, past[name], last_end)):
                today[name] = alarm
        standing = {name: replace(alarm, since=since) for name, alarm in today.items() if alarm.stands}
        if today and not standing:
            # A recovery needs all of them back.
            name = min(filter(today.get, by_name), key=lambda name: today[name].is_recovery)
            past[name].append(today[name])
            last_end = day
    return {name: (*ended, *filter(None, [standing.get(name)])) for name, ended in past.items()}


def lately_of(gauge: Gauge, latest: Alarm | None, day: date) -> Lately | None:
    """None if it did not rise, since only a rise can be over."""
    if latest and (latest.stands or (latest.is_recovery and day - (latest.recovered_on or day) < _OVER_FOR)):
        return gauge.lately(day, latest)
    rise = gauge.any_rise(day)
    return rise and gauge.lately(day, _alarm(gauge.metric, day, rise))


def _begun(gauge: Gauge, day: date, past: list[Alarm], last_end: date) -> Alarm | None:
    if (rise := gauge.clear_rise(day, last_end)) is None:
        return None
    # The year's median takes half a year to reach a level that has been accepted as usual.
    if past and past[-1].became_usual and day - last_end < _LONGEST:
        usual = max(rise.usual, past[-1].figure, key=lambda level: gauge.metric.worsening(0, level))
        lateness = rise.lateness and replace(rise.lateness, usually=usual * rise.lateness.of)
        rise = rise._replace(usual=usual, lateness=lateness)
    alarm = _alarm(gauge.metric, day, rise)
    return alarm if gauge.lately(day, alarm).is_still_bad else None


def _followed(gauge: Gauge, earlier: Alarm, day: date) -> Alarm:
    if (reading := gauge.reading(day, earlier)) is None:
        return earlier.unmeasured(day)
    alarm, age = _alarm(gauge.metric, earlier.since, reading), day - earlier.since
    if gauge.metric.worsening(earlier.worst, alarm.figure) < 0:
        alarm = replace(alarm, worst=earlier.worst)
    lately = gauge.lately(day, alarm)
    # A day on which too little has happened to tell neither starts the two weeks nor breaks them.
    over_since = None if lately.is_over is False else earlier.over_since or (day if lately.is_over else None)
    is_long_over = lately.is_over and day - (over_since or day) >= _OVER_FOR
    if age < _SHORTEST or (reading.stands_out and not is_long_over and age < _LONGEST):
        return replace(alarm, over_since=over_since)
    if lately.is_over and lately.figure is not None:  # a longer period may still hold the bad weeks
        return replace(alarm, figure=lately.figure, days=lately.days, lateness=lately.lateness, recovered_on=day)
    return replace(alarm, recovered_on=day, former_usual=None if reading.is_back else alarm.usual)


def _alarm(metric: Metric, since: date, reading: Reading) -> Alarm:
    figure, usual, days, late = reading[:4]
    size = size_of(late.late, late.usually, is_count=True) if late else size_of(figure, usual, metric.is_count)
    return Alarm(since, figure, usual, size, figure, days, late)


def size_of(figure: float, usual: float, is_count: bool) -> float:
    """The gap as a share of the larger figure."""
    scale = max(abs(figure), abs(usual)) + (_SMALL_COUNT if is_count else 0)
    return abs(figure - usual) / scale if scale else 0

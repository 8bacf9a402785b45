"""The gauge and the re-read for waits, which judge single items and the long waits. docs/trends.md has the method."""

from collections.abc import Iterable
from datetime import date
from functools import cached_property
from itertools import accumulate
from math import inf, sqrt
from operator import mul
from typing import NamedTuple

from sensorloop.activity.days import DAY
from sensorloop.trends.alarms import Alarm, Reading
from sensorloop.trends.metric import LONG_DAYS, WINDOW_DAYS, Metric
from sensorloop.trends.over import LATELY_DAYS, Lately, Lateness
from sensorloop.trends.reread import Outcome

# A wait earns a mark at each of these hours that finds it unanswered. All of a day's waits have got there so many
# days after it.
_HOURS: tuple[float, ...] = (1, 24, 72, 168)
_LAGS = (1, 1, 3, 7)
_YEAR = 52 * 7
_WINDOWS = (WINDOW_DAYS, 2 * WINDOW_DAYS, LONG_DAYS)
_FEWEST_RECENT, _FEWEST_EARLIER, _FEWEST_EARLIER_DAYS = 3, 10, 56
_CREDIT_AGAINST_YEAR, _CREDIT_AGAINST_BEFORE = 2, 1
_UNANSWERED_SHARES = (0.25, 0.5, 1)
_ANY_WAITS = Metric("waits", "Waits")


class Bar(NamedTuple):
    """How far a window must stand out from the rest of the year."""

    z: float
    late_share: float
    late_items: float

    def is_passed_by(self, lateness: Lateness) -> bool:
        excess = lateness.late - lateness.usually
        return excess >= self.late_items and excess >= self.late_share * lateness.of


_TO_BEGIN, _TO_STAND, _TO_HAVE_RISEN = Bar(3.7, 0.05, 3), Bar(2.5, 0.025, 0), Bar(2, 0.05, 2)


class Waits:
    """Running totals by starting day, so that any period takes one subtraction.

    Days are numbered from 1, which is `first`. A period is the days after `start` up to `end`, as known at the end of
    `today`.
    """

    def __init__(
        self,
        waits: Iterable[tuple[date, float]],
        first: date,
        last: date,
        metric: Metric = _ANY_WAITS,
        late_hours: float = 72,
    ) -> None:
        """Each wait is its starting day and its hours, which are infinite if it was never answered."""
        self.metric, self._late_hours, self._late_at = metric, late_hours, _HOURS.index(late_hours)
        self._eve, self._last = first - DAY, (last - first).days + 1
        self._waits = [(day, hours) for day, hours in waits if first <= day <= last]
        started, *marked = ([0] * (max(0, self._last) + 1) for _ in range(len(_HOURS) + 1))
        for day, hours in self._waits:
            number = (day - self._eve).days
            started[number] += 1
            for checkpoint, marks in zip(_HOURS, marked, strict=True):
                if hours <= checkpoint:
                    break
                marks[number] += 1
        self._started = list(accumulate(started))
        self._marked = [list(accumulate(marks)) for marks in marked]
        self._all_marked = list(map(sum, zip(*self._marked, strict=True)))

    def clear_rise(self, day: date, after: date) -> Reading | None:
        return self._worst_window(self._number(day), _TO_BEGIN, (day - after).days)

    def any_rise(self, day: date) -> Reading | None:
        today = self._number(day)
        if self._has_enough(today, WINDOW_DAYS):
            return self._worst_window(today, _TO_HAVE_RISEN)
        late = self._lateness(today, WINDOW_DAYS)  # with too little history to test, the counts must do
        plain = Reading(late.share, late.usual_share, WINDOW_DAYS, late) if _TO_HAVE_RISEN.is_passed_by(late) else None
        return plain or self._worst_window(today, _TO_HAVE_RISEN)

    def reading(self, day: date, alarm: Alarm) -> Reading | None:
        today = self._number(day)
        worst = self._worst_window(today, _TO_STAND)
        enough = (days for days in _WINDOWS if self._late(today - days, today, today)[1] >= _FEWEST_RECENT)
        days = worst.days if worst else next(enough, LONG_DAYS)
        found = self._beside(alarm.usual, today, days)
        # It also stops standing out once its own weeks have become the rest of the year, which is no recovery.
        is_back = not worst and found.is_back(alarm.worst)
        # An end is followed by a month's rest, so a dip of a few days must not be one.
        stands_out = not is_back and any(self._worst_window(today - ago, _TO_STAND) for ago in range(7))
        return Reading(found.share, alarm.usual, days, found, stands_out, is_back) if found.of else None

    def lately(self, day: date, rise: Alarm) -> Lately:
        today, lag = self._number(day), _LAGS[self._late_at]
        first = day - DAY * max(rise.days, (day - rise.since).days + WINDOW_DAYS)
        late = [wait for wait in self._late_waits if first < wait[0] <= day - DAY * lag]
        # On a past day, an answer counts only once it had certainly come.
        waiting = sum(hours > 24 * (day - on).days if today < self._last else hours == inf for on, hours in late)
        weeks, week = (self._beside(rise.usual, today, days + lag) for days in (LATELY_DAYS, 7))
        found = Lately.of_waits(weeks, week, rise.usual, rise.worst, len(late), waiting)
        return found.still_slow() if found.is_over and self._is_still_slow(self._number(first), today) else found

    def lateness(self, last: date, days: int) -> Lateness:
        """Of the waits that started in so many days up to `last`."""
        return self._lateness(self._number(last), days)

    @property
    def days(self) -> int:
        return self._last

    @property
    def is_old_enough(self) -> bool:
        """Whether the history is long enough for an alarm, however many waits it holds."""
        return self._last >= _FEWEST_EARLIER_DAYS + WINDOW_DAYS

    @property
    def is_judged(self) -> bool:
        """Whether there are enough waits today for an alarm to be possible."""
        return any(self._has_enough(self._last, days) for days in _WINDOWS)

    @cached_property
    def would_show(self) -> float | None:
        """The least share of the last 13 weeks' waits that would have had to go unanswered to raise an alarm."""
        start = self._eve + DAY * (self._last - LONG_DAYS)
        waits, last = sorted(self._waits), self._eve + DAY * self._last
        for share in _UNANSWERED_SHARES:
            worse = (
                (day, inf if day > start and n * share % 1 == 0 else hours) for n, (day, hours) in enumerate(waits)
            )
            if Waits(worse, self._eve + DAY, last, self.metric, self._late_hours)._worst_window(self._last, _TO_BEGIN):
                return share
        return None

    def around(self, merged_on: date, days: int = WINDOW_DAYS) -> tuple[Lateness, Lateness]:
        """Four weeks before a merge and so many days after it, each beside the rate of the year before that merge."""
        merge = self._number(merged_on)
        today = merge + days
        late, of = self._late(merge + WINDOW_DAYS - _YEAR, merge - 1, today)
        sides = self._late(merge - 1 - WINDOW_DAYS, merge - 1, today), self._late(merge, today, today)
        before, after = (Lateness(*side, side[1] * late / of if of else 0) for side in sides)
        return before, after

    def outcome(self, merged_on: date, days: int = WINDOW_DAYS) -> Outcome | None:
        """None with too few waits. Rates and scatter are those before the merge, so the change is never scatter."""
        merge = self._number(merged_on)
        today, eve, year_ago = merge + days, merge - 1, merge + WINDOW_DAYS - _YEAR
        judged_before, marks_before = self._counts(eve - WINDOW_DAYS, eve, today)
        judged_after, marks_after = self._counts(merge, today, today)
        if min(judged_before[self._late_at], judged_after[self._late_at]) < _FEWEST_RECENT:
            return None
        if sum(marks_after) >= sum(map(mul, _rates(judged_before, marks_before), judged_after)) - 1e-9:
            return "not_improved"
        judged, marks = self._counts(year_ago, eve, today)
        rates = _rates(judged, marks)
        before, after = (sum(map(mul, rates, side)) for side in (judged_before, judged_after))
        ratio, year = sum(marks_after) / after, sum(marks)
        lead = min(
            (1 - ratio) / sqrt(1 / after + 1 / year) / _CREDIT_AGAINST_YEAR,
            (sum(marks_before) / before - ratio) / sqrt(1 / after + 1 / before) / _CREDIT_AGAINST_BEFORE,
        )
        if lead <= 1 or judged[self._late_at] < _FEWEST_EARLIER:
            return "inconclusive"
        scatter = self._squares(year_ago, eve, today, rates, 1) / year
        return "improved" if lead > sqrt(scatter) else "inconclusive"

    @cached_property
    def _late_waits(self) -> list[tuple[date, float]]:
        return [(day, hours) for day, hours in self._waits if hours > self._late_hours]

    def _number(self, day: date) -> int:
        return (day - self._eve).days

    def _worst_window(self, today: int, bar: Bar, longest: int = LONG_DAYS) -> Reading | None:
        """Of those that pass the bar, the one that stands out most."""
        passed = [
            (z, days, Reading(lateness.share, lateness.usual_share, days, lateness))
            for days in _WINDOWS
            if days <= longest and self._has_enough(today, days)
            if bar.is_passed_by(lateness := self._lateness(today, days)) and (z := self._z(today, days, bar.z)) > bar.z
        ]
        return max(passed)[2] if passed else None

    def _z(self, today: int, days: int, needed: float) -> float:
        """It is 0 where it could not reach what is needed, which spares most days the sum over their weeks."""
        periods = (today - days, today), (today - _YEAR, today - days)
        counts = [self._counts(*period, today) for period in periods]
        rates = _rates(*self._counts(today - _YEAR, today, today))
        expected = [sum(map(mul, rates, judged)) for judged, _ in counts]
        if not all(expected):
            return 0
        ratios = [sum(marks) / size for (_, marks), size in zip(counts, expected, strict=True)]
        z = (ratios[0] - ratios[1]) / sqrt(1 / expected[0] + 1 / expected[1])
        if z <= needed:
            return 0
        squares = sum(self._squares(*span, today, rates, ratio) for span, ratio in zip(periods, ratios, strict=True))
        return z / sqrt(max(1, squares / sum(expected)))

    def _squares(self, start: int, end: int, today: int, rates: list[float], ratio: float) -> float:
        """How far a period's weeks lie from its own ratio. Items of one week share their luck."""
        squares, started, marked, usual = 0.0, self._started, self._all_marked, ratio * sum(rates)
        for last in range(end, max(0, start), -7):
            first = max(0, start, last - 7)
            if last <= today - _LAGS[-1]:  # judged at every checkpoint, as all but the latest week are
                squares += (marked[last] - marked[first] - usual * (started[last] - started[first])) ** 2
            else:
                judged, marks = self._counts(first, last, today)
                squares += (sum(marks) - ratio * sum(map(mul, rates, judged))) ** 2
        return squares

    def _is_still_slow(self, start: int, today: int) -> bool:
        """Whether the last two weeks keep half of the rise in marks since `start`. They say more than late items."""
        rates = _rates(*self._counts(start - _YEAR, start, today))
        counts = self._counts(start, today, today), self._counts(today - LATELY_DAYS, today, today)
        (all_marks, all_usual), (marks, usual) = ((sum(m), sum(map(mul, rates, judged))) for judged, m in counts)
        return bool(usual) and marks - usual > max(sqrt(usual), usual * (all_marks / all_usual - 1) / 2)

    def _beside(self, usual: float, today: int, days: int) -> Lateness:
        late, of = self._late(today - days, today, today)
        return Lateness(late, of, usual * of)

    def _has_enough(self, today: int, days: int) -> bool:
        return (
            today - days >= _FEWEST_EARLIER_DAYS
            and self._late(today - days, today, today)[1] >= _FEWEST_RECENT
            and self._late(today - _YEAR, today - days, today)[1] >= _FEWEST_EARLIER
        )

    def _lateness(self, today: int, days: int) -> Lateness:
        (late, of), (late_earlier, earlier) = (
            self._late(today - days, today, today),
            self._late(today - _YEAR, today - days, today),
        )
        return Lateness(late, of, of * late_earlier / earlier if earlier else late)

    def _late(self, start: int, end: int, today: int) -> tuple[int, int]:
        """The late waits, and all that have been judged."""
        end = max(0, min(end, today - _LAGS[self._late_at]))
        start, marked = max(0, min(start, end)), self._marked[self._late_at]
        return marked[end] - marked[start], self._started[end] - self._started[start]

    def _counts(self, start: int, end: int, today: int) -> tuple[list[int], list[int]]:
        """For each checkpoint, the waits that have been judged at it, and their marks."""
        judged, marks = [], []
        for lag, marked in zip(_LAGS, self._marked, strict=True):
            last = max(0, min(end, today - lag))
            first = max(0, min(start, last))
            judged.append(self._started[last] - self._started[first])
            marks.append(marked[last] - marked[first])
        return judged, marks


def _rates(judged: list[int], marks: list[int]) -> list[float]:
    return [marked / count if count else 0 for count, marked in zip(judged, marks, strict=True)]

"""Whether a daily count is growing, and what it usually is."""

from dataclasses import dataclass
from datetime import date
from statistics import median_low

from sensorloop.activity.days import WEEK, spoken
from sensorloop.trends.metric import FEWEST_VALUES, WINDOW, Metric, Values

_ITEMS = Metric("items", "Items", is_count=True)


@dataclass(frozen=True)
class Growth:
    now: int
    before: int
    before_on: date  # four weeks ago, or as near to that as was counted
    usual: int | None

    @classmethod
    def of(cls, counts: Values, day: date) -> "Growth | None":
        """None unless that day was counted, and one that is at least a week earlier."""
        earlier = [each for each in counts if day - each >= WEEK]
        if day not in counts or not earlier:
            return None
        # Counts swing with the day of the week, so the same one is preferred.
        then = min(earlier, key=lambda each: (abs(day - WINDOW - each).days + 7 * bool((day - each) % WEEK), each))
        has_usual = len(earlier) >= FEWEST_VALUES and day - min(earlier) >= WINDOW
        usual = round(median_low(counts[each] for each in earlier)) if has_usual else None
        return cls(round(counts[day]), round(counts[then]), then, usual)

    @property
    def direction(self) -> str:
        if abs(self.now - self.before) <= _ITEMS.margin(self.before):
            return "steady"
        return "growing" if self.now > self.before else "shrinking"

    def change(self, today: date) -> str:
        day = spoken(self.before_on, today)
        if self.now == self.before:
            return f"the same as on {day}"
        return f"{'up' if self.now > self.before else 'down'} from {self.before:,} on {day}"

    def words(self, today: date) -> str:
        return self.change(today) + ("" if self.usual is None else f"; usually {self.usual:,}")

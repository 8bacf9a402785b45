"""A metric as it stands today, with all that a report says about it, and the problems that metrics describe."""

from collections.abc import Iterable
from dataclasses import dataclass

from sensorloop.trends.alarms import Alarm, Lateness
from sensorloop.trends.figures import mid_sentence
from sensorloop.trends.flags import Trend
from sensorloop.trends.metric import WINDOW_DAYS, Metric

BAD_SHARE, _FEWEST_LATE = 0.25, 3  # of the last 13 weeks' waits


@dataclass(frozen=True)
class Figures:
    """What a person is shown. The flag compares medians of daily values instead, which are in the trend."""

    now: float | None = None  # a count's is today's, and a wait's is the median of its items
    before: float | None = None  # the same figure one period earlier
    usual: float | None = None
    days: int = WINDOW_DAYS  # the period that `now` covers: 1 for a level, and longer where items are few
    items: int | None = None  # how many stand behind `now`, if it is made of items


@dataclass(frozen=True)
class YearFigure:
    """The median of the past year's items."""

    value: float
    items: int


@dataclass(frozen=True)
class Quiet:
    """For a metric with few items or values: how much there was to judge."""

    a_month: float | None = None  # items, over the past year
    is_judged: bool = False  # the last 13 weeks could be compared with the rest of the year
    # The least share of new items that would have to go unanswered, or undone, to raise an alarm, if any would.
    would_show: float | None = None


@dataclass(frozen=True)
class Assessment:
    metric: Metric
    trend: Trend
    source: str = ""  # empty for a repository's own metric
    is_current: bool = True  # false if yesterday could not be measured
    why_missing: str = ""
    year: YearFigure | None = None  # for a metric with too few items in four weeks
    behind: tuple[int, ...] = ()  # the items that weigh most in the last 28 days
    is_muted: bool = False
    figures: Figures = Figures()
    alarms: tuple[Alarm, ...] = ()  # the past year's, the oldest first
    is_news: bool = False  # the latest has begun or ended since the previous day's run
    lateness: Lateness | None = None  # for waits: those of the last 13 weeks
    quiet: Quiet | None = None

    @property
    def alarm(self) -> Alarm | None:
        """The latest, which may be over."""
        return self.alarms[-1] if self.alarms else None

    @property
    def is_heeded(self) -> bool:
        return self.is_current and not self.is_muted

    @property
    def is_flagged(self) -> bool:
        """The table's mark: `figures.now` is over 20% worse than `figures.before`."""
        return self.is_current and self.trend.status == "flagged"

    @property
    def is_unusual(self) -> bool:
        """Flagged, and worse than usual too. The month after a good one is neither news nor a reason to act."""
        now, usual = self.figures.now, self.figures.usual
        is_no_worse = now is not None and usual is not None and self.metric.worsening(usual, now) <= 0
        return self.trend.status == "flagged" and not (self.trend.is_usual or is_no_worse)

    @property
    def is_steadily_late(self) -> bool:
        return self.lateness is not None and self.lateness.late >= _FEWEST_LATE and self.lateness.share >= BAD_SHARE

    @property
    def is_alarm(self) -> bool:
        return self.is_heeded and self.alarm is not None and self.alarm.stands


@dataclass(frozen=True)
class Problem:
    """The metrics that describe one thing, and so share one alarm, one diagnosis and one change."""

    name: str  # its leading metric's
    assessments: tuple[Assessment, ...]  # the leading metric first

    @property
    def alarmed(self) -> Assessment | None:
        """The metric that speaks for its standing alarm: the leading one, or else the worst."""
        standing = [(a.metric.name == self.name, a.alarm.size, a) for a in self.assessments if a.is_alarm and a.alarm]
        return max(standing, key=lambda entry: entry[:2])[2] if standing else None

    @property
    def alarm(self) -> Alarm | None:
        return self.alarmed.alarm if self.alarmed else None

    @property
    def subject(self) -> str:
        """A few words for a headline, such as "slow merges". They fit the middle of a sentence."""
        return self.lead.metric.subject or mid_sentence(self.lead.metric.title)

    @property
    def size(self) -> float:
        """Its alarm's, for ranking. That counts half while only a side of the problem shows it, not its lead."""
        if self.alarmed is None or self.alarm is None:
            return 0
        return self.alarm.size / (2 if self.alarmed.metric.part_of else 1)

    @property
    def is_new(self) -> bool:
        """Whether its alarm was raised today. A second metric that joins an old alarm is no news."""
        return self.alarm is not None and all(a.is_news for a in self.assessments if a.is_alarm)

    @property
    def recovered(self) -> Assessment | None:
        """The metric whose recovery ended the problem's alarm, on the day when that is news."""
        ended = (a for a in self.assessments if a.is_heeded and a.alarm and a.is_news)
        return None if self.alarm else next(ended, None)

    @property
    def lead(self) -> Assessment:
        """The metric to show for it: the one under alarm, else a flagged one, else a drifting one."""
        return self.alarmed or min(
            self.assessments, key=lambda a: (not a.is_heeded, not a.is_unusual, not a.trend.is_drifting)
        )


def problems_of(assessments: Iterable[Assessment]) -> list[Problem]:
    """The largest alarm first, and then those with none, in the order of the table."""
    groups: dict[str, list[Assessment]] = {}
    for assessment in assessments:
        groups.setdefault(assessment.metric.problem, []).append(assessment)
    problems = [
        Problem(name, tuple(sorted(group, key=lambda assessment: bool(assessment.metric.part_of))))
        for name, group in groups.items()
    ]
    return sorted(problems, key=lambda problem: (problem.alarm is None, -problem.size))

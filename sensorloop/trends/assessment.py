"""A metric as it stands today, with all that a report says about it, and the problems that metrics describe."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from sensorloop.trends.alarms import Alarm
from sensorloop.trends.figures import mid_sentence
from sensorloop.trends.flags import Trend
from sensorloop.trends.metric import WINDOW_DAYS, Metric
from sensorloop.trends.over import Lately, Lateness

BAD_SHARE, _FEWEST_LATE = 0.25, 3  # of the last 13 weeks' waits


@dataclass(frozen=True)
class Figures:
    """What a person is shown. Wherever there can be a flag, `now` and `before` are the medians that it compares."""

    now: float | None = None
    before: float | None = None
    usual: float | None = None
    days: int = WINDOW_DAYS  # the period that each covers, which is longer where there are too few days for a flag
    items: int | None = None  # how many stand behind `now` then
    latest: float | None = None  # yesterday's value of a level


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
    # The least share of new items that would have to go unanswered to raise an alarm, if any would.
    would_show: float | None = None


@dataclass(frozen=True)
class Assessment:
    metric: Metric
    trend: Trend
    source: str = ""  # empty for a repository's own metric
    is_current: bool = True  # false if yesterday could not be measured
    why_missing: str = ""
    year: YearFigure | None = None  # for a metric with too few items in four weeks
    is_muted: bool = False
    figures: Figures = Figures()
    alarms: tuple[Alarm, ...] = ()  # those of its problem that it shows, the oldest first
    judged_on: date | None = None  # the last day that they take into account
    is_news: bool = False  # its problem's alarm has begun or ended since the previous day's run
    lately: Lately | None = None  # if it rose
    lateness: Lateness | None = None  # for waits: those of the last 13 weeks
    quiet: Quiet | None = None

    @property
    def alarm(self) -> Alarm | None:
        """The latest, which may have ended."""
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
        latest, usual = self.figures.latest, self.figures.usual
        is_no_worse = latest is not None and usual is not None and self.metric.worsening(usual, latest) <= 0
        return self.trend.status == "flagged" and not (self.trend.is_usual or is_no_worse)

    @property
    def is_over(self) -> bool:
        return bool(self.lately and self.lately.is_over)

    @property
    def is_steadily_late(self) -> bool:
        return self.lateness is not None and self.lateness.late >= _FEWEST_LATE and self.lateness.share >= BAD_SHARE

    @property
    def is_alarm(self) -> bool:
        """It still stands on a day when its source cannot be read."""
        return not self.is_muted and self.alarm is not None and self.alarm.stands


@dataclass(frozen=True)
class Problem:
    """The metrics that describe one thing, and so share one alarm, one diagnosis and one change."""

    name: str  # its leading metric's
    assessments: tuple[Assessment, ...]  # the leading metric first

    @property
    def alarmed(self) -> Assessment | None:
        """The metric that speaks for its standing alarm: one that is not over, the leading one, or else the worst."""
        standing = (a for a in self.assessments if a.is_alarm)
        return min(standing, key=lambda a: (a.is_over, bool(a.metric.part_of), -a.alarms[-1].size), default=None)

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
        """Whether its alarm was raised today."""
        return self.alarmed is not None and self.alarmed.is_news

    @property
    def ended(self) -> Assessment | None:
        """While no alarm stands, the metric that shows how the last one ended."""
        ended = (a for a in self.assessments if a.alarm and not (a.is_muted or self.alarm))
        return max(ended, key=lambda a: a.alarms[-1].recovered_on or date.min, default=None)

    @property
    def recovered(self) -> Assessment | None:
        """The same, on the day when that is news."""
        return self.ended if self.ended and self.ended.is_news else None

    @property
    def lead(self) -> Assessment:
        """The metric to show for it: the one under alarm, else a flagged one, else a drifting one.

        One that is over comes after any other that rose, so a problem is over only when all of those are.
        """

        def rank(a: Assessment) -> tuple[bool, ...]:
            has_risen = a.is_unusual or a.trend.is_drifting or a.lately is not None
            return not a.is_heeded, not has_risen, a.is_over, not a.is_unusual, not a.trend.is_drifting

        return self.alarmed or min(self.assessments, key=rank)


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

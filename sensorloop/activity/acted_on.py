"""What became of the review bots' findings. It counts bots and rules, never authors."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple, TypeVar

from sensorloop.activity.days import DAY, days_ending, span
from sensorloop.activity.findings import SEVERITIES, BotFinding
from sensorloop.activity.history import Activity, Coverage

K = TypeVar("K")

COUNTED_DAYS, KEPT_DAYS = 28, 189
FEWEST_SAMPLES = 10
TUNE_FROM_FIRED, TUNE_BELOW = 5, 0.4


@dataclass(frozen=True)
class Share:
    part: int
    whole: int

    @property
    def rate(self) -> float | None:
        return self.part / self.whole if self.whole else None

    @property
    def is_enough(self) -> bool:
        return self.whole >= FEWEST_SAMPLES


@dataclass(frozen=True)
class Tally:
    fired: int = 0
    resolved: int = 0
    stale: int = 0  # not resolved, on lines that have changed since

    @classmethod
    def of(cls, findings: Iterable[BotFinding]) -> "Tally":
        return total(cls(1, int(f.is_resolved), int(f.is_outdated and not f.is_resolved)) for f in findings)

    @property
    def ignored(self) -> int:
        return self.fired - self.resolved

    @property
    def acted_on(self) -> Share:
        return Share(self.resolved, self.fired)


def total(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*((tally.fired, tally.resolved, tally.stale) for tally in tallies), strict=True)))


@dataclass(frozen=True)
class Count:
    bot: str
    severity: str
    rule: str
    tally: Tally


class BotRule(NamedTuple):
    bot: str
    rule: str


@dataclass(frozen=True)
class Reviews:
    """The pull requests finished in four weeks, of one repository or of several."""

    counts: list[Count] = field(default_factory=list)
    pulls: int = 0
    with_findings: int = 0
    exempt: int = 0
    week: Tally = Tally()  # the last of the four
    before: Tally = Tally()  # the four weeks before them
    days: dict[date, Tally] = field(default_factory=dict)  # half a year, by the day on which a pull request finished
    starts_late: date | None = None  # set if earlier days could not be read yet

    @classmethod
    def summed(cls, parts: list["Reviews"]) -> "Reviews":
        return cls(
            counts=[count for part in parts for count in part.counts],
            pulls=sum(part.pulls for part in parts),
            with_findings=sum(part.with_findings for part in parts),
            exempt=sum(part.exempt for part in parts),
            week=total(part.week for part in parts),
            before=total(part.before for part in parts),
            days=_totals(entry for part in parts for entry in part.days.items()),
            starts_late=max((part.starts_late for part in parts if part.starts_late), default=None),
        )

    @property
    def tally(self) -> Tally:
        return total(count.tally for count in self.counts)

    @property
    def by_bot(self) -> dict[str, Tally]:
        return self._by(lambda count: count.bot)

    @property
    def by_severity(self) -> dict[str, Tally]:
        found = self._by(lambda count: count.severity)
        return {severity: found[severity] for severity in SEVERITIES if severity in found}

    @property
    def by_rule(self) -> dict[BotRule, Tally]:
        found = self._by(lambda count: BotRule(count.bot, count.rule))
        return {key: tally for key, tally in found.items() if key.rule}

    @property
    def rule_only(self) -> Tally:
        return total(count.tally for count in self.counts if count.rule and not count.severity)

    @property
    def untagged(self) -> Tally:
        return total(count.tally for count in self.counts if not (count.rule or count.severity))

    @property
    def tuning_queue(self) -> list[tuple[BotRule, Tally]]:
        """The rules that fire often and are rarely acted on, the most ignored first."""
        often = ((key, tally) for key, tally in self.by_rule.items() if tally.fired >= TUNE_FROM_FIRED)
        rarely = (entry for entry in often if entry[1].resolved / entry[1].fired < TUNE_BELOW)
        return sorted(rarely, key=lambda entry: (-entry[1].ignored, entry[0]))

    def _by(self, key: Callable[[Count], K]) -> dict[K, Tally]:
        found = _totals((key(count), count.tally) for count in self.counts)
        return dict(sorted(found.items(), key=lambda entry: (-entry[1].fired, str(entry[0]))))


def reviews_of(activity: Activity, exemption_labels: Iterable[str]) -> Reviews | None:
    """None where no review bot is at work, or its latest threads could not be read."""
    coverage, last = activity.coverage.get("threads", Coverage()), activity.yesterday
    if coverage.first is None or coverage.first > last:
        return None
    first = max(coverage.first - 6 * DAY, last - (KEPT_DAYS - 1) * DAY)
    read, labels = span(first, last), list(exemption_labels)
    counted = read[-COUNTED_DAYS:]
    pulls = activity.pulls.finished.during(counted)
    counts = _totals(((f.bot, f.severity, f.rule), Tally.of([f])) for f in activity.finished_findings.during(counted))
    is_cut_short = bool(coverage.gap or activity.coverage["pulls"].gap)  # and not merely a young repository
    return Reviews(
        counts=[Count(*key, tally) for key, tally in sorted(counts.items())],
        pulls=len(pulls),
        with_findings=sum(bool(activity.findings.get(pull.number)) for pull in pulls),
        exempt=sum(any(map(pull.has_label, labels)) for pull in pulls),
        week=Tally.of(activity.finished_findings.during(days_ending(last, 7))),
        before=Tally.of(activity.finished_findings.during(read[-2 * COUNTED_DAYS : -COUNTED_DAYS])),
        days={day: Tally.of(found) for day in read if (found := activity.finished_findings.on(day))},
        starts_late=first if is_cut_short and len(read) < KEPT_DAYS else None,
    )


def _totals(entries: Iterable[tuple[K, Tally]]) -> dict[K, Tally]:
    groups = defaultdict(list)
    for key, tally in entries:
        groups[key].append(tally)
    return {key: total(tallies) for key, tallies in groups.items()}

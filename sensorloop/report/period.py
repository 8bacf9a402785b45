"""A period's figures beside those of the period before. They can be split by kind of item, never by person."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import fmean, median, quantiles
from typing import Literal, NamedTuple

from pydantic import BaseModel

from sensorloop.activity.days import DAY, hours, span
from sensorloop.activity.history import Activity, Items, Sample, Source
from sensorloop.activity.items import Item
from sensorloop.activity.waits import LONGEST
from sensorloop.text import in_a_cell
from sensorloop.trends.metric import SHARE, Metric, Values

Split = Literal["author-type", "label", "size"]
MOST_LABELS = 20
_FEWEST_FOR_A_TAIL = 10
_AUTHORS = {"member": "members", "returning": "returning contributors", "newcomer": "newcomers", "bot": "bots"}
_SIZES = {10: "up to 10 lines", 100: "11 to 100 lines", 500: "101 to 500 lines"}
_LARGEST, _NO_LABEL = "over 500 lines", "(no label)"
_STALLED = Metric("pr_stalled_share", "Second looks that waited over a week", SHARE)


class Dates(BaseModel, frozen=True):
    since: date
    until: date

    @property
    def before(self) -> "Dates":
        """As many whole months, if this is made of them, so that a quarter stands beside a quarter."""
        after, until = self.until + DAY, self.since - DAY
        if not self.since.day == after.day == 1:
            return Dates(since=self.since - (after - self.since), until=until)
        first, last = (day.year * 12 + day.month - 1 for day in (self.since, after))
        year, month = divmod(2 * first - last, 12)
        return Dates(since=date(year, month + 1, 1), until=until)


class Cell(BaseModel):
    value: float | None = None
    count: int | None = None  # the items, or the days, behind the value
    why_missing: str = ""


class PeriodRow(BaseModel):
    figure: Metric
    group: str = ""
    now: Cell
    before: Cell


class PeriodReport(BaseModel):
    repo: str
    period: Dates
    period_before: Dates
    by: Split | None
    rows: list[PeriodRow]
    notes: list[str]

    def as_csv(self) -> str:
        text = io.StringIO()
        table = csv.writer(text, lineterminator="\n")
        table.writerow(("figure", "unit", "group", "since", "until", "value", "count", "why_missing"))
        for row in self.rows:
            for dates, cell in ((self.period, row.now), (self.period_before, row.before)):
                about = map(in_a_cell, (row.figure.name, row.figure.unit, row.group))
                table.writerow((*about, dates.since, dates.until, cell.value, cell.count, cell.why_missing))
        return text.getvalue()


@dataclass(frozen=True)
class _Figure:
    metric: Metric
    samples: Callable[[list[date]], list[Sample]]
    summary: Callable[[list[float]], float | None]


class Recorded(NamedTuple):
    """A metric that is not made of items, and so is known only by its daily values."""

    metric: Metric
    values: Values


def period_report(
    repo: str, activity: Activity, recorded: Iterable[Recorded], period: Dates, by: Split | None
) -> PeriodReport:
    rows, notes, both = list[PeriodRow](), list[str](), (period, period.before)
    sources: dict[Source, Items] = {"pulls": activity.pulls, "issues": activity.issues}
    for source, items in sources.items():
        coverage = activity.coverage.get(source)
        if coverage is None or coverage.is_unused or (by == "size" and source == "issues"):
            continue
        groups_of, shown = _splitter(by, activity, items, period)
        for figure in _figures(items, source):
            now, before = (_cells(figure, dates, groups_of, activity, source) for dates in both)
            for group in (group for group in shown if not group or now[group].count or before[group].count):
                rows.append(PeriodRow(figure=figure.metric, group=group, now=now[group], before=before[group]))
        if by == "label" and len(shown) > MOST_LABELS:
            notes = [f"Only the {MOST_LABELS} most used labels are shown."]
    for metric, values in () if by else recorded:
        daily_now, daily_before = (_daily_median(values, dates) for dates in both)
        if daily_now.count or daily_before.count:
            rows.append(PeriodRow(figure=metric, now=daily_now, before=daily_before))
    return PeriodReport(repo=repo, period=period, period_before=period.before, by=by, rows=rows, notes=notes)


def _figures(items: Items, source: Source) -> Iterator[_Figure]:
    name, title = ("pr", "Pull requests") if source == "pulls" else ("issue", "Issues")

    def counted(key: str, words: str, found: Callable[[list[date]], Iterable[Item]]) -> _Figure:
        metric = Metric(f"{name}s_{key}", f"{title} {words}", is_count=True)
        return _Figure(metric, lambda days: [Sample(item) for item in found(days)], len)

    def waited(key: str, words: str, summary: Callable[[list[float]], float | None]) -> _Figure:
        metric = Metric(f"{name}_{key}", f"{title}: {words}", "hours", ceiling=hours(LONGEST))
        return _Figure(metric, items.wait_hours.during, summary)

    yield counted("opened", "opened by people", items.opened.during)
    if source == "pulls":
        yield counted("merged", "merged", lambda days: (sample.item for sample in items.merge_hours.during(days)))
    else:
        yield counted("closed", "closed", items.first_closed.during)
    yield counted("open", "open at the end", lambda days: items.open_on(days[-1]))
    yield waited("response_hours", "median first response", _median)
    yield waited("response_p90_hours", "first response to nine in ten", _ninth_decile)
    late = Metric(f"{name}_late_share", f"{title} that waited over three days", SHARE)
    yield _Figure(late, items.lateness.during, _mean)
    if source == "pulls":
        yield _Figure(_STALLED, items.stalls.during, _mean)
        yield _Figure(Metric("pr_merge_hours", "Median time to merge", "hours"), items.merge_hours.during, _median)


def _cells(
    figure: _Figure, dates: Dates, groups_of: Callable[[Item], Sequence[str]], activity: Activity, source: Source
) -> defaultdict[str, Cell]:
    coverage = activity.coverage[source]
    if coverage.first is None or (dates.since < coverage.first and not coverage.is_whole):
        why = f"the state's items start on {coverage.first}" if coverage.first else "they have not been collected"
        return defaultdict(lambda: Cell(why_missing=why))
    if coverage.lacks_open_items and figure.metric.name.endswith("_open"):
        return defaultdict(lambda: Cell(why_missing="not all the open ones have been collected"))
    if coverage.gap and figure.metric == _STALLED:
        return defaultdict(lambda: Cell(why_missing="the year's pushes and replies have not all been collected"))

    def cell(values: list[float]) -> Cell:
        value = figure.summary(values)
        if value is None:
            return Cell(count=len(values), why_missing="too few items" if values else "no items")
        return Cell(value=round(value, 3), count=len(values))

    grouped = defaultdict(list)
    for item, value in figure.samples(span(dates.since, dates.until)):
        for group in ("", *groups_of(item)):
            grouped[group].append(value)
    return defaultdict(lambda: cell([]), {group: cell(values) for group, values in grouped.items()})


def _splitter(
    by: Split | None, activity: Activity, items: Items, period: Dates
) -> tuple[Callable[[Item], Sequence[str]], list[str]]:
    """An item's groups, and the groups to show. The empty one is all items."""
    if by == "author-type":
        return lambda item: [_AUTHORS[activity.author_type(item)]], ["", *_AUTHORS.values()]
    if by == "size":
        return lambda item: [_size(item)], ["", *_SIZES.values(), _LARGEST]
    if by == "label":
        opened = items.opened.during(span(period.before.since, period.until))
        used = Counter(label for item in opened for label in item.labels or [_NO_LABEL])
        return lambda item: item.labels or [_NO_LABEL], ["", *(label for label, _ in used.most_common(MOST_LABELS))]
    return lambda item: (), [""]


def _size(item: Item) -> str:
    return next((words for lines, words in _SIZES.items() if item.lines_changed <= lines), _LARGEST)


def _daily_median(values: Values, dates: Dates) -> Cell:
    known = [value for day, value in values.items() if dates.since <= day <= dates.until]
    return Cell(value=median(known), count=len(known)) if known else Cell(count=0, why_missing="no day has a value")


def _median(values: list[float]) -> float | None:
    return median(values) if values else None


def _mean(values: list[float]) -> float | None:
    return fmean(values) if values else None


def _ninth_decile(values: list[float]) -> float | None:
    return quantiles(values, n=10, method="inclusive")[-1] if len(values) >= _FEWEST_FOR_A_TAIL else None

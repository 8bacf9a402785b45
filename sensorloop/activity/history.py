"""The collected activity, indexed by day for the metric scripts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from typing import Generic, Literal, NamedTuple, TypeVar

from sensorloop.activity.ci_details import CiDetails
from sensorloop.activity.ci_usage import WASTE_DAYS, Totals, Usage, Waste, add_up, by_workflow, waste_in
from sensorloop.activity.days import DAY, SATURDAY, YEAR, days_ending, end_of, hours, start_of
from sensorloop.activity.findings import BotFinding
from sensorloop.activity.items import DELETED, Event, Item, PullStatus
from sensorloop.activity.labels import Labels
from sensorloop.activity.people import People
from sensorloop.activity.responders import Responder, responders_of
from sensorloop.activity.rounds import STALLED, Round, rounds_of
from sensorloop.activity.runs import Run
from sensorloop.activity.waits import LATE, Wait, counted, judged, waits_of

T = TypeVar("T")
Source = Literal["issues", "pulls", "runs", "threads"]
AuthorType = Literal["member", "returning", "newcomer", "bot"]
_WEEKEND_SHARE = 0.15


class Sample(NamedTuple):
    """One item's part in a day's value."""

    item: Item
    value: float = 1


def ages(items: Iterable[Item], day: date) -> list[Sample]:
    """In days, at the end of a day."""
    end = end_of(day)
    return [Sample(item, (end - item.created_at) / DAY) for item in items]


class Timeline(Generic[T]):
    """Things that happened, by day."""

    def __init__(self, entries: Iterable[tuple[datetime, T]]) -> None:
        self._days: defaultdict[date, list[T]] = defaultdict(list)
        for at, entry in entries:
            self._days[at.date()].append(entry)

    def on(self, day: date) -> list[T]:
        return self._days.get(day, [])

    def during(self, days: Iterable[date]) -> list[T]:
        return [entry for day in days for entry in self.on(day)]

    def in_week_ending(self, day: date) -> list[T]:
        return self.during(days_ending(day, 7))


class Items:
    """Either the issues or the pull requests, without sensorloop's own."""

    def __init__(self, items: Iterable[Item], activity: "Activity") -> None:
        self.all = [item for item in items if not item.is_own]
        self._activity, self._people = activity, activity.people
        known = [item for item in self.all if not (item.is_partial and item.author == DELETED)]
        self.by_people = [item for item in known if item.author in self._people]
        self.work = [item for item in known if self._people.does_work(item.author) and not item.is_release]

    def open_on(self, day: date) -> list[Item]:
        """At its end, the oldest first."""
        return [item for item, opened, closed in self._open_nights if opened <= day < closed]

    def waiting_on(self, day: date) -> list[Item]:
        return [item for item, start, end in self._waiting_nights if start <= day < end]

    @cached_property
    def waits(self) -> list[tuple[Item, list[Wait]]]:
        merge_of, waiting = self._activity.labels.merge_of, filter(self._activity.starts_wait, self.all)
        return [(item, waits_of(item, self._people, merge_of(item))) for item in waiting]

    @cached_property
    def judged_waits(self) -> list[tuple[Item, Wait]]:
        """At most one for each item: the one that the late share and the alarm judge."""
        return [(item, wait) for item, waits in self.waits if (wait := judged(waits))]

    @cached_property
    def wait_hours(self) -> Timeline[Sample]:
        ends = ((item, counted(waits)) for item, waits in self.waits)
        return Timeline((end[0], Sample(item, hours(end[1]))) for item, end in ends if end)

    @cached_property
    def lateness(self) -> Timeline[Sample]:
        """1 or 0, by the day on which it became known."""
        return Timeline((wait.start + LATE, Sample(item, wait.is_late)) for item, wait in self.judged_waits)

    @cached_property
    def rounds(self) -> list[tuple[Item, Round]]:
        """There are none until the whole year has been read, since only that shows who is a bot or a member."""
        if self._activity.coverage.get("pulls", Coverage()).gap:
            return []
        return [(item, found) for item, waits in self.waits for found in rounds_of(item, self._people, waits)]

    @cached_property
    def stalls(self) -> Timeline[Sample]:
        """1 or 0 for each round, by the day on which it became known."""
        return Timeline((found.start + STALLED, Sample(item, found.is_stalled)) for item, found in self.rounds)

    @cached_property
    def opened(self) -> Timeline[Item]:
        return Timeline((item.created_at, item) for item in self.by_people)

    @cached_property
    def first_closed(self) -> Timeline[Item]:
        """People's items that a person, a commit or a pull request closed."""

        def is_done(event: Event) -> bool:
            return event.kind in ("closed", "merged") and bool(event.closer or event.actor in self._people)

        closes = ((item, next(filter(is_done, item.events), None)) for item in self.by_people)
        return Timeline((close.at, item) for item, close in closes if close)

    @cached_property
    def finished(self) -> Timeline[Item]:
        """Whoever opened them. One that was reopened is not finished."""
        return Timeline((at, item) for item in self.all if (at := item.closed_at))

    @cached_property
    def merge_hours(self) -> Timeline[Sample]:
        merged = ((item, merge.at) for item in self.work if (merge := self._activity.labels.merge_of(item)))
        return Timeline((at, Sample(item, max(0, hours(at - item.ready_at)))) for item, at in merged)

    @cached_property
    def maintainer_reviews(self) -> Timeline[tuple[str, Item]]:
        return Timeline(
            (event.at, (event.actor, item))
            for item in self.work
            for event in item.events
            if event.kind == "review" and event.can_push and event.actor != item.author and event.actor in self._people
        )

    @cached_property
    def responders(self) -> list[Responder]:
        return responders_of(self.work, self._people)

    @cached_property
    def _open_nights(self) -> list[tuple[Item, date, date]]:
        oldest_first = sorted(self.all, key=lambda item: item.created_at)
        return _overnight((item, opened, closed) for item in oldest_first for opened, closed in item.open_spans)

    @cached_property
    def _waiting_nights(self) -> list[tuple[Item, date, date]]:
        return _overnight((item, wait.start, wait.end) for item, waits in self.waits for wait in waits)


def _overnight(spans: Iterable[tuple[Item, datetime, datetime]]) -> list[tuple[Item, date, date]]:
    days = ((item, start.date(), end.date()) for item, start, end in spans)
    return [span for span in days if span[1] < span[2]]


@dataclass(frozen=True)
class Coverage:
    """The days for which a source is complete: from `first` to yesterday. `gap` says what is missing."""

    first: date | None = None
    gap: str = ""
    is_unused: bool = False  # the gap is the repository's choice, and no fault
    is_forbidden: bool = False  # only a person can close the gap
    is_whole: bool = False  # nothing happened before `first`
    lacks_open_items: bool = False  # some that have long been quiet are unread, so what is open cannot be counted
    cause: str = ""  # of the gap; several sources often share one
    revised_from: date | None = None  # the items have lately turned out to be different from this day on

    @property
    def why(self) -> str:
        return f"{self.gap} {self.cause}".strip()


@dataclass(frozen=True)
class Activity:
    now: datetime
    items: Mapping[int, Item]
    runs: Sequence[Run] = ()  # without sensorloop's own
    people: People = field(default_factory=People)
    coverage: Mapping[Source, Coverage] = field(default_factory=dict)
    findings: Mapping[int, Sequence[BotFinding]] = field(default_factory=dict)  # by pull request
    statuses: Mapping[int, PullStatus] = field(default_factory=dict)  # of the open pull requests that were read
    labels: Labels = field(default_factory=Labels)
    is_private: bool = False
    default_branch: str = "main"
    workflows: Mapping[str, str] = field(default_factory=dict)  # each file's text, by path, if there are runs
    older_ci: Totals = field(default_factory=Totals)
    ci_details: CiDetails = field(default_factory=CiDetails)
    busy: frozenset[str] = frozenset()  # the members who have told GitHub so
    lacks_statuses: bool = False  # reading conflicts and checks failed, or the budget ended first

    @property
    def yesterday(self) -> date:
        return self.now.date() - DAY

    @cached_property
    def working_days(self) -> bool:
        """Whether weekends are left out of the target, because members seldom respond then."""
        since, members = self.now - YEAR, self.people.members
        days = [
            event.at.weekday()
            for item in self.items.values()
            for event in item.events
            if event.actor in members and event.actor != item.author and event.at >= since and event.is_response
        ]
        return sum(day >= SATURDAY for day in days) < _WEEKEND_SHARE * len(days)

    def starts_wait(self, item: Item) -> bool:
        """In a public repository, a member's issue is mostly a note to themselves."""
        if item.is_release or item.is_partial:
            return False
        return item.author in self.people and (item.is_pr or self.is_private or item.author not in self.people.members)

    def author_type(self, item: Item) -> AuthorType:
        """A newcomer had no work merged when they opened it. GitHub's association is today's, so it cannot say."""
        if item.author not in self.people:
            return "bot"
        if item.author in self.people.members:
            return "member"
        first = self._first_merges.get(item.author)
        return "newcomer" if (item.created_at < first if first else item.association == "stranger") else "returning"

    def covers(self, source: Source, days: int) -> bool:
        """Whether nothing is missing from the last so many days. A source's first day has a whole week behind it."""
        first = self.coverage.get(source, Coverage()).first
        return first is not None and first - 6 * DAY <= self.now.date() - days * DAY

    def items_of(self, source: Source | None) -> Items:
        return self.pulls if source == "pulls" else self.issues

    def lacks_open(self, source: Source) -> bool:
        return self.coverage.get(source, Coverage()).lacks_open_items

    @cached_property
    def issues(self) -> Items:
        return Items((item for item in self.items.values() if not item.is_pr), self)

    @cached_property
    def pulls(self) -> Items:
        return Items((item for item in self.items.values() if item.is_pr), self)

    @cached_property
    def ci(self) -> Timeline[Usage]:
        stored = ((day, usage) for day, usages in self.older_ci.days.items() for usage in usages)
        rest = {run.created_at.date() for run in self.runs} - self.older_ci.of_runs_created_on
        usages = (*stored, *add_up(self.runs, rest, self.default_branch))
        return Timeline((start_of(day), usage) for day, usage in usages)

    @cached_property
    def recent_ci(self) -> dict[str, Usage]:
        """The last four weeks, by workflow."""
        return by_workflow(self.ci.during(days_ending(self.yesterday, WASTE_DAYS)))

    @cached_property
    def ci_waste(self) -> list[Waste] | None:
        """Of the last four weeks, the largest first. None until all of them have been read."""
        return waste_in(self.recent_ci.values()) if self.covers("runs", WASTE_DAYS) else None

    @cached_property
    def finished_findings(self) -> Timeline[BotFinding]:
        """By the day on which their pull request finished."""
        ends = ((pull.closed_at, self.findings.get(pull.number, ())) for pull in self.pulls.all)
        return Timeline((at, finding) for at, findings in ends if at for finding in findings)

    @property
    def is_queue_unsure(self) -> bool:
        """Whether an item that waits on a maintainer could be `unclear` only because something was not read."""
        is_withheld = any(status.checks == "unknown" for status in self.statuses.values())
        return (
            self.lacks_statuses or is_withheld or any(item.is_partial and item.is_open for item in self.items.values())
        )

    @cached_property
    def open_branches(self) -> set[str]:
        """Those of the open pull requests, where they are in this repository."""
        return {pull.branch for pull in self.pulls.all if pull.branch}

    @cached_property
    def _first_merges(self) -> dict[str, datetime]:
        merges = ((merge.at, pull.author) for pull in self.pulls.by_people if (merge := self.labels.merge_of(pull)))
        return {author: at for at, author in sorted(merges, reverse=True)}

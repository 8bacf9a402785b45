"""The collected activity, indexed by day for the metric scripts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from typing import Generic, Literal, NamedTuple, TypeVar

from sensorloop.activity.days import DAY, days_ending, end_of, hours
from sensorloop.activity.findings import BotFinding
from sensorloop.activity.items import Item
from sensorloop.activity.people import People
from sensorloop.activity.runs import Job, Run
from sensorloop.activity.waits import Wait, counted, waits_of

T = TypeVar("T")
Source = Literal["issues", "pulls", "runs", "threads"]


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
    """Either the issues or the pull requests."""

    def __init__(self, items: Iterable[Item], people: People) -> None:
        self.all = list(items)
        self._people = people
        self.by_people = [item for item in self.all if item.author in people]

    def open_on(self, day: date) -> list[Item]:
        end = end_of(day)
        return [item for item, opened, closed in self._open_spans if opened < end <= closed]

    def waiting_on(self, day: date) -> list[Item]:
        end = end_of(day)
        return [item for item, waits in self.waits for wait in waits if wait.start < end <= wait.end]

    @cached_property
    def waits(self) -> list[tuple[Item, list[Wait]]]:
        return [(item, waits_of(item, self._people)) for item in self.by_people]

    @cached_property
    def wait_hours(self) -> Timeline[Sample]:
        ends = ((item, counted(waits)) for item, waits in self.waits)
        return Timeline((end[0], Sample(item, hours(end[1]))) for item, end in ends if end)

    @cached_property
    def opened(self) -> Timeline[Item]:
        return Timeline((item.created_at, item) for item in self.by_people)

    @cached_property
    def first_closed(self) -> Timeline[Item]:
        return Timeline((close.at, item) for item in self.by_people if (close := item.first("closed", "merged")))

    @cached_property
    def finished(self) -> Timeline[Item]:
        """Whoever opened them. One that was reopened is not finished."""
        return Timeline((at, item) for item in self.all if (at := item.closed_at))

    @cached_property
    def merge_hours(self) -> Timeline[Sample]:
        merged = ((item, at) for item in self.by_people if (at := item.merged_at))
        return Timeline((at, Sample(item, max(0, hours(at - item.ready_at)))) for item, at in merged)

    @cached_property
    def maintainer_reviews(self) -> Timeline[tuple[str, Item]]:
        return Timeline(
            (event.at, (event.actor, item))
            for item in self.by_people
            for event in item.events
            if event.can_push and event.actor != item.author and event.actor in self._people
        )

    @cached_property
    def _open_spans(self) -> list[tuple[Item, datetime, datetime]]:
        return [(item, *span) for item in self.all for span in item.open_spans]


@dataclass(frozen=True)
class Coverage:
    """The days for which a source is complete: from `first` to yesterday. `gap` says what is missing, and why."""

    first: date | None = None
    gap: str = ""
    is_unused: bool = False  # the gap is the repository's choice, and no fault
    is_forbidden: bool = False  # only a person can close the gap


@dataclass(frozen=True)
class Activity:
    now: datetime
    items: Mapping[int, Item]
    runs: Sequence[Run] = ()
    people: People = field(default_factory=People)
    coverage: Mapping[Source, Coverage] = field(default_factory=dict)
    findings: Mapping[int, Sequence[BotFinding]] = field(default_factory=dict)  # by pull request

    @property
    def yesterday(self) -> date:
        return self.now.date() - DAY

    def covers(self, source: Source, days: int) -> bool:
        """Whether nothing is missing from the last so many days. A source's first day has a whole week behind it."""
        first = self.coverage.get(source, Coverage()).first
        return first is not None and first - 6 * DAY <= self.now.date() - days * DAY

    @cached_property
    def issues(self) -> Items:
        return Items((item for item in self.items.values() if not item.is_pr), self.people)

    @cached_property
    def pulls(self) -> Items:
        return Items((item for item in self.items.values() if item.is_pr), self.people)

    @cached_property
    def jobs(self) -> Timeline[tuple[Run, Job]]:
        return Timeline((job.completed_at, (run, job)) for run in self.runs for job in run.jobs or ())

    @cached_property
    def finished_findings(self) -> Timeline[BotFinding]:
        """By the day on which their pull request finished."""
        ends = ((pull.closed_at, self.findings.get(pull.number, ())) for pull in self.pulls.all)
        return Timeline((at, finding) for at, findings in ends if at for finding in findings)

    @cached_property
    def maintainers(self) -> frozenset[str]:
        """Private members of an organisation look like outsiders, until they review or merge."""
        members = {item.author for item in self.items.values() if item.by_member}
        events = (event for item in self.pulls.all for event in item.events)
        pushers = {event.actor for event in events if event.can_push or event.kind == "merged"}
        return frozenset(login for login in members | pushers if login in self.people)

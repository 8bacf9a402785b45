"""The stored runs: which days are held, which must be listed again, and which are kept as totals alone."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta

from sensorloop.activity.ci_details import FileHistory, SampledRun
from sensorloop.activity.ci_usage import Totals, add_up
from sensorloop.activity.days import DAY, days_ending, end_of, start_of
from sensorloop.activity.runs import Run

KEPT_DAYS = 125
# GitHub allows a re-run for 30 days, and the run keeps its place in the list.
RE_RUN_DAYS = 30
_FEWEST_WATCHED_DAYS = 2
# These bound a day's requests, and the time to load and save the state.
MOST_RUNS_WATCHED, MOST_ROWS_HELD = 5_000, 100_000
_MOST_NAMES = 2_000  # of one workflow's jobs; beyond that they are learnt afresh, which drops the old ones


@dataclass
class ListedDay:
    """Every run created on this day is held, with its jobs, as it stood at `at`."""

    at: datetime
    runs: int
    rows: int  # runs and jobs


@dataclass
class RunCache:
    runs: dict[int, Run] = field(default_factory=dict)
    days: dict[date, ListedDay] = field(default_factory=dict)
    totals: Totals = field(default_factory=Totals)
    ran_out_on: date | None = None  # the day of the oldest run that GitHub had, if the days before it are not held
    outdated: set[int] = field(default_factory=set)  # stored in an earlier shape, so read again if GitHub has them
    own_workflows: set[str] = field(default_factory=set)  # remembered, since their runs outlive their files
    # By workflow and name, the most jobs that one run has had. 0 is a check that another tool attaches to runs.
    job_names: dict[str, dict[str, int]] = field(default_factory=dict)
    sample: dict[int, SampledRun] = field(default_factory=dict)
    histories: dict[str, FileHistory] = field(default_factory=dict)
    has_details: bool = False  # the first, larger reading of those two is done

    @property
    def watched_days(self) -> int:
        """For how long after its day a run is listed again, to notice a re-run."""
        week = [self.days[day] for day in sorted(self.days)[-8:-1]]
        runs, rows = sum(day.runs for day in week), sum(day.rows for day in week)
        affordable = len(week) * min(MOST_RUNS_WATCHED / runs, MOST_ROWS_HELD / rows) if runs else RE_RUN_DAYS
        return max(_FEWEST_WATCHED_DAYS, min(RE_RUN_DAYS, int(affordable)))

    def days_to_list(self, now: datetime) -> list[date]:
        """Newest first."""
        watched = timedelta(self.watched_days)

        def is_due(day: date) -> bool:
            if held := self.days.get(day):
                return day not in self.totals.of_runs_created_on and held.at < end_of(day) + watched
            return not self.ran_out_on or day > self.ran_out_on or now < end_of(day) + watched

        return list(filter(is_due, reversed(days_ending(now.date(), KEPT_DAYS))))

    def mark_listed(self, days: Collection[date], now: datetime) -> None:
        runs, rows = Counter[date](), Counter[date]()
        for run in self.runs.values():
            runs[day := run.created_at.date()] += 1
            rows[day] += 1 + len(run.jobs or ())
        self.days |= {day: ListedDay(now, runs[day], rows[day]) for day in days}
        if self.ran_out_on in days:
            self.ran_out_on = None

    def mark_deleted(self, days: Collection[date], now: datetime) -> None:
        """GitHub may have deleted runs of these days, so one that was not held by its end can never be known."""
        for day in days:
            if day in self.days and self.days[day].at >= end_of(day):
                self.days[day].at = now
            else:
                self.days.pop(day, None)
                self.ran_out_on = max(day, self.ran_out_on or day)

    def complete_from(self, today: date, unread: Collection[date]) -> date | None:
        """The first day of the unbroken stretch, up to today, in which no finished job is missing."""
        day = today
        while day in self.days and day not in unread:
            day -= DAY
        if day == self.ran_out_on:
            return day + DAY
        # A run from before the stretch may have been re-run in it.
        return None if day == today else day + DAY * (1 + self.watched_days)

    def others_runs(self) -> list[Run]:
        return [run for run in self.runs.values() if run.path not in self.own_workflows]

    def others_totals(self) -> Totals:
        days, own = self.totals.days, self.own_workflows
        return replace(self.totals, days={day: [u for u in days[day] if u.workflow not in own] for day in days})

    def add_up_settled(self, now: datetime, default_branch: str) -> None:
        """Beyond the newest rows, keep only the totals of the days that are no longer listed."""
        due, done, rows, settled = set(self.days_to_list(now)), self.totals.of_runs_created_on, 0, set()
        for day in sorted(self.days, reverse=True):
            rows += self.days[day].rows
            if rows > MOST_ROWS_HELD and day not in done and due.isdisjoint((day, day - DAY)):
                settled.add(day)
        if not settled:
            return
        for day, usage in add_up(self.others_runs(), settled, default_branch):
            usages = self.totals.days.setdefault(day, [])
            if known := next((each for each in usages if each.workflow == usage.workflow), None):
                known.add(usage)
            else:
                usages.append(usage)
        done |= settled
        # To tell what is waste, the days still to be added up need those beside them and the last scheduled runs.
        waiting = {*due, *self.days} - done
        spent = {day for day in done if waiting.isdisjoint((day - DAY, day + DAY))}
        scheduled = sorted((run for run in self.runs.values() if run.event == "schedule"), key=lambda r: r.created_at)
        latest = {run.path: run.id for run in scheduled if run.created_at.date() in spent}.values()
        self._keep([run for run in self.runs.values() if run.created_at.date() not in spent or run.id in latest])

    def forget_old(self, today: date) -> None:
        first = today - DAY * (KEPT_DAYS - 1)
        self._keep([run for run in self.runs.values() if run.created_at >= start_of(first)])
        self.days = {day: held for day, held in self.days.items() if day >= first}
        self.totals.days = {day: usages for day, usages in self.totals.days.items() if day >= first}
        self.totals.of_runs_created_on &= self.days.keys()
        for names in self.job_names.values():
            if len(names) > _MOST_NAMES:
                names.clear()

    def _keep(self, runs: list[Run]) -> None:
        self.runs = {run.id: run for run in runs}
        self.outdated &= self.runs.keys()

"""What a cause is tested on. Each count is worked out once, when the first cause asks for it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import cast

from sensorloop.activity.days import DAY, end_of
from sensorloop.activity.history import Activity, Items, Source
from sensorloop.activity.items import Item, PullStatus
from sensorloop.activity.queue import Blocker, Exchange, QueueEntry
from sensorloop.activity.rounds import STALLED, Round
from sensorloop.activity.waits import LATE, Wait
from sensorloop.problems.ci_periods import MINUTES, Periods, periods_for
from sensorloop.trends.assessment import BAD_SHARE, Assessment
from sensorloop.trends.metric import Metric, Values

# The metrics that causes name.
FIRST_RESPONSE = (
    "pr_wait_hours",
    "pr_late_share_28d",
    "prs_awaiting_review",
    "issue_response_hours",
    "issue_late_share_28d",
)
MERGE_TIME, BACKLOG_AGE, REVIEWERS = "pr_merge_hours", "backlog_age_days", "effective_reviewers_7d"
OPEN_COUNTS, THROUGHPUT = ("open_prs", "open_issues"), ("prs_merged_7d", "issues_closed_7d")
BACKLOG = (*OPEN_COUNTS, *THROUGHPUT, MERGE_TIME, BACKLOG_AGE)
STALLED_ROUNDS = "pr_stalled_share_28d"
OF_ITEMS = (*FIRST_RESPONSE, STALLED_ROUNDS, *BACKLOG)
CI_COST = (MINUTES, "ci_feedback_minutes")

YEAR_OF_WEEKS = 364 * DAY
_SHORTEST_WEEKS, _LONGEST_WEEKS, _EARLIER_WEEKS = 4, 26, 13


@dataclass(frozen=True)
class Weeks:
    """The weeks of a problem, up to yesterday, and the quarter before them."""

    length: int
    last: date
    is_steady: bool = False  # it has long been bad, so the weeks before are no better

    @classmethod
    def since(cls, began: date, last: date) -> "Weeks":
        return cls(min(_LONGEST_WEEKS, max(_SHORTEST_WEEKS, (last - began).days // 7 + 1)), last)

    @property
    def first(self) -> date:
        return self.last - (7 * self.length - 1) * DAY

    @property
    def now(self) -> tuple[date, date]:
        return self.first, self.last

    @property
    def before(self) -> tuple[date, date]:
        return self.first - 7 * _EARLIER_WEEKS * DAY, self.first - DAY


@dataclass(frozen=True)
class Arrivals:
    """Waits that began in some stretch of days, and are old enough to be late."""

    waits: list[tuple[Item, Wait]]

    @property
    def late(self) -> list[tuple[Item, Wait]]:
        return [(item, wait) for item, wait in self.waits if wait.is_late]

    @property
    def share(self) -> float:
        return len(self.late) / len(self.waits) if self.waits else 0

    def where(self, keeps: Callable[[Item, Wait], bool]) -> "Arrivals":
        return Arrivals([pair for pair in self.waits if keeps(*pair)])

    def __len__(self) -> int:
        return len(self.waits)

    def __str__(self) -> str:
        return f"{len(self.late)} of {len(self.waits)}"


@dataclass(frozen=True)
class Facts:
    lead: Assessment  # the metric that shows the problem
    weeks: Weeks
    activity: Activity
    queue: Sequence[QueueEntry] = ()
    values: Values = field(default_factory=dict)  # the lead's
    has_risen: bool = True

    def a_week_earlier(self) -> "Facts":
        """The queue stays today's, so of what waited then it holds only what still does."""
        activity = replace(self.activity, now=self.activity.now - 7 * DAY)
        # These are indexed by day, and are the dearest part of a run.
        vars(activity).update({name: getattr(self.activity, name) for name in ("issues", "pulls", "ci")})
        return replace(self, activity=activity, weeks=replace(self.weeks, last=activity.yesterday))

    @property
    def metric(self) -> Metric:
        return self.lead.metric

    @property
    def source(self) -> Source:
        return cast(Source, self.lead.source)

    @cached_property
    def is_whole(self) -> bool:
        """Whether the items or runs behind the metric are known for these weeks. If not, only its values are."""
        if self.source == "runs":
            return self._periods is not None
        return self.activity.covers(self.source, 7 * self.weeks.length + 28) and not self.activity.lacks_open(
            self.source
        )

    # Pull requests and issues

    @property
    def items(self) -> Items:
        return self.activity.items_of(self.source)

    @cached_property
    def opened(self) -> list[Item]:
        return [item for item in self.items.all if self.weeks.first <= item.created_at.date() <= self.weeks.last]

    @cached_property
    def open_before(self) -> list[Item]:
        return self.items.open_on(self.weeks.before[1])

    @cached_property
    def blockers_then_and_now(self) -> tuple[Counter[Blocker], Counter[Blocker]]:
        return self._blockers(self.weeks.before[1]), self._blockers(self.weeks.last)

    def waits_between(self, first: date, last: date) -> Arrivals:
        judged = (pair for pair in self.items.judged_waits if pair[1].start + LATE <= self.activity.now)
        return Arrivals([(item, wait) for item, wait in judged if first <= wait.start.date() <= last])

    @cached_property
    def waits_now(self) -> Arrivals:
        return self.waits_between(*self.weeks.now)

    @cached_property
    def rounds_now(self) -> list[tuple[Item, Round]]:
        """Those whose first week ended in the problem's weeks."""
        first, last = self.weeks.now
        return [(item, each) for item, each in self.items.rounds if first <= (each.start + STALLED).date() <= last]

    @cached_property
    def usual_share(self) -> float:
        """Of late waits. A wait that has long been bad is over only once it is good."""
        year = self.waits_between(self.weeks.last - YEAR_OF_WEEKS, self.weeks.before[1])
        return min(year.share, BAD_SHARE / 2) if self.weeks.is_steady else year.share

    def _blockers(self, day: date) -> Counter[Blocker]:
        """Past pushes and conflicts cannot be known, so both ends of a comparison go without them."""
        open_then, at = self.items.open_on(day), end_of(day)
        statuses = {item.number: PullStatus(item.created_at, item.created_at) for item in open_then if item.is_pr}
        plain = replace(self.activity, statuses=statuses)
        return Counter(Exchange(item.as_at(at), plain).block(at).reason.blocker for item in open_then)

    # CI

    @property
    def periods(self) -> Periods:
        assert self._periods, "a cause is tested only on whole facts"
        return self._periods

    @cached_property
    def _periods(self) -> Periods | None:
        return periods_for(self.metric.problem, self.activity)

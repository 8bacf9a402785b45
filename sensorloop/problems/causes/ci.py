"""Why CI costs more, takes longer or fails more often."""

import logging
from datetime import datetime

from sensorloop.activity.ci_usage import failure_share_of, feedback_of, minutes_of
from sensorloop.activity.days import start_of
from sensorloop.activity.history import Activity
from sensorloop.problems.cause import Diagnosis, RivalCause
from sensorloop.problems.causes import ci_cost, ci_failures
from sensorloop.problems.causes.ci_over import OVER, over
from sensorloop.problems.ci_periods import (
    FAILURES,
    FEWEST_WEEKS,
    MOST_NAMED,
    NEAR,
    Commits,
    Periods,
    failing_jobs,
    is_much_more,
    longer_jobs,
    new_jobs,
)

log = logging.getLogger(__name__)


def diagnose_ci(problem: str, activity: Activity, commits: Commits) -> Diagnosis:
    """`commits` holds, by path, the commits to the workflows that `commits_wanted` names."""
    if not (periods := _periods(problem, activity)):
        because = f"Fewer than {FEWEST_WEEKS} weeks of CI runs are known, which is too few to compare."
        return Diagnosis(problem, (RivalCause("over", OVER, "unknown", because),))
    others = ci_failures.causes if problem == FAILURES else ci_cost.causes
    causes = (over(problem, periods), *others(periods, commits))
    for cause in causes:
        log.info("%s: %s is %s", problem, cause.name, cause.verdict)
    return Diagnosis(problem, causes)


def commits_wanted(problem: str, activity: Activity) -> dict[str, datetime]:
    """The few workflows whose jobs changed on a known day, and since when their commits matter."""
    if not (periods := _periods(problem, activity)):
        return {}
    wanted: dict[str, datetime] = {}
    for find in (failing_jobs,) if problem == FAILURES else (longer_jobs, new_jobs):
        for change in find(periods)[:MOST_NAMED]:
            if change.day:
                since = start_of(change.day - NEAR)
                wanted[change.workflow] = min(since, wanted.get(change.workflow, since))
    return wanted


def _periods(problem: str, activity: Activity) -> Periods | None:
    if problem == FAILURES:
        return Periods.of(activity, failure_share_of)
    periods = Periods.of(activity, minutes_of)
    if periods and not is_much_more(periods.now.minutes, periods.before.minutes):
        return Periods.of(activity, feedback_of)
    return periods

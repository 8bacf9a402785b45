"""Reads a metric again after a merge, in a way that hiding items cannot pass for improvement."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from datetime import date

from sensorloop.activity.days import DAY, span
from sensorloop.activity.history import Activity, Coverage
from sensorloop.activity.queue import without_bots_closes
from sensorloop.metrics.figures import samples_in
from sensorloop.metrics.scripts import Script, built_in, median_of
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.flags import THRESHOLD
from sensorloop.trends.metric import WINDOW, WINDOW_DAYS, YEAR_DAYS, Values
from sensorloop.trends.over import Lateness
from sensorloop.trends.reread import AgainstUsual, Reread, against_usual, reread
from sensorloop.trends.series import Series
from sensorloop.trends.waits import Waits

log = logging.getLogger(__name__)


def reread_after(
    assessments: Mapping[str, Assessment], series: Series, activity: Activity, metric: str, merged_on: date, days: int
) -> Reread | None:
    """None while a later run may still collect some of the days that it needs."""
    assessment, values, script = assessments.get(metric), series.get(metric, {}), built_in().get(metric)
    if not (assessment and assessment.is_current) or (script and _lacks_days(script, values, activity, merged_on)):
        log.info("the re-read of %s waits: the days around %s cannot be compared yet", metric, merged_on)
        return None
    if script and _is_of_items(script):
        return _of_items(script, without_bots_closes(activity), merged_on, days)
    return reread(assessment.metric, values, merged_on, days)


def _lacks_days(script: Script, values: Values, activity: Activity, merged_on: date) -> bool:
    if not activity.coverage.get(script.source, Coverage()).gap:
        return False
    first = script.first_day(activity) if _is_of_items(script) else min(values, default=None)
    return first is None or first > merged_on - (DAY * YEAR_DAYS if script.waits else WINDOW)


def _is_of_items(script: Script) -> bool:
    return script.source in ("issues", "pulls")


def _of_items(script: Script, activity: Activity, merged_on: date, days: int) -> Reread:
    first = max(script.first_day(activity) or activity.now.date(), merged_on - DAY * YEAR_DAYS)
    last = merged_on + DAY * days
    values = {day: value for day in span(first, last) if (value := script.value(activity, day)) is not None}
    result = reread(script.metric, values, merged_on, days)
    if script.metric.shape == "daily":
        periods = (merged_on - DAY, WINDOW_DAYS), (last, days)
        before, after = (median_of(samples_in(script, activity, *period)) for period in periods)
        usual = median_of(samples_in(script, activity, merged_on - DAY, max(0, (merged_on - first).days)))
        if result.has_data or script.waits:
            result = replace(result, before=before, after=after, usual=usual)
            result = replace(result, against_usual=against_usual(script.metric, usual, after))
    waits = script.waits_in(activity)
    return reread_of_waits(result, waits, merged_on, script.metric.shape == "daily") if waits else result


def reread_of_waits(result: Reread, waits: Waits, merged_on: date, is_median: bool) -> Reread:
    outcome, (before, after) = waits.outcome(merged_on, result.days), waits.around(merged_on, result.days)
    if outcome is None:
        return Reread("inconclusive", None, None)
    if not is_median:
        # The test also weighs shorter waits, but whether a share is better at all is for that share to say.
        is_better = after.share < before.share
        outcome = "not_improved" if not is_better else "improved" if outcome == "improved" else "inconclusive"
        result = replace(result, before=before.share, after=after.share, usual=after.usual_share)
    return replace(result, outcome=outcome, against_usual=_against_usual(after), late_before=before, late_after=after)


def _against_usual(lateness: Lateness) -> AgainstUsual:
    excess, margin = lateness.late - lateness.usually, max(1, THRESHOLD * lateness.usually)
    return "short" if excess > margin else "beyond" if -excess > margin else "returned"

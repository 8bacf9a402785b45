"""Dependabot opens a pull request for each update, and they stay open."""

import re

from sensorloop.activity.history import Activity
from sensorloop.activity.items import Item, is_account
from sensorloop.changes.ready import Reach
from sensorloop.problems.cause import Cause, Weighing, supported_if
from sensorloop.problems.facts import MERGE_TIME, Facts

_GROUPED = re.compile(r"\bthe \S+ group\b")
_MAJORS = re.compile(r"\bfrom [^\d\s]*\s?(\d+)\S* to [^\d\s]*\s?(\d+)")
# Security updates can be grouped by a setting of the repository, under their package manager's name.
_SECURITY_GROUP = re.compile(r"\bthe (?:npm_and_yarn|go_modules|github_actions|pip|uv|bundler|cargo|maven) group\b")


def _open_updates(activity: Activity) -> tuple[list[Item], int]:
    """With the count of all open pull requests."""
    pulls = activity.pulls.open_on(activity.yesterday)
    return [pull for pull in pulls if is_account(pull.author, "dependabot[bot]")], len(pulls)


def reach_of_grouping(activity: Activity) -> Reach:
    """A major update would keep its own pull request. Only its title tells one."""
    updates, whole = _open_updates(activity)
    majors = sum(found[1] != found[2] for pull in updates if (found := _MAJORS.search(pull.title)))
    return Reach(len(updates) - majors, whole, "open pull requests")


def _weigh(facts: Facts) -> Weighing | None:
    updates, whole = _open_updates(facts.activity)
    if not updates:
        return None
    reach, because = (
        reach_of_grouping(facts.activity),
        f"Dependabot opened {len(updates)} of the {whole} open pull requests",
    )
    if any(_GROUPED.search(pull.title) and not _SECURITY_GROUP.search(pull.title) for pull in updates):
        return Weighing("ruled out", f"{because}, and already groups them.")
    majors = len(updates) - reach.reached
    return Weighing(
        supported_if(reach.is_enough), f"{because}{f', {majors} of them for major updates' * bool(majors)}."
    )


CAUSE = Cause(
    "updates-pile-up",
    "Dependency updates pile up",
    {(MERGE_TIME, "open_prs", "prs_merged_7d"): _weigh},
    15,
    needs_rise=False,
)

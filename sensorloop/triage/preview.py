"""What a change to the rules would do today, in plain text for the critic and the pull request.

It holds numbers and logins but no title or comment, so that nobody outside can write into it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from sensorloop.activity.history import Activity
from sensorloop.activity.items import Item
from sensorloop.text import count
from sensorloop.triage.backlog import Backlog, OpenItem, Record, kind_of
from sensorloop.triage.plan import Plan
from sensorloop.triage.rule import Rule
from sensorloop.triage.rules import PATH, Rules
from sensorloop.triage.runner import Runner, permissions_needed, spelled
from sensorloop.triage.steps import Step

_MOST_RULES = 3
_MOST_ITEMS = 12


def runner_facts(runner: Runner | None, rules: Rules, is_new: bool = False) -> Iterator[str]:
    if runner is None:
        yield f"The triage runner is not installed, so nothing reads {PATH}."
        return
    yield f"The triage runner is {'added by this change' if is_new else 'installed'}, in {runner.path}."
    if not runner.has_known_permissions:
        yield f"Its permissions cannot be read there. The rules need {spelled(permissions_needed(rules))}."
    elif lacking := runner.lacks(rules):
        yield f"It lacks {spelled(lacking)}. The rules fail until that is added to its permissions."
    else:
        yield "It has the permissions that the rules need."
    if runner.is_dry:
        yield "It is set to `dry-run`, so it writes nothing until a maintainer removes that."
    if not runner.is_scheduled:
        yield "It has no schedule, so the rules do not run every day."


def preview_order(rules: Rules, activity: Activity) -> list[Item]:
    """The open items, from those that the rules would take first, for a preview that cannot read them all."""

    def rank(item: Item) -> tuple[bool, int]:
        entry, people = OpenItem.of(item, Record(), activity), activity.people
        is_selected = (rule.is_due(entry, now) and rule.fits(entry, people, rules.exempt_label) for rule in rules.rules)
        return not any(is_selected), entry.days_waited(now)

    now, items = activity.now, activity.items.values()
    return sorted((item for item in items if item.is_open and kind_of(item.is_pr) in rules.kinds), key=rank)


def preview(rules: Rules, before: Rules, planned: Plan) -> Iterator[str]:
    backlog = planned.backlog
    changed = [rule for rule in rules.rules if rule not in before.rules or rules.exempt_label != before.exempt_label]
    if before.rules and rules.exempt_label != before.exempt_label:
        yield f"The label {before.exempt_label!r} no longer exempts an item."
    if removed := sorted({rule.name for rule in before.rules} - {rule.name for rule in rules.rules}):
        yield f"Rules removed: {', '.join(removed)}."
    if unread := len(backlog.records.unread):
        yield (
            f"This covers the {count(len(backlog.records.of_items), 'open item')} that the rules would take first. "
            f"Of the other {unread:,}, only the review requests are counted."
        )
    for rule in changed[:_MOST_RULES]:
        steps = [step for step in (*planned.now, *planned.later, *planned.idle) if step.rule == rule.name]
        selected = count(len(rule.selected(backlog)), "open item")
        yield ""
        yield f"On {backlog.now.date()}, {rule.name} ({rule.do}) selects {selected}."
        yield from _of_rule(rule, steps, backlog)
    if len(changed) > _MOST_RULES:
        yield f"Not previewed: {', '.join(rule.name for rule in changed[_MOST_RULES:])}."
    if planned.later:
        yield f"As `max-writes` is {rules.max_writes}, later runs would take {count(len(planned.later), 'step')}."


def idle_facts(steps: Iterable[Step]) -> Iterator[str]:
    for (why, is_item), times in Counter((step.says, bool(step.on)) for step in steps).most_common():
        yield f"leaves {times} alone ({why})" if is_item else f"writes nothing ({why})"


def _of_rule(rule: Rule, steps: list[Step], backlog: Backlog) -> Iterator[str]:
    rows = [(step.on, step.says) for step in steps if step.writes and step.on]
    headings = [f"It would {step.says}:" for step in steps if step.listed]
    yield from headings or [f"It would touch {len(rows)}{':' if rows else '.'}"]
    rows += [(entry, "list it") for step in steps for entry in step.listed]
    for entry, says in rows[:_MOST_ITEMS]:
        yield f"  #{entry.item.number} ({entry.reason.words}, {count(entry.days_waited(backlog.now), 'day')}): {says}"
    if len(rows) > _MOST_ITEMS:
        yield f"  and {len(rows) - _MOST_ITEMS} more"
    yield from (f"It {fact}." for fact in idle_facts(step for step in steps if not step.writes))
    yield from rule.preview_lines(backlog, steps)
    yield from rule.warnings(backlog)

"""What a change to the rules would do today, in plain text for the critic and the pull request.

It holds numbers and logins but no title or comment, so that nobody outside can write into it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from sensorloop.text import count
from sensorloop.triage.board import Board
from sensorloop.triage.plan import plan
from sensorloop.triage.routing import loads, why_unavailable
from sensorloop.triage.rules import PATH, Close, Digest, Route, Rule, Rules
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


def preview(board: Board, before: Rules) -> Iterator[str]:
    rules, planned = board.rules.rules, plan(board)
    changed = [rule for rule in rules if rule not in before.rules or board.rules.exempt_label != before.exempt_label]
    if before.rules and board.rules.exempt_label != before.exempt_label:
        yield f"The label {before.exempt_label!r} no longer exempts an item."
    if removed := sorted({rule.name for rule in before.rules} - {rule.name for rule in rules}):
        yield f"Rules removed: {', '.join(removed)}."
    for rule in changed[:_MOST_RULES]:
        steps = [step for step in (*planned.now, *planned.later, *planned.idle) if step.rule == rule.name]
        yield ""
        yield f"On {board.now.date()}, {rule.name} ({rule.do}) selects {count(len(board.selected(rule)), 'open item')}."
        yield from _of_rule(rule, steps, board)
    if len(changed) > _MOST_RULES:
        yield f"Not previewed: {', '.join(rule.name for rule in changed[_MOST_RULES:])}."
    if planned.later:
        yield f"As `max-writes` is {board.rules.max_writes}, later runs would take {count(len(planned.later), 'step')}."


def idle_facts(steps: Iterable[Step]) -> Iterator[str]:
    for (why, is_item), times in Counter((step.says, bool(step.card)) for step in steps).most_common():
        yield f"leaves {times} alone ({why})" if is_item else f"writes nothing ({why})"


def pool_warnings(board: Board) -> Iterator[str]:
    for rule in board.rules.rules:
        if isinstance(rule, Route) and all(why_unavailable(login, board) for login in rule.pool):
            whys = "; ".join(f"{login}: {why_unavailable(login, board)}" for login in rule.pool)
            yield f"The rule `{rule.name}` has nobody to route to ({whys}). Change its `pool`."


def _of_rule(rule: Rule, steps: list[Step], board: Board) -> Iterator[str]:
    if isinstance(rule, Digest):
        yield from (f"It would {step.says}:" for step in steps if step.writes)
        rows = [(card, "list it") for card in board.selected(rule)]
    else:
        rows = [(step.card, step.says) for step in steps if step.writes and step.card]
        yield f"It would touch {len(rows)}{':' if rows else '.'}"
    for card, says in rows[:_MOST_ITEMS]:
        yield f"  #{card.item.number} ({card.turn.reason.words}, {count(board.days_waited(card), 'day')}): {says}"
    if len(rows) > _MOST_ITEMS:
        yield f"  and {len(rows) - _MOST_ITEMS} more"
    yield from (f"It {fact}." for fact in idle_facts(step for step in steps if not step.writes))
    if isinstance(rule, Route):
        yield from _pool(rule, steps, board)
    if isinstance(rule, Close) and "issues" in rule.kinds:
        yield "An issue that it closes counts in issues_closed_7d like one that was resolved."


def _pool(rule: Route, steps: list[Step], board: Board) -> Iterator[str]:
    load, given = loads(board), Counter(write.text for step in steps for write in step.writes)
    yield f"Across the pool, at most {rule.max_load} waiting for each:"
    for login in rule.pool:
        why = why_unavailable(login, board)
        yield f"  {login}: " + (f"gets none ({why})" if why else f"has {load[login]}, gets {given[login]}")

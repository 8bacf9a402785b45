"""What the remedies for people share: each adds one triage rule, and is replayed in the same way."""

from collections import Counter
from collections.abc import Mapping, Sequence

import yaml

from sensorloop.activity.days import DAY, days_ending
from sensorloop.activity.history import Activity
from sensorloop.activity.items import Item
from sensorloop.activity.queue import Reason
from sensorloop.activity.rounds import STALLED, Round
from sensorloop.activity.waits import LATE, Wait
from sensorloop.changes.ready import NotOffered, Reach, ReadyChange, Side
from sensorloop.errors import SensorloopError
from sensorloop.git import Snapshot
from sensorloop.problems.cause import Diagnosis
from sensorloop.problems.causes.responder_left import gone
from sensorloop.problems.facts import STALLED_ROUNDS
from sensorloop.problems.remedy import Offer, Situation
from sensorloop.settings import Settings
from sensorloop.text import count, listed
from sensorloop.trends.figures import mid_sentence, number
from sensorloop.trends.metric import WINDOW_DAYS, WINDOW_WEEKS
from sensorloop.triage.plan import open_items_reached
from sensorloop.triage.replay import RouteReplay, replay_route
from sensorloop.triage.rule import Rule
from sensorloop.triage.rules import PATH, Rules
from sensorloop.triage.rules_file import load_rules, rules_path
from sensorloop.triage.runner import WORKFLOW, find_runner, spelled, workflow_for
from sensorloop.yaml_file import LeftAlone, YamlFile

_PASSING = ("same-last-year", "clean-up", "fewer-arrived")


_MOST_NAMED = 4
_OLDEST_ROUTED_DAYS = 30  # older items are the backlog, on which a team's few requests must not be spent


def by_adding(
    rule: Mapping[str, object], title: str, change: str, situation: Situation, reach: Reach | None = None
) -> Offer:
    diagnosis, activity = situation.diagnosis, situation.activity
    name, labels = str(rule["name"]), activity.labels.author
    if why := _why_no_rule(diagnosis):
        return NotOffered(name, diagnosis.problem, why)
    reach = reach or reach_of(Rules.model_validate({"rules": [rule]}), diagnosis, activity)
    if not reach.is_enough:
        return NotOffered(name, diagnosis.problem, f"A rule to {mid_sentence(title)} would reach {reach.shortfall}.")
    try:
        files = situation.files()
        path = rules_path(files.entries) or PATH
        if existing := _doing_the_same(rule, load_rules(files.read(path) or b"", path, labels)):
            return NotOffered(name, diagnosis.problem, f"The rule `{existing.name}` in {path} does that already.")
        text = with_rule(files.text(path), rule, labels)
        written = {path: text, **_runner_for(load_rules(text.encode(), path, labels), files, situation.settings)}
    except SensorloopError as error:
        return NotOffered(name, diagnosis.problem, str(error))
    blocker: Side = "author" if rule["blocker"] == "author" else "maintainer"
    return ReadyChange(
        name, diagnosis.problem, blocker, title, change, f"Delete the rule `{name}` from {path}.", written, reach
    )


def by_routing(name: str, reason: Reason, after_days: int, title: str, change: str, situation: Situation) -> Offer:
    """With the load that it would have put on each person, and what it would have left."""
    diagnosis, activity = situation.diagnosis, situation.activity
    rule = {"name": name, "kind": diagnosis.source, "blocker": "maintainer", "reasons": [reason.value]}
    routing = rule | {"after-days": after_days, "before-days": _OLDEST_ROUTED_DAYS, "do": "route"}
    reach, replay, late = _replayed(Rules.model_validate({"rules": [routing]}), diagnosis, activity)
    asked, left = Counter(ask.person for ask in replay.asks), len(late & replay.no_room)
    # Asking the only maintainer for what they already see is just another ping.
    is_alone = len(asked) < 2 and not diagnosis.supports("responder-left")
    if Reach(reach.of, reach.of, reach.unit).is_enough and (is_alone or (left and not reach.is_enough)):
        what = reach.unit.replace("items", "pull requests" if diagnosis.source == "pulls" else "issues")
        why = (
            f"Nobody else has room to take on the {reach.of:,} {what} of the last four weeks, so more requests "
            "are no fix. It takes another maintainer, or less work coming in."
        )
        return NotOffered(name, diagnosis.problem, why, is_finding=True)
    # Someone who has left since was asked only in the first days.
    away = (
        {one.login for one in gone(activity.items_of(diagnosis.source).responders, diagnosis.weeks)}
        if diagnosis.weeks
        else set()
    )
    loads = [f"{_a_week(times)} for {login}" for login, times in asked.most_common() if login not in away]
    loads[_MOST_NAMED:] = [f"no more for {count(len(loads) - _MOST_NAMED, 'other')}"] * (len(loads) > _MOST_NAMED)
    anyway = sum(ask.end - ask.at <= DAY for ask in replay.asks)
    change += (
        f" Requests a week would have been {listed(loads) or 'none'}. Of the {len(replay.asks):,} in four weeks, "
        f"{anyway or 'none'} would have been answered within a day anyway."
    )
    change += f" Nobody had room for {left:,} of the {reach.of:,} {reach.unit}, so those are left." * bool(left)
    return by_adding(routing, title, change, situation, reach)


def _a_week(in_four_weeks: int) -> str:
    return number(round(in_four_weeks / WINDOW_WEEKS)) if in_four_weeks >= WINDOW_WEEKS else "under 1"


def _doing_the_same(wanted: Mapping[str, object], rules: Rules) -> Rule | None:
    """Under any name. A rule with a pool does not cover second looks, and one for some labels covers only those."""
    (new,) = Rules.model_validate({"rules": [wanted]}).rules
    alike = (
        rule
        for rule in rules.rules
        if rule.do in (new.do, "close" if new.do == "nudge" else "") and new.kinds <= rule.kinds
    )
    for rule in (rule for rule in alike if not (rule.labels or rule.paths or rule.author)):
        is_pooled = bool(getattr(rule, "pool", ())) and Reason.SECOND_LOOK in new.reasons
        if not is_pooled and set(new.reasons) <= set(rule.reasons or new.reasons):
            return rule
    return None


def _why_no_rule(diagnosis: Diagnosis) -> str:
    """Empty unless the problem should pass by itself."""
    is_passing = any(map(diagnosis.supports, _PASSING)) and not diagnosis.supports("responder-left")
    what = "This" if is_passing else "A burst from one author or one day" if diagnosis.supports("one-source") else ""
    return what and f"{what} should pass by itself, and a rule would take the credit."


def with_rule(text: str | None, rule: Mapping[str, object], author_labels: Sequence[str]) -> str:
    """The rules file with this rule last, or a new file. Raises with the reason if the result would not be valid."""
    load_rules((text or "").encode(), PATH, author_labels)
    style = None if any(isinstance(value, list) for value in rule.values()) else False
    entry = yaml.safe_dump([dict(rule)], sort_keys=False, default_flow_style=style, allow_unicode=True, width=10**6)
    load_rules(f"rules:\n{entry}".encode(), "The new rule", author_labels)
    try:
        file = YamlFile(PATH, text or "")
        file = file if file.data else file.with_keys((), ["rules:"])
        key = next(key for key in file.data if key.strip().lower() == "rules")
        edited = file.with_item((key,), entry.splitlines()).text
    except LeftAlone:
        raise SensorloopError(
            f"The layout of {PATH} cannot be kept with one more rule. Write each rule as a `- name:` block."
        ) from None
    load_rules(edited.encode(), f"{PATH} with the new rule", author_labels)
    return edited


def _runner_for(rules: Rules, files: Snapshot, settings: Settings) -> dict[str, str]:
    """The workflow that must come with the rules, if any."""
    if runner := find_runner(files):
        if lacking := runner.lacks(rules) if runner.has_known_permissions else {}:
            raise SensorloopError(f"It needs {spelled(lacking)}, which the runner in {runner.path} lacks.")
        return {}
    if WORKFLOW in files.entries:
        raise SensorloopError(f"{WORKFLOW} exists, but does not run the rules.")
    return {WORKFLOW: workflow_for(rules, files, settings)}


def reach_of(rules: Rules, diagnosis: Diagnosis, activity: Activity) -> Reach:
    if diagnosis.is_about_waits or diagnosis.problem == STALLED_ROUNDS:
        return _replayed(rules, diagnosis, activity)[0]
    still_open = [item for item in activity.items_of(diagnosis.source).all if item.is_open]
    return Reach(len(open_items_reached(rules, activity, still_open)), len(still_open), "open items")


def _replayed(rules: Rules, diagnosis: Diagnosis, activity: Activity) -> tuple[Reach, RouteReplay, set[int]]:
    """Of the waits that went late, or the rounds that stalled, in four weeks: those that were asked about in time.

    Also gives the numbers of all their items.
    """
    items, is_rounds = activity.items_of(diagnosis.source), diagnosis.problem == STALLED_ROUNDS
    waits: Sequence[tuple[Item, Wait | Round]] = items.rounds if is_rounds else items.judged_waits
    limit, days = STALLED if is_rounds else LATE, set(days_ending(activity.yesterday, WINDOW_DAYS))
    late = {
        (item.number, wait.start)
        for item, wait in waits
        if (wait.start + limit).date() in days and (wait.is_stalled if isinstance(wait, Round) else wait.is_late)
    }
    replay = replay_route(rules, activity, waits if late else ())
    reached = late & {(ask.item.number, ask.start) for ask in replay.asks if ask.at < ask.start + limit}
    return (
        Reach(len(reached), len(late), "stalled rounds" if is_rounds else "late items"),
        replay,
        {number for number, _ in late},
    )

"""Rules that are well formed, but could never apply or would work against each other."""

from collections.abc import Iterable, Iterator

from sensorloop.activity.labels import says_author
from sensorloop.activity.queue import Reason
from sensorloop.triage.rules import AddLabel, Close, Nudge, Rule, Rules, label_key
from sensorloop.triage.turns import ISSUE_REASONS

Place = tuple[str | int, ...]


def contradictions(rules: Rules, author_labels: Iterable[str]) -> Iterator[tuple[Place, str]]:
    for n, rule in enumerate(rules.rules):
        earlier = rules.rules[:n]
        for key, mistake in (*_alone(rule), *_labelling(rule, rules, author_labels), *_after(rule, earlier)):
            yield ("rules", n, key), mistake


def _alone(rule: Rule) -> Iterator[tuple[str, str]]:
    if rule.paths and rule.kind != "pulls":
        yield "paths", "Only pull requests have paths. Write `kind: pulls`."
    if isinstance(rule, Nudge | Close) and rule.author == "bot":
        yield "author", "Bots are never nudged. Remove `author`."
    for name in rule.reasons:
        reason = Reason(name)
        if reason.blocker != rule.blocker:
            yield "reasons", f"`{name}` goes with `blocker: {reason.blocker}`. Change one of the two."
        elif rule.kind == "issues" and reason not in ISSUE_REASONS:
            yield "reasons", f"An issue never waits for `{name}`. Remove it, or write `kind: pulls`."


def _labelling(rule: Rule, rules: Rules, author_labels: Iterable[str]) -> Iterator[tuple[str, str]]:
    added = {label_key(other.label) for other in rules.rules if isinstance(other, Nudge | Close | AddLabel)}
    for key, labels in (("labels", rule.labels), ("without-labels", rule.without_labels)):
        for label in (label for label in labels if label_key(label) in added):
            yield key, f"A rule adds {label!r}, and no rule may depend on that. Remove it; nothing is done twice."
    if not isinstance(rule, Nudge | Close | AddLabel):
        return
    if says_author(rule.label, author_labels):
        yield "label", f"{rule.label!r} would itself make the author the blocker. Choose another, such as `nudged`."
    if label_key(rule.label) == label_key(rules.exempt_label) or label_key(rule.label).startswith("sensorloop:"):
        yield "label", f"{rule.label!r} is for people to add. Choose another label."


def _after(rule: Rule, earlier: Iterable[Rule]) -> Iterator[tuple[str, str]]:
    for other in earlier:
        if other.name == rule.name:
            yield "name", f"Two rules are called `{rule.name}`. Rename one."
        if isinstance(rule, Nudge | Close) and isinstance(other, Nudge | Close) and _covers(other, rule):
            fix = "A close rule posts its own nudge, so keep one of the two, or put the narrower first."
            yield "name", f"`{other.name}` already nudges all of these items, and nobody is nudged twice. {fix}"
        if (
            isinstance(rule, Nudge | Close | AddLabel)
            and isinstance(other, Nudge | Close | AddLabel)
            and (rule.do == "label") != (other.do == "label")
            and label_key(rule.label) == label_key(other.label)
        ):
            yield "label", f"`{other.name}` uses {rule.label!r} too. A nudge needs a label that only nudges add."


def _covers(wide: Rule, narrow: Rule) -> bool:
    any_of = ((wide.labels, narrow.labels), (wide.paths, narrow.paths), (wide.reasons, narrow.reasons))
    return (
        narrow.kinds <= wide.kinds
        and wide.author in (None, narrow.author)
        and set(wide.without_labels) <= set(narrow.without_labels)
        and all(not many or (few and set(few) <= set(many)) for many, few in any_of)
    )

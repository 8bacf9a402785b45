"""Adds two linters' findings to a generated history. Three of their rules are mostly ignored."""

import random
from dataclasses import replace
from typing import NamedTuple

from sensorloop.activity.findings import BotFinding
from sensorloop.sample.history import History

_LINTER, _SCANNER = "sample-linter[bot]", "sample-scanner[bot]"
_EXEMPT, _OUTDATED = 0.04, 0.3


class _Rule(NamedTuple):
    bot: str
    severity: str
    name: str
    fires: float  # on this share of pull requests
    resolved: float


_RULES = (
    _Rule(_SCANNER, "BLOCKER", "hardcoded-secret", 0.04, 0.98),
    _Rule(_SCANNER, "HIGH", "sql-injection", 0.08, 0.95),
    _Rule(_SCANNER, "MEDIUM", "weak-random", 0.06, 0.2),
    _Rule(_LINTER, "HIGH", "unclosed-resource", 0.16, 0.9),
    _Rule(_LINTER, "MEDIUM", "missing-test", 0.24, 0.8),
    _Rule(_LINTER, "MEDIUM", "broad-except", 0.14, 0.85),
    _Rule(_LINTER, "NIT", "prefer-f-string", 0.08, 0.25),
    _Rule(_LINTER, "", "", 0.08, 0.7),
)
_NOISIEST = _Rule(_LINTER, "LOW", "missing-docstring", 0.16, 0.15)


def with_review_bots(history: History, seed: int = 1, narrowed_days_ago: int | None = None) -> History:
    """With `narrowed_days_ago`, the noisiest rule fired far more often until then."""
    rng, items, findings = random.Random(seed), [], {}
    for item in history.items:
        is_exempt = item.is_pr and rng.random() < _EXEMPT
        items.append(replace(item, labels=(*item.labels, "review-exempt")) if is_exempt else item)
        if item.is_pr and not is_exempt:
            was_broad = narrowed_days_ago is not None and (history.now - item.created_at).days >= narrowed_days_ago
            fired = (rule for rule in (*_RULES, *[_NOISIEST] * (9 if was_broad else 1)) if rng.random() < rule.fires)
            findings[item.number] = tuple(
                BotFinding(f"{item.number}.{n}", *rule[:3], rng.random() < rule.resolved, rng.random() < _OUTDATED)
                for n, rule in enumerate(fired)
            )
    return replace(history, items=items, findings=findings)
